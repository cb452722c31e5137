"""Which part of an instance carries which of its classes.

Coordinates in the labels say so. Otherwise its homologues do that have only one of the classes.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...evidence.base_view import BaseView
from ...evidence.homology import SIGNIFICANT
from ...records import Hit, Region, digest_of
from ...support import cache
from .arrays import Ints, packed, unpacked
from .base_arrays import BaseArrays
from .cases import Case
from .hit_labels import MIN_DOMAIN

if TYPE_CHECKING:
    from ...search import Searcher

MOSTLY = 0.6
"""The share of a homologue that must be aligned for its class to lie in the aligned part."""
HOMOLOGUES_A_CLASS = 12


class Layout(NamedTuple):
    """What is known of where an instance's classes lie."""

    placed: dict[str, list[Region]]
    unplaced: frozenset[str]
    free: list[Region]
    """The stretches that could hold a class, and hold none of the placed ones."""


class SingleClassHit(NamedTuple):
    hit: Hit
    instance: int
    class_id: str


class FusedInstances:
    """The instances that have several classes, or coordinates."""

    def __init__(self, view: BaseView, base: BaseArrays, key: str) -> None:
        self._view, self._base = view, base
        self._arrays = cache.arrays("fused", key, lambda: _build(view, base))
        self.classes: dict[str, list[str]] = unpacked(self._arrays["classes"])
        self.given: dict[str, list[tuple[str, int, int]]] = unpacked(self._arrays["given"])
        self._homologues: dict[str, list[SingleClassHit]] = {}

    def hits_of(self, case: Case) -> list[Hit]:
        """Those of its hits that are to such instances, and say where they lie."""
        hits = [h for h in case.query.hits if h.subject in self.classes and h.subject_start]
        numbers = self._base.instances_hit(hits).tolist() if hits else []
        pairs = zip(hits, numbers, strict=True)
        return [hit for hit, number in pairs if number >= 0 and number not in case.banned]

    def single_class_hits(self, hits: Sequence[Hit]) -> list[SingleClassHit]:
        return self._of_one_class(hits, self._base.instances_hit(hits))

    def _of_one_class(self, hits: Sequence[Hit], instances: Ints) -> list[SingleClassHit]:
        classes = self._base.only_class[self._base.labellings_of(instances)].tolist()
        return [
            SingleClassHit(hit, number, self._base.class_ids[only])
            for hit, number, only in zip(hits, instances.tolist(), classes, strict=True)
            if only >= 0 and hit.evalue < SIGNIFICANT and (hit.subject_coverage or 0) >= MOSTLY
        ]

    def find_homologues(self, accessions: Iterable[str]) -> None:
        """Call it before `layout`, for many instances at once."""
        new = sorted(
            each
            for each in set(accessions) - self._homologues.keys()
            if set(self.classes[each]) - {class_id for class_id, *_ in self.given.get(each, ())}
        )
        if new:
            entries = self._view.content.entries(new)
            found = self._searcher.search([entries[each].sequence for each in new])
            for accession, hits in zip(new, found, strict=True):
                numbers = self._base.find([hit.subject for hit in hits])
                self._homologues[accession] = self._of_one_class(hits, numbers)

    def layout(self, hit: Hit, case: Case, further: Sequence[tuple[Region, str]] = ()) -> Layout:
        """Of the hit's instance. `further` stretches of it are like instances of one class."""
        classes, length = self.classes[hit.subject], max(hit.subject_length, hit.subject_end)
        placed = defaultdict(list)
        for class_id, start, end in self.given.get(hit.subject, ()):
            placed[class_id].append(Region(start, end))
        alike = [
            (Region(each.hit.query_start, each.hit.query_end), each.class_id)
            for each in self._homologues.get(hit.subject, ())
            if each.instance not in case.banned
        ]
        # A homologue as long as the instance may be the same fusion, with a label missing.
        for region, class_id in sorted(
            [*alike, *further], key=lambda each: each[0].length > length - MIN_DOMAIN
        ):
            if class_id in classes:
                placed.setdefault(class_id, [region])
        taken = [region for each in placed.values() for region in each]
        return Layout(dict(placed), frozenset(classes - placed.keys()), _left_free(taken, length))

    @cached_property
    def _searcher(self) -> "Searcher":
        members = unpacked(self._arrays["single_class_members"])
        return self._view.hit_search.searcher_among([(k, bytes.fromhex(d)) for k, d in members])


def _left_free(taken: Sequence[Region], length: int) -> list[Region]:
    free, start = [], 1
    for each in sorted([*taken, Region(length + 1, length + 1)]):
        if each.start - start >= MIN_DOMAIN:
            free.append(Region(start, each.start - 1))
        start = max(start, each.end + 1)
    return free


def _build(view: BaseView, base: BaseArrays) -> cache.Arrays:
    given = view.content.regions
    # An ontology's labels are far from complete, so one term does not mean one function.
    is_inferred = view.scheme.notation != "ontology"
    several = np.flatnonzero(is_inferred & (base.most_specific_counts[base.labelling_of] > 1))
    fused = view.instances({*base.accessions(several), *given})
    classes = {key: each.classes for key, each in sorted(fused.items()) if each.active}
    placed = {  # coordinates may be kept under a class above the label's
        key: [
            (c, *at) for c in classes[key] for of, at in given[key] if of in view.scheme.lineage(c)
        ]
        for key in sorted(given.keys() & classes.keys())
    }

    wanted = [base.class_numbers[each] for each in set().union(*classes.values())]
    single = np.flatnonzero(is_inferred & np.isin(base.only_class[base.labelling_of], wanted))
    single = single[np.lexsort((base.draws[single], base.labelling_of[single]))]
    turn = np.arange(len(single)) - base.labelling_of[single].searchsorted(
        base.labelling_of[single]
    )
    members = view.content.entries(base.accessions(single[turn < HOMOLOGUES_A_CLASS]))
    return {
        "classes": packed(classes),
        "given": packed(placed),
        "single_class_members": packed(
            sorted(
                (k, digest_of(each.sequence).hex()) for k, each in members.items() if each.sequence
            )
        ),
    }
