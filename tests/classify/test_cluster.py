"""Read-only databases, side files, and the Snakemake workflow."""

import shlex
import subprocess
import sys

import pytest
from support import FUNCLASS, MYCOPLASMA, QUERIES, cache, write

import funclass_db

METHOD = ["--method", "funclass"]


@pytest.fixture
def whole(db, cli, tmp_path):
    """The single-process run of a file with a junk record and a repeated one."""
    db.import_entries(MYCOPLASMA)
    db.train("ec", source="ec")
    text = QUERIES.read_text()
    write("all.faa", text, ">junk odd one\nMK?LV", ">" + text.split(">")[1])
    return cli("classify", "ec", "all.faa", *METHOD).out


@pytest.fixture
def sides(whole, cli):
    cli("split", "all.faa", "shards", "--size", 10)
    for n in (1, 2, 3):
        cli(
            "--read-only",
            "classify",
            "ec",
            f"shards/shard-{n:06}.faa",
            *METHOD,
            "--side-file",
            f"{n}.db",
        )
    return ["1.db", "2.db", "3.db"]


def test_a_read_only_run_goes_to_a_side_file_that_stands_alone(whole, db, cli, tmp_path):
    before = db.path.read_bytes()
    done = cli("--read-only", "classify", "ec", "all.faa", *METHOD)
    [side] = tmp_path.glob("funclass-run-*.db")
    assert (done.out, db.path.read_bytes()) == (whole, before)
    assert side.name in done.err
    assert cli("--db", side, "export", 1).out == whole
    assert "Votes" in cli("--db", side, "explain", 1, done.rows[0]["query"]).out
    cli("--db", side, "check")


def test_gathering_equals_one_run_and_twice_adds_nothing(whole, sides, db, cli):
    assert cli("gather", *sides).out == cli("gather", *sides, sides[0]).out == "2\n"
    assert cli("export", 2).out == whole
    assert list(db.run(2).outcomes()) == list(db.run(1).outcomes())
    assert len(db.runs()) == 2


def test_the_version_is_found_by_content_under_any_name(whole, sides, cli):
    with funclass_db.open("other.db") as other:
        other.import_entries(MYCOPLASMA)
        assert "does not hold ec@1" in cli("--db", "other.db", "gather", *sides, code=1).err
        other.train("enzymes", source="ec")
        assert other.gather(*sides).info.base == "enzymes"


def test_shards_that_do_not_belong_together_are_refused(sides, db, cli):
    def refusal(shard, *options):
        name = f"odd{len(list(db.path.parent.glob('odd*')))}.db"
        cli("classify", "ec", shard, *METHOD, *options, "--side-file", name)
        return cli("gather", sides[0], name, code=1).err

    assert "in an earlier shard too" in refusal("all.faa")
    assert "in its settings" in refusal("shards/shard-000002.faa", "--accuracy", "high")
    cache(db, NEW={})
    assert "snapshot" in refusal("shards/shard-000002.faa")
    db.train("ec", {"NEW": "1.1.1.1"})
    assert "version" in refusal("shards/shard-000002.faa")
    assert "not a run's side file" in cli("gather", "funclass.db", code=1).err
    assert (
        "holds other work"
        in cli("classify", "ec", "all.faa", "--side-file", "funclass.db", code=1).err
    )
    assert len(db.runs()) == 1


def test_snakemake_with_a_killed_job_equals_one_run(whole, db, cli, tmp_path):
    write("Snakefile", cli("workflow").out)
    write(
        "flaky.py",
        "import os, signal, sys",
        "from funclass_db import commands, progress",
        "from funclass_db.classify import pipeline",
        "def die(task, done, total=None):",
        "    if task == 'Classifying' and done and not os.path.exists('killed'):",
        "        open('killed', 'w').close()",
        "        os.kill(os.getpid(), signal.SIGKILL)",
        "if any(word.endswith('000002.faa') for word in sys.argv):",
        "    pipeline.BATCH, progress.report = 3, die",
        "commands.main()",
    )
    settings = {
        "db": "funclass.db",
        "base": "ec",
        "fasta": "all.faa",
        "shard_size": 10,
        "threads": 1,
        "options": " ".join(METHOD),
        "funclass": shlex.join([FUNCLASS[0], "flaky.py"]),
    }
    command = [sys.executable, "-m", "snakemake", "--cores", "2", "--config"]
    done = subprocess.run(
        [*command, *(f"{k}={v}" for k, v in settings.items())],
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "killed").exists()
    assert (tmp_path / "funclass-work/calls.tsv").read_text() == whole
    assert list(db.run(2).outcomes()) == list(db.run(1).outcomes())
