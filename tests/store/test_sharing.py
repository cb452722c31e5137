"""Many processes on one file. FUNCLASS_STRESS=1 runs the crowd for two minutes."""

import itertools
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor

from support import MYCOPLASMA, QUERIES, cache, entry_table, labels_of, mutated, protein

import funclass_db
from funclass_db import progress
from funclass_db.reference import importing
from funclass_db.store import committing

SECONDS = 120 if os.environ.get("FUNCLASS_STRESS") else 5


def step(db, role, n):
    folder = db.path.parent
    if role == "import":
        entries = {f"N{k}": {"name": f"Round {n} kinase"} for k in range(30)}
        db.import_entries(entry_table(folder / "next.tsv", entries))
    elif role.startswith("train"):
        key = f"{role}-{n}"
        db.train("ec", {key: "1.1.1.1", "N0": f"2.2.2.{n}"}, sequences={key: protein(key)})
    elif role == "classify":
        run = db.base("ec").classify(
            {f"q{k}": mutated(protein(f"N{k}"), 5 + n) for k in range(9)}, method="funclass"
        )
        assert len(list(run)) == 9
        if n % 2:
            db.delete_run(run.number)
    elif role == "gc":
        db.gc()
    elif role == "backup":
        db.backup(copy := folder / f"copy{n}.db")
        with funclass_db.open(copy) as opened:
            assert opened.check() == []
        copy.unlink()
    elif role == "query":
        assert len(list(db.predictions(run=1))) == 25
        assert db.log("ec")[-1].number == 1
        db.run(1).explain(next(iter(db.run(1))).query)
    else:
        stalled = db.predictions()
        next(stalled)
        time.sleep(SECONDS)
        list(stalled)


def work(path, role):
    importing.BATCH, committing.BATCH = 10, 1
    end = time.monotonic() + SECONDS
    rounds = 0
    with funclass_db.open(path) as db:
        while not rounds or time.monotonic() < end:
            step(db, role, rounds)
            rounds += 1
    return rounds


def test_eight_processes_meet_no_lock_error_and_lose_no_version(db):
    db.import_entries(MYCOPLASMA)
    cache(db, N0={})
    db.train("ec", source="ec").classify(QUERIES, method="funclass")
    roles = ["import", "train-a", "train-b", "classify", "gc", "backup", "query", "stalled reader"]
    with ProcessPoolExecutor(8, multiprocessing.get_context("spawn")) as pool:
        rounds = dict(zip(roles, pool.map(work, itertools.repeat(db.path), roles), strict=True))
    print(rounds)
    given_labels = {f"{role}-{n}" for role in ("train-a", "train-b") for n in range(rounds[role])}
    assert given_labels <= labels_of(db.base("ec")).keys()
    assert db.base("ec").version == 1 + len(given_labels)
    assert len(db.snapshots()) == 2 + rounds["import"]
    assert db.check() == []
    assert [path.name for path in db.path.parent.glob("funclass.db*")] == ["funclass.db"]


def test_a_trainer_that_is_overtaken_builds_on_the_other(db):
    def overtake(task, done, total):
        if task == "Storing instances" and db.base("b").version == 1:
            with funclass_db.open(db.path) as other, progress.listening(None):
                other.train("b", {"B": "Theirs"})

    cache(db, A={}, B={}, C={})
    db.train("b", {"A": "First"})
    with progress.listening(overtake):
        base = db.train("b", {"C": "Ours"})
    assert (base.version, labels_of(base)) == (
        3,
        {"A": ("First",), "B": ("Theirs",), "C": ("Ours",)},
    )


def test_a_run_holds_no_lock_and_gc_spares_what_it_needs(db, monkeypatch):
    def meddle(task, done, total):
        if task == "Classifying" and done == 1:
            with funclass_db.open(db.path) as other, progress.listening(None):
                cache(other, A={"name": "Changed"})
                other.delete_base("b")
                other.gc()

    monkeypatch.setattr("funclass_db.classify.pipeline.BATCH", 1)
    cache(db, A={"name": "A kinase"})
    base = db.train("b", {"A": "X"})
    with progress.listening(meddle):
        run = base.classify(
            {f"q{n}": mutated(protein("A"), 7 + n) for n in range(5)}, method="funclass"
        )
    assert db.bases() == []
    assert [each.class_id for each in run] == ["X"] * 5
