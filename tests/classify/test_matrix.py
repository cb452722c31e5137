"""Abundances, and the matrix of classes by samples."""

import random
from pathlib import Path

import pytest
from support import ONTOLOGY, cache, hits_file, protein, write

from funclass_db import FunclassError

HOW = {"method": "best-hit"}
CLASSES = {"A": ["X > a", "X > b", "Y > c"], "B": "X > a", "C": "Y"}
SAMPLES = {"s1": {"g1": "A", "g2": "B", "g3": "none"}, "s2": {"g1": "C", "g4": "B"}}
WIDE = ["gene", "s2", "s1"], ["g1", 5, 30], ["g2", 0, 10], ["g3", 0, 60], ["g4", 2.5, 0]


@pytest.fixture
def base(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cache(db, **{key: {} for key in CLASSES})
    for name, genes in SAMPLES.items():
        write(f"{name}.faa", *(f">{g}\n{protein(key)}" for g, key in genes.items()), ">bad\nM?K")
    return db.train("b", CLASSES)


def both(base, *table):
    abundance = write("n.tsv", *table) if table else None
    return base.classify(["s1.faa", "s2.faa"], abundance=abundance, **HOW)


def cells(run, *others, **options):
    return {row[0]: row[3:] for row in run.matrix(*others, **options).table()[1]}


def test_a_protein_counts_once_in_each_class_or_is_shared_among_its_calls(base):
    run = both(base)
    assert run.matrix().table()[0] == ("class", "name", "depth", "s1", "s2")
    assert cells(run) == {
        **{"X": (2, 1), "X > a": (2, 1), "X > b": (1, 0), "Y": (1, 1), "Y > c": (1, 0)},
        **{"(classified)": (2, 2), "(not classified)": (1, 0)},
    }
    assert cells(run, depth=2)["Y"] == (0, 1)  # only the call that stops there
    assert cells(run, depth=1, split=True) == {
        "X": (pytest.approx(5 / 3), 1),
        "Y": (pytest.approx(1 / 3), 1),
        "(not classified)": (1, 0),
    }
    assert cells(run.sample("s2"), values="shares")["X"] == (0.5,)
    with pytest.raises(FunclassError, match="run 1 has no abundances"):
        run.matrix(values="abundances")


def test_shared_parts_add_up_to_the_sample_at_any_depth_of_an_ontology(db, tmp_path):
    draw, terms = random.Random(1), [f"GO:{n:07}" for n in (1, 2, 3, 4, 10)]
    labels = {f"P{n:05}": draw.sample(terms, draw.randint(1, 3)) for n in range(20)}
    cache(db, **{key: {} for key in labels})
    base = db.train("go", labels, scheme=write(tmp_path / "go.obo", ONTOLOGY))
    hits = hits_file(tmp_path / "h.tsv", *((f"q{key}", key, 1e-50) for key in labels))
    table = write(tmp_path / "n.tsv", *((f"q{key}", draw.random()) for key in labels))
    run = base.classify(hits=hits, abundance=table, **HOW)
    for depth in range(1, 6):
        shares = cells(run, values="shares", depth=depth, split=True).values()
        assert sum(each for (each,) in shares) == pytest.approx(1)


@pytest.mark.parametrize(
    "table",
    [
        WIDE,
        [["Geneid", "Length", "maps/S2.sorted.bam", "maps/s1.bam", "s3.bam"]]
        + [[gene, 360, *values, 7] for gene, *values in WIDE[1:]],
        [["sample", "gene", "count"]]
        + [[name, row[0], row[at]] for at, name in ((1, "s2"), (2, "s1")) for row in WIDE[1:]],
    ],
    ids=["wide", "featureCounts", "long"],
)
def test_each_sample_gets_its_own_abundances_though_ids_repeat(base, db, table):
    run = both(base, *table)
    assert cells(run, depth=1) == {"X": (40, 2.5), "Y": (30, 5), "(not classified)": (60, 0)}
    assert cells(run, values="shares")["X > b"] == (0.3, 0)
    assert cells(run, values="counts") == cells(both(base))
    assert cells(db.reclassify(run.number)) == cells(run)
    assert cells(base.classify("s2.faa", abundance="n.tsv", **HOW))["X"] == (2.5,)


def test_a_sheet_names_a_table_for_each_sample(base):
    write("1.tsv", ["g1", 30], ["g2", 10], ["g3", 60], ["__no_feature", 9])
    write("2.tsv", ["Name", "Length", "NumReads", "TPM"], ["g1", 9, 1, 5], ["g4", 9, 1, 2.5])
    sheet = write("sheet.tsv", ["file", "abundance"], ["s1.faa", "1.tsv"], ["s2.faa", "2.tsv"])
    assert cells(base.classify(sheet, **HOW)) == cells(both(base, *WIDE))


def test_the_columns_of_a_catalogues_table_are_the_samples(base):
    write("n.tsv", ["gene", "gut", "soil"], ["g1", 3, 0], ["g2", 1, 8], ["g3", 0, 2])
    write("groups.tsv", ["sample", "group"], ["gut", "host"])
    run = base.classify(["s1.faa", "groups.tsv"], abundance="n.tsv", **HOW)
    assert [each[:4] for each in run.matrix().columns] == [
        ("gut", "host", 4, 4),
        ("soil", "", 10, 8),
    ]
    assert (cells(run)["X"], cells(run, values="counts")["X"]) == ((4, 8), (2, 1))


def test_the_coverage_of_a_contig_is_that_of_its_genes(base):
    header = "# 1 # 360 # 1 # ID=1_{};partial=00"
    genes = {"k_1_1": "B", "k_1_2": "B", "k_2_1": "C"}
    write("p.faa", *(f">{g} {header.format(g)}\n{protein(key)}" for g, key in genes.items()))
    titles = ["contigName", "contigLen", "totalAvgDepth", "r.bam", "r.bam-var"]
    write("depth.txt", titles, ["k_1", 900, 7.5, 7.5, 1], ["k_2", 900, 2, 2, 1])
    found = cells(base.classify("p.faa", abundance="depth.txt", **HOW))
    assert (found["X"], found["Y"]) == ((15,), (2,))


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ([["g1", 1], ["g2", 2]], "'g1' is in the samples s1 and s2"),
        ([["gene", "s1"], ["g1", 1]], "nothing for the sample 's2'"),
        ([WIDE[0], ["x", 1, 1]], "none of its ids"),
        ([["g2", 1]], "names no query of the sample 's2'"),
        ([*WIDE, ["g2", 1, 1]], "line 6: 'g2' has an abundance at line 3 too"),
        ([*WIDE, ["g5", 1, -1]], "line 6: an abundance cannot be -1"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(base, db, table, complaint):
    with pytest.raises(FunclassError, match=complaint):
        both(base, *table)
    assert db.runs() == []


def test_runs_stand_side_by_side(base, db):
    first = both(base, *WIDE)
    other = db.train("other", {"B": "X"}).classify("s2.faa", **HOW)
    matrix = first.matrix(other)
    assert [each.name for each in matrix.columns] == ["s1", "s2 (run 1)", "s2 (run 2)"]
    assert (matrix.values, cells(first, other)["Y"]) == ("counts", (1, 1, None))


def test_biom_and_spreadsheets_read_the_matrix(base, cli):
    biom, openpyxl = pytest.importorskip("biom"), pytest.importorskip("openpyxl")
    write("sheet.tsv", ["sample", "file", "group"], ["s1", "s1.faa", "é"], ["s2", "s2.faa", ""])
    run = base.classify("sheet.tsv", abundance=write("n.tsv", *WIDE), **HOW)
    cli("export", 1, "-o", "m.biom")
    table = biom.load_table("m.biom")
    read = {key: tuple(row) for row, key, _ in table.iter(axis="observation")}
    assert (read, list(table.ids())) == (cells(run, depth=2), ["s1", "s2"])
    assert table.metadata("X > a", "observation")["taxonomy"] == ["X", "a"]
    assert table.metadata("s1")["group"] == "é"
    cli("matrix", 1, "--depth", 1, "--values", "shares", "-o", "m.xlsx")
    assert list(openpyxl.load_workbook("m.xlsx").active.values)[2][3:] == (
        0.3,
        pytest.approx(2 / 3),
    )
    assert cli("matrix", 1).rows[0] == {"class": "X", "name": "X", "depth": "1"} | {
        "s1": "40",
        "s2": "2.5",
    }
    assert "will not be overwritten" in cli("matrix", 1, "-o", Path("s1.faa"), code=1).err
