"""The report on an evaluation."""

from typing import TextIO

from ..evaluation import results
from ..evaluation.results import Evaluation
from ..records import PathLike
from ..support.files import text_file
from .page import packed, write_page
from .proteins import columns_of

_ROLES = {
    results.SETUP: "setup",
    results.SUMMARY: "summary",
    results.CURVE: "curve",
    results.CALIBRATION: "calibration",
    results.BY_IDENTITY: "identity",
    results.CONFUSIONS: "confusions",
    results.TWELVE_WAY: "twelveWay",
}
"""The names by which evaluation.js knows the tables that it draws."""


def write_evaluation_report(evaluation: Evaluation, path: PathLike | TextIO) -> None:
    """One HTML file that needs no network."""
    tables = [
        {"title": title, "role": _ROLES.get(title), "columns": columns_of(rows), "rows": rows}
        for title, rows in evaluation.tables.items()
    ]
    with text_file(path) as out:
        write_page(
            out,
            "evaluation.html",
            ["evaluation.js"],
            title=evaluation.title,
            number=evaluation.number,
            tables=packed(tables),
        )
