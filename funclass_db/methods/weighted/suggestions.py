"""Classes that annotation names outright: interpro2go, and the hits' own GO, EC or location."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from ...evidence.annotation import label_field
from ...evidence.base_view import BaseView
from ...records import Entry
from .arrays import Floats, Ints, Rows, pick, shares
from .base_arrays import BaseArrays
from .pairs import Voters

OWN_DOMAINS = "interpro2go"


class Suggestions:
    def __init__(self, view: BaseView, base: BaseArrays) -> None:
        self._view, self._base = view, base
        self._field = label_field(view)
        self._lineages: dict[str, list[int]] = {}

    @cached_property
    def _interpro2go(self) -> dict[str, tuple[str, ...]]:
        return self._view.interpro2go()

    def of_own_domains(self, entries: Sequence[Entry]) -> dict[str, Voters]:
        if self._field != "go":
            return {}
        alone = np.arange(len(entries))[:, None]
        return {OWN_DOMAINS: self._voters(entries, alone, np.ones(alone.shape), self.mapped)}

    def of_hits(self, subjects: Sequence[Entry], table: Ints, weights: Floats) -> dict[str, Voters]:
        sources = {"hits' annotation": self._annotated} if self._field else {}
        if self._field == "go":
            sources["hits' interpro2go"] = self.mapped
        return {
            name: self._voters(subjects, table, weights[:, : table.shape[1]], terms)
            for name, terms in sources.items()
        }

    def _voters(
        self,
        entries: Sequence[Entry],
        table: Ints,
        weights: Floats,
        terms: Callable[[Entry], Iterable[str]],
    ) -> Voters:
        sets = [set[int]().union(*map(self._lineage, terms(each))) for each in entries]
        classes = Rows.of_sets(sets)
        has_vote = pick(classes.sizes, table, 0) > 0
        return Voters(np.where(has_vote, table, -1), shares(weights * has_vote), classes)

    def mapped(self, entry: Entry) -> Iterable[str]:
        """The GO terms that interpro2go gives for the entry's domains."""
        return [term for each in entry.interpro for term in self._interpro2go.get(each, ())]

    def _annotated(self, entry: Entry) -> Iterable[str]:
        if self._field == "go":
            return [term for term, _ in entry.go]
        return entry.ec if self._field == "ec" else entry.locations

    def _lineage(self, term: str) -> list[int]:
        """Those of the term and its ancestors that the base can call."""
        if (found := self._lineages.get(term)) is None:
            scheme, numbers = self._view.scheme, self._base.class_numbers
            lineage = scheme.lineage(term) if term in scheme else ()
            found = self._lineages[term] = [numbers[each] for each in lineage if each in numbers]
        return found
