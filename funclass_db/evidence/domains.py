"""A query's domains: those given or found by its profiles, else those of its hits."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from ..records import DOMAINS, Entry, Hit, Query
from ..results import Outcome, Submission
from .base_view import BaseView
from .homology import significant, vote_weight
from .protocol import Features

NO_DOMAIN = "no domain"


class Domains:
    """A value of None means that there was no scan."""

    name: ClassVar[str] = DOMAINS
    feature_kinds: ClassVar[tuple[str, ...]] = ("domain",)

    def __init__(self, view: BaseView) -> None:
        self._vocabulary = view.domains

    def compute(self, submissions: Sequence[Submission]) -> list[tuple[str, ...] | None]:
        found = self._vocabulary.scan(each.sequence for each in submissions if not each.problem)
        return [
            tuple(sorted({*(each.domains or ()), *(d.id for d in found[each.sequence])}))
            if each.sequence in found
            else each.domains
            for each in submissions
        ]

    def held_out(self, entries: Sequence[Entry]) -> list[tuple[str, ...] | None]:
        """Domains follow from the sequence, so only those that no query could have are hidden."""
        return [*self._vocabulary.posed(entries)]

    def features(self, entry: Entry) -> Features:
        return {"domain": entry.interpro}

    def store(self, value: tuple[str, ...] | None, outcome: Outcome) -> Outcome:
        """The submission holds the given domains, and scans are stored by sequence."""
        return outcome


class DomainSupport(NamedTuple):
    support: Mapping[str, float]
    """1 for the query's own; for a borrowed one, the share of the hits' weight that has it."""
    borrowed: bool

    @property
    def grounds(self) -> str:
        return "domains of the hits" if self.borrowed else "domains"


def domains_of(queries: Sequence[Query], view: BaseView) -> list[DomainSupport]:
    """A scan that found nothing is an answer, so only unscanned queries borrow."""
    own = [{*(q.domains or ()), *(q.entry.interpro if q.entry else ())} for q in queries]
    lenders = [
        [] if ids or query.domains is not None else significant(query.hits)
        for query, ids in zip(queries, own, strict=True)
    ]
    entries = view.subjects(hit for each in lenders for hit in each)
    return [
        _borrowed([(hit, entries[hit.subject, hit.private]) for hit in each])
        if each
        else DomainSupport(dict.fromkeys(sorted(ids), 1.0), borrowed=False)
        for ids, each in zip(own, lenders, strict=True)
    ]


def _borrowed(hits: list[tuple[Hit, Entry]]) -> DomainSupport:
    weighed = [(vote_weight(hit), entry.interpro) for hit, entry in hits if entry.interpro]
    total = sum(weight for weight, _ in weighed)
    support: defaultdict[str, float] = defaultdict(float)
    for weight, ids in weighed if total > 0 else ():
        for each in ids:
            support[each] += weight / total
    return DomainSupport({each: round(support[each], 3) for each in sorted(support)}, borrowed=True)
