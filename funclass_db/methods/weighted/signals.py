"""Evidence as numbers for each pair of query and class: what the network learns from."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .evidence import Evidence, Panel
from .homology import trust
from .pairs import Pairs
from .rows import Floats, Ints, shares
from .suggestions import OWN_DOMAINS

CAUTION = 0.75
"""The most confidence that there can be before calibration: under the `high` level."""
NO_CALL, NO_CALL_BY_DEFAULT = 0.19, 0.49
"""Just under the `low` and `medium` levels."""
SUREST = 0.995
"""Certainty is kept for a query that is identical to an instance."""
SIGNIFICANT = 1e-3
"""Hits with a larger E-value may be there by chance."""
FULL_COSINE = 0.5
"""Sharing this much with the nearest instance counts as fully similar, before calibration."""


class Signals(NamedTuple):
    table: NDArray[np.float32]
    """A line for each pair."""
    cautious: Floats
    """A confidence that needs no calibration."""
    ceiling: Floats
    """What calibration may not exceed."""


class _Opinion(NamedTuple):
    """What one source of evidence makes of each pair."""

    estimate: Floats
    """Roughly, the chance that the class is right."""
    say: Floats
    """How far the source deserves to be heard on this query, from 0 to 1."""
    support: Floats
    """How well its best witness ties the query to this very class, from 0 to 1."""
    details: list[Floats]


def signals_of(evidence: Evidence, own: Floats | float = 0.0) -> Signals:
    """`own` is 1 where the query is an active instance of the class, and so must not count."""
    pairs, roster = evidence.pairs, evidence.pairs.roster
    size = roster.size[pairs.class_number]
    frequency = roster.frequency[pairs.class_number] * (size - own) / np.maximum(size, 1)
    opinions = [_of_neighbours(panel, pairs, frequency) for panel in evidence.panels]
    opinions += _of_suggestions(evidence)
    if evidence.kind.hits:
        opinions.append(_of_hits(evidence))

    says = np.array([each.say for each in opinions])
    consensus = sum(each.say * np.clip(each.estimate, 0, 1) for each in opinions)
    consensus /= np.maximum(says.sum(axis=0), 1e-9)
    support = np.max([each.support for each in opinions], axis=0)
    columns = [
        *(column for each in opinions for column in (each.estimate, *each.details)),
        *(
            rates
            for library, space, vectors, _ in evidence.panels
            if space == "annotation"
            for rates in library.feature_rates(vectors, evidence.cases, pairs)
        ),
        *_of_relatives(pairs, consensus),
        np.log1p(size - own),
        frequency,
        np.log(roster.depth[pairs.class_number]),
        *(pairs.branch == branch for branch in range(1, roster.known.shape[1])),
    ]
    if evidence.origin:
        # The 0.01 mutes small classes, in which a held-out instance would give itself away.
        columns.append(np.log((evidence.origin.frequency + 0.01) / (frequency + 0.01)))
    table = np.ascontiguousarray(np.array(columns, np.float32).T)
    return Signals(table, CAUTION * consensus * says.max(axis=0), _ceiling(evidence, support))


def _of_neighbours(panel: Panel, pairs: Pairs, frequency: Floats) -> _Opinion:
    near = panel.neighbours
    testimony = pairs.testimony_of(near.instances)
    explained = near.weights.sum(axis=1)[pairs.query, pairs.branch]
    regression = testimony.total(near.weights) + (1 - explained) * frequency
    vote = testimony.total(near.closeness) / _heard(pairs, near.instances, near.closeness)
    in_class, nearest = testimony.of_first(near.cosine), near.cosine.max(axis=1)[pairs.query]
    return _Opinion(
        (regression + vote) / 2,
        np.minimum(nearest / FULL_COSINE, 1),
        np.minimum(in_class / FULL_COSINE, 1),
        [regression - vote, in_class, nearest, explained],
    )


def _of_hits(evidence: Evidence) -> _Opinion:
    pairs, hits, voters = evidence.pairs, evidence.homology, evidence.voters
    testimony = pairs.testimony_of(voters)
    heard = _heard(pairs, voters, hits.weight)
    sharp = shares(hits.strength * (voters >= 0)) ** 4
    known = pairs.roster.known_in(voters)
    best = (hits.strength[..., None] * known).max(axis=1)[pairs.query, pairs.branch]
    in_class = testimony.of_first(hits.strength)
    # A protein with many classes is less sure to pass on each.
    focus = 1 / np.sqrt(1 + pairs.roster.labellings.sizes[pairs.roster.labellings_of(voters)])
    of_query = [
        np.log1p(hits.strength[:, 0]),
        np.log1p(hits.bits.max(axis=1)),
        hits.identity[:, 0],
        hits.query_coverage[:, 0],
        hits.subject_coverage[:, 0],
        np.log1p((hits.places >= 0).sum(axis=1)),
        np.log1p(hits.query_length),
    ]
    return _Opinion(
        testimony.total(hits.weight) / heard,
        trust(best) * np.sqrt(heard / (hits.weight.sum(axis=1)[pairs.query] + 1e-9)),
        trust(in_class),
        [
            testimony.total(sharp) / _heard(pairs, voters, sharp),
            np.log1p(in_class),
            np.log1p(best),
            np.log1p(testimony.total(np.ones(voters.shape))),
            heard / (hits.weight.sum(axis=1)[pairs.query] + 1e-9),
            *map(testimony.of_first, (hits.identity, hits.query_coverage, hits.subject_coverage)),
            testimony.of_first(focus),
            *(each[pairs.query] for each in of_query),
        ],
    )


def _of_suggestions(evidence: Evidence) -> list[_Opinion]:
    pairs, opinions = evidence.pairs, []
    for name, (members, weights, classes) in evidence.suggestions.items():
        share = pairs.testimony(members, classes).total(weights)
        in_branch = _largest(pairs.query * pairs.roster.known.shape[1] + pairs.branch, share)
        sure = 1.0 if name == OWN_DOMAINS else evidence.homology.trust[pairs.query]
        details = [(share > 0).astype(np.float64), in_branch]
        opinions.append(_Opinion(share, sure * in_branch, sure * share, details))
    return opinions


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


def _ceiling(evidence: Evidence, support: Floats) -> Floats:
    """Class frequencies alone make no call; composition or weak hits alone, only a `low` one."""
    floor = NO_CALL_BY_DEFAULT if evidence.kind.sequence else NO_CALL
    by_support = np.interp(support, [0.1, 0.25, 0.42, 0.6], [NO_CALL, 0.5, 0.8, SUREST])
    ceiling: Floats = np.maximum(by_support, floor)
    if not evidence.kind.annotation:
        by_chance = evidence.homology.best_evalue[evidence.pairs.query] > SIGNIFICANT
        ceiling = np.where(by_chance, np.minimum(ceiling, NO_CALL_BY_DEFAULT), ceiling)
    return ceiling


def _heard(pairs: Pairs, instances: Ints, weights: Floats) -> Floats:
    """For each pair, the weight of all the instances that are known in its branch."""
    totals = (weights[..., None] * pairs.roster.known_in(instances)).sum(axis=1)
    heard: Floats = totals[pairs.query, pairs.branch] + 1e-12
    return heard


def _largest(groups: Ints, values: Floats) -> Floats:
    largest = np.zeros(groups.max(initial=0) + 1)
    np.maximum.at(largest, groups, values)
    return largest[groups]
