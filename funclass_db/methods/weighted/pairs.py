"""The classes worth scoring for each query of a batch, as one flat list of pairs."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Flags, Floats, Ints, Rows, pick, sums
from .base_arrays import BaseArrays

MIN_SUPPORT = 0.02


class Voters(NamedTuple):
    """Things that vote for classes: a table of rows of `classes`, with weights to match."""

    members: Ints
    weights: Floats
    classes: Rows


class Pairs:
    """Sorted by query, then class. With a class come all its ancestors."""

    def __init__(self, base: BaseArrays, queries: int, keys: Ints, support: Floats) -> None:
        self.base, self.queries, self.keys = base, queries, keys
        self.support = support
        """The summed weight of each pair's voters."""
        self._width = max(len(base.class_ids), 1)
        self.query, self.class_number = np.divmod(keys, self._width)
        self.branch: Ints = base.branch_of[self.class_number]

    @classmethod
    def supported(cls, base: BaseArrays, queries: int, tables: Sequence[Voters]) -> "Pairs":
        """Every class for which the voters' weights add up to enough."""
        width = len(base.class_ids)
        keys, weights = [], []
        for voters in tables:
            places, classes = voters.classes.spread(voters.members)
            keys.append(places // voters.members.shape[1] * width + classes)
            weights.append(voters.weights.ravel()[places])
        support = np.bincount(np.concatenate(keys), np.concatenate(weights))
        kept = np.flatnonzero(support >= MIN_SUPPORT)
        return cls(base, queries, kept, support[kept].astype(np.float64))

    @classmethod
    def of_instances(cls, base: BaseArrays, instances: Ints) -> "Pairs":
        """Each instance with its own classes."""
        lines, classes = base.labellings.spread(base.labelling_of[instances])
        return cls(base, len(instances), lines * len(base.class_ids) + classes, np.ones(len(lines)))

    def __len__(self) -> int:
        return len(self.keys)

    def as_rows(self) -> Rows:
        sizes = np.bincount(self.query, minlength=self.queries)
        return Rows.of(sizes, self.class_number, np.ones(len(self)))

    @cached_property
    def _pair_at(self) -> NDArray[np.int32]:
        table = np.full(self.queries * self._width, -1, np.int32)
        table[self.keys] = np.arange(len(self))
        return table

    def votes(self, members: Ints, classes: Rows) -> "Votes":
        places, voted = classes.spread(members)
        pairs = self._pair_at[places // members.shape[1] * self._width + voted]
        wanted = pairs >= 0
        return Votes(self, pairs[wanted].astype(np.int64), places[wanted])

    def votes_of(self, instances: Ints) -> "Votes":
        return self.votes(pick(self.base.labelling_of, instances), self.base.labellings)

    @cached_property
    def edges(self) -> tuple[Ints, Ints]:
        """Each pair that has a parent, and that parent's pair."""
        children, parents = self.base.parents.spread(self.class_number)
        return children, self._pair_at[self.query[children] * self._width + parents].astype(
            np.int64
        )

    def capped_by_parents(self, scores: Floats) -> Floats:
        scores, (children, parents) = scores.copy(), self.edges
        depths = self.base.depth[self.class_number[children]]
        for depth in range(2, depths.max(initial=0) + 1):
            level = depths == depth
            np.minimum.at(scores, children[level], scores[parents[level]])
        return scores

    def raised_by_children(self, scores: Floats) -> Floats:
        scores, (children, parents) = scores.copy(), self.edges
        depths = self.base.depth[self.class_number[children]]
        for depth in range(depths.max(initial=0), 1, -1):
            level = depths == depth
            np.maximum.at(scores, parents[level], scores[children[level]])
        return scores

    def most_specific(self, chosen: Flags) -> Flags:
        children, parents = self.edges
        specific = chosen.copy()
        specific[parents[chosen[children]]] = False
        return specific


class Votes:
    """Which places in a table of voters vote for which pairs."""

    def __init__(self, pairs: Pairs, pair: Ints, place: Ints) -> None:
        self._pairs, self._pair, self._place = pairs, pair, place

    def total(self, weights: Floats) -> Floats:
        """For each pair, the sum over its voters. `weights` may have an axis for branches."""
        if weights.ndim == 3:
            branch = self._pairs.branch[self._pair] if weights.shape[2] > 1 else 0
            voted = weights.reshape(-1, weights.shape[2])[self._place, branch]
        else:
            voted = weights.ravel()[self._place]
        return sums(self._pair, voted, len(self._pairs))

    def members(self, width: int) -> Flags:
        """A line for each pair: which of its query's voters have the class."""
        table = np.zeros((len(self._pairs), width), bool)
        table[self._pair, self._place % width] = True
        return table

    def of_first(self, values: Floats) -> Floats:
        """For each pair, the value of its first voter, or 0."""
        found: Floats = pick(values.ravel(), self._first, 0.0)
        return found

    @cached_property
    def _first(self) -> Ints:
        none = np.iinfo(np.int64).max
        first = np.full(len(self._pairs), none)
        np.minimum.at(first, self._pair, self._place)
        return np.where(first == none, -1, first)
