"""Which instances stand for a base that is too large to use whole. No draw depends on order."""

import numpy as np

from .roster import Roster
from .rows import Ints

MAX_LIBRARY = 25_000
"""The most instances whose annotation is indexed."""
MAX_FAMILIES = 12_000
"""The most instances whose homologues are all searched for."""


def representatives(roster: Roster) -> Ints:
    """The active instances. Of too many, those that cover the most labellings."""
    active = np.flatnonzero(roster.active)
    if len(active) <= MAX_LIBRARY:
        return active
    active = active[np.lexsort((roster.lots[active], roster.labelling_of[active]))]
    labellings = roster.labelling_of[active]
    turn = np.arange(len(active)) - labellings.searchsorted(labellings)
    # Squaring gives a labelling of n instances about √n places, so that negatives keep many.
    priority = (turn + 1) ** 2 / np.bincount(labellings)[labellings]
    return np.sort(active[np.lexsort((roster.lots[active], priority))[:MAX_LIBRARY]])


def sample(roster: Roster, size: int) -> Ints:
    """A fair draw of all instances, active or not, in the order drawn."""
    return np.argsort(roster.lots, kind="stable")[:size]
