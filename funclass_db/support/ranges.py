"""Ranges of residues: how they overlap, and how many may lie in one place."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Sequence

from ..records import Region


def mostly_overlap(one: Region, other: Region) -> bool:
    """Whether they share half of the shorter."""
    return 2 * one.overlap(other) >= min(one.length, other.length)


def common_part(one: Region, other: Region) -> Region:
    """Of two regions that overlap."""
    return Region(max(one.start, other.start), min(one.end, other.end))


def capped_by_range(starts: Sequence[int], ends: Sequence[int], limit: int) -> list[int]:
    """The places of the ranges, best first, whose middle fewer than `limit` better ones cover.

    >>> capped_by_range([1, 5, 10, 200], [100, 90, 95, 300], 2)
    [0, 1, 3]
    """
    kept = list(range(min(limit, len(starts))))
    opened, closed = sorted(starts[:limit]), sorted(ends[:limit])
    for place in range(limit, len(starts)):
        middle = (starts[place] + ends[place]) // 2
        if bisect_right(opened, middle) - bisect_left(closed, middle) < limit:
            kept.append(place)
            insort(opened, starts[place])
            insort(closed, ends[place])
    return kept
