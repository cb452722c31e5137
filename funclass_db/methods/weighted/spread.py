"""The edge of each class: how alike its members are, and how near any other instance comes."""

from typing import NamedTuple

import numpy as np

from ... import progress
from ...evidence.base_view import BaseView
from ...evidence.sources import Sources
from ...records import HOMOLOGY
from ...support import cache
from .arrays import Floats, Ints, pick, sums
from .base_arrays import BaseArrays
from .cases import Case
from .hit_table import MAX_HITS, HitTable
from .pairs import Pairs
from .sampling import BATCH, MAX_FAMILIES

COPY = 0.99
"""From this identity a member is another's copy, which makes its class no narrower."""


class Spread(NamedTuple):
    """A value for each class, or 0 where nothing tells. Likeness is in bits a residue."""

    measured: Floats
    """1 if its members were searched for, which those of a large base are not."""
    cohesion: Floats
    """The share of the other members that a member hits."""
    nearest: Floats
    """A member's likeness to the nearest other member, on average."""
    farthest: Floats
    """And to the farthest that it hits."""
    rival: Floats
    """The greatest likeness of any member to an instance outside the class, negatives included."""


def spread_of(view: BaseView, base: BaseArrays, sources: Sources, key: str) -> Spread:
    if base.active_count > MAX_FAMILIES:
        return Spread(*np.zeros((len(Spread._fields), len(base.class_ids))))
    return Spread(**cache.arrays("spread", key, lambda: _measure(view, base, sources)._asdict()))


def hits_of(instances: Ints, view: BaseView, base: BaseArrays, sources: Sources) -> HitTable:
    queries = sources.held_out(base.entries(instances, view), [HOMOLOGY])
    return HitTable([Case(each) for each in queries], base)


def _measure(view: BaseView, base: BaseArrays, sources: Sources) -> Spread:
    classes, active = len(base.class_ids), np.flatnonzero(base.active)
    totals, rival = np.zeros((4, classes)), np.zeros(classes)
    for start in range(0, len(active), BATCH):
        progress.report("Comparing instances", start, len(active))
        instances = active[start : start + BATCH]
        hits, pairs = hits_of(instances, view, base, sources), Pairs.of_instances(base, instances)
        counted = hits.significant & pick(base.active, hits.instances, False)
        voters = np.where(counted, hits.instances, -1)
        member = pairs.votes_of(voters).members(voters.shape[1])
        other = base.known_in(voters)[pairs.query, :, pairs.branch] & ~member
        likeness = hits.bits_per_residue[pairs.query]
        distinct = member & (hits.identity[pairs.query] < COPY)
        hit_any = np.asarray(distinct.any(axis=1))
        columns = (
            hit_any,
            np.minimum(member.sum(axis=1), MAX_HITS),
            (likeness * distinct).max(axis=1),
            np.where(hit_any, np.where(distinct, likeness, np.inf).min(axis=1), 0),
        )
        totals += [sums(pairs.class_number, each, classes) for each in columns]
        np.maximum.at(rival, pairs.class_number, (likeness * other).max(axis=1))
    with_hits, members_hit, nearest, farthest = totals
    possible = base.size * np.clip(base.size - 1, 1, MAX_HITS)
    return Spread(
        np.ones(classes),
        members_hit / np.maximum(possible, 1),
        nearest / np.maximum(with_hits, 1),
        farthest / np.maximum(with_hits, 1),
        rival,
    )
