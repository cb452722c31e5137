import pytest
from support import MYCOPLASMA, ONTOLOGY, cache, labels_of, mutated, protein, write

from funclass_db import FunclassError


@pytest.fixture(autouse=True)
def entries(db):
    cache(
        db,
        P00001={"name": "A kinase", "entry_name": "AAA_ECOLI", "locus": "b0001", "genes": "aaa"},
        P00002={"name": "B kinase", "locus": "b0002 b4581"},
        P00003={"name": "C kinase", "locus": "b4581", "genes": "ccc BSU00030"},
    )


def gaf(path, *rows):
    """Each row is an id, a qualifier, a term and an evidence code."""
    lines = (
        [
            "UniProtKB",
            key,
            "sym",
            qualifier,
            term,
            "PMID:1",
            code,
            "",
            "F",
            "",
            "",
            "protein",
            "taxon:1",
            "20200101",
            "X",
            "",
            "",
        ]
        for key, qualifier, term, code in rows
    )
    return write(path, "!gaf-version: 2.2", *lines)


def test_train_sets_the_classes_given_and_reports_each_one_lost(db):
    db.train("b", {"P00001": ["A > x", "B"], "P00002": "C"})
    base = db.train("b", {"P00001": "A > x > deeper"})
    assert labels_of(base) == {"P00001": ("A > x > deeper",), "P00002": ("C",)}
    assert base.summary.lost_labels == [("P00001", "B")]


def test_add_keeps_old_classes_and_replace_keeps_nothing(db):
    db.train("b", {"P00001": "A", "P00002": "C"})
    assert labels_of(db.train("b", {"P00001": "B"}, add=True))["P00001"] == ("A", "B")
    replaced = db.train("b", {"P00001": ""}, replace=True)
    assert labels_of(replaced) == {"P00001": ()}
    assert replaced.summary.lost_labels == [("P00001", "A"), ("P00001", "B"), ("P00002", "C")]


def test_an_empty_class_marks_a_negative_and_erases_nothing(db):
    db.train("b", {"P00001": "A"})
    base = db.train("b", {"P00001": "", "P00002": None})
    assert labels_of(base) == {"P00001": ("A",), "P00002": ()}
    assert base.info.negatives == 1


def test_a_change_that_changes_nothing_makes_no_version(db):
    db.train("b", {"P00001": "Cell wall > Murein"})
    again = db.train("b", {"P00001": ["cell  WALL>murein", "Cell wall"]})
    assert (again.version, again.summary.is_new) == (1, False)


@pytest.mark.parametrize(
    ("key", "accession"),
    [
        ("p00001", "P00001"),
        ("sp|P00001|AAA_ECOLI", "P00001"),
        ("AAA_ECOLI", "P00001"),
        ("B0001", "P00001"),
        ("b9999; b0002", "P00002"),
        ("BSU00030", "P00003"),
    ],
)
def test_proteins_are_found_by_any_of_their_names(db, tmp_path, key, accession):
    labels = write(tmp_path / "l.tsv", ["protein", "class"], [key, "A"])
    assert labels_of(db.train("b", labels)) == {accession: ("A",)}


def test_unusable_rows_are_kept_with_the_version_and_refused_when_strict(cli, db):
    write("l.tsv", ["accession", "class"], ["P00001", "A"], ["b4581", "A"], ["P99999", "B"])
    assert "l.tsv, line 3" in cli("train", "b", "l.tsv", "--strict", code=1).err
    assert db.bases() == []
    assert "funclass fetch P99999" in cli("train", "b", "l.tsv", "--lenient").err
    assert [(row["line"], row["cause"]) for row in cli("instances", "b", "--left-out").rows] == [
        ("3", "protein fits several entries: P00002, P00003"),
        ("4", "protein not cached"),
    ]


def test_nothing_usable_is_an_error(db):
    with pytest.raises(FunclassError, match="no row can be trained on"):
        db.train("b", {"P99999": "A"})


@pytest.mark.parametrize(
    ("labels", "lineage"),
    [
        (["01.10.03"], {"01", "01.10", "01.10.03"}),
        (["4.1.A.1"], {"4", "4.1", "4.1.A", "4.1.A.1"}),
        (["4.2.2.n1", "EC 2.7.1.-"], {"4.-.-.-", "4.2.-.-", "4.2.2.-", "4.2.2.n1"}),
        (["DNA, repair > 3'->5' exonuclease"], {"DNA, repair", "DNA, repair > 3'->5' exonuclease"}),
    ],
)
def test_the_tree_comes_from_the_spelling(db, labels, lineage):
    assert db.train("b", {"P00001": labels}).scheme.lineage(labels[0]) == lineage


def test_the_notation_does_not_depend_on_what_came_first(db):
    db.train("steps", {"P00001": "1.5.3.8"})  # alone, it reads as an EC number
    steps = db.train("steps", {"P00002": "1.5"})
    once = db.train("once", {"P00001": "1.5.3.8", "P00002": "1.5"})
    assert steps.info.digest == once.info.digest


