"""Command-line habits."""

import os
import pty
import subprocess
import sys

import pytest
from support import FUNCLASS, MYCOPLASMA, QUERIES, cache, hits_file, protein, write
from uniprot_server import uniprot_server


@pytest.fixture
def base(db):
    cache(db, P00001={"name": "A kinase"})
    return db.train("riley", {"P00001": "Top > x"})


@pytest.mark.parametrize(
    "words", [["--help"], ["bases"], ["runs"], ["predictions"], ["log", "riley"]]
)
def test_help_and_listings_load_no_numerical_library(base, db, words):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *FUNCLASS[1:], "--db", db.path, *words],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "peewee" in loaded
    assert not loaded & {"numpy", "scipy", "numba", "sklearn", "Bio", "httpx", "jinja2"}


def test_the_database_comes_from_the_option_then_the_environment(base, cli, monkeypatch):
    assert len(cli("bases").rows) == 1
    monkeypatch.setenv("FUNCLASS_DB", "elsewhere.db")
    assert "elsewhere.db" in cli("bases", code=1).err
    assert cli("--db", "funclass.db", "bases").out == cli("bases", "--db", "funclass.db").out


def test_did_you_mean(base, cli):
    assert (
        cli("log", "rily", code=1).err == "Error: there is no base 'rily'; did you mean 'riley'?\n"
    )
    assert "did you mean 'riley@1'" in cli("tree", "riley@7", code=1).err
    assert (
        "did you mean 'funclass'"
        in cli("classify", "riley", "-", "--method", "funclas", code=1).err
    )
    assert "train" in cli("trian", code=2).err


def test_quiet_and_standard_input(base, cli):
    done = cli(
        "classify", "riley", "-", "--method", "funclass", "-q", stdin=f">q\n{protein('P00001')}\n"
    )
    assert (done.rows[0]["class"], done.err) == ("Top > x", "")


def test_a_closed_pipe_ends_quietly(base, db, tmp_path):
    base.classify(
        hits=hits_file(tmp_path / "h", *((f"q{n}", "P00001", 0) for n in range(3000))),
        method="funclass",
    )
    with subprocess.Popen(
        [*FUNCLASS, "--db", db.path, "predictions"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as listing:
        listing.stdout.readline()
        listing.stdout.close()
        assert listing.stderr.read() == b""


def on_terminal(*words, **environment):
    leader, follower = pty.openpty()
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    settings = inherited | {"TERM": "xterm-256color", "COLUMNS": "100"} | environment
    subprocess.run([*FUNCLASS, *words], stdout=follower, stderr=follower, env=settings, check=False)
    text = os.read(leader, 65536).decode()
    os.close(leader)
    os.close(follower)
    return text


def test_a_terminal_gets_a_table_and_colour_unless_refused(base, db):
    assert "───" in on_terminal("--db", db.path, "tree", "riley")
    assert "\x1b[31m" in on_terminal("--db", db.path, "tree", "nothing")
    assert "\x1b[31m" not in on_terminal("--db", db.path, "tree", "nothing", NO_COLOR="1")


@pytest.mark.parametrize(("typed", "expected"), [("recl", "reclassify"), ("log ri", "riley")])
def test_shell_completion(base, db, typed, expected):
    asking = {
        "FUNCLASS_DB": str(db.path),
        "_FUNCLASS_COMPLETE": "complete_bash",
        "COMP_WORDS": f"funclass {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    done = subprocess.run(
        FUNCLASS, env=os.environ | asking, capture_output=True, text=True, check=False
    )
    assert done.stdout.split() == [expected]


def test_the_demo_leaves_the_users_database_alone(base, db, cli, monkeypatch):
    monkeypatch.setenv("FUNCLASS_DB", str(db.path))
    before = db.path.read_bytes()
    done = cli("demo")
    assert "$ funclass train ec --from ec" in done.out
    assert "Called " in done.out
    assert db.path.read_bytes() == before


@pytest.fixture
def server(monkeypatch):
    with uniprot_server() as running:
        for name, value in running.items():
            monkeypatch.setenv(name, value)
        yield running


def test_fetch_records_the_release_and_feeds_train(server, cli, db):
    server.faults += [429, "cut"]
    cli("fetch", "swissprot", "ec", "go", "interpro2go")
    assert db.snapshots()[0].entries == 100
    assert db.snapshots()[0].release
    assert db.train("ec", source="ec").scheme["3.2.1.23"].name == "beta-galactosidase"
    assert "did you mean 'swissprot'" in cli("fetch", "swisprot", code=1).err


def test_only_fetch_touches_the_network(server, cli, db):
    db.import_entries(MYCOPLASMA)
    db.train("ec", source="ec")
    write("labels.tsv", ["accession", "class"], ["P00722", "Lactose"])
    write("ids.txt", "P00321")
    cli("train", "b", "labels.tsv", code=1)
    cli("classify", "ec", QUERIES, "--method", "funclass", "--fetch")
    assert server.requests == []
    cli("train", "b", "labels.tsv", "--fetch")
    cli("classify", "b", "--accessions", "ids.txt", "--method", "funclass", "--fetch")
    assert set(db.entries("P00722", "P00321")) == {"P00722", "P00321"}
