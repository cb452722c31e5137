"""Read-only databases, side files, and the Snakemake workflow."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import FUNCLASS, MYCOPLASMA, QUERIES, cache, write

import funclass_db
from funclass_db import progress
from funclass_db.store import runs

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


def test_two_shards_in_one_side_file_are_both_gathered(whole, db, cli):
    cli("split", "all.faa", "shards", "--size", 15)
    for n in (1, 2, 1):
        cli("classify", "ec", f"shards/shard-{n:06}.faa", *METHOD, "--side-file", "both.db")
    assert cli("export", cli("gather", "both.db").out.strip()).out == whole
    cli("classify", "ec", "all.faa", *METHOD, "--accuracy", "high", "--side-file", "both.db")
    assert "run 4 differs from run 1 of both.db" in cli("gather", "both.db", code=1).err


def test_an_unfinished_shard_is_not_hidden_by_a_later_one(whole, db, cli):
    def interrupt(task, done, total):
        if task == "Classifying":
            raise KeyboardInterrupt

    def classify(shard):
        db.base("ec").classify(shard, method="funclass", side_file="both.db")

    first, second = funclass_db.split("all.faa", "shards", 15)
    with progress.listening(interrupt), pytest.raises(KeyboardInterrupt):
        classify(first)
    classify(second)
    assert "(shard-000001.faa) is unfinished" in cli("gather", "both.db", code=1).err
    classify(first)
    assert cli("export", db.gather("both.db").number).out == whole


def test_a_side_file_that_another_process_has_just_taken_is_refused(whole, db, monkeypatch):
    def start_after_another(*arguments):
        monkeypatch.setattr(runs, "start_run", start_run)
        with pytest.raises(funclass_db.FunclassError, match="holds other work"):
            other.classify("all.faa", method="funclass", side_file="side.db")
        return start_run(*arguments)

    other, start_run = db.train("other", {"P47647": "X"}), runs.start_run
    monkeypatch.setattr(runs, "start_run", start_after_another)
    db.base("ec").classify("all.faa", method="funclass", side_file="side.db")
    assert db.gather("side.db").info.base == "ec"


def snakemake(*words, **changes):
    settings = {
        "db": "funclass.db",
        "base": "ec",
        "fasta": "all.faa",
        "threads": 1,
        "options": " ".join(METHOD),
        "funclass": shlex.join(FUNCLASS),
    }
    config = (f"{name}={value}" for name, value in (settings | changes).items())
    command = [sys.executable, "-m", "snakemake", *words, "--cores", "2", "--config", *config]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def test_the_workflow_run_again_follows_the_base_the_options_and_training(whole, db, cli):
    def result(**changes):
        snakemake(**changes)
        info = db.run(int(Path("funclass-work/run.txt").read_text())).info
        assert Path("funclass-work/calls.tsv").read_text() == cli("export", info.number).out
        return info.base, info.version, info.settings.accuracy

    write("Snakefile", cli("workflow").out)
    db.train("other", {"P47647": "X"})
    assert result() == ("ec", 1, "medium")
    assert "Nothing to be done" in snakemake()
    assert result(base="other") == ("other", 1, "medium")
    high = {"base": "other", "options": "--method funclass --accuracy high"}
    assert result(**high) == ("other", 1, "high")
    db.train("other", {"P47647": "Y"})
    assert result(**high) == ("other", 2, "high")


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
    log = snakemake(shard_size=10, minutes=77, funclass=shlex.join([FUNCLASS[0], "flaky.py"]))
    timed = re.findall(r"(?:rule|checkpoint) (\w+):\n(?: .*\n)*? +resources: .*runtime=77", log)
    assert set(timed) == {"split", "classify"}  # those that a cluster runs
    assert (tmp_path / "killed").exists()
    assert (tmp_path / "funclass-work/calls.tsv").read_text() == whole
    assert list(db.run(2).outcomes()) == list(db.run(1).outcomes())


def test_the_workflow_takes_a_sheet_and_notices_a_change_to_its_files(whole, db, cli):
    write("Snakefile", cli("workflow").out)
    write("few.faa", ">" + QUERIES.read_text().split(">")[1])
    write("sheet.tsv", "sample\tfile\tgroup", "a\tall.faa\tx", "b\tfew.faa\ty")
    write("n.tsv", "id\ta\tb", f"{next(iter(db.run(1))).query}\t2\t5")
    run = db.base("ec").classify("sheet.tsv", abundance="n.tsv", method="funclass")
    settings = {"fasta": "sheet.tsv", "options": "--method funclass --abundance n.tsv"}
    snakemake(**settings)
    assert (db.run(3).samples, list(db.run(3).outcomes())) == (run.samples, list(run.outcomes()))
    write("few.faa", ">other\nMKV")
    assert "few.faa" in snakemake("--dry-run", **settings)
