"""Coordinates and notes stay with their labels."""

import pytest
from support import cache, hits_file, protein, write

import funclass_db
from funclass_db import FunclassError
from funclass_db.records import Decision


def give(db, name, *rows, **options):
    """Each row is a protein, a class, and perhaps a start, an end and a note."""
    table = write(db.path.with_name("rows.tsv"), "accession\tclass\tstart\tend\tnote", *rows)
    return db.train(name, table, **options)


def placed(base):
    return [(each.accession, each.class_id, *each[4:]) for each in base.labels()]


FUSED = [("A", "X", 1, 40, "by assay"), ("A", "X", 81, 120, "by assay"), ("A", "Y", 41, 80, "")]


@pytest.fixture
def base(db):
    cache(db, A={"name": "A kinase"}, B={"name": "B kinase"})
    return give(db, "b", *FUSED, ("B", "Y"))


def test_methods_are_told_the_regions(base, db):
    assert base._content.regions == {"A": (("X", (1, 40)), ("X", (81, 120)), ("Y", (41, 80)))}
    plain = db.train("plain", {"A": ["X", "Y"], "B": "Y"})
    assert plain._content.regions == {}
    assert plain.info.digest != base.info.digest
    assert list(plain.diff(base)) == [
        ("A", "delimited", ("X", "Y"), ("X (1-40)", "X (81-120)", "Y (41-80)"))
    ]


def test_a_region_must_lie_in_its_protein(base, db):
    trained = give(db, "b", ("B", "Z", 100, 121), ("B", "Y", 1, 120))
    assert [each.cause for each in trained.left_out()] == [
        "region 100-121 ends past the protein's 120 residues",
    ]
    assert "Z" not in trained.scheme


def test_they_stay_until_the_label_goes_or_gets_others(base, db, cli):
    assert not db.train("b", {"A": ["X", "Y"]}).summary.is_new
    cli("instances", "b", "-o", "listed.tsv")
    assert db.train("again", "listed.tsv").info.digest == base.info.digest
    assert placed(db.train("b", {"A": "X"}))[:-1] == FUSED[:2]
    assert placed(give(db, "b", ("A", "X", 2, 9)))[:-1] == [("A", "X", 2, 9, "by assay")]
    added = give(db, "b", ("A", "X", 20, 30, "and here"), add=True)
    assert [each[2:] for each in placed(added)[:-1]] == [
        (2, 9, "and here; by assay"),
        (20, 30, "and here; by assay"),
    ]
    assert placed(db.train("b", {"A": "X"}, replace=True)) == [("A", "X", None, None, "")]


def test_history_carries_them(base, db):
    db.compact("b", textbook=True)
    assert placed(db.base("b")) == placed(db.branch("b", "trial")) == placed(base)
    db.rename_class("b", "X", "W")
    merged = db.merge_classes("b", "Y", "W")
    assert [each[1:4] for each in placed(merged)[:3]] == [
        ("W", 1, 40),
        ("W", 41, 80),
        ("W", 81, 120),
    ]
    moved = db.train("b", scheme=write(db.path.with_name("s.tsv"), "id\tname", "1\tW", "1.1\tV"))
    assert [each[1:4] for each in placed(moved)[:2]] == [("1", 1, 40), ("1", 41, 80)]
    assert db.revert("b@1").info.digest == base.info.digest
    db.base("b").export(sent := db.path.with_name("sent.db"))
    with funclass_db.open(sent) as theirs:
        assert placed(theirs.base("b")) == placed(base)
    assert placed(db.merge("both", "trial", "b")) == placed(base)
    assert db.check() == []


def test_a_region_follows_its_residues_into_a_new_revision(base, db):
    old = protein("A")
    cache(db, A={"sequence": "MKKKK" + old[:60] + "WW" + old[62:]})
    refreshed = db.refresh("b")
    assert [each[1:4] for each in placed(refreshed)[:3]] == [
        ("X", 6, 45),
        ("X", 86, 125),
        ("Y", None, None),
    ]
    assert "41-80 of A have changed" in refreshed.summary.notes[0]


@pytest.fixture
def run(base, tmp_path):
    hits = hits_file(tmp_path / "hits", ("q", "B", 1e-60))
    return base.classify({"q": protein("q")}, hits=hits, method="best-hit")


def test_review_stores_a_region_only_if_it_was_changed(run, cli, db, tmp_path):
    [row] = cli("review", 1).rows
    assert (row["start"], row["end"]) == ("1", "120")

    def apply(*changes):
        write("r.tsv", row, *((row | {"decision": "accept"} | each).values() for each in changes))
        cli("review", 1, "--apply", "r.tsv")
        return placed(db.base("b"))[4:]

    write("r.tsv", row, row.values(), (row | {"start": 9}).values())
    assert "have no decision (1): q" in cli("review", 1, "--apply", "r.tsv").err
    assert apply({"note": "seen  on a gel"}) == [("q", "Y", None, None, "seen on a gel")]
    assert apply({"end": "60.0"}) == [("q", "Y", 1, 60, "seen on a gel")]
    assert apply({"end": 50}, {"start": 51, "decision": "X"}) == [
        ("q", "X", 51, 120, ""),
        ("q", "Y", 1, 50, "seen on a gel"),
    ]


@pytest.mark.parametrize(
    ("start", "end", "complaint"),
    [(5, None, "both a start and an end"), (9, 3, "before it starts"), (1, 500, "ends past")],
)
def test_review_refuses_an_impossible_region(run, db, start, end, complaint):
    with pytest.raises(FunclassError, match=complaint):
        db.review(1, [Decision("q", "accept", start=start, end=end)])