def test_a_stray_name_among_ids_does_not_flatten_the_tree(db, tmp_path):
    rows = [[f"P0000{n}", label] for n in (1, 2) for label in ("1.1", "1.2", "2.1", "2.2", "2.3")]
    labels = write(tmp_path / "l.tsv", ["accession", "class"], *rows, ["P00003", "unknown"])
    base = db.train("b", labels)
    assert base.scheme.lineage("1.2") == {"1", "1.2"}
    assert [(row.key, row.label) for row in base.left_out()] == [("P00003", "unknown")]


def test_a_scheme_file_names_the_classes_and_closes_the_scheme(db, tmp_path):
    scheme = write(
        tmp_path / "s.tsv", ["id", "parent", "name"], ["1", "", "Top"], ["1.1", "1", "Low"]
    )
    base = db.train("b", {"P00001": "1.1", "P00002": "top > low", "P00003": "2"}, scheme=scheme)
    assert labels_of(base) == {"P00001": ("1.1",), "P00002": ("1.1",)}
    assert [row.cause for row in base.left_out()] == ["class is not in the scheme"]


def test_classes_that_look_alike_are_listed_with_the_command_that_merges_them(db):
    labels = ["Sugars and acids", "Transport", "Degradation of DNA", "Aerobic", "Complex I"]
    db.train("b", {"P00001": labels})
    new = ["Sugars & acids", "Tranpsort", "Degradation of RNA", "Anaerobic", "Complex II"]
    notes = db.train("b", {"P00002": new}).summary.notes
    assert [note.partition(": ")[2] for note in notes] == [
        "funclass classes merge b 'Sugars & acids' 'Sugars and acids'",
        "funclass classes merge b Tranpsort Transport",
    ]


@pytest.mark.parametrize(
    "names",
    [
        ["vanX", "vanXY"],
        ["APH(3')", "APH(3'')"],
        ["APH(3\N{PRIME})", "APH(3)"],
        ["blaOXA", "blaOXY"],
        ["Subunit beta", "Subunit beta'"],
        ["Nitrate reductase", "Nitrite reductase"],
    ],
    ids=lambda names: names[1],
)
def test_symbols_and_chemicals_that_differ_by_a_letter_are_no_slips(db, names):
    assert db.train("b", {"P00001": names}).summary.notes == []


def test_own_sequences_are_private_to_their_base(db):
    for name in ("first", "second"):
        db.train(name, {"gene1": name}, sequences={"gene1": protein(name)})
    assert db.entries("gene1") == {}
    queries = {name: mutated(protein(name)) for name in ("first", "second")}
    run = db.base("second").classify(queries, method="vote")
    assert [(each.class_id, each.best_hit) for each in run] == [("", ""), ("second", "gene1")]
    assert labels_of(db.train("first", {"gene1": "relabelled"})) == {"gene1": ("relabelled",)}


def test_own_sequences_need_no_import(cli):
    write("own.faa", ">g1 toxin", protein(1), ">sp|P00001|AAA_ECOLI", protein(2))
    write("l.csv", "g1,Toxin", "P00001,Other")
    cli("--db", "new.db", "train", "b", "l.csv", "--sequences", "own.faa")
    rows = cli("--db", "new.db", "instances", "b").rows
    assert [(row["accession"], row["private"]) for row in rows] == [
        ("g1", "True"),
        ("sp|P00001|AAA_ECOLI", "True"),
    ]


def test_from_ec_takes_studied_entries_without_one_as_negatives(db):
    cache(
        db,
        A={"name": "Kinase", "ec": "2.7.1.1; 3.1.1.-", "organism": "One"},
        B={"name": "Flagellin", "organism": "One"},
        C={"name": "Uncharacterized protein", "organism": "One"},
        D={"name": "Flagellin", "organism": "Exported without the column"},
    )
    base = db.train("ec", source="ec")
    assert labels_of(base) == {"A": ("2.7.1.1", "3.1.1.-"), "B": ()}
    assert (base.info.label_source, base.scheme["2.-.-.-"].name) == ("ec", "Transferases")


def test_from_location_on_real_entries(db):
    db.import_entries(MYCOPLASMA)
    counts = {each.class_id: each.total for each in db.train("l", source="location").class_counts()}
    assert counts["Cytoplasm"] > counts["Cell membrane"] > 50


def test_transferred_ec_numbers_follow_enzyme_dat(db, tmp_path):
    enzyme = write(
        tmp_path / "enzyme.dat",
        *("ID   3.6.3.14", "DE   Transferred entry: 7.1.2.2.", "//"),
        *("ID   3.6.3.15", "DE   Deleted entry.", "//"),
        *("ID   7.1.2.2", "DE   ATP synthase.", "//"),
    )
    db.import_entries(enzyme)
    base = db.train("ec", {"P00001": "3.6.3.14", "P00002": "3.6.3.15", "P00003": "1.1.1.1"})
    assert labels_of(base) == {"P00001": ("7.1.2.2",), "P00003": ("1.1.1.1",)}
    assert base.scheme["7.1.2.2"].name == "ATP synthase"
    assert [row.label for row in base.left_out()] == ["3.6.3.15"]


