"""Which instances stand for a base that is too large to use whole. No draw depends on order."""

import numpy as np

from .arrays import Floats, Ints
from .base_arrays import BaseArrays

BATCH = 250
"""Queries whose evidence is gathered at once."""
MAX_INDEXED = 25_000
"""The most instances whose annotation is indexed."""
MAX_FAMILIES = 12_000
"""The most instances whose homologues are all searched for."""


def representatives(base: BaseArrays) -> Ints:
    """The active instances. Of too many, those that cover the most labellings."""
    active = np.flatnonzero(base.active)
    if len(active) <= MAX_INDEXED:
        return active
    active = active[np.lexsort((base.draws[active], base.labelling_of[active]))]
    labellings = base.labelling_of[active]
    turn = np.arange(len(active)) - labellings.searchsorted(labellings)
    # Squaring gives a labelling of n instances about √n places, so that negatives keep many.
    priority = (turn + 1) ** 2 / np.bincount(labellings)[labellings]
    return np.sort(active[np.lexsort((base.draws[active], priority))[:MAX_INDEXED]])


def balanced_sample(base: BaseArrays, size: int) -> tuple[Ints, Floats]:
    """A draw that favours small classes, and how many instances each one drawn stands for."""
    chance = np.minimum(np.bincount(base.labelling_of), 300)[base.labelling_of] ** -0.75
    order = -np.log((base.draws + 1) / 2.0**56) / chance
    drawn = np.argsort(order, kind="stable")[:size]
    limit = order[drawn[-1]] if size < len(base) else np.inf
    return drawn, -1 / np.expm1(-chance[drawn] * limit)


def sample(base: BaseArrays, size: int) -> Ints:
    """A fair draw of all instances, active or not, in the order drawn."""
    return np.argsort(base.draws, kind="stable")[:size]
