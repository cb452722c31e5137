"""The manual's examples run, and the manual covers the product."""

import inspect
import os
import re
import runpy
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support import FUNCLASS, ROOT

import funclass_db
from funclass_db.classify.past_predictions import Filters
from funclass_db.compaction.compact import CompactionOptions
from funclass_db.evaluation.options import EvaluationOptions
from funclass_db.settings import Choices
from funclass_db.training.request import TrainOptions
from funclass_db.words import Words

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "schema/README.md"])
BLOCK = re.compile(r"^```(console|python|sql)\n(.*?)^```", re.MULTILINE | re.DOTALL)
REFERENCE = runpy.run_path(str(ROOT / "docs/commands.py"))


@pytest.fixture(scope="session")
def tour(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs") / "tour"
    subprocess.run([*FUNCLASS, "demo", "--keep", folder], check=True, capture_output=True)
    return folder


def run_session(block):
    """`$` starts a command, `>` continues it, and any other line must be in its output."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for step in re.split(r"(?m)^\$ ", block)[1:]:
        first, *rest = step.splitlines()
        if first.startswith("cd "):
            os.chdir(first[3:])
            continue
        command = "\n".join([first, *(line[2:] for line in rest if line.startswith("> "))])
        done = subprocess.run(
            ["bash", "-c", command],
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, (command, done.stderr)
        printed = (done.stdout + done.stderr).splitlines()
        assert [x for x in rest if not x.startswith("> ") and x not in printed] == [], printed


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if BLOCK.search(p.read_text())],
    ids=lambda p: str(p.relative_to(ROOT)),
)
def test_the_examples_run(page, tour, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(tour, tmp_path / "start"))
    for language, block in BLOCK.findall(page.read_text()):
        if language == "console":
            run_session(block)
        elif language == "python":
            exec(block, {})
            assert capsys.readouterr().out
        else:
            with closing(sqlite3.connect("funclass.db")) as file:
                assert file.execute(block).fetchall()


def test_every_command_is_documented():
    assert (ROOT / "docs/commands.md").read_text() == REFERENCE["page"](), "run docs/commands.py"


@pytest.mark.parametrize("words", [words for words, _ in REFERENCE["commands"]()], ids=" ".join)
def test_every_help_has_an_example(cli, words):
    assert f"  funclass {' '.join(words)}" in cli(*words, "--help").out


def test_every_public_call_is_documented(db):
    page = (ROOT / "docs/api.md").read_text()
    holders = funclass_db.Database, funclass_db.Base, funclass_db.Run, type(db.words)
    public = {name for holder in holders for name in vars(holder) if not name.startswith("_")}
    assert sorted(name for name in public if not re.search(rf"`{name}[`(]", page)) == []


def public_members():
    yield from ((name, getattr(funclass_db, name)) for name in funclass_db.__all__)
    for holder in (funclass_db.Database, funclass_db.Base, funclass_db.Run, Words):
        public = (pair for pair in vars(holder).items() if not pair[0].startswith("_"))
        yield from ((f"{holder.__name__}.{name}", member) for name, member in public)


def test_help_gives_every_argument_of_every_public_member():
    keywords = {
        "Base.classify": Choices,
        "Database.compact": CompactionOptions,
        "Database.evaluate": EvaluationOptions,
        "Database.predictions": Filters,
        "Database.train": TrainOptions,
    }
    missing = []
    for name, member in public_members():
        assert member.__doc__, name
        if inspect.isfunction(member):
            wanted = set(inspect.signature(member).parameters) - {"self"}
            wanted |= keywords[name].__optional_keys__ if name in keywords else set()
            missing += [(name, each) for each in wanted if f"`{each}`" not in member.__doc__]
    assert missing == []


@pytest.mark.parametrize("page", PAGES, ids=lambda p: str(p.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [each for each in targets if not (page.parent / each).exists()] == []
