"""A match to one part of an enzyme does not tell which of its activities lie in that part."""

import numpy as np

from .arrays import Flags, Floats, Ints, Rows
from .base_arrays import BaseArrays
from .collector import BatchEvidence

WHOLE = 0.75
"""A hit that covers less of an instance than this may have missed one of its domains."""
FRAGMENT = 0.9
"""A query that is aligned this far is a piece of its hit, and no other protein."""
MIN_DOMAIN = 80
"""The fewest residues that could hold the missed domain."""
MIN_SHARE = 0.1
"""Sound hits clear a class if they have this share of the strength of the doubtful ones."""
DOUBTFUL = 0.45


def ceiling_of_shared_domains(evidence: BatchEvidence) -> Floats:
    """Where two proteins share one domain and differ in the rest, the activity may lie there."""
    hits = evidence.hit_table
    by_coverage = np.interp(hits.subject_coverage, [0.33, 0.5, 0.6], [DOUBTFUL, 0.8, 1])
    is_one_domain = (hits.subject_left >= MIN_DOMAIN) & (hits.query_coverage < FRAGMENT)
    limits = evidence.pairs.votes_of(evidence.voters).of_first(
        np.where(is_one_domain, by_coverage, 1)
    )
    return np.where(limits > 0, limits, 1)


def rests_on_fusions(evidence: BatchEvidence) -> Flags:
    """The pairs that only partly matched instances vote for, each with other activities too.

    Nothing then tells which of an instance's activities lies in the matched part.
    """
    pairs, hits, voters = evidence.pairs, evidence.hit_table, evidence.voters
    base = pairs.base
    partial = (hits.subject_coverage < WHOLE) & (hits.subject_left >= MIN_DOMAIN)
    labellings, members = np.unique(base.labellings_of(voters) * partial, return_inverse=True)
    parts = Rows.of_sets([_of_one_part(base, each) for each in labellings])
    doubtful = pairs.votes(members.reshape(voters.shape), parts).total(hits.strength)
    sound = pairs.votes_of(voters).total(hits.strength) - doubtful
    rests: Flags = sound < MIN_SHARE * doubtful
    return rests & (doubtful > 0)


def _of_one_part(base: BaseArrays, labelling: int) -> Ints:
    """The classes of a labelling that some of its activities lack: those with a rival as deep."""
    classes = base.labellings.columns[base.labellings.span(labelling)].astype(np.int64)
    depths = base.depth[classes]
    forks = np.flatnonzero(np.bincount(depths) > 1)
    return classes[depths >= forks[0]] if len(forks) else classes[:0]
