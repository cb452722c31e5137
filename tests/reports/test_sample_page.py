"""The report on one sample as a reader uses it, in headless Chromium."""

from base64 import b64encode
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from support import ONTOLOGY, cache, hits_file, mutated, protein, write

from funclass_db import limits

from .pages import (
    MARKUP,
    STRONG,
    arcs,
    cells,
    listed,
    opened_tables,
    rows,
    saved,
    saved_table,
    tally,
)

COLOURED_SHARE = """async base64 => {
  const bytes = Uint8Array.from(atob(base64), letter => letter.charCodeAt(0));
  const image = await createImageBitmap(new Blob([bytes]));
  const canvas = new OffscreenCanvas(50, 50).getContext("2d");
  canvas.drawImage(image, 0, 0, 50, 50);
  return d3.mean(canvas.getImageData(0, 0, 50, 50).data, byte => byte < 200 ? 1 : 0);
}"""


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


def test_the_overview_counts_the_run_and_says_what_made_it(genome, report):
    page = report(genome)
    expect(page.locator("#comparison")).to_be_hidden()
    expect(page.locator("#share")).to_have_text("60.0% of 5 proteins")
    assert tally(page, "outcomes") == {"classified": "3", "no similar instance": "1", "no hit": "1"}
    assert tally(page, "subclasses") == {"Enzyme": "2", "Pore": "1"}
    assert arcs(page) == ["Enzyme", "Enzyme > Kinase", "Enzyme > Lipase", "Pore"]
    info = genome.info
    for fact in (info.version_digest, info.snapshot_digest, info.input_digest, "lab@1", "medium"):
        expect(page.locator("#provenance")).to_contain_text(fact)


def test_a_class_zooms_and_filters_and_the_centre_goes_back(genome, report):
    page = report(genome)
    page.locator("#sunburst path").first.dispatch_event("click")
    assert (arcs(page), listed(page)) == (["Enzyme > Kinase", "Enzyme > Lipase"], ["g10", "g2"])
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
    for order in (["g10", "g3", "g2"], ["g2", "g10", "g3"]):
        page.locator("th button", has_text="Confidence").click()
        assert listed(page) == [*order, "g4", "g5"]


def test_a_row_opens_its_own_explanation_in_any_block(classify, report):
    run = classify({f"g{n}": [(f"P0000{n % 4 + 1}", 10.0 ** -(20 + n % 97))] for n in range(270)})
    page = report(run)
    page.get_by_role("button", name="Next").click()
    assert listed(page) == [f"g{n}" for n in range(25, 50)]
    for name in ("g249", "g250", "g269"):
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
    expect(page.locator("#unlike")).to_be_hidden()
    [call] = run
    assert (listed(page), arcs(page)) == ([MARKUP], [call.name])
    assert f"Hexokinase {MARKUP}" in opened_tables(page, rows(page))["Hits"][1]
    page.locator("#subclasses button").click()
    for place in ("#heatmap", "#differences", "#trail", "#filters", ".drawing"):
        expect(page.locator(place)).to_contain_text(call.name)
    expect(page.locator("b")).to_have_count(0)
    name, [row] = saved_table(page, "#save-proteins")
    assert name == "b-run-1_proteins_b-x-b-script.csv"
    assert (row["query"], row["description"]) == (MARKUP, "'=SUM(A1)")
    assert row["class"] == call.class_id == label
    picture = ElementTree.fromstring(saved(page, ".drawing", "SVG")[1])
    assert label in picture.itertext()
    expect(report(run).locator("h1")).to_have_text("<b>.faa")


def test_a_run_with_no_call_has_no_bars_and_no_rings(classify, report):
    page = report(classify({"g1": [("P00001", 5)]}))
    expect(page.locator("#subclasses")).to_have_text("No protein was classified.")
    expect(page.locator("#confidence")).to_have_text("There are no calls.")
    expect(page.locator("svg")).to_have_count(0)
    assert listed(page) == ["g1"]


def test_past_the_limits_the_charts_stay_whole(classify, db, report, monkeypatch, caplog):
    run = classify({f"g{n}": [("P00001", STRONG)] for n in range(600)})
    one_block = len(report(run).locator("#data-sample-0-block-0").text_content())
    monkeypatch.setattr(limits, "MAX_REPORT_PROTEINS", 550)
    monkeypatch.setattr(limits, "MAX_REPORT_EXPLANATIONS_SIZE", one_block)
    page = report(run)
    notice = "all 600 proteins; the table lists the first 550 and explains the first 250"
    expect(page.locator("#shortfall")).to_contain_text(notice)
    assert "all 600 proteins; it lists 550 and explains 250" in caplog.text
    assert tally(page, "subclasses") == {"Enzyme": "600"}
    expect(page.locator("#proteins .pager")).to_contain_text("of 550")
    page.fill("#search", "g549")
    rows(page).click()
    expect(page.locator(".details")).to_contain_text("funclass explain 1")


def test_the_reason_for_no_class_is_the_one_that_explain_gives(classify, report):
    hits = {"negative": "P00006", "unlabelled": "P00004"}
    run = classify({name: [(hit, STRONG)] for name, hit in hits.items()}, method="vote")
    page = report(run)
    for row in rows(page).all():
        row.click()
    sentences = [run.explain(name).summary for name in hits]
    expect(page.locator(".explanation > p")).to_have_text(sentences)
    assert "its closest known relative has no class either" in sentences[0]


