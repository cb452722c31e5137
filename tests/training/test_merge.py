"""Merges of a branch, of a colleague's copy, and of strangers."""

import pytest
from support import cache, labels_of, protein, write

from funclass_db import FunclassError
from funclass_db.training.merging.conflicts import ConflictError

START = {"A": ("Top > x",), "B": ("Other", "Top > y"), "C": ("Other",), "D": ()}


@pytest.fixture
def db(db):
    cache(db, **{key: {"name": f"{key} kinase"} for key in "ABCDEF"})
    db.train("b", START)
    db.branch("b", "t")
    return db


def table(db, name, *rows):
    header = ["accession", "class", "start", "end", "note"]
    return db.train(name, write(db.path.with_name("rows.tsv"), header, *rows))


def scheme(db, *rows):
    return write(db.path.with_name("scheme.tsv"), "id\tname", *rows)


def test_corrections_removals_and_edits_come_across(db):
    db.train("t", {"A": "Other"})
    db.untrain("t", ["C"])
    db.rename_class("t", "Top", "Summit")
    db.set_cutoffs("t", "Other", min_identity=0.5)
    db.train("b", {"E": "Top > new"})
    db.rename_class("b", "Other", "Rest")
    merged = db.merge("b", "t")
    assert labels_of(merged) == {
        "A": ("Rest",),
        "B": ("Rest", "Summit > y"),
        "D": (),
        "E": ("Summit > new",),
    }
    assert (merged.cutoffs, merged.summary.notes) == ({"Rest": (0.5, None)}, [])
    assert merged.summary.lost_labels == [("A", "Top > x"), ("C", "Rest")]
    assert labels_of(db.train("b", {"F": "Top > y"}))["F"] == ("Summit > y",)
    assert db.merge("t", "b").info.digest == db.base("b").info.digest
    assert not db.merge("b", "t").summary.is_new


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        (["Other", "Top > y", "P"], ["Other", "Top > y", "Q"], ("Other", "P", "Q", "Top > y")),
        (["P", "Top > y"], ["Other", "Q"], ("P", "Q")),
        (["P", "Top > y"], ["P", "Top > y"], ("P", "Top > y")),
        (["P", "Top > y"], ["Q", "Top > y"], None),
        (["Other > p", "Top > y"], ["Top > y"], None),
        (["Other"], ["Top > y"], None),
    ],
)
def test_only_changes_that_contradict_each_other_conflict(db, ours, theirs, expected):
    db.train("b", {"B": ours})
    db.train("t", {"B": theirs})
    if expected:
        assert labels_of(db.merge("b", "t"))["B"] == expected
    else:
        with pytest.raises(ConflictError, match="B has"):
            db.merge("b", "t")


def test_a_conflict_is_asked_about_once(db, cli):
    db.train("b", {"A": "P", "D": "P"})
    db.train("t", {"A": "Q", "C": "Q", "D": "Q"})
    db.untrain("b", ["C"])
    assert "C has been removed, but 'Q' in t@2" in cli("merge", "b", "t", code=1).err
    cli("merge", "b", "t", "--on-conflict", "ask", stdin="last\n", code=1)
    assert db.base("b").version == 3
    cli("merge", "b", "t", "--on-conflict", "ask", stdin="last\nwhat\nf\nboth\n")
    assert labels_of(db.base("b")) == {"A": ("Q",), "B": START["B"], "D": ("P", "Q")}
    db.train("t", {"E": "Q"})
    assert db.merge("b", "t").summary.counts == {"added": 1}


def test_a_merge_that_was_reverted_can_be_made_again(db):
    db.train("b", {"A": "Top"})
    db.train("t", {"A": "Other"})
    assert db.merge("b", "t", on_conflict="first").version == 3
    db.revert("b@2")
    assert labels_of(db.merge("b", "t", on_conflict="last"))["A"] == ("Other",)


def test_a_merged_branch_is_remembered_after_it_is_deleted(db):
    db.train("t", {"A": "P"}, message="why")
    db.branch("t", "u")
    db.train("t", {"A": "Q"})
    db.merge("b", "t")
    db.delete_base("t")
    db.gc()
    assert [each.message for each in db.base("b").history(protein="A")] == ["", "", "why", ""]
    db.train("u", {"E": "P"})
    assert labels_of(db.merge("b", "u")) == START | {"A": ("Q",), "E": ("P",)}


def test_merges_that_crossed(db):
    db.train("b", {"A": "P", "D": "P"})
    db.train("t", {"C": "Q", "D": "Q"})
    db.merge("b", "t@2", on_conflict="first")
    db.merge("t", "b@2", on_conflict="first")
    db.train("b", {"C": "Other"})
    db.train("t", {"A": "Top > x"})
    with pytest.raises(ConflictError) as refusal:
        db.merge("b", "t")
    assert [each.subject for each in refusal.value.conflicts] == ["D"]
    assert labels_of(db.merge("b", "t", on_conflict="last")) == START | {"D": ("Q",)}


def test_several_branches_at_once(db):
    db.rename_class("t", "Top", "Summit")
    db.branch("t", "u")
    db.train("t", {"A": "Other"})
    db.rename_class("u", "Summit", "Peak")
    merged = db.merge("all", "b", "t", "u")
    assert labels_of(merged) == START | {"A": ("Other",), "B": ("Other", "Peak > y")}
    db.train("t", {"E": "Summit > z"})
    assert labels_of(db.merge("all", "t"))["E"] == ("Peak > z",)


