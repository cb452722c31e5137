"""The curator's loop."""

import re

import openpyxl
import pytest
from support import cache, hits_file, labels_of, protein, write

from funclass_db import Decision

NAMES = ["sure", "torn", "=risky"]


@pytest.fixture
def run(db, tmp_path):
    cache(db, P00001={"name": "X kinase"}, P00002={"name": "Y kinase"})
    base = db.train("b", {"P00001": "X", "P00002": "Y"})
    hits = [(name, "P00001", 1e-60) for name in NAMES]
    hits += [("torn", "P00002", 1e-40), ("=risky", "P00002", 1e-20)]
    given = hits_file(tmp_path / "hits", *hits)
    return base.classify({name: protein(name) for name in NAMES}, hits=given, method="funclass")


def decided(text, decision):
    """With the first empty cell, which is a decision, filled in."""
    return re.sub(r"([\t,])\1", rf"\1{decision}\1", text, count=1)


def learned(db):
    return {key: value for key, value in labels_of(db.base("b")).items() if key[0] != "P"}


def test_the_least_certain_come_first_and_listing_trains_nothing(run, cli, db):
    rows = cli("review", 1, "-n", 2).rows
    assert [(row["query"], row["confidence"], row["decision"]) for row in rows] == [
        ("torn", "0.6", ""),
        ("=risky", "0.75", ""),
    ]
    assert db.base("b").version == 1


@pytest.mark.parametrize("name", ["review.tsv", "review.csv"])
def test_decided_rows_become_the_next_version(run, cli, db, tmp_path, name):
    cli("review", 1, "-o", name)
    assert "Nothing changed" in cli("review", 1, "--apply", name).err
    header, torn, risky, sure = (tmp_path / name).read_text().splitlines()
    assert "'=risky" in risky
    write(name, header, decided(torn, "y "), decided(risky, "Accept"), sure)
    cli("review", 1, "--apply", name, "-m", "Monday")
    assert learned(db) == {"torn": ("Y",), "=risky": ("X",)}
    assert (db.base("b").info.origin, db.base("b").info.message) == ("review of run 1", "Monday")


def test_a_workbook_goes_there_and_back(run, cli, db):
    cli("review", 1, "-o", "review.xlsx")
    book = openpyxl.load_workbook("review.xlsx")
    book.active["H2"], book.active["H3"] = "new: Z > z", "none"
    book.save("review.xlsx")
    cli("review", 1, "--apply", "review.xlsx")
    assert learned(db) == {"torn": ("Z > z",), "=risky": ()}


def test_a_slip_founds_no_class(run, cli, db):
    write("r.tsv", ["query", "decision"], ["torn", "accept"], ["sure", "acept"])
    assert "r.tsv, line 3" in cli("review", 1, "--apply", "r.tsv", code=1).err
    assert db.base("b").version == 1


def test_the_prompt(run, cli, db):
    done = cli("review", 1, "--prompt", stdin="?\nZ\nY\n\naccept\n")
    assert "Votes" in done.out
    assert "there is no class 'Z'" in done.err
    assert learned(db) == {"torn": ("Y",), "sure": ("X",)}


def test_a_reviewed_query_becomes_the_protein_that_it_is(run, db):
    db.review(1, [Decision("sure", "accept")])
    queries = {"sure": protein("another genome"), "copy": protein("P00002")}
    second = db.base("b").classify(queries, method="funclass")
    db.review(second.number, [Decision("sure", "Y"), Decision("copy", "X")])
    assert learned(db) == {"sure": ("X",), "sure.run2": ("Y",)}
    assert labels_of(db.base("b"))["P00002"] == ("X",)


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_filled_in_decisions_are_not_overwritten(run, cli, tmp_path, encoding):
    path = tmp_path / "review.tsv"
    path.write_text("something else\n")
    cli("review", 1, "-o", path)
    cli("review", 1, "-o", path)
    filled_in = decided(path.read_text(), "new: Café").encode(encoding)
    path.write_bytes(filled_in)
    assert "will not be overwritten" in cli("review", 1, "-o", path, code=1).err
    assert path.read_bytes() == filled_in


def test_a_workbook_of_decisions_is_kept_and_a_changed_id_refused(run, cli):
    cli("review", 1, "-o", "review.xlsx")
    book = openpyxl.load_workbook("review.xlsx")
    book.active["H2"] = 1.1
    book.save("review.xlsx")
    assert "holds decisions" in cli("review", 1, "-o", "review.xlsx", code=1).err
    assert "may be 1.10" in cli("review", 1, "--apply", "review.xlsx", code=1).err


def test_nothing_that_was_asked_for_is_dropped(run, cli):
    write("r.csv", "query,decision", "torn,X, or so")
    assert "line 2: the row has more cells" in cli("review", 1, "--apply", "r.csv", code=1).err
    assert "choose one" in cli("review", 1, "--apply", "r.csv", "--prompt", code=1).err
