"""Runs side by side, in headless Chromium."""

import random
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats
from scipy.cluster.hierarchy import linkage

from .pages import STRONG, cells, listed, printed, saved, saved_table

KINASE, PORE, LIPASE = ([(each, STRONG)] for each in ("P00001", "P00002", "P00003"))


def genome(prefix, *hits):
    return {f"{prefix}{number}": each for number, each in enumerate(hits)}


@pytest.fixture
def page(classify, report):
    first = genome("a", KINASE, KINASE, LIPASE, PORE, [("P00001", 5)])
    return report(classify(first), classify(genome("b", LIPASE, *[PORE] * 4)))


def differences(page):
    return [line[1:] for line in cells(page.locator("#differences tbody tr"))]


def heat_map(page):
    """Each class with its numbers, as they are drawn."""
    names, numbers = (
        page.locator(f"#heatmap .{part} text").all_text_contents() for part in ("rows", "numbers")
    )
    return dict(zip(names, np.reshape(numbers, (len(names), -1)).tolist(), strict=True))


def test_two_runs_have_a_heat_map_and_a_sortable_difference_on_one_scale(page):
    expect(page.locator("#heatmap svg")).to_be_in_viewport()
    assert heat_map(page) == {"Enzyme": ["75.0%", "20.0%"], "Pore": ["25.0%", "80.0%"]}
    page.select_option("#measure", "queries")
    assert heat_map(page)["Enzyme"] == ["60.0%", "20.0%"]
    page.select_option("#measure", "count")
    page.select_option("#depth", "all")
    assert differences(page) == [
        ["Pore", "1", "4", "\N{MINUS SIGN}3", "0.25"],
        ["Enzyme", "3", "1", "+2", "3"],
        ["Enzyme > Kinase", "2", "0", "+2", "∞"],
        ["Enzyme > Lipase", "1", "1", "0", "1"],
    ]
    bars = [each.bounding_box()["width"] for each in page.locator(".balance > *").all()]
    assert [3 * each / bars[0] for each in bars] == pytest.approx([3, 2, 2, 0], abs=0.05)
    expect(page.locator("#ranking")).to_contain_text("This is no test")
    page.get_by_role("button", name="Difference").click()
    assert differences(page)[-1][0] == "Pore"
    page.fill("#class-search", "kinase")
    assert list(heat_map(page)) == [each[0] for each in differences(page)] == ["Enzyme > Kinase"]
    assert "Number of proteins · all depths · matching “kinase”" in printed(page)


def test_a_cell_opens_its_proteins_and_the_class_stays_when_the_run_changes(page):
    page.locator("#heatmap .zooms").click()
    assert list(heat_map(page)) == ["Enzyme > Kinase", "Enzyme > Lipase"]
    page.locator("#heatmap svg").focus()
    for key in ("ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#cell")).to_contain_text("Enzyme > Lipase: 20.0% in hits (run 2) (5 pro")
    page.keyboard.press("Enter")
    expect(page.locator("td.protein")).to_have_text(["b0"])
    expect(page.locator("td.protein")).to_be_in_viewport()
    page.select_option("#sample-choice", "1")
    expect(page.locator("td.protein")).to_have_text(["a2"])

    page.locator("#heatmap .cells").click(position={"x": 5, "y": 5})
    assert listed(page) == ["a0", "a1"]
    page.select_option("#sample-choice", "2")
    expect(page.locator("#proteins .pager")).to_contain_text("Nothing matches")
    expect(page.locator(".chip")).to_have_text("Enzyme > Kinase")


def test_the_comparison_is_saved(page):
    page.select_option("#measure", "count")
    name, matrix = saved_table(page, "#save-heatmap")
    assert name == "Classes-by-sample_Number-of-proteins_depth-1.csv"
    assert list(matrix[1].values()) == ["Pore", "Pore", "1", "1", "4"]
    name, ranked = saved_table(page, "#save-differences")
    assert name == "hits-run-1-against-hits-run-2_Number-of-proteins_depth-1.csv"
    assert (ranked[0]["class"], ranked[0]["difference"]) == ("Pore", "-3")
    picture = ElementTree.fromstring(saved(page, "#save-heatmap", "SVG")[1])
    assert {"Pore", "hits (run 2)", "4"} < set(picture.itertext())


def test_the_warning_names_what_differs_and_a_missing_class_is_not_zero(db, classify, report):
    first = classify(genome("a", KINASE, PORE))
    db.train("other", {"P00001": "Enzyme"})
    page = report(first, db.reclassify(first.number, "other", accuracy="low"))
    assert page.locator("#unlike li").all_text_contents() == [
        "version: lab@1 in run 1; other@1 in run 2",
        "accuracy: medium in run 1; low in run 2",
    ]
    assert heat_map(page)["Pore"] == ["50.0%", "\N{EN DASH}"]
    assert [each[0] for each in differences(page)] == ["Enzyme"]


def test_clustering_and_statistics_agree_with_scipy(page):
    draw = random.Random(1)
    vectors = [[draw.random() ** 3 for _ in range(6)] for _ in range(40)]
    mergers = page.evaluate(
        """vectors => d3.hierarchy(clustered(vectors)).descendants().map(node => node.data)
             .filter(node => node.height).map(node => [node.height, node.leaves.length])""",
        vectors,
    )
    expected = linkage(vectors, "average", "braycurtis")[:, 2:]
    assert np.array(sorted(mergers)) == pytest.approx(expected)
    assert sorted(page.evaluate("clustered(Array(9).fill([1, 0])).leaves")) == list(range(9))
    assert page.evaluate("clustered([[1, 2], [NaN, NaN], [2, 1]]).leaves") == [0, 2, 1]

    def p_values(pairs):
        return page.evaluate("pairs => pairs.map(pair => rankSumTest(...pair))", pairs)

    def exact(a, b):
        ranks = stats.rankdata(a + b) - (len(a + b) + 1) / 2
        both = ranks[: len(a)], ranks[len(a) :]
        return stats.permutation_test(
            both, lambda x, _, axis: abs(x.sum(axis)), alternative="greater", n_resamples=np.inf
        ).pvalue

    def counts(size, shift=0):
        return [max(draw.randrange(-3, 6) + shift, 0) for _ in range(size)]

    small = [(counts(draw.randint(2, 6), n % 5), counts(draw.randint(2, 6))) for n in range(30)]
    # For a rare class in unequal groups, the normal curve would give 4e-12 and not 0.02.
    small += [([0, 7], [0] * 100), ([3, 3], [3, 3, 3])]
    found = p_values(small)
    assert found == pytest.approx([exact(*each) for each in small])
    large = [(counts(90, shift), counts(110)) for shift in (0, 1, 2, 6)]
    normal = [stats.mannwhitneyu(*each, method="asymptotic").pvalue for each in large]
    assert p_values(large) == pytest.approx(normal, rel=1e-6, abs=0)
    rates = page.evaluate("found => falseDiscoveryRates(found)", found)
    assert rates == pytest.approx(stats.false_discovery_control(found))
