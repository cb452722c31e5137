"""The report on a run of many samples, in headless Chromium."""

import random

import pytest
from playwright.sync_api import expect
from scipy import stats
from support import cache, protein, write

import funclass_db
from funclass_db import limits
from funclass_db.reports import runs

from .pages import cells, listed, overflowing, rows, saved_table

CLASSES = {"P00001": "Enzyme > Kinase", "P00002": "Pore", "P00003": "Enzyme > Lipase"}
GROUPS = {f"bin{number:03}": ("gut", "soil")[number % 2] for number in range(120)}


def train(db):
    cache(db, **{each: {} for each in CLASSES})
    return db.train("lab", CLASSES)


def fasta(path, accessions):
    return write(path, *(f">g{n}\n{protein(each)}" for n, each in enumerate(accessions)))


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Model-made bins, with more pores in soil than in the gut: the run, and each bin's genes."""
    folder, draw = tmp_path_factory.mktemp("bins"), random.Random(1)
    genes, sheet = {}, [("sample", "file", "group")]
    for name, group in GROUPS.items():
        pores = draw.randint(1, 2) + 6 * (group == "soil")
        genes[name] = ["P00002"] * pores + draw.choices(["P00001", "P00003"], k=3)
        sheet.append((name, fasta(folder / f"{name}.faa", genes[name]).name, group))
    with funclass_db.open(folder / "funclass.db") as db:
        run = train(db).classify(write(folder / "sheet.tsv", *sheet), method="best-hit")
        db.report(run.number, folder / "report.html")
        yield run, genes, folder / "report.html"


def test_it_opens_with_a_heat_map_whose_clusters_are_the_groups(made, visit):
    _, genes, path = made
    page = visit(path)
    expect(page.locator("h1")).to_have_text("120 samples")
    expect(page.locator("#heatmap svg")).to_be_in_viewport()
    assert overflowing(page, "#heatmap") == []
    page.select_option("#columns", "named")
    names = page.locator("#heatmap .columns text").all_text_contents()
    assert sorted(names) == list(GROUPS)
    assert [GROUPS[each] for each in names] == ["gut"] * 60 + ["soil"] * 60

    page.locator("#heatmap svg").focus()
    down = page.locator("#heatmap .rows text").all_text_contents().index("Pore")
    for key in ["ArrowDown"] * down + ["ArrowRight", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#selection")).to_contain_text(f"{names[1]} · Pore")
    assert listed(page) == [f"g{n}" for n in range(genes[names[1]].count("P00002"))]
    expect(page.locator("#catalogue")).to_be_hidden()


def test_groups_are_tested_and_single_samples_are_not(made, visit):
    _, genes, path = made
    page = visit(path, "measure=count&depth=all")
    expect(page.locator("#ranking")).to_contain_text("Means of 60 and 60 samples")
    name, ranked = saved_table(page, "#save-differences")
    assert name == "gut-against-soil_Number-of-proteins_all-depths.csv"
    pores = [[own.count("P00002") for own in list(genes.values())[at::2]] for at in (0, 1)]
    p = stats.mannwhitneyu(*pores, method="asymptotic").pvalue
    assert (ranked[0]["class"], ranked[-1]["class"], ranked[-1]["p"]) == ("Pore", "Enzyme", "1")
    found = [float(ranked[0][each]) for each in ("gut", "soil", "p", "q")]
    assert found == pytest.approx([*(sum(each) / 60 for each in pores), p, 4 * p], rel=1e-6, abs=0)
    page.select_option("#second", label="bin001")
    expect(page.locator("#ranking")).to_contain_text("This is no test")
    expect(page.locator("#differences th").last).to_have_text("Ratio")


def test_samples_share_the_limits(made, visit, monkeypatch, tmp_path):
    run, genes, _ = made
    monkeypatch.setattr(runs, "MAX_LISTED_IN_ALL_SAMPLES", 2 * len(GROUPS))
    monkeypatch.setattr(limits, "MAX_REPORT_EXPLANATIONS_SIZE", 10_000)
    runs.write_run_report([run], tmp_path / "report.html")
    page = visit(tmp_path / "report.html", "sample=4")
    notice = (
        f"all {len(genes['bin003'])} proteins; the table lists the first 2 and explains the first 0"
    )
    expect(page.locator("#shortfall")).to_contain_text(notice)
    rows(page).first.click()
    expect(page.locator(".details")).to_contain_text("funclass explain 1 bin003:g0")
    assert run.explain("bin003:g0").sample == "bin003"


def test_a_catalogue_is_compared_by_its_abundances(db, report, tmp_path):
    table = [("gene", "day", "night"), ("g0", 30, 0), ("g1", 10, 5), ("g2", 10, 15)]
    catalogue, abundance = fasta(tmp_path / "genes.faa", CLASSES), write(tmp_path / "t.tsv", *table)
    page = report(train(db).classify(catalogue, abundance=abundance, method="best-hit"))

    def enzymes():
        return cells(page.locator("#differences tbody tr", has_text="Enzyme"))[0][2:4]

    assert enzymes() == ["80.0%", "75.0%"]
    for measure, values in [("abundance", ["40", "15"]), ("count", ["2", "1"])]:
        page.select_option("#measure", measure)
        assert enzymes() == values
    page.locator("#differences tbody tr", has_text="Enzyme").locator(
        "td.number button"
    ).last.click()
    expect(page.locator("td.protein")).to_have_text(["g0", "g2"])
    expect(page.locator("#catalogue")).to_be_visible()
