"""The built wheel, away from the checkout."""

import os
import subprocess
import sys

import pytest
from support import QUERIES, ROOT
from uniprot_server import uniprot_server


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    options = [
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--no-compile",
        "--target",
        folder,
    ]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *options, ROOT], check=True, capture_output=True
    )
    return folder


def installed(site, folder, *words, **environment):
    settings = os.environ | {"PYTHONPATH": str(site)} | environment
    done = subprocess.run(
        [site / "bin/funclass", *words],
        cwd=folder,
        env=settings,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_wheel_holds_the_package_alone_and_runs_the_demo(site, tmp_path):
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {"bin", "funclass_db"}
    assert "Called " in installed(site, tmp_path, "demo")
    assert "rule gather" in installed(site, tmp_path, "workflow")
    assert list(tmp_path.iterdir()) == []


def test_from_nothing_to_a_report_in_four_commands(site, tmp_path):
    with uniprot_server() as server:
        server.faults += [503, "cut"]
        installed(site, tmp_path, "fetch", "swissprot", **server)
    installed(site, tmp_path, "train", "ec", "--from", "ec")
    assert "\nP00722\t3.2.1" in installed(site, tmp_path, "classify", "ec", QUERIES)
    installed(site, tmp_path, "report", "1")
    assert (tmp_path / "report-1.html").read_text().startswith("<!")
