"""SQLite 3.26, as on RHEL 8, lacks `iif` and takes only 999 parameters in a statement."""

import sqlite3

import pytest
from support import cache, calls_of, labels_of

import funclass_db
from funclass_db import FunclassError


def work(path):
    keys = [f"P{n:05}" for n in range(1200)]
    with funclass_db.open(path) as db:
        cache(db, **{key: {"name": f"Kinase {key}", "keywords": key} for key in keys})
        base = db.train("b", {key: ["Top > x", "Top > y"] for key in keys})
        run = base.classify(accessions=keys, method="funclass", accuracy="low")
        found = calls_of(db.predictions(class_id="Top"))
        assert len({each[0] for each in found}) == len(keys)
        db.gc()
        return labels_of(base), calls_of(run), found, db.check()


def test_its_limits_change_no_result(tmp_path, monkeypatch):
    def connect_with_limits(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
        connection.create_function("iif", 3, lambda *_: 1 / 0)
        return connection

    expected, connect = work(tmp_path / "new.db"), sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", connect_with_limits)
    assert work(tmp_path / "old.db") == expected


def test_an_older_one_is_refused_with_the_version_needed(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 7, 17))
    with pytest.raises(FunclassError, match=r"SQLite 3\.26 or later"):
        funclass_db.open(tmp_path / "lab.db")
