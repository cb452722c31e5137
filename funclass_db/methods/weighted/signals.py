"""Evidence as numbers for each pair of query and class: what the network learns from."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import network
from .arrays import Floats, Ints, shares
from .collector import BatchEvidence, Collector, NeighbourSet
from .hit_table import trust
from .pairs import Pairs
from .prior import prior
from .suggestions import OWN_DOMAINS

CAUTION = 0.75
"""The most confidence that annotation gives before calibration: under the `high` level."""
NO_CALL, NO_CALL_BY_DEFAULT = 0.19, 0.49
"""Just under the `low` and `medium` levels."""
SUREST = 0.995
"""Certainty is kept for a query that is identical to an instance."""
BY_CHANCE = 0.01
"""A query whose best E-value is above this may have no homologue at all."""
FULL_COSINE = 0.5
"""Sharing this much with the nearest instance counts as fully similar, before calibration."""


class Signals(NamedTuple):
    table: NDArray[np.float32]
    """A line for each pair."""
    start: Floats
    """The confidence before the base's own data corrects it."""
    ceiling: Floats
    """What calibration may not exceed."""


class _Estimate(NamedTuple):
    """What one source of evidence makes of each pair."""

    estimate: Floats
    """Roughly, the chance that the class is right."""
    reliability: Floats
    """How far the source can be trusted for this query, from 0 to 1."""
    support: Floats
    """How well its best voter ties the query to this very class, from 0 to 1."""
    details: list[Floats]


def signals_of(
    evidence: BatchEvidence, collector: Collector, breadth: float, own: Floats | float = 0.0
) -> Signals:
    """`own` is 1 where the query is an active instance of the class, and so must not count."""
    pairs, base, hits = evidence.pairs, evidence.pairs.base, evidence.hit_table
    size = base.size[pairs.class_number]
    frequency = base.frequency[pairs.class_number] * (size - own) / np.maximum(size, 1)
    estimates = [_of_neighbours(each, pairs, frequency) for each in evidence.neighbour_sets]
    estimates += _of_suggestions(evidence)

    # The prior has judged the hits that are instances. The others' annotation adds to it, though
    # like annotation says little where each class is one family.
    unlabelled = (shares(hits.weight) * (evidence.voters < 0)).sum(axis=1)
    news = [breadth * unlabelled if each.of_hits else 1 for each in evidence.neighbour_sets]
    news += [1 if name == OWN_DOMAINS else unlabelled for name in evidence.suggestions]
    by_annotation = np.zeros(len(pairs))
    for each, share in zip(estimates, news, strict=True):
        of_pair = np.broadcast_to(share, pairs.queries)[pairs.query]
        by_annotation = np.maximum(by_annotation, each.reliability * of_pair)
    by_hits = np.zeros(len(pairs))
    if evidence.kind.hits:
        by_hits = prior(hits, evidence.voters, pairs, collector.spread, size - own)
        estimates.append(_of_hits(evidence))

    reliabilities = np.array([each.reliability for each in estimates])
    consensus = sum(each.reliability * np.clip(each.estimate, 0, 1) for each in estimates)
    consensus /= np.maximum(reliabilities.sum(axis=0), 1e-9)
    support = np.max([each.support for each in estimates], axis=0)
    rates = [
        (each.of_hits, each.neighbour_index.feature_rates(each.vectors, evidence.cases, pairs))
        for each in evidence.neighbour_sets
        if each.space == "annotation"
    ]
    columns = [
        *(column for each in estimates for column in (each.estimate, *each.details)),
        *(column for _, each in rates for column in each),
        *_of_relatives(pairs, consensus),
        np.log1p(size - own),
        frequency,
        np.log(base.depth[pairs.class_number]),
        *(pairs.branch == branch for branch in range(1, base.known.shape[1])),
    ]
    if evidence.kingdoms is not None and (by_kingdom := collector.kingdoms.frequency) is not None:
        there = (evidence.kingdoms[pairs.query] * by_kingdom.T[pairs.class_number]).sum(axis=1)
        # The 0.01 mutes small classes, in which a held-out instance would give itself away.
        columns.append(np.log((there + 0.01) / (frequency + 0.01)))
    start = np.maximum(by_hits, CAUTION * consensus * by_annotation)
    for of_hits, (_, _, mean_rate) in rates:
        if not of_hits:  # a lone domain is little of a vector, and yet may settle the class
            start = np.maximum(start, np.minimum(mean_rate, CAUTION))
    columns += [by_hits, network.logit(start), consensus * reliabilities.max(axis=0)]
    table = np.ascontiguousarray(np.array(columns, np.float32).T)
    return Signals(table, start, _ceiling(evidence, support, by_hits))