def test_a_leaf_shows_its_proteins_and_those_in_no_narrower_class_have_a_slice(classify, report):
    page = report(classify({"kinase": [("P00001", STRONG)], "vague": [("P00005", STRONG)]}))
    page.locator("#subclasses button", has_text="Enzyme").click()
    assert tally(page, "subclasses") == {"Kinase": "1", "No narrower class": "1"}
    for label, name in [("Kinase", "kinase"), ("No narrower class", "vague")]:
        page.evaluate("scrollTo(0, 0)")
        page.locator("#subclasses button", has_text=label).click()
        assert listed(page) == [name]
        expect(rows(page)).to_be_in_viewport(ratio=1)
        expect(page.locator(".chip")).to_be_in_viewport(ratio=1)
        assert arcs(page) == ["Enzyme > Kinase", "Enzyme, no narrower class"]


def test_no_two_arcs_read_the_same(db, report, tmp_path):
    alike = [f"acting on the CH-OH group of one or another donor of kind {n}" for n in range(24)]
    names = [*alike, "with a single long name that is like no other in the ring", "Oxidase, short"]
    labels = {f"P{number:05}": f"Oxidase > {name}" for number, name in enumerate(names)}
    cache(db, **{each: {} for each in labels})
    hits = hits_file(tmp_path / "hits.tsv", *((f"g{each}", each, STRONG) for each in labels))
    page = report(db.train("lab", labels).classify(hits=hits, method="best-hit"))
    page.locator("#subclasses button").first.click()
    short, cut = sorted(page.locator("#sunburst svg > text").all_text_contents(), key=len)
    assert (short, cut[:13], cut[-1]) == ("…short", "with a single", "…")


def test_back_and_reload_keep_the_filters_and_confidence_has_a_range(genome, report):
    page = report(genome)
    page.locator("#subclasses button", has_text="Enzyme").click()
    page.locator("#from").press_sequentially("0.8")
    assert listed(page) == ["g10"]
    page.reload()
    expect(page.locator(".chip")).to_have_text(["Enzyme", "confidence 0.80 or more"])
    assert (listed(page), page.input_value("#from")) == (["g10"], "0.8")
    page.go_back()
    expect(page.locator("#proteins td.protein")).to_have_text(["g10", "g2"])
    page.fill("#below", "0.8")
    assert listed(page) == ["g2"]
    page.go_back()
    page.go_back()
    expect(rows(page)).to_have_count(5)
    page.goto(page.url.partition("#")[0] + "#class=gone&from=x&sample=9&sort=y")
    expect(page.locator("#proteins .pager")).to_contain_text("Nothing matches")


def test_charts_and_tables_are_saved_under_names_that_tell_the_filter(genome, report):
    page = report(genome)
    page.locator("#subclasses button", has_text="Enzyme").click()
    name, svg = saved(page, "#save-sunburst", "SVG")
    picture = ElementTree.fromstring(svg)
    assert name == "hits_classes_Enzyme.svg"
    assert {"hits · classes · Enzyme", "Kinase", "Lipase (1)"} < set(picture.itertext())
    _, counts = saved_table(page, "#save-sunburst")
    assert [(each["name"], each["proteins"]) for each in counts] == [
        ("Enzyme", "2"),
        ("Kinase", "1"),
        ("Lipase", "1"),
    ]
    page.fill("#from", "0.8")
    name, png = saved(page, "#save-confidence", "PNG")
    assert name == "hits_calls_confidence-0.80-or-more.png"
    assert page.evaluate(COLOURED_SHARE, b64encode(png).decode()) > 0.02
    page.fill("#search", "kinase")
    name, [row] = saved_table(page, "#save-proteins")
    assert name == "hits_proteins_Enzyme_confidence-0.80-or-more_matching-kinase.csv"
    assert (row["query"], row["hit_name"]) == ("g10", "Hexokinase")


def test_each_call_has_its_own_place_and_hit_and_the_protein_is_drawn(db, report, tmp_path):
    parts = {"P00001": protein(1, 200), "P00002": protein(2, 300)}
    names = {"P00001": "Enolase", "P00002": "Porin"}
    cache(db, **{key: {"name": names[key], "sequence": each} for key, each in parts.items()})
    labels = {"P00001": "GO:0000010", "P00002": "GO:0000004"}
    base = db.train("go", labels, scheme=write(tmp_path / "go.obo", ONTOLOGY))
    queries = {"fusion": "".join(parts.values()), "piece": parts["P00002"][100:200]}
    match = "fusion - 500 Pfam PF00113 Enolase_C 21 180 1e-30 T - IPR020810 Enolase"
    scan = write(tmp_path / "scan.tsv", match.split())
    run = base.classify(queries, interpro=scan, method="vote")
    page = report(run)
    calls = list(run)
    assert {(each.best_hit, each.partial) for each in calls} == {
        ("P00001", False),
        ("P00002", False),
        ("P00002", True),
    }
    assert [line[-3:-1] for line in cells(rows(page).locator("tr"))] == [
        [f"{c.start}\N{EN DASH}{c.end}{'partial' * c.partial}", f"{c.best_hit} {c.hit_name}"]
        for c in calls
    ]

    rows(page).first.locator(".opener").click()
    why = run.explain("fusion")
    assert [each.kind for each in why.tracks] == ["class", "class", "domain", "hit", "hit"]
    expect(page.locator(".drawing .track")).to_have_count(5)
    for track, drawn in zip(why.tracks, page.locator(".drawing .track").all(), strict=True):
        line, region = (each.bounding_box() for each in drawn.locator("rect").all())
        edges = region["x"] - line["x"], region["x"] - line["x"] + region["width"]
        [(start, end)] = track.regions
        assert [500 * x / line["width"] for x in edges] == pytest.approx([start - 1, end], abs=0.5)

    page.fill("#search", "enolase")
    expect(page.locator(".call")).to_contain_text(["growth"])
    expect(page.locator(".call")).to_have_count(1)
