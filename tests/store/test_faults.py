"""Kills, Ctrl-C and a full disk. FUNCLASS_STRESS=1 raises the kills from 14 to over 200."""

import io
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest
from support import (
    MYCOPLASMA,
    QUERIES,
    ROOT,
    calls_of,
    entry_table,
    labels_of,
    mutated,
    protein,
    write,
)

import funclass_db
from funclass_db import FunclassError, progress
from funclass_db.formats.entries.reader import read_entries
from funclass_db.store import migrations

KILLS_A_COMMAND = 30 if os.environ.get("FUNCLASS_STRESS") else 2
LAUNCHER = [sys.executable, str(ROOT / "tests/helpers/small_batches.py")]
CLASSIFY = ["classify", "ec", "queries.faa", "--method", "funclass", "--resume", "-o", "out.tsv"]
COMMANDS = {
    "import": ["import", "release.tsv", "--full"],
    "train": ["train", "ec", "labels.tsv"],
    "classify": CLASSIFY,
    "index": CLASSIFY,
    "compact": ["compact", "ec", "--textbook", "--method", "funclass"],
    "gc": ["gc"],
    "migration": ["--migrate", "bases"],
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A folder with a database in use, some unused rows, and input for every command."""
    folder = tmp_path_factory.mktemp("lab")
    entries = list(read_entries(MYCOPLASMA))
    with funclass_db.open(folder / "funclass.db") as db:
        db.import_entries(MYCOPLASMA)
        db.train("ec", source="ec").classify(QUERIES, method="funclass")
        own = {f"g{n}": protein(n) for n in range(400)}
        db.train("unused", dict.fromkeys(own, "A"), sequences=own)
        db.delete_base("unused")
    release = {e.accession: {"name": f"New {e.name}", "sequence": e.sequence} for e in entries[50:]}
    entry_table(folder / "release.tsv", release)
    write(folder / "labels.tsv", *([e.accession, f"1.1.1.{n % 9}"] for n, e in enumerate(entries)))
    write(
        folder / "queries.faa",
        *(f">q{n}\n{mutated(e.sequence)}" for n, e in enumerate(entries[:120])),
    )
    return folder


def state(folder):
    """All that a user can see of the finished work."""
    with funclass_db.open(folder / "funclass.db") as db:
        assert db.check() == []
        text = io.StringIO()
        db.base("ec").export(text)
        return (
            [each.digest for each in db.snapshots()],
            [each.digest for each in db.log("ec")],
            text.getvalue(),
            [calls_of(db.run(each.number)) for each in db.runs() if each.finished],
        )


def start(lab, folder, name, *options):
    """The command, begun in a fresh copy of the lab."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(lab, folder)
    if name == "index":  # keep the compiled kernels, which are not what is being built
        shutil.copytree(
            os.environ["FUNCLASS_CACHE"],
            folder / "cache",
            ignore=shutil.ignore_patterns("segment*", "catalogue*"),
        )
    return again(folder, name, *options)


def again(folder, name, *options):
    cache = {"FUNCLASS_CACHE": str(folder / "cache")} if name == "index" else {}
    process = subprocess.Popen(
        [*LAUNCHER, *options, *COMMANDS[name]],
        cwd=folder,
        env=os.environ | cache,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    assert process.stdout.readline() == "ready\n", process.communicate()
    return process


def finish(process):
    _, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors


@pytest.mark.parametrize("name", COMMANDS)
def test_a_kill_loses_nothing_and_the_command_can_be_repeated(lab, tmp_path, monkeypatch, name):
    before, folder = state(lab), tmp_path / "lab"
    if name == "migration":
        monkeypatch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, lambda store: None])
    if name == "compact":  # compiled first, so that the kills fall in the work itself
        finish(start(lab, folder, name))
    process, began = start(lab, folder, name), time.monotonic()
    finish(process)
    span, after = time.monotonic() - began, state(folder)

    rng, kills = random.Random(name), 0
    while kills < KILLS_A_COMMAND:
        process = start(lab, folder, name)
        time.sleep(rng.uniform(0, span))
        process.send_signal(signal.SIGINT if kills % 3 == 1 else signal.SIGKILL)
        process.communicate(timeout=120)
        if process.returncode == 0:
            span *= 0.9  # it had ended already
            assert span > 0.001, "the signal never stops it"
            continue
        kills += 1
        if (left := state(folder)) != after or after == before:
            assert left == before
            finish(again(folder, name))
            assert state(folder) == after
        with funclass_db.open(folder / "funclass.db") as db:
            db.gc()
        assert state(folder) == after
        assert not (folder / "funclass.db-journal").exists()


@pytest.mark.parametrize("name", ["import", "train", "classify"])
def test_a_full_disk_gives_one_message_and_loses_nothing(lab, tmp_path, name):
    folder = tmp_path / "lab"
    limit = (lab / "funclass.db").stat().st_size + 20_000
    process = start(lab, folder, name, "--max-file-size", str(limit))
    _, errors = process.communicate(timeout=120)
    assert process.returncode == 1
    assert "Traceback" not in errors
    assert "disk" in errors.splitlines()[-1]
    assert state(folder) == state(lab)
    finish(again(folder, name))
    assert state(folder) != state(lab)


def test_an_interrupted_run_is_marked_and_resumes_as_it_began(db, cli, monkeypatch):
    def interrupt(task, done, total):
        if task == "Classifying" and done >= 10:
            raise KeyboardInterrupt

    monkeypatch.setattr("funclass_db.classify.pipeline.BATCH", 5)
    db.import_entries(MYCOPLASMA)
    base = db.train("ec", source="ec")
    with progress.listening(interrupt), pytest.raises(KeyboardInterrupt):
        base.classify(QUERIES, method="funclass")
    assert [(row["status"], row["queries"]) for row in cli("runs").rows] == [("unfinished", "10")]
    assert list(db.predictions()) == []
    with pytest.raises(FunclassError, match="--resume"):
        list(db.run(1))

    unbroken = cli("classify", "ec", QUERIES, "--method", "funclass").out
    db.train("ec", dict.fromkeys(labels_of(base), "1.1.1.1"))
    db.gc()
    assert cli("classify", "ec@2", QUERIES, "--method", "funclass", "--resume").out != unbroken
    assert cli("classify", "ec", QUERIES, "--method", "funclass", "--resume").out == unbroken
    assert [row["status"] for row in cli("runs").rows] == ["complete"] * 3
    assert list(db.run(1).outcomes()) == list(db.run(2).outcomes())
