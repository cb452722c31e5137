"""A batch of queries' hits as tables: one line for each query, the strongest hit first."""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from ...evidence.base_view import BaseView
from ...evidence.homology import REMOTE, SIGNIFICANT, WHOLE_QUERY, WHOLE_SUBJECT
from ...records import Entry
from .arrays import Flags, Floats, Ints, padded, pick
from .base_arrays import BaseArrays
from .cases import Case, usable
from .hit_labels import HitLabels

MAX_HITS = 32
PROFILE_HITS = 16
"""How many of a query's hits have their annotation read."""
HALF_TRUST = 10.0
"""The strength at which a best hit is trusted by half."""

_MEASURES = attrgetter(
    *("evalue", "bits", "identity", "length", "query_start", "query_end"),
    *("subject_start", "subject_end", "query_length", "subject_length"),
)


def trust(strength: Floats) -> Floats:
    return strength / (strength + HALF_TRUST)


def _may_be_piece(cases: Sequence[Case], identity: Floats) -> Flags:
    """A region of a longer query is none. Nor is a remote protein with a start of its own."""
    is_cut = np.array([case.is_cut for case in cases], bool)[:, None]
    has_start = np.array([case.query.sequence.startswith("M") for case in cases], bool)[:, None]
    is_none: Flags = is_cut | (has_start & (identity < REMOTE))
    return ~is_none


class HitTable:
    def __init__(self, cases: Sequence[Case], base: BaseArrays) -> None:
        """Past its first hits a line takes only instances, so that none is crowded out."""
        width = MAX_HITS if base.covers_reference else 2 * MAX_HITS
        lists = [usable(case.query.hits) for case in cases]
        if width > MAX_HITS:
            further = iter(base.instances_hit([hit for hits in lists for hit in hits[MAX_HITS:]]))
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
        parts = []
        if any(case.parts for case in cases):
            pairs = zip(cases, lists, strict=True)
            parts = [case.parts.get(hit.subject) for case, hits in pairs for hit in hits]
            of_part = padded(sizes, np.array([p.coverage if p else 0.0 for p in parts]), width)
            s_length = np.where(of_part > 0, s_span / np.maximum(of_part, 1e-9), s_length)
        is_piece = _may_be_piece(cases, identity)
        is_piece &= (query_coverage >= WHOLE_QUERY) & (s_span < WHOLE_SUBJECT * s_length)
        # A fragment is compared with the stretch of the subject in which it lies.
        s_length = np.where(is_piece, np.minimum(s_span + q_length - q_span, s_length), s_length)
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
        self.instances: Ints = pick(base.instances_hit(self.hits), self.places)
        """The instance that each hit is, or -1."""
        self.labels = HitLabels(base, self.instances, self.places, parts)

    def subjects(self, view: BaseView) -> tuple[list[Entry], Ints]:
        """The entries of the leading hits, and a table of positions among them."""
        leading = self.places[:, :PROFILE_HITS]
        hits = [self.hits[at] for at in leading[leading >= 0]]
        entries = view.subjects(hits)
        number = {key: place for place, key in enumerate(entries)}
        table = np.full(leading.shape, -1)
        table[leading >= 0] = [number.get((hit.subject, hit.private), -1) for hit in hits]
        return list(entries.values()), table
