"""A query's InterPro ids: its own where they are known, else those of its hits."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..records import Entry, Hit, Query
from .base_view import BaseView
from .homology import significant, vote_weight

NO_DOMAIN = "no domain"


class Domains(NamedTuple):
    support: Mapping[str, float]
    """1 for the query's own; for a borrowed one, the share of the hits' weight that has it."""
    borrowed: bool

    @property
    def grounds(self) -> str:
        return "domains of the hits" if self.borrowed else "domains"


def domains_of(queries: Sequence[Query], view: BaseView) -> list[Domains]:
    """A scan that found nothing is an answer, so only unscanned queries borrow."""
    own = [{*(q.domains or ()), *(q.entry.interpro if q.entry else ())} for q in queries]
    lenders = [
        [] if ids or query.domains is not None else significant(query.hits)
        for query, ids in zip(queries, own, strict=True)
    ]
    hits = [hit for each in lenders for hit in each]
    entries = {
        False: view.entries({hit.subject for hit in hits if not hit.private}),
        True: view.instance_entries({hit.subject for hit in hits if hit.private}),
    }
    return [
        _borrowed([(hit, entries[hit.private][hit.subject]) for hit in each])
        if each
        else Domains(dict.fromkeys(sorted(ids), 1.0), borrowed=False)
        for ids, each in zip(own, lenders, strict=True)
    ]


def _borrowed(hits: list[tuple[Hit, Entry]]) -> Domains:
    weighed = [(vote_weight(hit), entry.interpro) for hit, entry in hits if entry.interpro]
    total = sum(weight for weight, _ in weighed)
    support: defaultdict[str, float] = defaultdict(float)
    for weight, ids in weighed if total > 0 else ():
        for each in ids:
            support[each] += weight / total
    return Domains({each: round(support[each], 3) for each in sorted(support)}, borrowed=True)
