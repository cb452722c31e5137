"""The report on an evaluation, in headless Chromium."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from scipy.stats import binomtest
from support import MYCOPLASMA

from funclass_db.evaluation import results
from funclass_db.reports.evaluation import WEAKEST_CLASSES, write_evaluation_report

from .pages import MARKUP, cells, printed, saved, saved_table


def test_a_stored_evaluation_gets_its_charts_and_all_its_tables(db, cli, visit, tmp_path):
    db.import_entries(MYCOPLASMA)
    db.train("ec", source="ec")
    evaluation = db.evaluate("ec", methods=["funclass", "best-hit"])
    cli("report", "--evaluation", evaluation.number)
    page = visit(tmp_path / "report-evaluation-1.html")
    titles = page.locator("#headline h2, #tables h2").all_text_contents()
    assert set(titles) == {*evaluation.tables, WEAKEST_CLASSES} - {results.SETUP}
    assert titles[:3] == [results.LEVELS, WEAKEST_CLASSES, results.SUMMARY]
    points = [row for row in evaluation.tables[results.CURVE] if row["precision"] is not None]
    expect(page.locator("#curve circle")).to_have_count(len(points))
    expect(page.locator("#calibration circle")).to_have_count(
        len(evaluation.tables[results.CALIBRATION])
    )
    expect(page.locator("#twelveWay")).to_have_count(0)

    name, svg = saved(page, "section:has(#curve)", "SVG")
    assert name == "Evaluation-1_Precision-against-coverage.svg"
    picture = ElementTree.fromstring(svg)
    assert {"ec@1 funclass", "ec@1 best-hit"} < set(picture.itertext())
    assert len(picture.findall(".//{*}circle")) == len(points)
    last_column = f"{evaluation.tables[results.SUMMARY][0]['calibration_error']:.3f}"
    assert last_column in printed(page)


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


def test_the_level_to_trust_and_the_weak_classes_are_at_the_top(visit, tmp_path):
    def levels(candidate, *right):
        shares = zip(("high", "medium", "low"), right, strict=True)
        fixed = {"candidate": candidate, "sensitivity": 0.5, "calls": 200}
        return [{**fixed, "level": level, "calls_right": share} for level, share in shares]

    def by_class(name, proteins, called, right):
        counts = {"proteins": proteins, "called": called, "recall": right / proteins}
        f1 = 2 * right / (proteins + called)
        return {"candidate": "b@1 vote", "class": name, "name": name, **counts, "F1": f1}

    tiny = [by_class(f"Tiny {n}", 1, 0, 0) for n in range(20)]
    tables = {
        results.LEVELS: levels("b@1 vote", 0.97, 0.91, 0.6) + levels("b@1 funclass", 0.7, 0.8, 0.5),
        results.BY_CLASS: [by_class("Good", 90, 90, 88), by_class("Weak", 80, 40, 10), *tiny],
    }
    write_evaluation_report(results.Evaluation(None, "", tables), tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    vote, funclass = page.locator(".verdict").all_text_contents()
    assert "90% of the calls right is medium (confidence: 0.5 or more). There 91.0% of 200" in vote
    assert (
        "no level has 90% of the calls right; the best is medium (confidence: its own" in funclass
    )
    first, second = page.locator("#headline details").all()
    assert cells(first.locator("tbody tr"))[0][:3] == ["b@1 vote", "high", "0.8 or more"]
    expect(first).to_contain_text("sensitivity: the share of classified proteins that get a call")
    expect(second.locator("tbody tr").first).to_be_in_viewport()
    _, weakest = saved_table(page, "#headline details:nth-child(2)")
    assert [each["class"] for each in weakest[:2]] == ["Weak", "Tiny 0"]
    highest = binomtest(10, 110).proportion_ci(method="wilson").high
    assert float(weakest[0]["F1_at_most"]) == pytest.approx(2 * highest / (1 + highest), abs=1e-4)
