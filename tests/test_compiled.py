"""Compiled loops keep their machine code in our cache, and nowhere else."""

import os
import re
import subprocess
import sys
from importlib import metadata

import pytest
from support import ROOT, write

from funclass_db.search import native


@pytest.fixture
def run(tmp_path):
    """Runs a compiled function, installed where nothing can be written, for a user with no home.

    It gives the result, and whether the code came from the cache. Files stand in the way of the
    folders, since permissions would not bind root.
    """
    package = tmp_path / "installed"
    package.mkdir()
    write(package / "__pycache__")
    write(package / "__init__.py")
    write(package / "constants.py", "FACTOR = 2")
    write(
        package / "loops.py",
        "from funclass_db.support.compiled import compiled",
        "from .constants import FACTOR",
        "@compiled()",
        "def scaled(number): return FACTOR * number",
    )
    home = write(tmp_path / "home")
    script = "from installed.loops import scaled; print(scaled(21), len(scaled.stats.cache_hits))"

    def run(cache=tmp_path / "cache"):
        places = {"HOME": home, "XDG_CACHE_HOME": home, "FUNCLASS_CACHE": cache, "PYTHONPATH": ROOT}
        settings = os.environ | {name: str(place) for name, place in places.items()}
        printed = subprocess.check_output(
            [sys.executable, "-c", script], cwd=tmp_path, env=settings
        )
        return tuple(map(int, printed.split()))

    return run


def test_a_read_only_install_with_no_home_uses_the_one_cache(run, tmp_path):
    assert [run(), run()] == [(42, 0), (42, 1)]
    write(tmp_path / "installed/constants.py", "FACTOR = 3")
    assert run() == (63, 0)


def test_it_runs_with_no_cache_at_all(run):
    assert run(cache="") == (42, 0)


def test_no_loop_uses_numbas_own_cache():
    sources = ROOT.glob("funclass_db/**/*.py")
    assert [path for path in sources if re.search(r"\bcache=True", path.read_text())] == []


@pytest.mark.parametrize("package", ["numba", "llvmlite", "biopython"])
def test_an_upgrade_compiles_the_search_again(package, monkeypatch):
    before = native.code_key()
    monkeypatch.setattr(native, "version", lambda n: "99" if n == package else metadata.version(n))
    assert native.code_key() != before
