"""Gather everything that votes for a class, for a batch of queries of one kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...evidence.annotation import without_labels
from ...evidence.base_view import BaseView
from ...evidence.sources import Sources
from ...records import ANNOTATION, Entry, Query
from .arrays import Floats, Ints, Rows, pick, shares
from .base_arrays import BaseArrays
from .cases import Case, Kind, allowed
from .fused_instances import FusedInstances
from .hit_table import HitTable
from .kingdoms import Kingdoms
from .pairs import Pairs, Voters, Votes
from .prior import prior
from .sampling import MAX_FAMILIES
from .spread import Spread, spread_of
from .suggestions import Suggestions

if TYPE_CHECKING:
    from .neighbour_index import NeighbourIndex, Neighbours, Space


class NeighbourSet(NamedTuple):
    """The neighbours of one view of the queries, in one space."""

    neighbour_index: "NeighbourIndex"
    space: "Space"
    vectors: Rows
    neighbours: "Neighbours"
    of_hits: bool
    """The vectors are those of the queries' hits, and not their own."""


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
    kingdoms: Floats | None
    """The chance of each kingdom; None if no class depends on it."""

    @cached_property
    def hit_votes(self) -> Votes:
        return self.pairs.votes(*self.hit_table.labels.of(self.voters))


class Collector:
    def __init__(self, view: BaseView, key: str) -> None:
        self.view, self.key = view, key
        self.base = BaseArrays(view, key)
        self.kingdoms = Kingdoms(view, self.base, key)
        self.sources = Sources(view)
        self._suggestions = Suggestions(view, self.base)
        self._indexes: dict[bool, NeighbourIndex] = {}

    @cached_property
    def spread(self) -> Spread:
        return spread_of(self.view, self.base, self.sources, self.key)

    @cached_property
    def fused(self) -> FusedInstances:
        return FusedInstances(self.view, self.base, self.key)

    def gather(
        self, kind: Kind, cases: Sequence[Case], lineage: Sequence[str] = ()
    ) -> BatchEvidence:
        """`lineage` is the run's, if it has one."""
        base, queries = self.base, [case.query for case in cases]
        hit_table, voters = self._hits(cases if kind.hits else [Case(Query(""))] * len(cases))
        sequences = [query.sequence for query in queries] if kind.sequence else None

        neighbour_sets: list[NeighbourSet] = []
        suggestions: dict[str, Voters] = {}
        if kind.own_sources:
            neighbour_index, entries = self._index(kind), [self._annotation(case) for case in cases]
            neighbour_sets += _neighbour_sets(
                neighbour_index,
                neighbour_index.own_vectors(entries),
                cases,
                sequences,
                of_hits=False,
            )
            suggestions |= self._suggestions.of_own_domains(entries)
        if kind.hits and not base.covers_reference:
            neighbour_index, (subjects, table) = self._index(kind), hit_table.subjects(self.view)
            profiles = neighbour_index.profiles(hit_table, subjects, table)
            neighbour_sets += _neighbour_sets(
                neighbour_index, profiles, cases, sequences, of_hits=True
            )
            suggestions |= self._suggestions.of_hits(subjects, table, hit_table.weight)

        voters_of_all = [
            _hits_as_voters(hit_table, voters),
            *(
                self._as_voters(p.neighbours.instances, p.neighbours.closeness)
                for p in neighbour_sets
            ),
            *suggestions.values(),
        ]
        pairs = Pairs.supported(base, len(cases), voters_of_all)
        return BatchEvidence(
            kind,
            cases,
            hit_table,
            voters,
            neighbour_sets,
            suggestions,
            pairs,
            self.kingdom_chances(queries, hit_table, kind.sequence, lineage)
            if self.kingdoms.names
            else None,
        )

    def kingdom_chances(
        self, queries: Sequence[Query], hits: HitTable, sequence: bool, lineage: Sequence[str] = ()
    ) -> Floats:
        lineages = [lineage or (query.entry.lineage if query.entry else ()) for query in queries]
        sequences = [query.sequence for query in queries] if sequence else None
        return self.kingdoms.chances(lineages, sequences, hits)

    def prior_of(self, cases: Sequence[Case]) -> tuple[Pairs, Floats]:
        """What the hits alone say, without the cost of finding neighbours."""
        hit_table, voters, pairs = self.hit_pairs(cases)
        size = self.base.size[pairs.class_number]
        return pairs, prior(hit_table, voters, pairs, self.spread, size)

    def hit_pairs(self, cases: Sequence[Case]) -> tuple[HitTable, Ints, Pairs]:
        hit_table, voters = self._hits(cases)
        by_hits = [_hits_as_voters(hit_table, voters)]
        return hit_table, voters, Pairs.supported(self.base, len(cases), by_hits)

    def _hits(self, cases: Sequence[Case]) -> tuple[HitTable, Ints]:
        table = HitTable(cases, self.base)
        return table, np.where(allowed(table.instances, cases, self.base), table.instances, -1)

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
        from .neighbour_index import NeighbourIndex  # loads Numba, which a large base can skip

        searched = ANNOTATION not in kind.sources or kind.hits
        families = searched and self.base.active_count <= MAX_FAMILIES
        if families not in self._indexes:
            self._indexes[families] = NeighbourIndex(
                self.view, self.base, self.key, self.sources, families
            )
        return self._indexes[families]


def _hits_as_voters(hit_table: HitTable, voters: Ints) -> Voters:
    labellings, classes = hit_table.labels.of(voters)
    return Voters(labellings, shares(hit_table.strength * (voters >= 0)), classes)


def _neighbour_sets(
    neighbour_index: "NeighbourIndex",
    vectors: Rows,
    cases: Sequence[Case],
    sequences: Sequence[str] | None,
    *,
    of_hits: bool,
) -> list[NeighbourSet]:
    return [
        NeighbourSet(
            neighbour_index,
            space,
            vectors,
            neighbour_index.neighbours(space, vectors, cases, sequences),
            of_hits,
        )
        for space in neighbour_index.spaces
    ]
