"""The report on an evaluation."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import TextIO

from ..evaluation import results
from ..evaluation.results import Evaluation, Row
from ..formats.output.tables import columns_and_rows
from ..methods.registry import METHODS
from ..records import PathLike
from ..settings import THRESHOLDS
from ..support.files import text_file
from .page import packed, write_page

WEAKEST_CLASSES = "Weakest classes"
_MOST_WEAK_CLASSES = 8
_Z_95 = 1.96

_ROLES = {
    results.SETUP: "setup",
    results.SUMMARY: "summary",
    results.LEVELS: "levels",
    WEAKEST_CLASSES: "weakest",
    results.COMPARISON: "comparison",
    results.CAFA: "cafa",
    results.CURVE: "curve",
    results.CALIBRATION: "calibration",
    results.BY_IDENTITY: "identity",
    results.BY_CLASS: "classes",
    results.CONFUSIONS: "confusions",
    results.TWELVE_WAY: "twelveWay",
}
"""The names by which the scripts know the tables that they draw or define."""


def write_evaluation_report(evaluation: Evaluation, path: PathLike | TextIO) -> None:
    """One HTML file that needs no network."""
    shown = {
        **evaluation.tables,
        results.LEVELS: list(map(_with_threshold, evaluation.tables.get(results.LEVELS, ()))),
        WEAKEST_CLASSES: _weakest(evaluation.tables.get(results.BY_CLASS, ())),
    }
    tables = [
        {
            "title": title,
            "role": _ROLES.get(title),
            "columns": columns_and_rows(rows)[0],
            "rows": rows,
        }
        for title, rows in shown.items()
        if rows
    ]
    with text_file(path) as out:
        write_page(
            out,
            "evaluation.html",
            ["measures.js", "evaluation_charts.js", "evaluation.js"],
            title=evaluation.title,
            number=evaluation.number,
            parts=[("tables", packed(tables))],
        )


def _with_threshold(row: Row) -> Row:
    method = METHODS.get(row["candidate"].rpartition(" ")[2])
    least = (
        "its own rule" if method and method.own_levels else f"{THRESHOLDS[row['level']]} or more"
    )
    return {"candidate": row["candidate"], "level": row["level"], "confidence": least, **row}


def _weakest(by_class: Sequence[Row]) -> list[Row]:
    """Each candidate's classes with the lowest upper bound of F1.

    By F1 itself, the list would hold only classes of one or two proteins.
    """
    weakest: list[Row] = []
    for _, own in groupby(by_class, key=lambda row: row["candidate"]):
        bounded = ({**row, "F1_at_most": _highest_f1(row)} for row in own if row["F1"] < 1)
        weakest += sorted(bounded, key=lambda row: row["F1_at_most"])[:_MOST_WEAK_CLASSES]
    return weakest


def _highest_f1(row: Row) -> float:
    """F1 is 2J / (1 + J), where J is the share right of the proteins that have the class or got it.

    J is a plain proportion, so it has Wilson's interval.
    """
    right = round((row["recall"] or 0) * row["proteins"])
    either = row["proteins"] + row["called"] - right
    margin = _Z_95 * math.sqrt(right * (either - right) / either + _Z_95**2 / 4)
    highest: float = (right + _Z_95**2 / 2 + margin) / (either + _Z_95**2)
    return round(2 * highest / (1 + highest), 4)
