"""What a reader sees in a report, saves from it and prints."""

import csv
import subprocess

from playwright.sync_api import expect

WINDOW = {"width": 1366, "height": 650}
MARKUP = "</script><b>x</b><!--&amp;{{7*7}}"
STRONG = 1e-50


def rows(page):
    return page.locator("#proteins .openable")


def listed(page):
    return page.locator("#proteins td.protein").all_text_contents()


def cells(lines):
    """The text of each cell of some rows of a table."""
    return lines.evaluate_all("rows => rows.map(row => [...row.cells].map(c => c.textContent))")


def tally(page, name):
    """Each bar's label and count."""
    bars = page.locator(f"#{name} button:not(.minor)")
    labels, counts = (bars.locator(part).all_text_contents() for part in (".name", ".count"))
    return dict(zip(labels, counts, strict=True))


def arcs(page):
    return [text.split("\n")[0] for text in page.locator("#sunburst path").all_text_contents()]


def opened_tables(page, row):
    """The explanation that a click on the row opens, as titles to rows of text."""
    row.locator("td.protein").click()
    expect(page.locator(".explanation")).to_have_count(1)
    return page.locator(".explanation").evaluate(
        """node => Object.fromEntries([...node.querySelectorAll("h3")].map(title => [
             title.textContent,
             [...title.nextSibling.querySelectorAll("tr")].map(
               row => [...row.cells].map(cell => cell.textContent))]))"""
    )


def saved(page, place, format):
    """The name and the bytes of the file that a button saves."""
    with page.expect_download() as download:
        page.locator(f"{place} [aria-label='Save as {format}']").click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def saved_table(page, place):
    name, content = saved(page, place, "CSV")
    return name, list(csv.DictReader(content.decode().splitlines()))


def printed(page):
    """The text on A4 paper, with single spaces. What a margin cuts off is missing from it."""
    pdf = page.pdf(format="A4")
    text = subprocess.run(
        ["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True, check=True
    )
    return " ".join(text.stdout.decode().split())


def overflowing(page, selector):
    """The text of those elements that are wider than their box, or than the window."""
    return page.locator(selector).evaluate_all(
        """nodes => nodes.filter(node => node.scrollWidth > node.clientWidth + 1
             || node.getBoundingClientRect().right > innerWidth).map(node => node.textContent)"""
    )
