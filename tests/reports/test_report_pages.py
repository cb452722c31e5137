"""The reports as a reader uses them, in headless Chromium."""

import csv
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support import MYCOPLASMA, ONTOLOGY, cache, hits_file, mutated, protein, write

from funclass_db import limits
from funclass_db.evaluation import results
from funclass_db.reports.evaluation import write_evaluation_report

MARKUP = "</script><b>x</b><!--&amp;{{7*7}}"
STRONG = 1e-50


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page asks for anything else, or logs an error."""
    page = browser.new_page(viewport={"width": 1280, "height": 800}, offline=True)
    requests, errors, opened = [], [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", errors.append)
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))

    def visit(path):
        opened.append(path.as_uri())
        page.goto(path.as_uri())
        page.wait_for_selector("body:not([aria-busy])")
        return page

    yield visit
    page.close()
    assert (errors, requests) == ([], opened)


@pytest.fixture
def report(db, visit, tmp_path):
    def report(*runs):
        db.report([run.number for run in runs], tmp_path / "report.html")
        return visit(tmp_path / "report.html")

    return report


@pytest.fixture
def classify(db, tmp_path):
    """Classifies queries, each given as its hits, with a base of three instances."""
    names = {"P00001": "Hexokinase", "P00002": "Porin", "P00003": "Lipase", "P00004": "Tubulin"}
    cache(db, **{accession: {"name": name} for accession, name in names.items()})
    base = db.train(
        "lab", {"P00001": "Enzyme > Kinase", "P00002": "Pore", "P00003": "Enzyme > Lipase"}
    )

    def classify(queries):
        hits = [(query, *hit) for query, own in queries.items() for hit in own]
        return base.classify(hits=hits_file(tmp_path / "hits.tsv", *hits), method="funclass")

    return classify


@pytest.fixture
def genome(classify):
    return classify(
        {
            "g10": [("P00001", STRONG)],
            "g2": [("P00003", 1e-60), ("P00002", 1e-40)],
            "g3": [("P00002", STRONG)],
            "g4": [("P00004", STRONG)],
            "g5": [("P00001", 5)],
        }
    )


def rows(page):
    return page.locator("#proteins tr[aria-expanded]")


def listed(page):
    return rows(page).locator("td:first-child").all_text_contents()


def tally(page, name):
    """Each bar's label and count."""
    bars = page.locator(f"#{name} button:not(.minor)")
    labels, counts = (bars.locator(part).all_text_contents() for part in (".name", ".count"))
    return dict(zip(labels, counts, strict=True))


def arcs(page):
    return [text.split("\n")[0] for text in page.locator("#sunburst path").all_text_contents()]


def opened_tables(page, row):
    """The explanation that a click on the row opens, as titles to rows of text."""
    row.click()
    expect(page.locator(".explanation")).to_have_count(1)
    return page.locator(".explanation").evaluate(
        """node => Object.fromEntries([...node.querySelectorAll("h3")].map(title => [
             title.textContent,
             [...title.nextSibling.querySelectorAll("tr")].map(
               row => [...row.cells].map(cell => cell.textContent))]))"""
    )


def test_the_overview_counts_the_run_and_says_what_made_it(genome, report):
    page = report(genome)
    expect(page.locator("#share")).to_have_text("60.0% of 5 proteins")
    assert tally(page, "outcomes") == {"classified": "3", "no similar instance": "1", "no hit": "1"}
    assert tally(page, "subclasses") == {"Enzyme": "2", "Pore": "1"}
    assert arcs(page) == ["Enzyme", "Kinase", "Lipase", "Pore"]
    info = genome.info
    for fact in (info.version_digest, info.snapshot_digest, info.input_digest, "lab@1", "medium"):
        expect(page.locator("#provenance")).to_contain_text(fact)


def test_a_class_zooms_and_filters_and_the_centre_goes_back(genome, report):
    page = report(genome)
    page.locator("#sunburst path").first.dispatch_event("click")
    assert (arcs(page), listed(page)) == (["Kinase", "Lipase"], ["g10", "g2"])
    page.locator("#subclasses button", has_text="Lipase").click()
    assert page.locator("#trail button").all_text_contents() == ["All classes", "Enzyme", "Lipase"]
    assert listed(page) == ["g2"]
    page.locator("#sunburst .centre circle").click()
    assert listed(page) == ["g10", "g2"]
    page.locator(".chip").click()
    assert len(listed(page)) == 5
    page.locator(".minor", has_text="Kinase").click()
    assert listed(page) == ["g10"]


