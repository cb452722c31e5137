import io
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from support import Done

import funclass_db
from funclass_db.commands import main

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of large real data sets, which is kept beside the checkout."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep tests out of the user's cache, and colour out of captured output."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.getbasetemp()
        # Parallel workers share it, so that each kernel is compiled once.
        shared_by_all = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
        patch.setenv("FUNCLASS_CACHE", str(shared_by_all / "cache"))
        for name in ("FUNCLASS_DB", "FORCE_COLOR"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def db(tmp_path):
    """An empty database, which is also the one that `cli` uses."""
    with funclass_db.open(tmp_path / "funclass.db") as opened:
        yield opened


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs `funclass` in this process, in the test's own folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(*words, code=0, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(word) for word in words])
        done = Done(*capsys.readouterr())
        assert ended.value.code == code, done.err
        return done

    return run
