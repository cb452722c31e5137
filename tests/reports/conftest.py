"""One page of headless Chromium for all the tests here, since each new one is costly."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import cache, hits_file

from .pages import WINDOW


@pytest.fixture(scope="package")
def shared_page():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on PATH")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=["--disable-gpu"])
        page = browser.new_page(viewport=WINDOW, offline=True)
        page.set_default_timeout(20_000)
        yield page
        browser.close()


@pytest.fixture
def visit(shared_page):
    """Opens a file. The test fails if the page asks for anything else, or logs an error."""
    page, requests, errors, opened = shared_page, set(), [], set()
    listeners = {
        "request": lambda request: requests.add(request.url),
        "pageerror": lambda error: errors.append(error),
        "console": lambda message: message.type == "error" and errors.append(message.text),
    }
    for event, listener in listeners.items():
        page.on(event, listener)

    def visit(path, fragment=""):
        opened.add(path.as_uri())
        # Within one file, a new fragment alone would leave the page as the last test did.
        if page.goto(f"{path.as_uri()}#{fragment}") is None:
            page.reload()
        page.wait_for_selector("body:not([aria-busy])")
        page.evaluate("scrollTo(0, 0)")
        return page

    yield visit
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    if page.viewport_size != WINDOW:
        page.set_viewport_size(WINDOW)
    assert (errors, requests) == ([], opened)


@pytest.fixture
def report(db, visit, tmp_path):
    def report(*runs):
        db.report([run.number for run in runs], tmp_path / "report.html")
        return visit(tmp_path / "report.html")

    return report


@pytest.fixture
def classify(db, tmp_path):
    """Classifies queries, each given as its hits, with a base of four instances."""
    names = ["Hexokinase", "Porin", "Lipase", "Tubulin", "Hydrolase", "Orphan"]
    cache(db, **{f"P0000{n}": {"name": name} for n, name in enumerate(names, 1)})
    labels = {"P00001": "Enzyme > Kinase", "P00002": "Pore", "P00003": "Enzyme > Lipase"}
    base = db.train("lab", {**labels, "P00005": "Enzyme", "P00006": []})

    def classify(queries, method="funclass"):
        hits = [(query, *hit) for query, own in queries.items() for hit in own]
        return base.classify(hits=hits_file(tmp_path / "hits.tsv", *hits), method=method)

    return classify
