"""Exports, and what a colleague gets from them."""

import logging

import pytest
from support import MYCOPLASMA, QUERIES, cache, labels_of, mutated, protein, write

import funclass_db
from funclass_db import FunclassError


@pytest.fixture
def theirs(tmp_path):
    with funclass_db.open(tmp_path / "theirs.db") as opened:
        yield opened


@pytest.fixture
def base(db):
    cache(db, **{key: {"name": f"{key} kinase"} for key in "ABCD"})
    db.train("b", {"A": "X", "B": "Y"}, message="first")
    db.tag("b", "published")
    return db.train("b", {"own": "X"}, sequences={"own": protein(1)})


@pytest.fixture
def send(tmp_path):
    def sent(base, format=None):
        path = tmp_path / f"sent{len(list(tmp_path.iterdir()))}"
        base.export(path, format)
        return path

    return sent


def log_of(db, name):
    return [
        (v.number, v.origin, v.message, v.author, v.created, v.tags, v.digest) for v in db.log(name)
    ]


def test_a_colleague_gets_the_same_calls(db, theirs, send, caplog):
    db.import_entries(MYCOPLASMA)
    labels = labels_of(db.train("all", source="ec"))
    ours = db.train("half", dict(list(labels.items())[::2]))
    expected = list(ours.classify(QUERIES).outcomes())
    assert list(theirs.import_base(send(ours)).classify(QUERIES).outcomes()) == expected
    assert not [each for each in caplog.records if each.levelno >= logging.WARNING]

    small = send(ours, "small")
    assert "lacks the reference" in caplog.messages[-1]
    with funclass_db.open(small) as sent:
        caplog.clear()
        assert list(sent.base("half").classify(QUERIES).outcomes()) != expected
        assert "half@1 lacks the reference" in caplog.messages[0]


def test_an_export_has_the_log_and_nothing_of_other_bases(base, db, theirs, send):
    db.train("secret", {"mine": "Hidden"}, sequences={"mine": protein(2)})
    path = send(base)
    assert protein(2).encode() not in path.read_bytes() and b"Hidden" not in path.read_bytes()
    theirs.import_base(path)
    assert log_of(theirs, "b") == log_of(db, "b")
    assert theirs.check() == []


def test_later_versions_continue_a_base_and_are_ready_to_merge(base, db, theirs, send):
    theirs.import_base(send(base))
    theirs.train("b", {"A": "Y"})
    assert db.import_base(path := send(theirs.base("b"))).summary.counts == {"relabelled": 1}
    assert not db.import_base(path).summary.is_new

    db.train("b", {"C": "X"})
    theirs.untrain("b", ["B"])
    with pytest.raises(FunclassError, match="--as b-theirs && funclass merge b b-theirs"):
        db.import_base(path := send(theirs.base("b")))
    db.import_base(path, "colleague")
    assert log_of(db, "colleague") == log_of(theirs, "b")
    theirs.rename_class("b", "X", "Z")
    assert db.import_base(send(theirs.base("b")), "colleague", message="by post").version == 5
    assert db.log("colleague")[0].message == "by post"
    merged = db.merge("b", "colleague")
    assert labels_of(merged) == {"A": ("Y",), "C": ("Z",), "own": ("Z",)}

    theirs.import_base(send(merged), "back")
    assert theirs.merge("b", "back").info.digest == merged.info.digest
    assert db.check() == theirs.check() == []


def test_another_base_of_the_same_name_is_not_continued(base, theirs, send):
    theirs.train("b", {"g": "X"}, sequences={"g": protein(3)})
    with pytest.raises(FunclassError, match="with another history"):
        theirs.import_base(send(base))
    assert theirs.snapshots() == []


def test_a_reference_is_taken_only_where_there_is_none_of_ones_own(base, db, theirs, send, caplog):
    def is_shared():
        return theirs.snapshots()[-1].digest == db.snapshots()[-1].digest

    theirs.import_base(send(base))
    cache(db, E={"name": "E kinase"})
    theirs.import_base(send(db.train("b", {"E": "Y"})))
    assert is_shared()
    cache(theirs, A={"name": "Their own"})
    theirs.import_base(path := send(db.train("b", {"D": "Y"})))
    assert "--reference takes" in caplog.messages[-1].replace("`", "")
    assert theirs.entries("A")["A"].name == "Their own"
    theirs.import_base(path, reference=True)
    assert is_shared()


def test_a_damaged_export_brings_nothing_in(base, theirs, send):
    with funclass_db.open(path := send(base, "small")) as sent, sent.models():
        funclass_db.models.Instance.delete().where(
            funclass_db.models.Instance.accession == "own"
        ).execute()
    with pytest.raises(FunclassError, match="b@2 is not as it was stored"):
        theirs.import_base(path)
    assert theirs.bases() == []


def test_fasta_trains_again(db, theirs, cli):
    labels = {"A": ("Odd [2Fe-2S] > a; b", "X"), "B": ()}
    cache(db, A={"name": "A [class=Z] kinase"}, B={"name": "B kinase"}, C={"sequence": ""})
    db.train("b", labels | {"C": "X"})
    assert "no sequence are left out (1): C" in cli("export", "b", "-o", "b.faa").err
    again = theirs.train("b", "b.faa")
    assert labels_of(again) == labels
    assert next(again.search({"q": protein("B")}))[1][0].identity == 1


def test_search_in_a_base_finds_its_own_proteins_and_no_others(base, cli):
    write("q.faa", *(f">{n}\n{mutated(protein(seed))}" for n, seed in enumerate([1, "A", "C"])))
    found = cli("search", "q.faa", "--base", "b").out
    assert [line.split("\t")[:2] for line in found.splitlines()] == [["0", "own"], ["1", "A"]]


def test_a_base_in_a_notebook(base, db):
    shown = db.train("b", {"C": "<img src=x>"}, message="<script>")._repr_html_()
    assert "<img" not in shown and "<script" not in shown
    assert "<td>X</td><td>2</td>" in shown and "&lt;script&gt;" in shown
    many = db.train("b", {"C": [f"Many > {n}" for n in range(30)]})._repr_html_()
    assert "<td>Many</td>" in many and "all 33 classes" in many