def test_a_reason_or_a_bar_of_confidence_filters(genome, report):
    page = report(genome)
    page.locator("#outcomes button", has_text="no hit").click()
    assert listed(page) == ["g5"]
    page.locator("#confidence rect", has_text="1 call of confidence 0.60").click()
    assert listed(page) == ["g2"]
    page.locator("#confidence rect", has_text="2 calls of confidence 0.95").click()
    assert listed(page) == ["g10", "g3"]


def test_the_table_searches_and_sorts(genome, report):
    page = report(genome)
    for words, found in [("ENZYME", ["g10", "g2"]), ("enzyme p00003", ["g2"]), ("zzz", [])]:
        page.fill("#search", words)
        assert listed(page) == found
    page.fill("#search", "")
    page.get_by_role("button", name="Protein", exact=True).click()
    assert listed(page) == ["g2", "g3", "g4", "g5", "g10"]
    for order in (["g3", "g10", "g2"], ["g2", "g3", "g10"]):
        page.locator("th button", has_text="Confidence").click()
        assert listed(page) == [*order, "g4", "g5"]


def test_a_row_opens_its_own_explanation_in_any_block(classify, report):
    run = classify({f"g{n}": [(f"P0000{n % 4 + 1}", 10.0 ** -(20 + n % 97))] for n in range(1020)})
    page = report(run)
    page.get_by_role("button", name="Next").click()
    assert listed(page) == [f"g{n}" for n in range(25, 50)]
    for name in ("g999", "g1000", "g1019"):
        page.fill("#search", name)
        shown, expected = opened_tables(page, rows(page)), run.explain(name)
        expect(page.locator(".explanation > p")).to_have_text(expected.summary)
        assert list(shown) == list(expected.tables)
        for title, records in expected.tables.items():
            assert (shown[title][0], len(shown[title]) - 1) == (list(records[0]), len(records))
        [hit] = expected.tables["Hits"]
        assert {hit["hit"], hit["name"], hit["E-value"]} < set(shown["Hits"][1])


def test_in_a_dag_a_term_is_under_each_parent_and_a_protein_counts_once(db, report, tmp_path):
    cache(db, P00001={"name": "Hexokinase"})
    labels = {"P00001": ["GO:0000004", "GO:0000010"]}
    base = db.train("go", labels, scheme=write(tmp_path / "go.obo", ONTOLOGY))
    page = report(base.classify({"g1": protein("P00001")}))
    assert arcs(page).count("kinase (GO:0000003)") == 2
    assert list(tally(page, "subclasses").values()) == ["1", "1"]
    expect(page.locator("#overlap")).to_be_visible()
    expect(page.locator(".call")).to_have_count(2)
    for term in ("molecular_function", "binding"):
        page.locator("#subclasses button:not(.minor)", has_text=term).click()
    assert listed(page) == ["g1"]
    expect(page.locator(".call")).to_contain_text("sugar kinase")


def test_text_that_looks_like_markup_or_a_formula_stays_text(db, report, tmp_path):
    label = "<b>x</b></script>"
    cache(db, P00001={"name": f"Hexokinase {MARKUP}"})
    base = db.train("lab", {"P00001": label})
    queries = write(tmp_path / "<b>.faa", f">{MARKUP} =SUM(A1)", mutated(protein("P00001")))
    run = base.classify(queries, method="funclass")
    page = report(run, run)
    [call] = run
    assert (listed(page), arcs(page)) == ([MARKUP], [call.name])
    assert f"Hexokinase {MARKUP}" in opened_tables(page, rows(page))["Hits"][1]
    page.locator("#subclasses button").click()
    for place in ("#matrix", "#trail", "#filters"):
        expect(page.locator(place)).to_contain_text(call.name)
    expect(page.locator("b")).to_have_count(0)
    with page.expect_download() as download:
        page.click("#save")
    [saved] = csv.DictReader(download.value.path().read_text().splitlines())
    assert (saved["query"], saved["description"]) == (MARKUP, "'=SUM(A1)")
    assert saved["class"] == call.class_id == label
    expect(report(run).locator("h1")).to_have_text("<b>.faa")


