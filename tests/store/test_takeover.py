"""Work of another host: taken over when it falls silent, and left alone while it lives."""

import os
import socket
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

import pytest
from support import cache, calls_of, entry_table, labels_of

from funclass_db import FunclassError, progress
from funclass_db.store import jobs
from funclass_db.store.importing import SnapshotDraft

KEYS = [f"P{n:05}" for n in range(6)]
NEVER = 3600


@pytest.fixture(autouse=True)
def lab(db, monkeypatch, caplog):
    caplog.set_level("INFO", "funclass_db")
    monkeypatch.setattr("funclass_db.classify.pipeline.BATCH", 2)
    monkeypatch.setattr("funclass_db.store.committing.BATCH", 2)
    monkeypatch.setattr(jobs, "HEARTBEAT_SECONDS", NEVER)
    cache(db, **{key: {"name": "A kinase"} for key in KEYS})
    db.train("b", dict.fromkeys(KEYS, "X"))


def sql(db, text):
    with closing(sqlite3.connect(db.path, isolation_level=None)) as file:
        return file.execute(text).fetchall()


def classify(db, **options):
    return db.base("b").classify(accessions=KEYS, method="funclass", **options)


@contextmanager
def paused_elsewhere(db, task, call, silent_for=179.5):
    """Holds a call in mid-task, as a job of another host. It goes on when the block ends."""
    reached, go_on = threading.Event(), threading.Event()

    def pause(name, done, total):
        if name.startswith(task) and done and not go_on.is_set():
            reached.set()
            go_on.wait()

    def work():
        with progress.listening(pause):
            return call()

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)
        try:
            assert reached.wait(60)
            sql(db, f"UPDATE job SET host = 'node17', heartbeat = {time.time() - silent_for}")
            yield future
        finally:
            go_on.set()


def assert_given_up(owner):
    with pytest.raises(FunclassError, match="took it over"):
        owner.result()


def test_resume_waits_for_a_silent_host_and_the_paused_owner_adds_nothing(db, caplog):
    with paused_elsewhere(db, "Classifying", lambda: classify(db), silent_for=178) as owner:
        resumed = classify(db, resume=True)
    assert_given_up(owner)
    assert "on node17; if that stays silent" in caplog.text
    assert (resumed.number, calls_of(resumed)) == (1, calls_of(classify(db)))
    assert db.check() == []


def test_a_silent_hosts_run_can_be_deleted(db):
    with paused_elsewhere(db, "Classifying", lambda: classify(db)) as owner:
        db.delete_run(1)
    assert_given_up(owner)
    assert db.runs() == []


def test_a_host_that_computes_for_long_keeps_its_run_and_is_named(db, monkeypatch):
    monkeypatch.setattr(jobs, "HEARTBEAT_SECONDS", 0.05)
    with (
        paused_elsewhere(db, "Classifying", lambda: classify(db), silent_for=170) as owner,
        pytest.raises(FunclassError, match=f"still going on, in process {os.getpid()} on node17"),
    ):
        db.delete_run(1)
    assert len(list(owner.result())) == len(KEYS)


def test_a_paused_trainer_publishes_nothing_after_gc(db):
    with paused_elsewhere(
        db, "Storing", lambda: db.train("b", dict.fromkeys(KEYS, "Y")), silent_for=181
    ) as owner:
        assert db.gc()["version"] == 1
    assert_given_up(owner)
    assert (set(labels_of(db.base("b")).values()), db.check()) == ({("X",)}, [])


@pytest.mark.parametrize("paused", ["gc", "import"])
def test_a_paused_owner_cannot_undo_the_import_that_took_over(db, tmp_path, monkeypatch, paused):
    """The owner wakes while the new import is half done, which is when it could do harm."""

    def add(draft, packed):
        add_batch(draft, packed)
        progress.report("Stored a batch", 1)

    def release(name):
        return entry_table(tmp_path / name, {key: {"name": name} for key in KEYS})

    def wake_the_owner(task, done, total):
        if task == "Stored a batch":
            stack.close()
            assert_given_up(owner)

    add_batch = SnapshotDraft.add
    monkeypatch.setattr(SnapshotDraft, "add", add)
    db.train("unused", {"g": "X"}, sequences={"g": "MKVLAAGIVGLPNVGKSTLFNALT"})
    db.delete_base("unused")
    calls = {
        "gc": ("Sweeping", db.gc),
        "import": ("Stored a", lambda: db.import_entries(release("old"))),
    }
    with ExitStack() as stack, progress.listening(wake_the_owner):
        owner = stack.enter_context(paused_elsewhere(db, *calls[paused]))
        db.import_entries(release("new"))
    assert [each.name for each in db.entries(*KEYS).values()] == ["new"] * len(KEYS)
    assert db.check() == []


def test_a_restarted_container_does_not_wait_for_its_former_self(db):
    with paused_elsewhere(db, "Classifying", lambda: classify(db), silent_for=0) as owner:
        sql(
            db, f"UPDATE job SET host = '{socket.gethostname()}', process_start = process_start - 5"
        )
        assert classify(db, resume=True).number == 1
    assert_given_up(owner)
