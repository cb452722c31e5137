"""The instances as rows of InterPro ids, and balanced samples of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...errors import InputError
from ...evidence.base_view import BaseView
from ...support.batching import batched
from ...support.draws import seeded_hash

MAX_PER_SIDE = 1000
"""The most positives, and negatives, that one classifier learns from."""
_PAGE = 20_000

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


class Sample(NamedTuple):
    rows: Ints
    positive: Flags


class Examples:
    """The active instances that have a domain which a query could have, numbered by accession."""

    def __init__(self, view: BaseView) -> None:
        self._scheme = scheme = view.scheme
        instances = view.instances()
        domains: dict[str, tuple[str, ...]] = {}
        for page in batched((key for key, each in instances.items() if each.active), _PAGE):
            entries = view.instance_entries(page)
            posed = zip(entries, view.domains.posed([*entries.values()]), strict=True)
            domains.update((accession, ids) for accession, ids in posed if ids)
        if not domains:
            cause = "has an InterPro id, or any domain that the queries could have; try --profiles"
            raise InputError(f"no instance of {view.content.version} {cause}")
        self.accessions = sorted(domains)
        self.domain_ids = sorted(set[str]().union(*domains.values()))
        self.matrix = domain_matrix([domains[each] for each in self.accessions], self.domain_ids)

        with_labels = defaultdict(list)
        for row, accession in enumerate(self.accessions):
            with_labels[instances[accession].classes].append(row)
        self._members: dict[str, list[int]] = defaultdict(list)
        self._known: dict[str, Flags] = {}
        negatives = np.zeros(len(domains), bool)
        negatives[with_labels[()]] = True
        for classes, rows in with_labels.items():
            for class_id in scheme.closure(classes):
                self._members[class_id] += rows
            for branch in {scheme[each].branch for each in classes}:
                if branch not in self._known:
                    self._known[branch] = negatives.copy()
                self._known[branch][rows] = True

    def sides(self, class_id: str) -> tuple[Flags, Flags]:
        """Who has the class, and who lacks it. With no term in its branch, a protein is neither."""
        has = np.zeros(len(self.accessions), bool)
        has[self._members.get(class_id, [])] = True
        return has, self._known.get(self._scheme[class_id].branch, has) & ~has

    def eligible(self, min_proteins: int) -> list[str]:
        """The classes with enough proteins on both sides, parents first."""
        large = (each for each, rows in self._members.items() if len(rows) >= min_proteins)
        enough = [each for each in large if self.sides(each)[1].sum() >= min_proteins]
        return sorted(enough, key=lambda each: (self._scheme.depth(each), each))

    def balanced(self, class_id: str, seed: object, among: Flags | bool = True) -> Sample:
        """As many positives as negatives: the larger side is undersampled."""
        sides = [np.flatnonzero(side & among) for side in self.sides(class_id)]
        size = min(*map(len, sides), MAX_PER_SIDE)
        random = np.random.default_rng(seeded_hash(class_id, seed))
        rows = np.concatenate([np.sort(random.permutation(side)[:size]) for side in sides])
        return Sample(rows, np.arange(2 * size) < size)


def domain_matrix(proteins: Sequence[Collection[str]], domain_ids: Iterable[str]) -> Any:
    """A sparse row of 0 and 1 for each protein. Ids that have no column are left out."""
    column = {each: number for number, each in enumerate(domain_ids)}
    rows = [sorted(column[each] for each in ids if each in column) for ids in proteins]
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.array([each for row in rows for each in row], np.int32)
    return csr_array((np.ones(len(columns)), columns, starts), (len(rows), len(column)))
