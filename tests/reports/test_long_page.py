"""A report with many classes and long names: by keyboard, in a narrow window, and on paper."""

import pytest
from playwright.sync_api import expect
from support import cache, write

import funclass_db

from .pages import STRONG, cells, listed, overflowing, printed, rows

PARENT = "oxidoreductase activity"
DONORS = [f"donor{number:02}" for number in range(51)]
NAMES = [f"{PARENT}, acting on the CH-OH group of one or another {each}" for each in DONORS]
REPAIR = "GO:0006281"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """Each of 51 proteins has its own oxidoreductase term. Two also have a kind of DNA repair."""
    folder = tmp_path_factory.mktemp("long")
    terms = [
        (3674, "molecular_function", None),
        (16491, PARENT, 3674),
        *((100 + number, name, 16491) for number, name in enumerate(NAMES)),
        (8150, "biological_process", None),
        (6281, "DNA repair", 8150),
        (6284, "base-excision repair", 6281),
    ]
    ontology = write(
        folder / "go.obo",
        "format-version: 1.2",
        *(
            f"\n[Term]\nid: GO:{number:07}\nname: {name}\nnamespace: "
            + ("biological_process" if number in (8150, 6281, 6284) else "molecular_function")
            + (f"\nis_a: GO:{parent:07}" if parent else "")
            for number, name, parent in terms
        ),
    )
    labels = {f"P{number:05}": f"GO:{100 + number:07}" for number in range(51)}
    labels["Q00001"] = "GO:0006284"
    with funclass_db.open(folder / "funclass.db") as db:
        names = {
            **dict.fromkeys(labels, "Dehydrogenase"),
            "Q00001": "Nuclease",
            "Q00002": "Enolase",
        }
        cache(db, **{key: {"name": name} for key, name in names.items()})
        base = db.train("go", labels, scheme=ontology)
        # The two are surer of their other term, and in the opposite order.
        identities = [(f"g{n}", f"P{n:05}", {1: 90, 2: 80}.get(n, 77)) for n in range(51)]
        identities += [("g1", "Q00001", 30), ("g2", "Q00001", 50), ("g7", "Q00002", 25)]
        hits = [(*each, 100, 0, 0, 1, 100, 1, 100, STRONG, each[2]) for each in identities]
        run = base.classify(hits=write(folder / "hits.tsv", *sorted(hits)), method="best-hit")
        db.report(run.number, folder / "report.html")
    return folder / "report.html"


def test_every_key_works_and_the_focus_is_never_lost(path, visit):
    page = visit(path)
    press, focused = page.keyboard.press, page.locator(":focus")
    press("Tab")
    expect(focused).to_have_id("search")
    expect(focused).to_be_in_viewport()
    stops = page.locator("#save-proteins button, #proteins th").count()
    for key in ["Tab"] * 3 + ["Enter"] + ["Tab"] * (stops + 1):
        press(key)
    expect(focused).to_have_attribute("aria-label", "Explain g0")
    for key, opened in [("Enter", 1), ("Space", 0)]:
        press(key)
        expect(page.locator(".details")).to_have_count(opened)
    press("Tab")
    expect(focused).to_have_attribute("aria-label", "Explain g1")
    press("Shift+Tab")
    expect(focused).to_have_attribute("aria-label", "Explain g0")
    before = page.evaluate("scrollY")
    press("PageDown")
    page.wait_for_function("before => scrollY > before + 100", arg=before)

    rows(page).last.locator(".opener").focus()
    for key in ["Tab", "Tab", "Enter", "Enter", "Enter"]:
        press(key)
    expect(page.locator("#proteins .pager span")).to_have_text("51\N{EN DASH}51 of 51")
    expect(focused).to_have_text("Next")
    expect(focused).to_be_in_viewport()

    page.locator("#subclasses button").first.press("Enter")
    press("Enter")
    expect(page.locator(".chip")).to_contain_text(PARENT)
    expect(page.locator("#subclasses :focus")).to_have_count(1)


def test_an_id_can_be_selected_and_copied(path, visit):
    page = visit(path, "search=g42")
    name = page.locator("td.protein")
    name.scroll_into_view_if_needed()
    box = name.bounding_box()
    page.mouse.move(box["x"] + box["width"] - 5, box["y"] + 12)
    page.mouse.down()
    page.mouse.move(box["x"] + 20, box["y"] + 12)
    page.mouse.up()
    page.keyboard.press("Control+C")
    expect(page.locator(".details")).to_have_count(0)
    page.fill("#search", "")
    page.keyboard.press("Control+V")
    expect(page.locator("#search")).to_have_value("g42")


def test_a_search_shows_and_sorts_on_what_it_matched(path, visit):
    page = visit(path)
    page.locator("#search").press_sequentially("enolase")
    assert listed(page) == ["g7"]
    expect(rows(page)).to_contain_text("also hits Q00002 Enolase")
    expect(rows(page)).to_be_in_viewport()
    page.fill("#search", "")
    page.get_by_role("button", name="Confidence").click()
    assert listed(page)[:2] == ["g1", "g2"]
    page.fill("#search", REPAIR)
    lines = cells(rows(page).locator("tr"))
    assert [(line[0], line[2]) for line in lines] == [("g2", "0.75"), ("g1", "0.65")]
    assert all(f"DNA repair {REPAIR}" in line[1] for line in lines)


def test_names_wrap_in_a_narrow_window(path, visit):
    page = visit(path, "class=GO:0016491")
    page.set_viewport_size({"width": 700, "height": 650})
    assert (
        overflowing(page, "#subclasses .name, #proteins td, #proteins th, .call, .scrolling") == []
    )
    assert page.locator("#subclasses .name").all_inner_texts() == [
        f"{name} GO:{100 + number:07}" for number, name in enumerate(NAMES)
    ]


def test_paper_gets_every_class_row_and_column_and_names_the_filter(path, visit):
    page = visit(path, "class=GO:0016491&from=0.8&search=dehydrogenase")
    rows(page).first.locator(".opener").click()
    expect(page.locator(".drawing svg")).to_be_visible()
    text = printed(page)
    filters = f"{PARENT} (GO:0016491) · confidence 0.80 or more · matching “dehydrogenase”"
    assert f"{filters} · 51 proteins" in text
    classes, proteins = text.split("Confidence of the calls")
    assert [each for each in DONORS if each not in classes or each not in proteins] == []
    assert proteins.count(" 77%") >= 49  # the last column
    assert "hit coverage" in proteins
    assert len(listed(page)) == 25
