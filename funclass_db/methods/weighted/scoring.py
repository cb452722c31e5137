"""Signals to confidences, within every ceiling, as the scores of each query."""

from itertools import pairwise

import numpy as np

from ...evidence.homology import SIGNIFICANT
from ...records import ANNOTATION, ClassScores
from ...support.cache import Arrays
from ..protocol import LOWEST_SCORE, NO_SIMILAR_INSTANCE
from . import enzymes, network
from .arrays import Flags, Floats
from .collector import BatchEvidence
from .explanation import explanations
from .signals import signals_of

FUSION = "matches part of a protein with several activities"
UNCALIBRATED = "too few instances to calibrate"


def scores_from(
    evidence: BatchEvidence, fitted: Arrays, ruled_out: Flags, of_enzymes: bool, threshold: float
) -> list[ClassScores]:
    kind, pairs = evidence.kind, evidence.pairs
    signals = signals_of(evidence)
    scores = network.confidence(fitted, signals.table, signals.cautious)
    if evidence.origin:
        scores = scores * evidence.origin.occurs
    scores = np.minimum(scores, signals.ceiling)
    scores[ruled_out[pairs.class_number]] = 0
    flags = [[] if fitted else [UNCALIBRATED] for _ in evidence.cases]
    if of_enzymes and kind.hits and ANNOTATION not in kind.sources:
        fused = enzymes.rests_on_fusions(evidence) & (scores > enzymes.DOUBTFUL)
        scores[fused] = enzymes.DOUBTFUL
        for query in np.unique(pairs.query[fused]):
            flags[query].append(FUSION)
        if not kind.own_sources:
            scores = np.minimum(scores, enzymes.ceiling(evidence))
    scores = pairs.capped_by_parents(scores).round(3)
    scores[scores < LOWEST_SCORE] = 0

    tables = explanations(evidence, scores, threshold)
    return [
        ClassScores(found, "; ".join([_basis(evidence, query), *flags[query]]), tables[query])
        if found
        else ClassScores(reason=NO_SIMILAR_INSTANCE)
        for query, found in enumerate(_by_query(evidence, scores))
    ]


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
