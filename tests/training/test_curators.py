"""A curator's word outlasts retraining and renames, and the log says who gave it and why."""

import gzip

import pytest
from support import ROOT, cache, hits_file, labels_of, protein, write

import funclass_db
from funclass_db import FunclassError
from funclass_db.records import Decision


def call(db, name, query, subject):
    hits = hits_file(db.path.with_name("hits"), (query, subject, 1e-60))
    return db.base(name).classify({query: protein(query)}, hits=hits, method="best-hit").number


def annotate(db, ec):
    cache(db, **{key: {"ec": ec} for key in "ABCD"})


@pytest.fixture
def curated(db):
    annotate(db, "1.1.1.1")
    db.train("ec", source="ec")
    db.train("ec", {"A": "2.2.2.2", "D": "1.1.1.1"})
    db.untrain("ec", ["B"])
    reviewed = db.review(call(db, "ec", "C", "D"), [Decision("C", "accept")])
    assert reviewed.summary.counts == {"confirmed": 1}
    annotate(db, "3.3.3.3")
    return db


def test_retraining_keeps_corrections_removals_and_reviews(curated):
    retrained = curated.train("ec", source="ec")
    assert labels_of(retrained) == {"A": ("2.2.2.2",), "C": ("1.1.1.1",), "D": ("3.3.3.3",)}
    assert retrained.summary.notes[-1].endswith("annotation says (3): A, B, C")
    assert labels_of(curated.refresh("ec")) == labels_of(retrained)
    assert not curated.train("ec", source="ec", add=True).summary.is_new


def test_replace_and_revert_hand_proteins_back_to_their_annotation(curated):
    anew = dict.fromkeys("ABCD", ("3.3.3.3",))
    curated.branch("ec", "other")
    replaced = curated.train("other", source="ec", replace=True)
    assert (labels_of(replaced), replaced.summary.notes[-1][-12:]) == (anew, "(3): A, B, C")
    curated.revert("ec@1")
    assert labels_of(curated.train("ec", source="ec")) == anew


def test_a_curators_word_follows_an_entry_to_its_new_accession(db, tmp_path):
    def release(*accessions):
        entries = (
            f"ID   X{n}_ECOLI   Reviewed;   3 AA.\nAC   {each};\nDE   RecName: Full=X;\n"
            "DE            EC=1.1.1.1;\nSQ   SEQUENCE   3 AA;\n     MKV\n//"
            for n, each in enumerate(accessions)
        )
        db.import_entries(write(tmp_path / "release.dat", *entries), full=True)

    release("P00001", "P00002")
    db.train("ec", source="ec")
    db.train("ec", {"P00001": "2.2.2.2"})
    db.untrain("ec", ["P00002"])
    release("Q00001; P00001", "Q00002; P00002")
    db.train("ec", source="ec")
    assert labels_of(db.refresh("ec")) == {"Q00001": ("2.2.2.2",)}
    assert db.base("ec").history(protein="Q00001")[-1].protein == "P00001"


def test_annotation_means_the_same_class_after_two_names_are_swapped(db, tmp_path):
    def release(**places):
        rows = ([key, f"SUBCELLULAR LOCATION: {place}."] for key, place in places.items())
        db.import_entries(write(tmp_path / "e.tsv", ["Entry", "Subcellular location [CC]"], *rows))

    release(A="Nucleus", B="Cytoplasm")
    db.train("b", source="location")
    db.rename_class("b", "Nucleus", "Core")
    db.rename_class("b", "Cytoplasm", "Nucleus")
    assert not db.train("b", source="location").summary.is_new
    db.rename_class("b", "Nucleus", "Cytosol")
    assert not db.train("b", source="location").summary.is_new
    release(B="Nucleus, nucleolus")
    assert labels_of(db.refresh("b"))["B"][0].startswith("Core > ")


@pytest.fixture
def base(db):
    cache(db, **{key: {"name": f"{key} kinase", "entry_name": f"X{key}_ECOLI"} for key in "ABCD"})
    return db.train("b", {"A": "Top > x", "B": "Other"})


def test_a_new_child_does_not_bring_back_its_old_parent(base, db):
    db.move_class("b", "Top > x", "Other")
    db.rename_class("b", "Top", "Summit")
    trained = db.train("b", {"C": "top > new > deep", "D": "Top > x > new"})
    assert labels_of(trained)["C"] + labels_of(trained)["D"] == (
        "Summit > new > deep",
        "Other > x > new",
    )
    db.train("ids", {"A": "1.1", "B": "2.1"})
    db.merge_classes("ids", "1.1", "2.1")
    assert db.train("ids", {"C": "1.1.5"}).scheme.lineage("1.1.5") == {"2", "2.1", "1.1.5"}


