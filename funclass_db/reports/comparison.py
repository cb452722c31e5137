"""Runs side by side: how many proteins of each are in each class."""

from collections.abc import Sequence
from typing import NamedTuple

from ..results import ClassCount, count_classes
from ..run import Run
from ..scheme import Scheme, SchemeClass


class Matrix(NamedTuple):
    columns: tuple[str, ...]
    rows: list[tuple[str | int | None, ...]]


class ComparedClass(NamedTuple):
    of: SchemeClass
    depth: int
    totals: tuple[int | None, ...]
    """Each run's proteins in the class or below it; None where its scheme lacks the class."""


def class_matrix(runs: Sequence[Run]) -> Matrix:
    """A row for each class that holds a protein, in tree order, and a column for each run.

    Two last rows, of depth 0, count the proteins with and without a class.
    """
    infos = [run.info for run in runs]
    compared = compare(runs, [run.class_counts() for run in runs])
    return Matrix(
        ("class", "name", "depth", *(f"run {each.number} {each.source}".strip() for each in infos)),
        [
            *((each.of.id, each.of.name, each.depth, *each.totals) for each in compared),
            ("(classified)", "", 0, *(each.called for each in infos)),
            ("(not classified)", "", 0, *(each.queries - each.called for each in infos)),
        ],
    )


def compare(runs: Sequence[Run], counts: Sequence[Sequence[ClassCount]]) -> list[ComparedClass]:
    """Classes are matched by id. The first run to use one gives its name and its parents."""
    classes: dict[str, SchemeClass] = {}
    columns = []
    for run, counted in zip(runs, counts, strict=True):
        totals = {each.class_id: each.total for each in counted}
        classes |= {each: run.scheme[each] for each in totals if each not in classes}
        columns.append((totals, run.scheme))
    return [
        ComparedClass(
            classes[class_id],
            depth,
            tuple(totals.get(class_id, 0) if class_id in its else None for totals, its in columns),
        )
        for class_id, _, depth, *_ in count_classes(
            Scheme(classes.values()), {(each,): 1 for each in classes}
        )
    ]