def test_a_run_with_no_call_still_has_a_report(classify, report):
    page = report(classify({"g1": [("P00001", 5)]}))
    expect(page.locator("#subclasses")).to_have_text("No protein was classified.")
    assert listed(page) == ["g1"]


def test_runs_are_compared_by_class(genome, classify, report):
    page = report(genome, classify({"h1": [("P00003", STRONG)], "h2": [("P00001", 5)]}))

    def matrix():
        lines = page.locator("#matrix tbody:not(.totals) tr").all_inner_texts()
        return [line.split() for line in lines]

    assert matrix() == [["Enzyme", "2", "1"], ["Pore", "1", "0"]]
    expect(page.locator("#unlike")).to_be_hidden()
    page.locator(".fold", has_text="Enzyme").click()
    page.select_option("#measure", "queries")
    assert matrix()[1:3] == [["Lipase", "20.0%", "50.0%"], ["Kinase", "20.0%", "0.0%"]]
    page.fill("#class-search", "lipase")
    page.locator("#matrix td button").nth(1).click()
    expect(rows(page)).to_contain_text(["h1"])
    expect(page.locator(".chip")).to_have_text("Lipase")


def test_runs_made_differently_are_compared_with_a_warning(db, genome, report):
    page = report(genome, db.reclassify(genome.number, accuracy="low"))
    expect(page.locator("#unlike")).to_be_visible()


def test_past_the_limits_the_charts_stay_whole(classify, db, report, monkeypatch, caplog):
    run = classify({f"g{n}": [("P00001", STRONG)] for n in range(1600)})
    one_block = len(report(run).locator("#run-0-block-0").text_content())
    monkeypatch.setattr(limits, "MAX_REPORT_PROTEINS", 1550)
    monkeypatch.setattr(limits, "MAX_REPORT_EXPLANATIONS_SIZE", one_block)
    page = report(run)
    notice = "all 1,600 proteins; the table lists the first 1,550 and explains the first 1,000"
    expect(page.locator("#shortfall")).to_contain_text(notice)
    assert notice in caplog.text
    assert tally(page, "subclasses") == {"Enzyme": "1,600"}
    expect(page.locator("#proteins .pager")).to_contain_text("of 1,550")
    page.fill("#search", "g1549")
    rows(page).click()
    expect(page.locator(".details")).to_contain_text("funclass explain 1")


def test_a_stored_evaluation_gets_its_charts_and_all_its_tables(db, cli, visit, tmp_path):
    db.import_entries(MYCOPLASMA)
    db.train("ec", source="ec")
    evaluation = db.evaluate("ec", methods=["funclass", "best-hit"])
    cli("report", "--evaluation", evaluation.number)
    page = visit(tmp_path / "report-evaluation-1.html")
    titles = page.locator("#headline h2, #tables h2").all_text_contents()
    assert set(titles) == set(evaluation.tables) - {results.SETUP}
    points = [row for row in evaluation.tables[results.CURVE] if row["precision"] is not None]
    expect(page.locator("#curve circle")).to_have_count(len(points))
    expect(page.locator("#calibration circle")).to_have_count(
        len(evaluation.tables[results.CALIBRATION])
    )
    expect(page.locator("#twelveWay")).to_have_count(0)


def test_an_evaluation_shows_twelve_ways_and_keeps_text_as_text(visit, tmp_path):
    ways = [
        {"learner": learner, "feature_selection": selected, "weighted_interpro": weighted}
        for learner in ("svm", "smo", "adaboost")
        for selected in (False, True)
        for weighted in (False, True)
    ]
    ways.append({"learner": "vote", "feature_selection": None, "weighted_interpro": None})
    point = {"candidate": MARKUP, "threshold": 0.5, "coverage": 0.5, "precision": 0.5, "recall": 0}
    tables = {
        results.CURVE: [point],
        results.CONFUSIONS: [{"candidate": MARKUP, "true": MARKUP, "called": "Pore", "count": 3}],
        results.TWELVE_WAY: [{"term": "GO:1", "name": MARKUP, **way, "error": 0.1} for way in ways],
    }
    write_evaluation_report(results.Evaluation(None, MARKUP, tables), tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    expect(page.locator("#twelveWay rect")).to_have_count(13)
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator("#confusions")).to_contain_text(MARKUP)
    page.locator("#curve circle").hover(force=True)
    expect(page.locator("#curve [aria-label=tip]")).to_contain_text("</script><b>")
    expect(page.locator("b")).to_have_count(0)