def test_an_old_call_is_accepted_as_the_class_that_it_meant(base, db):
    first = call(db, "b", "q", "B")
    db.rename_class("b", "Other", "Rest")
    db.rename_class("b", "Top", "Other")
    assert labels_of(db.review(first, [Decision("q", "accept")]))["q"] == ("Rest",)
    db.train("b", {"C": "Later"})
    swapped, later = call(db, "b", "q", "A"), call(db, "b", "r", "C")
    db.revert("b@1")
    assert labels_of(db.review(swapped, [Decision("q", "accept")]))["q"] == ("Top > x",)
    with pytest.raises(FunclassError, match="'Later' of this call is not in b@7"):
        db.review(later, [Decision("r", "accept")])


def test_a_scheme_that_is_given_again_keeps_the_edits(base, db, tmp_path):
    paths = write(tmp_path / "paths.tsv", "class", "Top > x", "Top > new", "Other")
    db.rename_class("b", "Top", "Summit")
    again = db.train("b", {"C": "Top > new"}, scheme=paths)
    assert labels_of(again) == {"A": ("Summit > x",), "B": ("Other",), "C": ("Summit > new",)}
    assert not db.train("b", {"C": "Top > new"}, scheme=paths).summary.is_new

    ids = write(tmp_path / "ids.tsv", "id\tname", "1\tOne", "1.1\tx", "2\tTwo", "3\tThree")
    db.train("ids", {"A": "1.1", "B": "3"}, scheme=ids)
    db.rename_class("ids", "1", "First")
    db.move_class("ids", "1.1", "2")
    edited = db.merge_classes("ids", "3", "2")
    assert db.train("ids", {"A": "1.1", "B": "3"}, scheme=ids).info == edited.info
    assert db.train("ids", {"B": "3"}, scheme=ids, replace=True).scheme["1"].name == "One"


def test_who_when_and_why(base, cli, db, monkeypatch):
    monkeypatch.setenv("FUNCLASS_AUTHOR", "first")
    cli("branch", "b", "t")
    run = call(db, "t", "A", "B")
    write("r.csv", "query,decision,note", "A,accept,seen on a gel")
    cli("review", run, "--apply", "r.csv", "--author", "second", "-m", "Monday")
    cli("--author", "third", "classes", "rename", "b", "Other", "Rest")
    cli("merge", "b", "t")
    with db.authored_by("fourth"):
        db.untrain("b", ["A"], message="a fragment")
    assert [row["author"] for row in cli("log", "b").rows][:3] == ["fourth", "first", "third"]

    def log(*words):
        columns = "base", "version", "protein", "change", "before", "after"
        return [" | ".join(row[c] for c in columns) for row in cli("log", "b", *words).rows]

    of_a = [
        "b | 4 | A | removed | Rest | ",
        "b | 3 | A | relabelled | Top > x | Rest",
        "t | 2 | A | relabelled | Top > x | Other",
    ]
    assert log("--protein", "XA_ECOLI") == [*of_a, "b | 1 | A | added |  | Top > x"]
    assert log("--class", "Other") == [
        *of_a[:2],
        "b | 2 |  | renamed | Other | Rest",
        of_a[2],
        "b | 1 |  | created |  | Other",
        "b | 1 | B | added |  | Other",
    ]
    assert log("--class", "Rest", "--protein", "A") == of_a
    why = db.base("b").history(protein="A")[2]
    assert (why.author, why.note, why.message) == ("second", "seen on a gel", "Monday")
    assert "no protein in the history of b@4" in cli("log", "b", "--protein", "D", code=1).err


def test_the_sheet_shows_near_misses_and_they_can_be_accepted(base, cli, db, tmp_path):
    fasta = write("q.faa", ">q a doubtful one", protein("q"))
    hits = hits_file("hits", ("q", "A", 1e-60), ("q", "B", 1e-60))
    db.base("b").classify(fasta, hits=hits, method="vote", accuracy="high")
    [row] = cli("review", 1).rows
    shown = "class", "called", "description", "hit_name", "query_coverage"
    assert [row[c] for c in shown] == ["Top > x", "False", "a doubtful one", "A kinase", "0.833"]
    assert row["near_misses"].startswith("Other (0.")
    cli("review", 1, "--prompt", stdin="ok\n")
    assert labels_of(db.base("b"))["q"] == ("Top > x",)


def test_an_older_file_remembers_its_curators(tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(gzip.decompress((ROOT / "fixtures/format-1.db.gz").read_bytes()))
    with funclass_db.open(path) as old:
        assert [each.change for each in old.base("lab").history(class_id="Power")][:2] == [
            "removed",
            "renamed",
        ]
        old.train("trial", {"P47251": "Sugars"})
        assert old.merge("lab", "trial").summary.counts == {"relabelled": 1}
        assert old.train("ec", source="ec").summary.notes == []
