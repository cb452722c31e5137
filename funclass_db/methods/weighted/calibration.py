"""Learn what the signals are worth, by classifying instances as if they were new."""

import numpy as np

from ... import progress
from ...evidence.homology import without_same_hits
from ...support import cache
from . import network
from .arrays import Ints, pick
from .cases import ANY_ORGANISM, Case, Kind, apart_from_themselves, has_evidence
from .collector import Collector
from .sampling import sample
from .signals import signals_of

MAX_QUERIES = 5000
MAX_QUERIES_IN_LARGE_BASE = 1500
MAX_PAIRS = 1_000_000
MIN_QUERIES = 50
"""With fewer instances that have any evidence, there is no calibration."""
BATCH = 250
DISTANT_ONE_IN = 3


def calibrated_network(collector: Collector, kind: Kind) -> cache.Arrays:
    return cache.arrays("calibration", f"{collector.key} {kind}", lambda: _fit(collector, kind))


def _fit(collector: Collector, kind: Kind) -> cache.Arrays:
    base = collector.base
    size = MAX_QUERIES_IN_LARGE_BASE if collector.covers_reference else MAX_QUERIES
    drawn = sample(base, size)
    tables, cautious, right = [], [], []
    queries = 0
    for start in range(0, len(drawn), BATCH):
        progress.report("Calibrating", start, len(drawn))
        instances = drawn[start : start + BATCH]
        evidence = collector.gather(kind, _posed(collector, kind, instances))
        pairs = evidence.pairs
        truth = pairs.votes_of(instances[:, None]).total(np.ones((len(instances), 1)))
        own = truth * base.active[instances][pairs.query]
        signals = signals_of(evidence, own)
        # Had the instance been left out, a class that only it has could not have come up.
        possible = (base.size[pairs.class_number] > own) | base.mapped[pairs.class_number]
        judged = possible & base.known_in(instances)[pairs.query, pairs.branch]
        judged &= np.array([has_evidence(case.query) for case in evidence.cases])[pairs.query]
        tables.append(signals.table[judged])
        cautious.append(signals.cautious[judged])
        right.append(truth[judged])
        queries += len(np.unique(pairs.query[judged]))
        if sum(map(len, right)) > MAX_PAIRS:
            break
    progress.report("Calibrating", len(drawn), len(drawn))
    if queries < MIN_QUERIES:
        return {}
    return network.fit(np.vstack(tables), np.hstack(cautious), np.hstack(right), queries)


def _posed(collector: Collector, kind: Kind, instances: Ints) -> list[Case]:
    """Instances as queries of this kind, which see neither themselves nor their duplicates."""
    view, base = collector.view, collector.base
    accessions = base.accessions(instances)
    pinned = view.instance_entries(accessions)
    entries = [pinned[each] for each in accessions]
    queries = collector.sources.held_out(entries, kind.sources)
    cases = apart_from_themselves(without_same_hits(queries, view), view, base)
    return [
        _made_distant(collector, case, instance) if draw % DISTANT_ONE_IN == 0 else case
        for case, instance, draw in zip(cases, instances, base.draws[instances], strict=True)
    ]


def _made_distant(collector: Collector, case: Case, instance: int) -> Case:
    """A base's members are often closer to each other than a new genome is to any of them.

    So this one loses its closest homologues and, where others remain, its own organism. Or else
    its homologues lose their labels, as in a family that nobody has classified yet.
    """
    base, hits = collector.base, case.query.hits
    subjects = base.find([hit.subject for hit in hits])
    draw = base.draws[instance] // DISTANT_ONE_IN % 100
    if draw % 5 == 0 and not collector.covers_reference:
        return case._replace(banned={*case.banned, *subjects.tolist()} - {-1})
    limit = 0.35 + 0.5 * draw / 100
    organism = base.organism_of[instance]
    if base.organism_sizes[organism] > 0.8 * len(base):
        organism = ANY_ORGANISM
    too_close = np.array([hit.identity > limit for hit in hits], bool)
    too_close |= pick(base.organism_of, subjects) == organism
    kept = tuple(hit for hit, dropped in zip(hits, too_close, strict=True) if not dropped)
    banned = {*case.banned, *subjects[too_close].tolist()} - {-1}
    return Case(case.query.with_hits(kept), banned, organism)
