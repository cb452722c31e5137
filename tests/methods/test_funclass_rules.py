"""Each rule of the 2003 algorithm, with a worked value."""

import pytest
from support import ONTOLOGY, cache, hits_file, protein, write

from funclass_db.support import annotation_text

WORDS = {"kinase", "dehydrogenase", "activator", "actin"}


def keywords(count, first=0):
    return ";".join(f"K{n}" for n in range(first, first + count))


def classify(db, query, instances, accuracy="medium", **options):
    """Classify the entry `query` against instances given as (fields, classes)."""
    cache(db, Q=query, **{f"I{n}": fields for n, (fields, _) in enumerate(instances)})
    labels = {f"I{n}": classes for n, (_, classes) in enumerate(instances)}
    base = db.train("base", labels, **options)
    run = base.classify(accessions=["Q"], method="funclass", accuracy=accuracy)
    [prediction] = run
    return prediction, run.explain("Q")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Putative protein kinase precursor", "protein kinase"),
        ("Probable 23 kDa actin", "actin"),
        ("Heat shock 70.5 kDa protein", "heat shock protein"),
        (
            "Alcohol dehydrogenase (NADP(+)) (EC 1.1.1.2) [Includes: kinase]",
            "alcohol dehydrogenase",
        ),
        ("Glucose-6-phosphate 1-dehydrogenase 2", "glucose 6 phosphate 1 dehydrogenase"),
        ("Kinase activator subunit B", "kinase activator"),
        ("KINASE", "kinase"),
        ("Kinases of the inner membrane", "kinases of the inner membr"),
        ("abcdefghijklmnopqrstuvwxyz", "abcdefghijklmnopqrstuvwxyz"),
        ("abcdefghijklmnopqrstuvwxyz0", "abcdefghijklmnopqrstuvwxyz"),
    ],
)
def test_description(name, expected):
    assert annotation_text.description(name, WORDS) == expected


def test_recognised_words_are_long_and_end_in_ase_or_in():
    found = annotation_text.recognisable_words(
        ["Actin-binding protein kinase, pin domain chain base"]
    )
    assert found - annotation_text.FUNCTION_WORDS == {"actin", "kinase"}
    assert {"activator", "channel", "receptor"} <= found


@pytest.mark.parametrize(
    ("same_name", "same_function", "expected"),
    [(True, True, 0.9), (True, False, 0.875), (False, True, 0.875), (False, False, 0.375)],
)
def test_similarity_with_three_keywords_of_four(db, same_name, same_function, expected):
    query = {"name": "A kinase", "function": "Acts.", "keywords": keywords(4)}
    other = {
        "name": "a KINASE 2" if same_name else "B kinase",
        "function": "Acts." if same_function else "Rests.",
        "keywords": keywords(3),
    }
    _, why = classify(db, query, [(other, "X")])
    assert why.tables["Near instances"][0]["similarity"] == expected


def test_function_is_compared_without_evidence_and_citations(db):
    cited = "FUNCTION: Binds ATP (PubMed:1, PubMed:22) (By similarity). {ECO:0000269|PubMed:1}."
    prediction, why = classify(db, {"function": cited}, [({"function": "Binds ATP."}, "X")])
    assert prediction.class_id == "X"
    assert why.tables["Near instances"][0]["identical"] == "FUNCTION"


def test_empty_fields_and_technical_keywords_match_nothing(db):
    blank = {"name": "", "function": "", "keywords": "Reference proteome;3D-structure"}
    prediction, _ = classify(db, blank, [(blank, "X")])
    assert (prediction.class_id, prediction.reason) == ("", "no similar instance")


@pytest.mark.parametrize(
    ("accuracy", "name", "shared", "called"),
    [
        ("medium", "B kinase", 60, False),  # exactly 0.3
        ("medium", "B kinase", 61, True),
        ("low", "B kinase", 60, False),
        ("low", "B kinase", 61, True),
        ("high", "B kinase", 100, False),  # keywords alone reach exactly 0.5
        ("high", "A kinase", 0, False),  # and so does the name alone
        ("high", "A kinase", 1, True),
    ],
)
def test_the_best_similarity_must_exceed_the_threshold(db, accuracy, name, shared, called):
    query = {"name": "A kinase", "keywords": keywords(100)}
    instance = {"name": name, "keywords": keywords(shared)}
    prediction, _ = classify(db, query, [(instance, "X")], accuracy)
    assert prediction.class_id == ("X" if called else "")


@pytest.mark.parametrize(("shared", "expected"), [(80, ("Y", 0.667)), (79, ("X", 1))])
def test_instances_at_nine_tenths_of_the_best_have_a_say(db, shared, expected):
    query = {"name": "A kinase", "keywords": keywords(100)}
    near = {"name": "A kinase", "keywords": keywords(shared)}  # 0.5 + 0.5 x 0.8 = 0.9
    prediction, _ = classify(db, query, [(query, "X"), (near, "Y"), (near, "Y")])
    assert (prediction.class_id, prediction.confidence) == expected