def _of_neighbours(neighbour_set: NeighbourSet, pairs: Pairs, frequency: Floats) -> _Estimate:
    near = neighbour_set.neighbours
    votes = pairs.votes_of(near.instances)
    explained = near.weights.sum(axis=1)[pairs.query, pairs.branch]
    regression = votes.total(near.weights) + (1 - explained) * frequency
    vote = votes.total(near.closeness) / _turnout(pairs, near.instances, near.closeness)
    in_class, nearest = votes.of_first(near.cosine), near.cosine.max(axis=1)[pairs.query]
    return _Estimate(
        (regression + vote) / 2,
        np.minimum(nearest / FULL_COSINE, 1),
        np.minimum(in_class / FULL_COSINE, 1),
        [regression - vote, in_class, nearest, explained],
    )


def _of_hits(evidence: BatchEvidence) -> _Estimate:
    pairs, hits, voters = evidence.pairs, evidence.hit_table, evidence.voters
    votes = evidence.hit_votes
    turnout = _turnout(pairs, voters, hits.weight)
    sharp = shares(hits.strength * (voters >= 0)) ** 4
    known = pairs.base.known_in(voters)
    best = (hits.strength[..., None] * known).max(axis=1)[pairs.query, pairs.branch]
    in_class = votes.of_first(hits.strength)
    # A protein with many classes is less sure to pass on each.
    focus = 1 / np.sqrt(1 + hits.labels.rows.sizes[hits.labels.possible])
    of_query = [
        np.log1p(hits.strength[:, 0]),
        np.log1p(hits.bits.max(axis=1)),
        hits.identity[:, 0],
        hits.query_coverage[:, 0],
        hits.subject_coverage[:, 0],
        np.log1p((hits.places >= 0).sum(axis=1)),
        np.log1p(hits.query_length),
    ]
    return _Estimate(
        votes.total(hits.weight) / turnout,
        trust(best) * np.sqrt(turnout / (hits.weight.sum(axis=1)[pairs.query] + 1e-9)),
        trust(in_class),
        [
            votes.total(sharp) / _turnout(pairs, voters, sharp),
            np.log1p(in_class),
            np.log1p(best),
            np.log1p(votes.total(np.ones(voters.shape))),
            turnout / (hits.weight.sum(axis=1)[pairs.query] + 1e-9),
            *map(votes.of_first, (hits.identity, hits.query_coverage, hits.subject_coverage)),
            votes.of_first(focus),
            *(each[pairs.query] for each in of_query),
        ],
    )


def _of_suggestions(evidence: BatchEvidence) -> list[_Estimate]:
    pairs, estimates = evidence.pairs, []
    for name, (members, weights, classes) in evidence.suggestions.items():
        share = pairs.votes(members, classes).total(weights)
        in_branch = _largest(pairs.query * pairs.base.known.shape[1] + pairs.branch, share)
        sure = 1.0 if name == OWN_DOMAINS else evidence.hit_table.trust[pairs.query]
        details = [(share > 0).astype(np.float64), in_branch]
        estimates.append(_Estimate(share, sure * in_branch, sure * share, details))
    return estimates


def _of_relatives(pairs: Pairs, consensus: Floats) -> list[Floats]:
    """How a class stands among its parents, siblings and children."""
    children, parents = pairs.edges
    parent, best_child = np.ones(len(pairs)), np.zeros(len(pairs))
    np.minimum.at(parent, children, consensus[parents])
    np.maximum.at(best_child, parents, consensus[children])
    # A class is ranked under its deepest parent; top-level classes, under their query.
    family = pairs.query - pairs.queries
    np.maximum.at(family, children, parents)
    family += pairs.queries
    return [
        consensus,
        np.sqrt(consensus),
        parent,
        best_child,
        _largest(family, consensus),
        np.log1p(np.bincount(family, consensus)[family]),
        np.log1p(np.bincount(pairs.query, consensus)[pairs.query]),
        (family < pairs.queries).astype(np.float64),
    ]


def _ceiling(evidence: BatchEvidence, support: Floats, by_hits: Floats) -> Floats:
    """Class frequencies alone make no call; composition or weak hits alone, only a `low` one."""
    floor = NO_CALL_BY_DEFAULT if evidence.kind.sequence else NO_CALL
    by_support = np.interp(support, [0.1, 0.25, 0.42, 0.6], [NO_CALL, 0.5, 0.8, SUREST])
    ceiling: Floats = np.maximum(np.maximum(by_support, floor), by_hits)
    if not evidence.kind.own_sources:
        by_chance = evidence.hit_table.best_evalue[evidence.pairs.query] > BY_CHANCE
        ceiling = np.where(by_chance, np.minimum(ceiling, NO_CALL_BY_DEFAULT), ceiling)
    return ceiling


def _turnout(pairs: Pairs, instances: Ints, weights: Floats) -> Floats:
    """For each pair, the weight of all the instances that are known in its branch."""
    totals = (weights[..., None] * pairs.base.known_in(instances)).sum(axis=1)
    turnout: Floats = totals[pairs.query, pairs.branch] + 1e-12
    return turnout


def _largest(groups: Ints, values: Floats) -> Floats:
    largest = np.zeros(groups.max(initial=0) + 1)
    np.maximum.at(largest, groups, values)
    return largest[groups]
