"""A batch of queries' hits as tables: one line for each query, the strongest hit first."""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from ...evidence.base_view import BaseView
from ...evidence.homology import SIGNIFICANT
from ...records import Entry, Hit
from .arrays import Flags, Floats, Ints, padded, pick
from .base_arrays import BaseArrays

MAX_HITS = 32
MAX_EVALUE = 1.0
PROFILE_HITS = 16
"""How many of a query's hits have their annotation read."""
HALF_TRUST = 10.0
"""The strength at which a best hit is trusted by half."""

_MEASURES = attrgetter(
    *("evalue", "bits", "identity", "length", "query_start", "query_end"),
    *("subject_start", "subject_end", "query_length", "subject_length"),
)


def usable(hits: Sequence[Hit]) -> list[Hit]:
    return [hit for hit in hits if hit.evalue <= MAX_EVALUE and hit.bits > 0]


def trust(strength: Floats) -> Floats:
    return strength / (strength + HALF_TRUST)


def _instances(hits: Sequence[Hit], base: BaseArrays) -> Ints:
    found = base.find([hit.subject for hit in hits])
    found[pick(base.private, found, False) != np.array([hit.private for hit in hits], bool)] = -1
    return found


class HitTable:
    def __init__(self, hit_lists: Sequence[Sequence[Hit]], base: BaseArrays) -> None:
        """Past its first hits a line takes only instances, so that none is crowded out."""
        width = MAX_HITS if base.covers_reference else 2 * MAX_HITS
        lists = [usable(hits) for hits in hit_lists]
        if width > MAX_HITS:
            further = iter(_instances([hit for hits in lists for hit in hits[MAX_HITS:]], base))
            for hits in lists:
                hits[MAX_HITS:] = [hit for hit in hits[MAX_HITS:] if next(further) >= 0]
        lists = [hits[:width] for hits in lists]
        self.hits = [hit for hits in lists for hit in hits]
        numbers = np.array([_MEASURES(hit) for hit in self.hits], np.float64).reshape(-1, 10)
        sizes = [len(hits) for hits in lists]
        table = np.moveaxis(padded(sizes, numbers, width), 2, 0)
        evalue, bits, identity, length, q_from, q_to, s_from, s_to, q_length, s_length = table
        # Some search outputs lack the lengths: no protein ends before its alignments do.
        q_length = np.maximum(
            q_length, np.maximum(q_to, length * (q_to == 0)).max(1, keepdims=True)
        )
        s_length = np.maximum(s_length, np.where(s_to > 0, s_to, length))
        q_span = np.where(q_to > 0, abs(q_to - q_from) + 1, length)
        s_span = np.where(s_to > 0, abs(s_to - s_from) + 1, length)
        query_coverage = q_span / np.maximum(q_length, 1)
        subject_coverage = s_span / np.maximum(s_length, 1)
        strength = bits * np.maximum(identity * np.minimum(query_coverage, subject_coverage), 0.01)
        order = np.argsort(-strength, axis=1, kind="stable")

        def ordered(values: Floats) -> Floats:
            return np.take_along_axis(values, order, axis=1)

        self.places: Ints = np.take_along_axis(
            padded(sizes, np.arange(len(self.hits)), width, -1), order, axis=1
        )
        """Positions in `hits`, or -1."""
        self.strength = ordered(strength)
        """Bits, scaled by the identical share of the longer protein."""
        self.bits, self.identity = ordered(bits), ordered(identity)
        self.query_coverage = ordered(query_coverage)
        self.subject_coverage = ordered(subject_coverage)
        self.subject_left = ordered(s_length - s_span)
        """The residues of the subject outside the alignment."""
        self.bits_per_residue = ordered(bits / np.maximum(np.maximum(q_length, s_length), 1))
        """Of the longer protein: a measure of likeness that is fair to long and short."""
        self.significant: Flags = ordered(evalue) < SIGNIFICANT
        self.significant &= self.places >= 0
        self.query_length: Floats = q_length[:, 0]
        self.best_evalue: Floats = np.where(bits > 0, evalue, np.inf).min(axis=1)
        self.weight: Floats = self.strength**1.5
        self.trust = trust(self.strength[:, 0])
        self.instances: Ints = pick(_instances(self.hits, base), self.places)
        """The instance that each hit is, or -1."""

    def subjects(self, view: BaseView) -> tuple[list[Entry], Ints]:
        """The entries of the leading hits, and a table of positions among them."""
        leading = self.places[:, :PROFILE_HITS]
        hits = [self.hits[at] for at in leading[leading >= 0]]
        entries = view.subjects(hits)
        number = {key: place for place, key in enumerate(entries)}
        table = np.full(leading.shape, -1)
        table[leading >= 0] = [number.get((hit.subject, hit.private), -1) for hit in hits]
        return list(entries.values()), table