def test_keywords_alone_can_be_near_a_bare_name_match(db):
    query = {"name": "A kinase", "keywords": keywords(10)}
    by_keywords = {"name": "B kinase", "keywords": keywords(9)}  # 0.45, against 0.5
    instances = [({"name": "A kinase"}, "X"), (by_keywords, "Y"), (by_keywords, "Y")]
    assert classify(db, query, instances)[0].class_id == "Y"


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["A > x", "A > x", "A > y", "B"], ("A > x", 0.5)),
        (["A > x", "A > x", "A > y", "B", "C"], ("A", 0.6)),
        (["A > x > 1", "A > x > 2", "A > x", "B > y", "B > z"], ("A > x", 0.6)),
        (["A > x", "A > y", "B", "C", "D"], ("A", 0.4)),
        ([["A > x", "B"], ["A > y", "B"], "C"], ("B", 0.667)),
        ([["A > x", "A > y"], "B", "C"], ("A", 0.333)),
        (["B > y", "A"], ("B > y", 0.5)),
        (["B", "A"], ("A", 0.5)),
        (["A", None, None], ("A", 1)),
    ],
)
def test_half_must_agree_or_the_deepest_level_is_cut(db, labels, expected):
    same = {"name": "A kinase"}
    prediction, _ = classify(db, same, [(same, each) for each in labels])
    assert (prediction.class_id, prediction.confidence) == expected


def test_a_level_in_a_dag_is_the_longest_way_from_the_root(db, tmp_path):
    same = {"name": "A kinase"}
    labels = ["GO:0000003", "GO:0000002", "GO:0000010"]  # cutting level 3 gives 1 and 2
    scheme = write(tmp_path / "go.obo", ONTOLOGY)
    prediction, why = classify(db, same, [(same, each) for each in labels], scheme=scheme)
    assert (prediction.class_id, prediction.confidence) == ("GO:0000002", 0.667)
    assert "generalised by 1 level" in why.tables["Entry"][0]["how"]


@pytest.fixture
def voters(db):
    """Hits X1 and X2 have class X, Y1 to Y3 class Y, and U none."""
    keys = ["X", "X1", "X2", "Y", "Y1", "Y2", "Y3", "U"]
    entries = {key: {"name": f"{key[0]} kinase", "keywords": key[0]} for key in keys}
    cache(db, **entries)
    return db.train("base", {"X": "Top > X", "Y": "Top > Y"})


@pytest.mark.parametrize(
    ("accuracy", "hits", "expected"),
    [
        ("high", {"X1": 3e-50, "Y1": 9e-20, "Y2": 1e-20}, ("Top > X", 0.556)),  # 50 of 90
        ("medium", {"X1": 1e-39, "Y1": 9e-20, "Y2": 1e-20}, ("Top > Y", 0.506)),  # 40 of 79
        ("medium", {"X1": 0.0, "Y1": 1e-120}, ("Top > X", 0.6)),  # 180 of 300
        ("medium", {"X1": 1e-250, "Y1": 1e-120}, ("Top > X", 0.6)),
        ("medium", {"X1": 9.9e-15, "Y1": 1e-14, "Y2": 1e-14}, ("Top > X", 1)),
        ("medium", {"X1": 1e-14, "Y1": 1e-10, "Y2": 9e-4, "Y3": 2e-4}, ("Top > Y", 0.562)),
        ("medium", {"X1": 9e-4, "Y1": 1e-3, "Y2": 1e-3}, ("Top > X", 1)),
        ("medium", {"X1": 1e-3}, ("", None)),
        ("medium", {"U": 1e-90, "X1": 1e-20}, ("Top > X", 1)),
        ("medium", {"U": 1e-90, "X1": 1e-10}, ("", None)),
        ("low", {"X1": 1e-90, "U": 1e-80, "Y1": 0.5, "Y2": 9}, ("Top > Y", 0.667)),
    ],
)
def test_the_hits_vote(voters, tmp_path, accuracy, hits, expected):
    given = hits_file(tmp_path / "hits", *(("q", *hit) for hit in hits.items()))
    [prediction] = voters.classify(hits=given, method="funclass", accuracy=accuracy)
    assert (prediction.class_id, prediction.confidence) == expected


def test_cafa_gives_the_one_call_and_its_ancestors(voters, cli):
    hits_file("hits", ("q", "X1", 1e-30), ("q", "Y1", 1e-20), ("none", "U", 1e-30))
    done = cli("classify", "base", "--hits", "hits", "--method", "funclass", "--format", "cafa")
    assert done.out == "q\tTop\t0.6\nq\tTop > X\t0.6\n"


@pytest.mark.parametrize(("name", "seed"), [("sp|P00001|A_ECOLI", "other"), ("renamed", "P00001")])
def test_ignore_same_drops_the_accession_and_the_sequence(db, tmp_path, name, seed):
    kinase = {"name": "A kinase"}
    cache(db, P00001=kinase, P00002=kinase, P00003=kinase)
    base = db.train("base", {"P00001": "A", "P00002": "B"})
    given = hits_file(tmp_path / "hits", (name, "P00001", 0.0), (name, "P00003", 1e-20))

    def classified(ignore_same):
        [found] = base.classify(
            {name: protein(seed)}, hits=given, method="funclass", ignore_same=ignore_same
        )
        return found.class_id, found.confidence, found.best_hit

    assert classified(False) == ("A", 1, "P00001")
    assert classified(True) == ("B", 1, "P00003")
    assert [row["hit"] for row in db.run(2).explain(name).tables["Hits"]] == ["P00003"]
