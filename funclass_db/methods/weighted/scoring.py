"""Confidences to the scores of each query: consistent with the scheme, and with a reason."""

from itertools import pairwise

import numpy as np

from ...evidence.homology import SIGNIFICANT
from ...records import ClassScores
from ...scheme import Notation
from ..protocol import LOWEST_SCORE, NEAR_NEGATIVE, NO_SIMILAR_INSTANCE
from . import fusions
from .arrays import Flags, Floats, pick
from .collector import BatchEvidence
from .explanation import explanations

FUSION = "matches part of a protein with several activities"
UNPLACED = "nothing tells whether it lies in the matched part of the instance"
NEW_CLASS = "the exact class may be new to the base"


def scores_from(
    evidence: BatchEvidence,
    confidence: Floats,
    remaining: Floats | None,
    notation: Notation,
    threshold: float,
) -> list[ClassScores]:
    """`remaining` is the share of each pair's confidence that the query's lineage allows."""
    kind, pairs = evidence.kind, evidence.pairs
    remarks: list[list[str]] = [[] for _ in evidence.cases]
    fused = np.zeros(len(pairs), bool)
    if kind.by_region:
        fused = fusions.rests_on_unsure_parts(evidence) & (confidence > fusions.DOUBTFUL)
        confidence = np.where(fused, fusions.DOUBTFUL, confidence)
        for query in np.unique(pairs.query[fused]):
            remarks[query].append(FUSION)
        if notation == "ec" and not kind.own_sources:
            confidence = np.minimum(confidence, fusions.ceiling_of_shared_domains(evidence))
    scores = pairs.capped_by_parents(confidence)
    if remaining is not None:
        scores = pairs.raised_by_children(scores * remaining)
    scores = scores.round(3)
    scores[scores < LOWEST_SCORE] = 0
    if notation != "ontology":  # where most calls stop above some term
        for query in np.unique(pairs.query[_stops_at_parent(evidence, scores, threshold)]):
            remarks[query].append(NEW_CLASS)

    tables = explanations(evidence, scores, threshold)
    for pair in np.flatnonzero(pairs.most_specific(fused)).tolist():
        row = {"class": pairs.base.class_ids[pairs.class_number[pair]], "why": UNPLACED}
        tables[pairs.query[pair]].setdefault("Classes held back", []).append(row)
    closest = np.where(evidence.hit_table.significant[:, 0], evidence.voters[:, 0], -1)
    near_negative = pick(pairs.base.labelling_of, closest) == 0
    return [
        ClassScores(found, "; ".join([_basis(evidence, query), *remarks[query]]), tables[query])
        if found
        else ClassScores(reason=NEAR_NEGATIVE if near_negative[query] else NO_SIMILAR_INSTANCE)
        for query, found in enumerate(_by_query(evidence, scores))
    ]


def _stops_at_parent(evidence: BatchEvidence, scores: Floats, threshold: float) -> Flags:
    """The calls whose family is clear from a hit, and none of whose subclasses is."""
    pairs, (_, parents) = evidence.pairs, evidence.pairs.edges
    stops = pairs.most_specific(scores >= max(threshold, LOWEST_SCORE))
    stops &= np.bincount(parents, minlength=len(pairs)) > 0
    stops &= evidence.hit_votes.total(evidence.hit_table.significant.astype(float)) > 0
    return stops


def _by_query(evidence: BatchEvidence, scores: Floats) -> list[dict[str, float]]:
    pairs, kept = evidence.pairs, np.flatnonzero(scores)
    names = [pairs.base.class_ids[each] for each in pairs.class_number[kept].tolist()]
    values = scores[kept].tolist()
    starts = pairs.query[kept].searchsorted(np.arange(pairs.queries + 1)).tolist()
    return [dict(zip(names[a:b], values[a:b], strict=True)) for a, b in pairwise(starts)]


def _basis(evidence: BatchEvidence, query: int) -> str:
    sources = evidence.kind.own_sources
    if np.isfinite(evalue := evidence.hit_table.best_evalue[query]):
        sources.append("homologues" if evalue <= SIGNIFICANT else "weak hits")
    return " and ".join(sources)
