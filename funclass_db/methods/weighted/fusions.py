"""A match to one part of an enzyme does not tell which of its activities lie in that part."""

import numpy as np

from .arrays import Flags, Floats
from .collector import BatchEvidence
from .hit_labels import MIN_DOMAIN

MIN_SHARE = 0.1
"""Sound hits clear a class if they have this share of the strength of the doubtful ones."""
DOUBTFUL = 0.45


def ceiling_of_shared_domains(evidence: BatchEvidence) -> Floats:
    """Where two proteins share one domain and differ in the rest, the activity may lie there."""
    hits = evidence.hit_table
    by_coverage = np.interp(hits.subject_coverage, [0.33, 0.5, 0.6], [DOUBTFUL, 0.8, 1])
    is_one_domain = hits.subject_left >= MIN_DOMAIN
    limits = evidence.hit_votes.of_first(np.where(is_one_domain, by_coverage, 1))
    return np.where(limits > 0, limits, 1)


def rests_on_unsure_parts(evidence: BatchEvidence) -> Flags:
    """The pairs whose class may lie in another part of nearly every instance that votes for it."""
    hits, labels = evidence.hit_table, evidence.hit_table.labels
    if labels.sure is labels.possible:
        return np.zeros(len(evidence.pairs), bool)
    sure = np.where(evidence.voters >= 0, labels.sure, -1)
    sound = evidence.pairs.votes(sure, labels.rows).total(hits.strength)
    rests: Flags = sound < MIN_SHARE * (evidence.hit_votes.total(hits.strength) - sound)
    return rests
