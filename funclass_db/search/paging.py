"""Searching past a large family, whose close members fill all the places in a list of hits."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy

import numpy as np

from ..records import Hit
from ..support.parallel import parallel_map
from .index import Index
from .searcher import MAX_SEQUENCES, Searcher
from .targets import Targets


def past_close_hits(
    targets: Targets,
    hits: Mapping[str, tuple[Hit, ...]],
    close: Callable[[Sequence[Hit]], list[Hit]],
    sensitive: bool,
    threads: int | None,
) -> dict[str, tuple[Hit, ...]]:
    """For each sequence whose `hits` are crowded: all its close hits, and the best of the rest."""

    def is_crowded(page: Sequence[Hit]) -> bool:
        return len(page) >= MAX_SEQUENCES and bool(close(page))

    if not (crowded := [sequence for sequence, page in hits.items() if is_crowded(page)]):
        return {}
    index = Index(targets)
    numbers = np.arange(index.size)
    accessions = index.accessions(index.members(numbers, index.copies))
    number_of = dict(zip(accessions, np.repeat(numbers, index.copies).tolist(), strict=True))

    def search(sequence: str) -> tuple[Hit, ...]:
        searcher, page, passed = _Narrowed(targets, index, sensitive), hits[sequence], []
        while is_crowded(page):
            passed += (found := close(page))
            searcher.leave_out([number_of[hit.subject] for hit in found])
            (page,) = searcher.search([sequence])
        return tuple(sorted([*passed, *page], key=lambda hit: (-hit.bits, hit.subject)))

    found = parallel_map(search, crowded, threads, "Searching past close homologues")
    return dict(zip(crowded, found, strict=True))


class _Narrowed(Searcher):
    """The search passes over a target that no accession has."""

    def __init__(self, targets: Targets, index: Index, sensitive: bool) -> None:
        super().__init__(targets, sensitive=sensitive, threads=1)
        self._narrowed = copy(index)
        self._narrowed.copies = index.copies.copy()

    @property
    def _index(self) -> Index:
        return self._narrowed

    def leave_out(self, numbers: list[int]) -> None:
        self._narrowed.copies[numbers] = 0
