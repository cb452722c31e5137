import random

import pytest
from support import (
    MYCOPLASMA,
    QUERIES,
    cache,
    calls_of,
    entry_table,
    labels_of,
    mutated,
    protein,
    write,
)

import funclass_db
from funclass_db import FunclassError


@pytest.fixture
def base(db):
    cache(db, **{key: {"name": f"{key} kinase", "entry_name": f"X{key}_ECOLI"} for key in "ABCD"})
    return db.train("b", {"A": "Top > x", "B": "Top > y > deep", "C": "Other"}, message="first")


def test_log_diff_tag_and_revert(base, cli):
    write("l.tsv", ["accession", "class"], ["A", "Other"], ["D", "Other"])
    assert "A lost the label 'Top > x'" in cli("train", "b", "l.tsv").err
    cli("untrain", "b", "C")
    cli("tag", "b@1", "published")
    assert cli("diff", "b@published", "b").out.splitlines()[1:] == [
        "A\trelabelled\tTop > x\tOther",
        "C\tremoved\tOther\t",
        "D\tadded\t\tOther",
    ]
    cli("revert", "b@published", "-m", "back")
    assert cli("diff", "b@1", "b").rows == []
    assert [
        (row["version"], row["origin"], row["message"], row["tags"]) for row in cli("log", "b").rows
    ] == [
        ("4", "revert to b@1", "back", ""),
        ("3", "untrain", "", ""),
        ("2", "train l.tsv", "", ""),
        ("1", "train", "first", "published"),
    ]
    assert "already names b@1" in cli("tag", "b", "published", code=1).err
    assert "never rewritten" in cli("untrain", "b@1", "A", code=1).err
    assert "no instance" in cli("untrain", "b", "A", "D", code=1).err


def test_the_tree_counts_each_instance_once(base):
    assert [tuple(each) for each in base.class_counts()] == [
        ("Other", "Other", 1, 1, 1),
        ("Top", "Top", 1, 0, 2),
        ("Top > x", "x", 2, 1, 1),
        ("Top > y", "y", 2, 0, 1),
        ("Top > y > deep", "deep", 3, 1, 1),
    ]


def test_a_branch_and_a_run_outlive_their_base(base, db):
    run = base.classify(accessions=["A"], method="funclass")
    db.train("b", {"D": "Later"})
    db.branch("b@1", "trial")
    db.untrain("trial", ["A"])
    assert "A" in labels_of(db.base("b"))
    db.delete_base("b")
    assert db.gc()["version"] == 1
    assert labels_of(db.base("trial@1")) == labels_of(base)
    assert db.run(1).explain("A") == run.explain("A")
    assert db.train("b", {"D": "Anew"}).version == 1
    assert db.check() == []


def test_delete_asks_first(base, cli, db):
    cli("delete", "b", code=1, stdin="n\n")
    cli("delete", "b", code=1)
    assert len(db.bases()) == 1
    cli("delete", "b", stdin="y\n")
    assert db.bases() == []


def test_gc_gives_the_space_back(db):
    empty = db.path.stat().st_size
    db.train(
        "b",
        {f"g{n}": "A" for n in range(300)},
        sequences={f"g{n}": protein(n, 900) for n in range(300)},
    )
    assert db.gc() == {}
    db.delete_base("b")
    assert db.gc()["sequence"] == 300
    assert db.path.stat().st_size == empty


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (("rename", "top", "Summit"), ["Summit > x", "Summit > y > deep", "Other"]),
        (("rename", "Top > x", "Top > X"), ["Top > X", "Top > y > deep", "Other"]),
        (("move", "Top > y", "Other"), ["Top > x", "Other > y > deep", "Other"]),
        (("move", "Top > y"), ["Top > x", "y > deep", "Other"]),
        (("merge", "Top > y", "Top > x"), ["Top > x", "Top > x > deep", "Other"]),
        (("merge", "Top > y", "Top"), ["Top > x", "Top > deep", "Other"]),
    ],
)
def test_class_edits_make_a_version_and_old_labels_keep_their_meaning(
    base, cli, db, edit, expected
):
    assert "lost" not in cli("classes", edit[0], "b", *edit[1:]).err
    assert [label for (label,) in labels_of(db.base("b")).values()] == expected
    assert labels_of(db.base("b@1")) == labels_of(base)
    assert not db.train("b", labels_of(base)).summary.is_new


def test_class_edits_on_ids_keep_the_ids(base, db):
    db.train("ids", {"A": ["1.1", "2"], "B": "1.2"})
    db.rename_class("ids", "1.1", "Named")
    moved = db.move_class("ids", "1.1", "2")
    assert (moved.scheme["1.1"].name, moved.scheme.lineage("1.1")) == ("Named", {"1.1", "2"})
    assert labels_of(moved)["A"] == ("1.1",)


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (("move", "Top", "Top > y"), "lies within"),
        (("merge", "Top", "Top"), "lies within"),
        (("rename", "Top > x", "y"), "exists already"),
        (("rename", "Othre", "z"), "did you mean 'Other'"),
    ],
)
def test_impossible_class_edits(base, cli, edit, complaint):
    assert complaint in cli("classes", edit[0], "b", *edit[1:], code=1).err


