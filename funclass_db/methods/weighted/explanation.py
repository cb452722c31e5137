"""The tables that `explain` prints: the instances behind each leading class."""

from collections import defaultdict
from typing import Any

import numpy as np

from .arrays import Floats, Ints, shares, sums
from .collector import BatchEvidence

MAX_CLASSES = 10
INSTANCES_A_CLASS = 3
FEATURES_AN_INSTANCE = 4

Tables = dict[str, list[dict[str, Any]]]


def explanations(evidence: BatchEvidence, scores: Floats, threshold: float) -> list[Tables]:
    """For each query, what lies behind its calls or, with no call, behind its best class."""
    pairs, class_ids = evidence.pairs, evidence.pairs.base.class_ids
    leading = _leading(evidence, scores, threshold)
    tables: list[Tables] = [defaultdict(list) for _ in evidence.cases]
    queries, classes = pairs.query.tolist(), pairs.class_number.tolist()
    described: dict[tuple[int, int], dict[str, Any]] = {}
    behind = _instances_behind(evidence, leading)
    accessions = pairs.base.accessions(behind[1])
    for accession, pair, instance, weight in zip(
        accessions, *(each.tolist() for each in behind), strict=True
    ):
        key = queries[pair], instance
        if key not in described:
            described[key] = _likeness(evidence, *key)
        row = {"class": class_ids[classes[pair]], "instance": accession, "weight": weight}
        tables[queries[pair]]["Instances behind each class"].append(row | described[key])
    for source, (members, weights, voted) in evidence.suggestions.items():
        share = pairs.votes(members, voted).total(weights).round(2)
        for pair in leading[share[leading] > 0].tolist():
            row = {"class": class_ids[classes[pair]], "source": source, "share": float(share[pair])}
            tables[queries[pair]]["Annotation that names the class"].append(row)
    return [dict(each) for each in tables]


def _leading(evidence: BatchEvidence, scores: Floats, threshold: float) -> Ints:
    pairs = evidence.pairs
    best = np.zeros(pairs.queries)
    np.maximum.at(best, pairs.query, scores)
    chosen = (scores > 0) & (scores >= np.minimum(best, threshold)[pairs.query])
    leading = np.flatnonzero(pairs.most_specific(chosen))
    return leading[_top(pairs.query[leading], scores[leading], MAX_CLASSES)]


def _instances_behind(evidence: BatchEvidence, leading: Ints) -> tuple[Ints, Ints, Floats]:
    """Pairs, instances, and the mean of their regression weights and share of the vote."""
    pairs, base = evidence.pairs, evidence.pairs.base
    near = [neighbour_set.neighbours for neighbour_set in evidence.neighbour_sets]
    votes = shares(evidence.hit_table.weight[..., None] * base.known_in(evidence.voters))
    instances = np.hstack([evidence.voters, *(each.instances for each in near)])
    weights = np.hstack([votes, *(each.weights for each in near)])
    weights /= len(near) + evidence.kind.hits

    queries = pairs.query[leading]
    in_class = base.has_class(instances[queries], pairs.class_number[leading, None])
    line, place = np.nonzero(in_class)
    keys, key_of = np.unique(
        line * len(base) + instances[queries[line], place], return_inverse=True
    )
    totals = sums(key_of, weights[queries[line], place, pairs.branch[leading[line]]]).round(3)
    line, instance = np.divmod(keys, len(base))
    kept = _top(line, totals, INSTANCES_A_CLASS)
    kept = kept[totals[kept] > 0]
    return leading[line[kept]], instance[kept], totals[kept]


def _likeness(evidence: BatchEvidence, query: int, instance: int) -> dict[str, Any]:
    """What the query has in common with the instance."""
    shared = []
    if instance in (voters := evidence.voters[query].tolist()):
        hits, at = evidence.hit_table, (query, voters.index(instance))
        shared.append(
            f"{hits.identity[at]:.0%} identity over {hits.query_coverage[at]:.0%} of the query"
            f" and {hits.subject_coverage[at]:.0%} of the instance"
        )
    for neighbour_index, space, vectors, near, _ in evidence.neighbour_sets:
        if instance in near.instances[query]:
            features = neighbour_index.shared_features(space, vectors, query, instance)
            if named := neighbour_index.vocabulary.describe(features, FEATURES_AN_INSTANCE):
                shared += named
                break
    return {"shared": "; ".join(shared) or "composition"}


def _top(groups: Ints, values: Floats, count: int) -> Ints:
    """The positions of the largest values in each group, by group and then by value."""
    order = np.lexsort((-values, groups))
    rank = np.arange(len(order)) - groups[order].searchsorted(groups[order])
    return order[rank < count]
