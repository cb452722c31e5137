import pytest
from support import ONTOLOGY, cache, mutated, protein, write

from funclass_db.errors import InputError

MAPPING = [
    "!version date: 2025/01/01",
    "InterPro:IPR000001 Kinase > GO:sugar kinase ; GO:0000004",
    "InterPro:IPR000002 Binder > GO:binding ; GO:0000099",
    "InterPro:IPR000003 Gone > GO:gone ; GO:0000098",
]


def hits(path, *rows):
    """Each row is a subject, percent identity, aligned length, E-value and bits."""
    lines = [("q", s, pid, n, 0, 0, 1, n, 1, n, e, bits) for s, pid, n, e, bits in rows]
    return write(path, *lines)


def scores(run):
    return {each.submission.name: dict(each.verdict.scores) for each in run.outcomes()}


def scan(path, **domains):
    rows = [
        (k, "-", 9, "Pfam", "-", "-", 1, 9, "-", "T", "-", d) for k in domains for d in domains[k]
    ]
    return write(path, *rows)


@pytest.fixture
def tree(db):
    cache(db, **{f"P0000{n}": {} for n in range(1, 6)})
    return db.train("b", {"P00001": "A > x", "P00002": "A > y", "P00003": "B", "P00004": ""})


@pytest.fixture
def go(db, tmp_path):
    cache(db, P00001={"interpro": "IPR000001"}, P00002={"interpro": "IPR000002"})
    labels = {"P00001": "GO:0000004", "P00002": "GO:0000010"}
    return db.train("go", labels, scheme=write(tmp_path / "go.obo", ONTOLOGY))


def test_votes_weigh_bits_and_identity_over_the_longer_sequence(tree, tmp_path):
    given = hits(
        tmp_path / "hits.tsv",
        ("P00005", 90, 120, 1e-60, 400),  # unlabelled
        ("P00004", 90, 120, 1e-60, 400),  # a negative
        ("P00001", 50, 120, 1e-30, 300),
        ("P00002", 50, 60, 1e-20, 200),
        ("P00003", 50, 120, 0.01, 30),  # too weak
    )
    run = tree.classify(hits=given, method="vote")
    assert scores(run) == {"q": {"A": 1, "A > x": 0.75, "A > y": 0.25}}
    shown = run.explain("q").tables["Labelled hits"]
    assert [(r["instance"], r["confidence added"]) for r in shown] == [
        ("P00001", 0.75),
        ("P00002", 0.25),
    ]


def test_best_hit_takes_the_first_labelled_one(tree, tmp_path):
    rows = (
        ("P00005", 90, 120, 1e-60, 400),
        ("P00002", 30, 99, 1e-9, 90),
        ("P00003", 80, 40, 1e-8, 80),
    )
    run = tree.classify(hits=hits(tmp_path / "hits.tsv", *rows), method="best-hit")
    assert [(each.class_id, each.confidence) for each in run] == [("A > y", 0.65)]


@pytest.mark.parametrize("method", ["vote", "best-hit"])
def test_reasons_and_ignore_same(tree, method):
    queries = {"none": protein(0), "unlabelled": protein("P00005"), "twin": protein("P00003")}
    found = [(each.class_id, each.reason) for each in tree.classify(queries, method=method)]
    assert found[:2] == [("", "no hit"), ("", "no similar instance")]
    assert found[2][0] == "B"
    assert not any(
        each.class_id for each in tree.classify(queries, method=method, ignore_same=True)
    )


@pytest.mark.parametrize("method", ["vote", "best-hit"])
def test_each_branch_is_decided_by_the_hits_known_in_it(go, tmp_path, method):
    given = hits(
        tmp_path / "hits.tsv", ("P00001", 100, 120, 1e-60, 400), ("P00002", 100, 50, 1e-9, 60)
    )
    calls = {each.class_id: each.confidence for each in go.classify(hits=given, method=method)}
    assert calls == {"GO:0000004": 1, "GO:0000010": 1}


def test_interpro2go_maps_scanned_domains_through_the_ontology(db, go, tmp_path):
    db.import_entries(write(tmp_path / "interpro2go", *MAPPING))
    given = scan(tmp_path / "scan.tsv", a=["IPR000001"], b=["IPR000002"], c=["IPR000003"], d=["-"])
    run = go.classify(interpro=given, method="interpro2go")
    assert [(each.class_id, each.reason) for each in run] == [
        ("GO:0000004", "domains"),
        ("GO:0000002", "domains"),
        ("", "no mapped domain"),
        ("", "no domain"),
    ]
    assert set(scores(run)["a"]) == go.scheme.lineage("GO:0000004")
    assert run.explain("a").tables["Mapped domains"][0]["InterPro"] == "IPR000001"


def test_interpro2go_borrows_domains_only_without_a_scan(db, go, tmp_path):
    db.import_entries(write(tmp_path / "interpro2go", *MAPPING))
    query = {"q": mutated(protein("P00001"))}
    (alone,) = go.classify(query, method="interpro2go")
    assert (alone.class_id, alone.reason) == ("GO:0000004", "domains of the hits")
    (scanned,) = go.classify(
        query, interpro=scan(tmp_path / "s.tsv", q=["-"]), method="interpro2go"
    )
    assert scanned.reason == "no domain"

    rows = ("P00001", 50, 120, 1e-30, 100), ("P00002", 50, 120, 1e-30, 300)
    shared = scores(go.classify(hits=hits(tmp_path / "h.tsv", *rows), method="interpro2go"))["q"]
    assert (shared["GO:0000004"], shared["GO:0000002"]) == (0.25, 0.75)


def test_interpro2go_says_what_it_lacks(db, go):
    with pytest.raises(InputError, match="fetch interpro2go"):
        go.classify({"q": protein(0)}, method="interpro2go")
    with pytest.raises(InputError, match="calls GO terms"):
        db.train("tree", {"P00001": "A"}).classify({"q": protein(0)}, method="interpro2go")
    assert db.runs() == []
