"""The classes that each hit votes for: those of its instance, or of the part that it matches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arrays import Ints, Rows, pick
from .base_arrays import BaseArrays

MIN_DOMAIN = 80
"""The fewest residues that could carry a class."""


class Part(NamedTuple):
    """What a hit to one part of an instance stands for."""

    classes: tuple[str, ...]
    unsure: tuple[str, ...]
    """The classes that may lie there or in another part."""
    coverage: float
    """Of the part."""


class HitLabels:
    """`places` is a table of positions in `parts`, which is empty if no hit has one."""

    def __init__(
        self, base: BaseArrays, instances: Ints, places: Ints, parts: Sequence[Part | None]
    ) -> None:
        self.rows, self.most_specific_counts = base.labellings, base.most_specific_counts
        self.possible: Ints = base.labellings_of(instances)
        """For each hit, the row of the classes that may lie in its part."""
        self.sure = self.possible
        """And of those that do."""
        if not (distinct := {(part.classes, part.unsure): None for part in parts if part}):
            return
        sets, counts = [], []
        for classes, unsure in distinct:
            own = set[int]().union(*map(base.lineage, classes))
            either = [base.lineage(each) for each in unsure]
            common = set.intersection(*either) if len(either) > 1 else set()
            sets += [sorted(own.union(*either)), sorted(own | common)]
            counts += [len(classes) + len(unsure)] * 2
        row_of = {each: self.rows.height + 2 * number for number, each in enumerate(distinct)}
        row = pick(np.array([row_of[p.classes, p.unsure] if p else -1 for p in parts]), places)
        self.possible = np.where(row >= 0, row, self.possible)
        self.sure = np.where(row >= 0, row + 1, self.sure)
        self.rows = self.rows.followed_by(Rows.of_sets(sets))
        self.most_specific_counts = np.append(self.most_specific_counts, counts)

    def of(self, voters: Ints) -> tuple[Ints, Rows]:
        return np.where(voters >= 0, self.possible, -1), self.rows