EDITS = {
    "two names": (("rename", "Top", "P"), ("rename", "Top", "Q"), "P > x", "Q > x"),
    "one name": (("rename", "Top", "P"), ("rename", "Other", "P"), "P > x", "Top > x"),
    "a cycle": (("move", "Top", "Other"), ("move", "Other", "Top"), "Other > Top > x", "Top > x"),
    "each into the other": (
        *(("merge", "Top > x", "Other"), ("merge", "Other", "Top > x")),
        *("Other", "Top > x"),
    ),
    "merged or renamed": (
        *(("merge", "Top > x", "Other"), ("rename", "Top > x", "z")),
        *("Other", "Top > z"),
    ),
}


@pytest.mark.parametrize("case", EDITS)
def test_class_edits_that_conflict(db, cli, case):
    ours, theirs, *expected = EDITS[case]
    for name, (edit, *words) in (("b", ours), ("t", theirs)):
        cli("classes", edit, name, *words)
    with pytest.raises(ConflictError, match="the class"):
        db.merge("b", "t")
    for policy, label in zip(("first", "last"), expected, strict=True):
        assert labels_of(db.merge(policy, "b", "t", on_conflict=policy))["A"] == (label,)
    assert db.check() == []


def test_two_names_that_were_swapped(db):
    db.rename_class("t", "Other", "Rest")
    db.rename_class("t", "Top", "Other")
    db.train("b", {"E": "Other", "F": "Top > z"})
    merged = labels_of(db.merge("b", "t"))
    assert [merged[key] for key in "AEF"] == [("Other > x",), ("Rest",), ("Other > z",)]


def test_a_class_that_one_side_dropped_stays_for_the_others_new_label(db):
    db.train("b", {"E": "Later"})
    db.merge("t", "b")
    db.train("t", {"F": "Later"})
    db.revert("b@1")
    assert labels_of(db.merge("b", "t")) == START | {"F": ("Later",)}


def test_a_newer_scheme_takes_the_other_sides_labels_along(db):
    rows = "1\tTop", "1.1\tx", "1.2\ty", "2\tOther"
    db.train("t", scheme=scheme(db, *rows))
    db.train("b", {"E": "Top > y"})
    merged = db.merge("b", "t")
    assert (labels_of(merged)["E"], merged.scheme.notation) == (("1.2",), "dotted")


def test_one_id_with_two_meanings(db):
    db.train(
        "one", {"A": "01.01", "B": "02"}, scheme=scheme(db, "01\tMetabolism", "01.01\t", "02\tX")
    )
    db.train(
        "two", {"C": "01.01", "D": "02"}, scheme=scheme(db, "01\tTransport", "01.01\t", "02\tx")
    )
    with pytest.raises(FunclassError, match=r"'01' has the name 'Metabolism', but .* 'Transport'"):
        db.merge("one", "two")
    merged = db.merge("one", "two", on_conflict="union")
    assert labels_of(merged) == {"A": ("01.01",), "B": ("02",), "C": ("two/01.01",), "D": ("02",)}
    assert [each.name for each in merged.scheme.path("two/01.01")] == ["Transport", ""]
    db.train("two", {"E": "01"})
    assert labels_of(db.merge("one", "two"))["E"] == ("two/01",)


def test_a_later_correction_reaches_the_right_one_of_two_namesakes(db):
    for seed, name in enumerate("bt"):
        db.train(name, {"gene1": "Other"}, sequences={"gene1": protein(seed)})
    db.merge("b", "t")
    db.train("t", {"gene1": "Top"})
    expected = START | {"gene1": ("Other",), "t/gene1": ("Top",)}
    assert labels_of(db.merge("back", "t", "b")) == labels_of(db.merge("b", "t")) == expected
    assert db.check() == []


def test_bases_that_were_trained_on_one_file_are_related(db):
    db.train("twin", START)
    db.train("twin", {"A": "Other"})
    assert labels_of(db.merge("b", "twin"))["A"] == ("Other",)


def test_cut_offs_and_backgrounds_conflict_too(db):
    for least, name in ((0.5, "b"), (0.9, "t")):
        db.set_cutoffs(name, min_identity=least)
        db.train(name, background={"g": protein(name)})
    with pytest.raises(ConflictError, match=r"the background .* the base has cut-offs at identity"):
        db.merge("b", "t")
    assert db.merge("b", "t", on_conflict="last").info.digest == db.base("t").info.digest


def test_regions_and_notes(db):
    table(db, "b", ["B", "Other", 1, 50, "ours"], ["B", "Top > y"], ["C", "Other", 1, 9])
    table(db, "t", ["B", "Other", "", "", "theirs"], ["B", "Top > y", 60, 99], ["C", "Other", 2, 9])
    with pytest.raises(ConflictError, match=r"merged: C has 'Other \(1-9\)', but 'Other \(2-9\)'"):
        db.merge("b", "t")
    labels = [each[4:] for each in db.merge("b", "t", on_conflict="last").labels()]
    assert labels[1:4] == [(1, 50, "ours; theirs"), (60, 99, ""), (2, 9, "")]
