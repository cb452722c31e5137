"""Samples side by side: how much of each is in each class. A run of one input is one sample."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..results import count_classes
from ..run import Run
from ..scheme import Scheme, SchemeClass


class Matrix(NamedTuple):
    columns: tuple[str, ...]
    rows: list[tuple[str | float | None, ...]]


class Amounts(NamedTuple):
    """Numbers of proteins, or their summed abundances."""

    total: float
    classified: float
    by_class: Mapping[str, float]
    """In the class or below it, each protein once."""


class Sample(NamedTuple):
    run: Run
    name: str
    proteins: Amounts
    abundances: Amounts | None = None
    group: str = ""

    def amount(self, amounts: Amounts, class_id: str) -> float | None:
        """None where the scheme lacks the class, which is not the same as having none of it."""
        return amounts.by_class.get(class_id, 0) if class_id in self.run.scheme else None


def samples_of(run: Run) -> list[Sample]:
    info = run.info
    counts = {each.class_id: each.total for each in run.class_counts()}
    name = f"run {info.number} {info.source}".strip()
    return [Sample(run, name, Amounts(info.queries, info.called, counts))]


def used_classes(samples: Sequence[Sample]) -> list[tuple[SchemeClass, int]]:
    """The classes that hold a protein, in tree order, each with its depth.

    Classes are matched by id. The first sample to use one gives its name and its parents.
    """
    classes: dict[str, SchemeClass] = {}
    for sample in samples:
        new = sample.proteins.by_class.keys() - classes.keys()
        classes |= {each: sample.run.scheme[each] for each in new}
    tree = count_classes(Scheme(classes.values()), {(each,): 1 for each in classes})
    return [(classes[each.class_id], each.depth) for each in tree]


def class_matrix(runs: Sequence[Run]) -> Matrix:
    """A row for each class that holds a protein, in tree order, and a column for each sample.

    Two last rows, of depth 0, count the proteins with and without a class.
    """
    samples = [sample for run in runs for sample in samples_of(run)]
    counts = [each.proteins for each in samples]
    return Matrix(
        ("class", "name", "depth", *(each.name for each in samples)),
        [
            *(
                (of.id, of.name, depth, *(each.amount(each.proteins, of.id) for each in samples))
                for of, depth in used_classes(samples)
            ),
            ("(classified)", "", 0, *(each.classified for each in counts)),
            ("(not classified)", "", 0, *(each.total - each.classified for each in counts)),
        ],
    )
