"""No public call ignores an argument, or takes it for another."""

import pytest
from support import cache

from funclass_db import FunclassError

HUGE = 10**30


@pytest.fixture
def lab(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cache(db, A={"name": "A kinase"})
    db.train("other", {"A": "Y"}).export("other.txt")
    db.train("b", {"A": "X"}).classify(accessions=["A"], method="funclass")
    return db


MISTAKES = {
    "no filter 'confidence'; did you mean": lambda db: db.predictions(confidence=0.9),
    "not from 90 to 1": lambda db: db.predictions(min_confidence=90),
    "not from 0.8 to 0.2": lambda db: db.predictions(min_confidence=0.8, max_confidence=0.2),
    "not 'published'": lambda db: db.predictions(version="published"),
    "ends before it begins": lambda db: db.predictions(since="2027-02-01", until="2027-01-31"),
    "no base ''": lambda db: db.predictions(base=""),
    "no class ''": lambda db: db.predictions(class_id=""),
    "'Refuse'; did you mean 'refuse'": lambda db: db.merge("b", "other", on_conflict="Refuse"),
    "--column chooses": lambda db: db.train("b", {"A": "Z"}, column="2"),
    "need labels": lambda db: db.train("b", words="default", evidence="all"),
    "--base is for a database": lambda db: db.import_base("other.txt", "new", base="b"),
    "at least one file": lambda db: db.import_entries(),
    "with --snapshot": lambda db: db.base("b").classify(accessions=["A"], snapshot=1, fetch=True),
    "cannot be negative": lambda db: db.run(1).least_certain(-1),
    "no run": lambda db: db.run(-HUGE),
    "no version": lambda db: db.base(f"b@{HUGE}"),
    "no evaluation": lambda db: db.evaluation(HUGE),
    "no snapshot": lambda db: db.base("b").classify(accessions=["A"], snapshot=HUGE),
    "never rewritten": lambda db: db.delete_base("b@1"),
}


@pytest.mark.parametrize("complaint", MISTAKES)
def test_a_mistaken_argument_is_refused_and_changes_nothing(lab, complaint):
    before = lab.bases(), lab.runs()
    with pytest.raises(FunclassError, match=complaint):
        MISTAKES[complaint](lab)
    assert (lab.bases(), lab.runs()) == before


def test_one_word_is_not_taken_for_its_letters(lab):
    before = lab.words.get()
    assert lab.words.add("default", "portal") == before | {"portal"}
    assert lab.words.remove("default", "portal") == before
