"""Keep one domain from inheriting every activity of a protein that has several."""

import numpy as np

from .evidence import Evidence
from .roster import Roster
from .rows import Flags, Ints, Rows

WHOLE = 0.75
"""A hit that covers less of an instance than this may have missed one of its domains."""
MIN_DOMAIN = 80
"""The fewest residues that could hold the missed domain."""
MIN_SHARE = 0.1
"""A sound hit clears a class if it has this share of the strength of the doubtful ones."""
CEILING = 0.45


def rests_on_fusions(evidence: Evidence) -> Flags:
    """The pairs that only partly matched instances speak for, each with other activities too.

    Nothing then tells which of an instance's activities lies in the matched part. This is for
    EC numbers: in other schemes, a protein's several classes seldom belong to separate domains.
    """
    pairs, hits, voters = evidence.pairs, evidence.homology, evidence.voters
    roster = pairs.roster
    partial = (hits.subject_coverage < WHOLE) & (hits.subject_left >= MIN_DOMAIN)
    labellings, members = np.unique(roster.labellings_of(voters) * partial, return_inverse=True)
    parts = Rows.of_sets([_of_one_part(roster, each) for each in labellings])
    doubtful = pairs.testimony(members.reshape(voters.shape), parts).total(hits.strength)
    sound = pairs.testimony_of(voters).total(hits.strength) - doubtful
    rests: Flags = sound < MIN_SHARE * doubtful
    return rests & (doubtful > 0)


def _of_one_part(roster: Roster, labelling: int) -> Ints:
    """The classes of a labelling that some of its activities lack: those with a rival as deep."""
    classes = roster.labellings.columns[roster.labellings.span(labelling)].astype(np.int64)
    depths = roster.depth[classes]
    forks = np.flatnonzero(np.bincount(depths) > 1)
    return classes[depths >= forks.min(initial=depths.max(initial=0) + 1)]
