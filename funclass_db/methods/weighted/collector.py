"""Gather everything that votes for a class, for a batch of queries of one kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ...evidence.annotation import without_labels
from ...evidence.base_view import BaseView
from ...evidence.sources import Sources
from ...records import ANNOTATION, Entry
from .arrays import Floats, Ints, Rows, pick, shares
from .base_arrays import BaseArrays
from .cases import Case, Kind, allowed
from .hit_table import HitTable
from .lineage import Kingdoms, Origin
from .pairs import Pairs, Voters
from .sampling import MAX_FAMILIES, MAX_INDEXED
from .suggestions import Suggestions

if TYPE_CHECKING:
    from .neighbour_index import NeighbourIndex, Neighbours, Space


class NeighbourSet(NamedTuple):
    """The neighbours of one view of the queries, in one space."""

    neighbour_index: "NeighbourIndex"
    space: "Space"
    vectors: Rows
    neighbours: "Neighbours"


@dataclass(frozen=True)
class BatchEvidence:
    """Every table has one line for each case."""

    kind: Kind
    cases: Sequence[Case]
    hit_table: HitTable
    voters: Ints
    """The instance that each hit is, or -1."""
    neighbour_sets: list[NeighbourSet]
    suggestions: dict[str, Voters]
    pairs: Pairs
    origin: Origin | None
    """None unless the base has several kingdoms."""


class Collector:
    def __init__(self, view: BaseView, key: str) -> None:
        self.view, self.key = view, key
        self.base = BaseArrays(view, key)
        self._kingdoms = Kingdoms(view, self.base, key)
        self.sources = Sources(view)
        self._suggestions = Suggestions(view, self.base)
        self._indexes: dict[bool, NeighbourIndex] = {}

    @cached_property
    def covers_reference(self) -> bool:
        """In so large a base most hits are instances: reading their annotation adds only time."""
        return len(self.base) > max(MAX_INDEXED, self.view.reference.info.entries / 2)

    def gather(
        self, kind: Kind, cases: Sequence[Case], lineage: Sequence[str] = ()
    ) -> BatchEvidence:
        """`lineage` is that of the queries that do not state their own, if it is known."""
        base, queries = self.base, [case.query for case in cases]
        hit_table = HitTable([query.hits if kind.hits else () for query in queries])
        voters = hit_table.instances(base)
        voters[~allowed(voters, cases, base)] = -1
        sequences = [query.sequence for query in queries] if kind.sequence else None

        neighbour_sets: list[NeighbourSet] = []
        suggestions: dict[str, Voters] = {}
        if kind.own_sources:
            neighbour_index, entries = self._index(kind), [self._annotation(case) for case in cases]
            neighbour_sets += _neighbour_sets(
                neighbour_index, neighbour_index.own_vectors(entries), cases, sequences
            )
            suggestions |= self._suggestions.of_own_domains(entries)
        if kind.hits and not self.covers_reference:
            neighbour_index, (subjects, table) = self._index(kind), hit_table.subjects(self.view)
            profiles = neighbour_index.profiles(hit_table, subjects, table)
            neighbour_sets += _neighbour_sets(neighbour_index, profiles, cases, sequences)
            suggestions |= self._suggestions.of_hits(subjects, table, hit_table.weight)

        voters_of_all = [
            self._as_voters(voters, hit_table.strength),
            *(
                self._as_voters(p.neighbours.instances, p.neighbours.closeness)
                for p in neighbour_sets
            ),
            *suggestions.values(),
        ]
        pairs = Pairs.supported(base, len(cases), voters_of_all)
        origin = None
        if self._kingdoms.differ:
            lineages = [(query.entry and query.entry.lineage) or lineage for query in queries]
            chances = self._kingdoms.chances(lineages, sequences, hit_table, voters)
            origin = self._kingdoms.origin(chances, pairs)
        return BatchEvidence(
            kind, cases, hit_table, voters, neighbour_sets, suggestions, pairs, origin
        )

    def _as_voters(self, instances: Ints, weights: Floats) -> Voters:
        labellings = pick(self.base.labelling_of, instances)
        return Voters(labellings, shares(weights * (instances >= 0)), self.base.labellings)

    def _annotation(self, case: Case) -> Entry:
        if case.query.entry:
            return without_labels(case.query.entry, self.view)
        # Through its GO terms, a domain that no instance has still finds those that do its job.
        domains = Entry(
            "", interpro=tuple(sorted(case.query.domains or ())), sequence=case.query.sequence
        )
        terms = sorted(set(self._suggestions.mapped(domains)))
        return replace(domains, go=tuple((term, "") for term in terms))

    def _index(self, kind: Kind) -> "NeighbourIndex":
        from .neighbour_index import (
            NeighbourIndex,  # loads Numba, which a base that covers the reference can skip
        )

        searched = ANNOTATION not in kind.sources or kind.hits
        families = searched and self.base.active_count <= MAX_FAMILIES
        if families not in self._indexes:
            self._indexes[families] = NeighbourIndex(
                self.view, self.base, self.key, self.sources, families
            )
        return self._indexes[families]


def _neighbour_sets(
    neighbour_index: "NeighbourIndex",
    vectors: Rows,
    cases: Sequence[Case],
    sequences: Sequence[str] | None,
) -> list[NeighbourSet]:
    return [
        NeighbourSet(
            neighbour_index,
            space,
            vectors,
            neighbour_index.neighbours(space, vectors, cases, sequences),
        )
        for space in neighbour_index.spaces
    ]