def test_merge_reports_conflicts_and_keeps_two_labs_genes_apart(base, db):
    db.train("b", {"gene1": "Other"}, sequences={"gene1": protein(1)})
    db.train("c", {"A": "other", "D": "TOP > z", "gene1": "Top"}, sequences={"gene1": protein(2)})
    merged = db.merge("both", "b", "c")
    assert labels_of(merged) == {
        **labels_of(db.base("b")),
        "A": ("Other", "Top > x"),
        "D": ("Top > z",),
        "c/gene1": ("Top",),
    }
    assert "Conflict: A has 'Top > x', but 'Other' in c@1; kept both" in merged.summary.notes
    assert not db.merge("both", "c").summary.is_new
    assert labels_of(db.merge("first", "b", "c", on_conflict="first"))["A"] == ("Top > x",)
    with pytest.raises(FunclassError, match="A has"):
        db.merge("none", "b", "c", on_conflict="refuse")
    db.train("ec", {"A": "1.1.1.1"})
    with pytest.raises(FunclassError, match="do not share a scheme"):
        db.merge("b", "ec")


def test_old_versions_keep_their_revisions_until_refreshed(base, db, tmp_path):
    release = {
        "A": {"name": "D kinase", "entry_name": "XA_ECOLI"},
        "B": {"name": "B kinase", "entry_name": "XB_ECOLI"},
        "D": {"name": "D kinase", "entry_name": "XD_ECOLI"},
    }
    db.import_entries(entry_table(tmp_path / "release.tsv", release), full=True)

    def call(name):
        return next(iter(db.base(name).classify(accessions=["D"], method="funclass"))).class_id

    refreshed = db.refresh("b")
    assert (call("b@1"), call("b@2")) == ("", "Top > x")
    assert refreshed.summary.counts == {"revised": 1}
    assert refreshed.summary.notes == ["Not in the reference, and kept as they were (1): C"]
    [retired] = refreshed.classify({"q": mutated(protein("C"))}, method="funclass")
    assert (retired.class_id, retired.best_hit) == ("Other", "C")


def test_refresh_follows_new_annotation_but_not_over_a_curator(db):
    cache(db, A={"ec": "1.1.1.1"}, B={"ec": "1.1.1.1"})
    db.train("ec", source="ec")
    db.train("ec", {"B": "3.3.3.3"})
    cache(db, A={"ec": "2.2.2.2"}, B={"ec": "2.2.2.2"})
    assert labels_of(db.refresh("ec")) == {"A": ("2.2.2.2",), "B": ("3.3.3.3",)}


def test_a_version_pins_its_words(db, cli):
    cache(db, A={"name": "Big holin 1"}, B={"name": "Big holin 2"})
    cli("words", "build", "-c", "lab")
    assert cli("words", "coverage", "-c", "lab").rows[0]["share"] == "1.0"
    db.train("b", {"A": "Lysis"}, words="lab")
    cli("words", "remove", "holin", "-c", "lab")
    cli("refresh", "b")
    calls = [
        next(iter(db.base(v).classify(accessions=["B"], method="funclass"))) for v in ("b@1", "b@2")
    ]
    assert [each.class_id for each in calls] == ["Lysis", ""]
    assert (
        cli("words", "reduce", "Putative holin-like (x)", "-c", "b@1").rows[-1]["text"] == "holin"
    )
    cli("words", "export", "w.txt", "-c", "b@1")
    assert "--replace" in cli("words", "import", "w.txt", "-c", "lab", code=1).err
    cli("words", "import", "w.txt", "-c", "copy")
    cli("words", "add", "Portal", "-c", "copy")
    assert db.words.get("copy") == db.base("b@1").words | {"portal"}
    assert "not one word" in cli("words", "add", "two words", "-c", "copy", code=1).err


@pytest.mark.parametrize("method", ["funclass", "weighted"])
def test_twenty_steps_in_any_order_predict_as_one(db, method):
    db.import_entries(MYCOPLASMA)
    labels = labels_of(db.train("source", source="ec"))
    once = db.train("once", labels)
    keys = list(labels)
    random.Random(1).shuffle(keys)
    for step in range(20):
        steps = db.train("steps", {key: labels[key] for key in keys[step::20]})
    assert steps.info.digest == once.info.digest
    runs = [base.classify(QUERIES, method=method) for base in (once, steps)]
    assert list(runs[0].outcomes()) == list(runs[1].outcomes())
    assert runs[0].info.called > 5


def test_a_base_travels_as_a_database(db, tmp_path):
    db.import_entries(MYCOPLASMA)
    db.train("ec", source="ec")
    ours = db.train("ec", {"gene1": "1.1.1.1"}, sequences={"gene1": protein(1)})
    ours.export(tmp_path / "sent.db")
    with pytest.raises(FunclassError, match="exists already"):
        ours.export(tmp_path / "sent.db")
    with (
        funclass_db.open(tmp_path / "sent.db") as sent,
        funclass_db.open(tmp_path / "theirs.db") as theirs,
    ):
        taken = theirs.import_base(tmp_path / "sent.db", "ours")
        assert sent.base("ec").info.digest == taken.info.digest == ours.info.digest
        for base in (sent.base("ec"), taken):
            assert base.classify(QUERIES, method="funclass").info.called > 5
        assert sent.check() == theirs.check() == []


def test_a_base_travels_as_text(db, cli):
    fields = {"name": "Putative A-kinase 2 (x)", "function": "Acts.", "keywords": "K1;K2"}
    cache(db, A=fields, B={"name": "B kinase"}, Q=fields)
    ours = db.train("b", {"A": ['Odd; "name"', "Top > x"], "B": None})
    text = cli("export", "b").out
    assert text == 'A\ta kinase\tActs.\tK1;K2\t"Odd; ""name""";Top > x\nB\tb kinase\t\t\t\n'
    write("b.txt", text)
    with funclass_db.open("theirs.db") as theirs:
        cache(theirs, Q=fields)
        taken = theirs.import_base("b.txt")
        assert labels_of(taken) == labels_of(ours)
        runs = [base.classify(accessions=["Q"], method="funclass") for base in (ours, taken)]
        assert calls_of(runs[0]) == calls_of(runs[1])
    assert db.import_base("b.txt", "again").info.digest == ours.info.digest