def test_a_gaf_trains_experimental_direct_annotations_and_not_wins(db, tmp_path):
    labels = gaf(
        tmp_path / "a.gaf",
        ("P00001", "enables", "GO:0000004", "IDA"),
        ("P00001", "NOT|enables", "GO:0000003", "IEA"),
        ("P00001", "involved_in", "GO:0000010", "IMP"),
        ("P00002", "enables", "GO:0000099", "IDA"),
        ("P00002", "enables", "GO:0000001", "IEA"),
        ("P00002", "enables", "GO:0005515", "IPI"),
        ("P00002", "contributes_to", "GO:0000004", "IDA"),
        ("P00002", "enables", "GO:0000098", "IDA"),
        ("P00003", "NOT|enables", "GO:0000001", "IDA"),
    )
    scheme = write(tmp_path / "go.obo", ONTOLOGY)
    base = db.train("go", labels, scheme=scheme)
    assert labels_of(base) == {"P00001": ("GO:0000010",), "P00002": ("GO:0000002",)}
    assert base.scheme.release.endswith("2025-01-01")
    assert base.summary.notes == [
        "Evidence used: IDA, IMP",
        'Skipped 1 annotations: "protein binding"',
        "Skipped 1 annotations: contributes_to",
        "Skipped 1 annotations: evidence other than experimental",
    ]
    assert base.summary.replaced == {"GO:0000099": "GO:0000002"}
    wide = db.train("all", labels, scheme=scheme, evidence="all", keep_indirect=True)
    assert labels_of(wide)["P00002"] == ("GO:0000004", "GO:0005515")


def test_a_gaf_symbol_does_not_stand_in_for_an_uncached_protein(db, tmp_path):
    labels = gaf(
        tmp_path / "a.gaf", ("P99999", "", "GO:0000001", "IDA"), ("P00002", "", "GO:0000001", "IDA")
    )
    labels.write_text(labels.read_text().replace("sym", "aaa"))
    base = db.train("go", labels, scheme=write(tmp_path / "go.obo", ONTOLOGY))
    assert list(labels_of(base)) == ["P00002"]


def test_go_needs_its_ontology_and_finds_an_imported_one(db, tmp_path):
    cache(db, A={"go": "GO:0000004; GO:0000010"})
    with pytest.raises(FunclassError, match="fetch go"):
        db.train("go", source="go")
    db.import_entries(write(tmp_path / "go.obo", ONTOLOGY))
    assert labels_of(db.train("go", source="go")) == {"A": ("GO:0000004", "GO:0000010")}


def test_a_newer_ontology_is_a_new_version_that_reports_the_replaced_terms(db, tmp_path):
    labels = {"P00001": "GO:0000004", "P00002": "GO:0000010", "P00003": "GO:0000001"}
    db.train("go", labels, scheme=write(tmp_path / "old.obo", ONTOLOGY))
    newer = (
        ONTOLOGY.replace("2025-01-01", "2026-01-01")
        .replace("is_a: GO:0000003\n", "is_obsolete: true\nreplaced_by: GO:0000003\n")
        .replace("is_a: GO:0008150\n", "is_obsolete: true\n")
    )
    base = db.train("go", scheme=write(tmp_path / "new.obo", newer))
    assert labels_of(base) == {"P00001": ("GO:0000003",), "P00003": ("GO:0000001",)}
    assert base.summary.replaced == {"GO:0000004": "GO:0000003"}
    assert base.summary.lost_labels == [("P00002", "GO:0000010")]
    assert labels_of(db.base("go@1"))["P00001"] == ("GO:0000004",)


@pytest.mark.parametrize("name", ["", "12", "a@b", "a/b", "a\tb"])
def test_names_that_could_be_mistaken_are_refused(db, name):
    with pytest.raises(FunclassError):
        db.train(name, {"P00001": "A"})


def test_a_base_moves_to_the_scheme_that_was_imported_later(db, tmp_path):
    assert "fetch ec" in db.train("ec", {"P00001": "7.1.2.2"}).summary.notes[0]
    with pytest.raises(FunclassError, match="fetch ec"):
        db.train("ec", scheme="ec")
    db.import_entries(write(tmp_path / "enzyme.dat", "ID   7.1.2.2", "DE   ATP synthase.", "//"))
    assert db.train("ec", scheme="ec").scheme["7.1.2.2"].name == "ATP synthase"


def test_edits_to_the_default_words_reach_new_bases(db):
    db.words.add("default", ["portal"])
    assert {"portal", "kinase"} <= db.train("b", {"P00001": "A"}).words
