"""What calibration asks: instances posed as a new genome would pose them, and outsiders."""

import heapq
from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from ...evidence.homology import without_same_hits
from ...records import Entry, digest_of
from .arrays import Flags, Ints, pick
from .cases import ANY_ORGANISM, Case, Kind, apart_from_themselves
from .collector import Collector

MAX_OUTSIDERS = 2000
DISTANT_ONE_IN = 3
CLASS_MISSING = 0.1
"""How often an instance is asked about without its class, if that class is a single family."""
MAX_BANNED = 500


def posed(collector: Collector, kind: Kind, entries: Sequence[Entry]) -> list[Case]:
    """Proteins as queries of this kind, which see neither themselves nor their duplicates."""
    view, queries = collector.view, collector.sources.held_out(entries, kind.sources)
    return apart_from_themselves(without_same_hits(queries, view), view, collector.base)


def made_harder(collector: Collector, case: Case, instance: int, unrelated: float) -> Case:
    """A base's members are often closer to each other than a new genome is to any of them.

    So one may lose its whole class. Or it loses its closest homologues and, where others remain,
    its own organism. Or its homologues lose their labels, as in a family that nobody has studied.
    """
    base, hits = collector.base, case.query.hits
    subjects = base.find([hit.subject for hit in hits])
    rest, turn = divmod(int(base.draws[instance]), DISTANT_ONE_IN)
    draw = rest % 100
    if turn == 1 and draw < 100 * DISTANT_ONE_IN * CLASS_MISSING * (1 - unrelated) ** 2:
        labelling = base.labelling_of[instance]
        classmates = np.flatnonzero(base.labelling_of == labelling)[:MAX_BANNED]
        case = case._replace(banned={*case.banned, *classmates.tolist()})
        return _without(case, subjects, pick(base.labelling_of, subjects) == labelling)
    if turn:
        return case
    if draw % 5 == 0 and not base.covers_reference:
        return case._replace(banned={*case.banned, *subjects.tolist()} - {-1})
    organism = base.organism_of[instance]
    if base.organism_sizes[organism] > 0.8 * len(base):
        organism = ANY_ORGANISM
    too_close = np.array([hit.identity > 0.35 + 0.5 * draw / 100 for hit in hits], bool)
    too_close |= pick(base.organism_of, subjects) == organism
    return _without(case, subjects, too_close)._replace(banned_organism=organism)


def _without(case: Case, subjects: Ints, dropped: Flags) -> Case:
    kept = tuple(hit for hit, goes in zip(case.query.hits, dropped, strict=True) if not goes)
    return Case(case.query.with_hits(kept), {*case.banned, *subjects[dropped].tolist()} - {-1})


def background(collector: Collector) -> list[Entry]:
    """A fair draw of the proteome that the base was given as its background."""
    given = collector.view.content.background
    drawn = heapq.nsmallest(MAX_OUTSIDERS, given.sequences() if given else (), key=digest_of)
    return [Entry("", sequence=each) for each in drawn]


def left_out(collector: Collector) -> list[Entry]:
    """A fair draw of the cached entries that are no instances."""
    view, base = collector.view, collector.base
    cached = [each for each in view.reference.targets.members() if each[0] not in view.held_out]
    found = base.find([accession for accession, _ in cached])
    outside = (each for each, at in zip(cached, found.tolist(), strict=True) if at < 0)
    drawn = [key for key, _ in heapq.nsmallest(MAX_OUTSIDERS, outside, key=itemgetter(1, 0))]
    entries = view.reference.entries(drawn)
    return [entries[each] for each in drawn]
