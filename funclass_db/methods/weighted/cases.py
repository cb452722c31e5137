"""Queries as the method takes them: by kind, each with the instances that must not count."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...evidence.annotation import is_annotated
from ...evidence.base_view import BaseView
from ...evidence.homology import best_of_each_subject
from ...records import ANNOTATION, HOMOLOGY, Hit, Query
from .arrays import Flags, Ints, pick
from .base_arrays import BaseArrays
from .hit_labels import Part

ANY_ORGANISM = -2
MAX_EVALUE = 1.0


class Kind(NamedTuple):
    """What a query brings. Each kind is calibrated apart."""

    sources: tuple[str, ...]
    """Homology is among them if it was searched for, whether or not anything was found."""
    sequence: bool

    @property
    def hits(self) -> bool:
        return HOMOLOGY in self.sources

    @property
    def by_region(self) -> bool:
        """An entry's annotation is of the whole protein."""
        return self.hits and ANNOTATION not in self.sources

    @property
    def own_sources(self) -> list[str]:
        """Those that describe the query itself, and not its homologues."""
        return [each for each in self.sources if each != HOMOLOGY]


class Case(NamedTuple):
    query: Query
    banned: Collection[int] = ()
    banned_organism: int = ANY_ORGANISM
    parts: Mapping[str, Part] = {}
    """By subject, for the hits that stand for only a part of their instance."""
    is_cut: bool = False
    """It is one of several regions of a query."""


def usable(hits: Sequence[Hit]) -> list[Hit]:
    return best_of_each_subject(hit for hit in hits if hit.evalue <= MAX_EVALUE and hit.bits > 0)


def is_described(query: Query) -> bool:
    return bool(query.entry and (query.entry.name or is_annotated(query.entry)))


def found_in_sequence(query: Query) -> list[str]:
    """The sources that found something in the sequence itself, such as domains."""
    return [s for s, value in query.evidence.items() if value and s not in (ANNOTATION, HOMOLOGY)]


def has_evidence(query: Query) -> bool:
    return bool(is_described(query) or found_in_sequence(query) or usable(query.hits))


def apart_from_themselves(queries: Sequence[Query], view: BaseView, base: BaseArrays) -> list[Case]:
    """Ban the instances that have a query's accession or its exact sequence."""
    same = view.same_instances(queries)
    names = sorted(set().union(*same))
    number = dict(zip(names, base.find(names).tolist(), strict=True))
    return [
        Case(query, {number[each] for each in accessions} - {-1})
        for query, accessions in zip(queries, same, strict=True)
    ]


def allowed(instances: Ints, cases: Sequence[Case], base: BaseArrays) -> Flags:
    """Which of a table of instances count for the case of their line."""
    organisms = np.array([case.banned_organism for case in cases])[:, None]
    counts: Flags = pick(base.active, instances, False)
    counts &= pick(base.organism_of, instances) != organisms
    for line, flags, case in zip(instances.tolist(), counts, cases, strict=True):
        if case.banned:
            flags &= [each not in case.banned for each in line]
    return counts
