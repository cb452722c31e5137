"""Samples side by side: how much of each is in each class."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..classify.matrix import Matrix
from ..run import Run
from ..scheme import Scheme
from .provenance import differences


def class_matrix(runs: Sequence[Run]) -> tuple[tuple[str, ...], list[tuple[Any, ...]]]:
    """The titles and rows that `funclass report --matrix` writes."""
    return counts_matrix(runs).table()


def counts_matrix(runs: Sequence[Run]) -> Matrix:
    first, *others = runs
    return first.matrix(*others, values="counts")


def comparison(
    runs: Sequence[Run], places: Mapping[tuple[int, str], int]
) -> dict[str, object] | None:
    """What comparison.js reads, or None for a single column.

    `places` has each sample's position in the report, by its run's position and its name.
    """
    counts = counts_matrix(runs)
    if len(counts.columns) < 2:
        return None
    first, *others = runs
    is_weighed = all(run.has_abundances for run in runs)
    return {
        "columns": [
            {"name": each.name, "group": each.group}
            | {"queries": each.total, "called": each.classified}
            | {"sample": places[each.run, each.sample or runs[each.run].samples[0].name]}
            for each in counts.columns
        ],
        "classes": linked(counts.scheme, [row.class_id for row in counts.rows]),
        "proteins": _amounts(counts),
        "abundances": _amounts(first.matrix(*others, values="abundances")) if is_weighed else None,
        "differences": differences(runs),
    }


def _amounts(matrix: Matrix) -> dict[str, object]:
    """Each sample's sums, and its amounts by class. A class that has no abundance has no row."""
    return {
        "total": [each.total for each in matrix.columns],
        "classified": [each.classified for each in matrix.columns],
        "rows": [(row.class_id, row.values) for row in matrix.rows],
    }


def linked(scheme: Scheme, class_ids: Sequence[str]) -> list[tuple[str, str, int, list[int]]]:
    """Each class's id, name and depth, with its parents as positions in the list."""
    numbers = {each: number for number, each in enumerate(class_ids)}
    return [
        (each, scheme[each].name, scheme.depth(each), [numbers[p] for p in scheme[each].parents])
        for each in class_ids
    ]
