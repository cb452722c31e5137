"""Gather everything that speaks for a class, for a batch of queries of one kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ...records import Entry
from ..knowledge import Knowledge
from .cases import Case, Kind, allowed
from .features import without_labels
from .homology import Homology, InstanceSearch
from .lineage import Kingdoms, Origin
from .pairs import Pairs, Witnesses
from .roster import Roster
from .rows import Floats, Ints, Rows, pick, shares
from .sampling import MAX_FAMILIES, MAX_LIBRARY
from .suggestions import Suggestions

if TYPE_CHECKING:
    from .library import Library, Neighbours, Space


class Panel(NamedTuple):
    """The neighbours of one view of the queries, in one space."""

    library: "Library"
    space: "Space"
    vectors: Rows
    neighbours: "Neighbours"


@dataclass(frozen=True)
class Evidence:
    """Every table has one line for each case."""

    kind: Kind
    cases: Sequence[Case]
    homology: Homology
    voters: Ints
    """The instance that each hit is, or -1."""
    panels: list[Panel]
    suggestions: dict[str, Witnesses]
    pairs: Pairs
    origin: Origin | None
    """None unless the base has several kingdoms."""


class Gatherer:
    def __init__(self, knowledge: Knowledge, key: str) -> None:
        self.knowledge, self.key = knowledge, key
        self.roster = Roster(knowledge, key)
        self._kingdoms = Kingdoms(knowledge, self.roster, key)
        self.search = InstanceSearch(knowledge)
        self._suggestions = Suggestions(knowledge, self.roster)
        self._libraries: dict[bool, Library] = {}

    @cached_property
    def covers_reference(self) -> bool:
        """In so large a base most hits are instances: reading their annotation adds only time."""
        return len(self.roster) > max(MAX_LIBRARY, self.knowledge.reference.info.entries / 2)

    def gather(self, kind: Kind, cases: Sequence[Case], lineage: Sequence[str] = ()) -> Evidence:
        """`lineage` is that of the queries that do not state their own, if it is known."""
        roster, queries = self.roster, [case.query for case in cases]
        homology = Homology([query.hits if kind.hits else () for query in queries])
        voters = homology.instances(roster)
        voters[~allowed(voters, cases, roster)] = -1
        sequences = [query.sequence for query in queries] if kind.sequence else None

        panels: list[Panel] = []
        suggestions: dict[str, Witnesses] = {}
        if kind.annotation:
            library, entries = self._library(kind), [self._annotation(case) for case in cases]
            panels += _panels(library, library.own_vectors(entries), cases, sequences)
            suggestions |= self._suggestions.of_own_domains(entries)
        if kind.hits and not self.covers_reference:
            library, (subjects, table) = self._library(kind), homology.subjects(self.knowledge)
            profiles = library.profiles(homology, subjects, table)
            panels += _panels(library, profiles, cases, sequences)
            suggestions |= self._suggestions.of_hits(subjects, table, homology.weight)

        witnesses = [
            self._as_witnesses(voters, homology.strength),
            *(self._as_witnesses(p.neighbours.instances, p.neighbours.closeness) for p in panels),
            *suggestions.values(),
        ]
        pairs = Pairs.supported(roster, len(cases), witnesses)
        origin = None
        if self._kingdoms.differ:
            lineages = [(query.entry and query.entry.lineage) or lineage for query in queries]
            chances = self._kingdoms.chances(lineages, sequences, homology, voters)
            origin = self._kingdoms.origin(chances, pairs)
        return Evidence(kind, cases, homology, voters, panels, suggestions, pairs, origin)

    def _as_witnesses(self, instances: Ints, weights: Floats) -> Witnesses:
        labellings = pick(self.roster.labelling_of, instances)
        return Witnesses(labellings, shares(weights * (instances >= 0)), self.roster.labellings)

    def _annotation(self, case: Case) -> Entry:
        if case.query.entry:
            return without_labels(case.query.entry, self.knowledge)
        # Through its GO terms, a domain that no instance has still finds those that do its job.
        domains = Entry("", interpro=tuple(sorted(case.query.domains or ())))
        terms = sorted(set(self._suggestions.mapped(domains)))
        return replace(domains, go=tuple((term, "") for term in terms))

    def _library(self, kind: Kind) -> "Library":
        from .library import Library  # loads Numba, which a base that covers the reference can skip

        searched = kind.hits or kind.annotation == "domains"
        families = searched and self.roster.active_count <= MAX_FAMILIES
        if families not in self._libraries:
            search = self.search if families else None
            self._libraries[families] = Library(self.knowledge, self.roster, self.key, search)
        return self._libraries[families]


def _panels(
    library: "Library", vectors: Rows, cases: Sequence[Case], sequences: Sequence[str] | None
) -> list[Panel]:
    return [
        Panel(library, space, vectors, library.neighbours(space, vectors, cases, sequences))
        for space in library.spaces
    ]
