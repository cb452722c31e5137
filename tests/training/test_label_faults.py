"""Labels that once trained the wrong base, or never finished."""

import pytest
from support import ONTOLOGY, cache, labels_of, write

from funclass_db.errors import InputError


@pytest.fixture(autouse=True)
def entries(db, cli):
    cache(db, **{f"P0000{n}": {"name": "A kinase"} for n in range(1, 6)})


def test_a_column_titled_ec_makes_an_ec_tree(db):
    numbers = ["1.5.3", "2.7.1.1 2.7.1.2", "EC 3.1.1.1", "4.1.1.1", "1.1.1.1.9"]
    rows = ([f"P0000{n}", number] for n, number in enumerate(numbers, 1))
    base = db.train("b", write("labels.tsv", ["accession", "EC"], *rows))
    assert base.scheme.lineage("1.5.3.-") == {"1.5.3.-", "1.5.-.-", "1.-.-.-"}
    assert labels_of(base)["P00002"] == ("2.7.1.1", "2.7.1.2")
    assert [(r.line, r.cause) for r in base.left_out()] == [(6, "class is not an EC number")]


@pytest.mark.parametrize(
    ("labels", "notation"),
    [
        (["1.5.3", "1.1", "2.7.1.-"], "ec"),
        (["EC 1.5.3", "2.7.1.1"], "ec"),
        (["1.5.3", "2.7.1.1"], "dotted"),
    ],
)
def test_without_a_title_the_spelling_tells_ec_numbers(db, labels, notation):
    base = db.train("b", {f"P0000{n}": label for n, label in enumerate(labels, 1)})
    assert base.scheme.notation == notation


def test_an_entry_table_keeps_a_short_ec_number_and_refuses_a_wrong_one(db):
    cache(db, P00001={"ec": "1.5.3; 2.7.1.n1"})
    assert labels_of(db.train("b", source="ec"))["P00001"] == ("1.5.3.-", "2.7.1.n1")
    with pytest.raises(InputError, match=r"line 2: '11\.1\.1\.1' is not a list of EC numbers"):
        cache(db, P00001={"ec": "11.1.1.1"})


def test_gpad_trains_neither_not_nor_electronic_rows(db):
    rows = [
        ["UniProtKB", "P00001", "NOT|enables", "GO:0000003", "PMID:1", "ECO:0000314"],
        ["UniProtKB", "P00002", "enables", "GO:0000003", "PMID:1", "ECO:0000256"],
        ["UniProtKB", "P00003", "enables", "GO:0000003", "PMID:1", "ECO:0000315"],
        ["UniProtKB", "P00004", "enables", "GO:0000003", "PMID:1", "ECO:0005589"],
    ]
    path, scheme = write("a.gpad", "!gpa-version: 1.1", *rows), write("go.obo", ONTOLOGY)
    base = db.train("b", path, scheme=scheme, column="4")
    assert labels_of(base) == {"P00003": ("GO:0000003",)}
    assert any("Skipped 1 annotations: ECO:0005589" in note for note in base.summary.notes)
    wider = db.train("b", path, evidence="experimental,ECO:0005589")
    assert list(labels_of(wider)) == ["P00003", "P00004"]


LOST = {
    "uniprot": ([[f"Q0000{n}", "A"] for n in range(9)], {}, "fetch swissprot"),
    "foreign": ([[f"WP_0{n}.1", "A"] for n in range(9)], {}, "Give their FASTA file"),
    "other ids": (
        [[f"WP_0{n}.1", "A"] for n in range(9)],
        {"sequences": {"gene1": "MKVLAE"}},
        "ids such as 'gene1'; --protein-column",
    ),
    "classes": ([["P00002", f"B{n}"] for n in range(9)], {"scheme": "s.tsv"}, "with --column"),
}


@pytest.mark.parametrize("cause", LOST)
def test_a_file_that_is_mostly_unusable_is_refused_with_fitting_advice(db, cause):
    rows, options, advice = LOST[cause]
    write("s.tsv", "A")
    labels = write("l.tsv", ["accession", "class"], ["P00001", "A"], *rows)
    with pytest.raises(InputError, match=f"line 3: .*only 1 of 10 rows.*{advice}") as refusal:
        db.train("b", labels, **options)
    assert ("swissprot" in str(refusal.value)) == (cause == "uniprot")
    assert db.bases() == []
    assert len(db.train("b", labels, lenient=True, **options).left_out()) == 9


def test_labels_alone_make_no_database(cli, tmp_path):
    write("l.tsv", ["P00001", "A"])
    assert "no database at" in cli("--db", "typo.db", "train", "b", "l.tsv", code=1).err
    assert not (tmp_path / "typo.db").exists()


def test_ids_of_another_ontology_are_no_go_terms(db):
    db.import_entries(write("go.obo", ONTOLOGY))
    assert labels_of(db.train("b", {"P00001": "ARO:3000001"})) == {"P00001": ("ARO:3000001",)}


HUGE = {
    "name": ("x" * 100_000, "over 4,000 characters"),
    "id": (".".join("1" * 2000), "over 64 levels"),
    "path": (" > ".join("a" * 200_000), "over 64 levels"),
}


@pytest.mark.parametrize("kind", HUGE)
def test_a_huge_class_is_refused_in_a_short_message(db, cli, kind):
    label, cause = HUGE[kind]
    write("labels.tsv", ["P00001", "1.1"], ["P00002", label])
    message = cli("train", "b", "labels.tsv", code=1).err
    assert "labels.tsv, line 2: class" in message
    assert cause in message
    assert len(message) < 200
    with pytest.raises(InputError, match=cause):
        db.train("b", {"P00001": label})
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        db.train("b", {"P00001": "A"}, scheme=write("scheme.tsv", ["id", "name"], [label, "A"]))
    with pytest.raises(InputError, match=r"line 1: .*(over|too long)"):
        db.import_base(write("base.txt", ["P00001", "", "", "", label]))
    assert db.bases() == []


def test_an_option_that_would_be_ignored_is_refused(db, cli):
    with pytest.raises(InputError, match="a labels file, and none is given"):
        db.train("b", {"P00001": "A"}, column="class")
    db.train("b", {"P00001": "A"})
    assert "are for a run" in cli("export", "b", "--taxon-id", 562, code=1).err
    cli("export", "b", "-o", "b.txt")
    assert "holds one base" in cli("import-base", "b.txt", "--base", "x", code=1).err
