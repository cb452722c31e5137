"""Correct the prior by a base's own data, as far as its size and variety justify."""

from collections.abc import Iterator, Sequence

import numpy as np

from ... import progress
from ...records import HOMOLOGY, Entry
from ...support import cache
from ...support.batching import batched
from . import network, questions
from .arrays import Flags, Floats, pick, positions
from .cases import Kind, has_evidence
from .collector import BatchEvidence, Collector
from .network import Examples
from .region_scores import regional_classes
from .regions import region_cases
from .sampling import BATCH
from .scope import Scope
from .signals import Signals, signals_of

MAX_PAIRS = 1_000_000
DECAY = 1.0
"""The pull of the network towards the prior, which is divided by the number of questions."""
HALF_TRUSTED_OUTSIDERS = 300
NEGLIGIBLE = 0.02

_SEQUENCE = Kind((HOMOLOGY,), sequence=True)


def calibrated_network(collector: Collector, scope: Scope, kind: Kind) -> cache.Arrays:
    """Empty where the prior stands as it is."""
    key = f"{collector.key} {kind}"
    return cache.arrays("calibration", key, lambda: _fit(collector, scope, kind))


def _fit(collector: Collector, scope: Scope, kind: Kind) -> cache.Arrays:
    # A background says outright that most queries are outsiders; what is cached only hints at it.
    outsiders, wholeness = questions.background(collector), 0.0
    if not outsiders and (wholeness := scope.wholeness) < 1 - NEGLIGIBLE:
        outsiders = questions.left_out(collector)
    seen_outsiders = len(outsiders) / (len(outsiders) + HALF_TRUSTED_OUTSIDERS)
    rise = (1 - (1 - scope.wholeness) * (1 - seen_outsiders)) * scope.testable(collector.base)
    # Questions without outsiders are too easy, so where even they go wrong, the prior is too sure.
    fall = max(rise, scope.overlap)
    if collector.base.covers_reference and not kind.own_sources:
        # Hits are all the evidence here, and near-copies fill an instance's list of them. The
        # prior was asked fairer questions, so it gives way only for classes unlike its own.
        rise = fall = rise * scope.lumping(collector.base)
    if fall < NEGLIGIBLE:
        return {}

    parts, count = list(_of_instances(collector, scope, kind)), len(scope.instances)
    if outsiders:
        in_scope = wholeness + (1 - wholeness) * _share_in_scope(collector, scope, outsiders)
        total = in_scope * count / (1 / (1 + scope.near_copies)).sum()
        parts = [each._replace(weight=each.weight * total) for each in parts]
        weight = (1 - in_scope) * count / len(outsiders)
        parts += _of_outsiders(collector, scope, kind, outsiders, weight)
    examples = Examples(*map(np.concatenate, zip(*parts, strict=True))) if parts else None
    if not (examples and examples.weight.sum()):
        return {}
    return network.trusted(network.fit(examples, DECAY / count), rise, fall)


def _of_instances(collector: Collector, scope: Scope, kind: Kind) -> Iterator[Examples]:
    base, pairs_seen = collector.base, 0
    regional = regional_classes(collector.view, base, scope) if kind.by_region else ()
    by_region = len(regional) == len(base.class_ids)
    for start in range(0, len(scope.instances), BATCH):
        progress.report("Calibrating", start, len(scope.instances))
        batch = slice(start, start + BATCH)
        instances, near_copies = scope.instances[batch], scope.near_copies[batch]
        cases = questions.posed(collector, kind, base.entries(instances, collector.view))
        cases = [
            questions.made_harder(collector, *each)
            for each in zip(cases, instances, scope.unrelated[batch], strict=True)
        ]
        if by_region:
            posed = region_cases(collector.fused, cases)
            cut_from, cases = [each.query for each in posed], [each.case for each in posed]
            instances, near_copies = instances[cut_from], near_copies[cut_from]
        evidence = collector.gather(kind, cases)
        if not len(pairs := evidence.pairs):
            continue
        truth = pairs.votes_of(instances[:, None]).total(np.ones((len(instances), 1)))
        own = truth * base.active[instances][pairs.query]
        # Had the instance been left out, a class that only it has could not have come up.
        possible = (base.size[pairs.class_number] > own) | base.mapped[pairs.class_number]
        judged = possible & base.known_in(instances)[pairs.query, pairs.branch]
        weight = 1 / (1 + near_copies[pairs.query])
        yield _examples(
            evidence, signals_of(evidence, collector, scope.breadth, own), truth, weight, judged
        )
        if (pairs_seen := pairs_seen + judged.sum()) > MAX_PAIRS:
            break
    progress.report("Calibrating", len(scope.instances), len(scope.instances))


def _of_outsiders(
    collector: Collector, scope: Scope, kind: Kind, outsiders: Sequence[Entry], weight: float
) -> Iterator[Examples]:
    """Some outsiders are members, so each is as much in a class as the prior says of its hits."""
    for batch in batched(outsiders, BATCH):
        evidence = collector.gather(kind, questions.posed(collector, kind, batch))
        if len(pairs := evidence.pairs):
            by_hits, chance = collector.prior_of(questions.posed(collector, _SEQUENCE, batch))
            truth = pick(chance, positions(by_hits.keys, pairs.keys), 0.0)
            weights, judged = np.full(len(pairs), weight), np.ones(len(pairs), bool)
            yield _examples(
                evidence, signals_of(evidence, collector, scope.breadth), truth, weights, judged
            )


def _share_in_scope(collector: Collector, scope: Scope, outsiders: Sequence[Entry]) -> float:
    """The share of outsiders that the base covers: how often they hit a class, as instances do."""

    def mean_best_chance(entries: Sequence[Entry]) -> float:
        best = 0.0
        for batch in batched(entries, BATCH):
            pairs, chance = collector.prior_of(questions.posed(collector, _SEQUENCE, batch))
            of_query = np.zeros(len(batch))
            np.maximum.at(of_query, pairs.query, chance)
            best += of_query.sum()
        return best / len(entries)

    instances = collector.base.entries(scope.instances[: len(outsiders)], collector.view)
    ratio = mean_best_chance(outsiders) / max(mean_best_chance(instances), 1e-9)
    return min(ratio, 1) * scope.breadth


def _examples(
    evidence: BatchEvidence, signals: Signals, right: Floats, weight: Floats, judged: Flags
) -> Examples:
    answerable = np.array([has_evidence(case.query) for case in evidence.cases])
    judged = judged & answerable[evidence.pairs.query]
    return Examples(signals.table[judged], signals.start[judged], right[judged], weight[judged])
