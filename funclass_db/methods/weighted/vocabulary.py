"""Features to vectors, in which rare features weigh most (TF-IDF)."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import count

import numpy as np

from ...evidence.sources import Sources
from ...records import Entry
from ...support.cache import Arrays
from .arrays import Floats, Ints, Rows, packed, unpacked

WEIGHTS = {
    "name": 1.0,
    "word": 1.5,
    "stem": 1.0,
    "phrase": 0.5,
    "keyword": 1.0,
    "domain": 0.7,
    "EC": 0.3,
    "term": 2.0,
    "location": 0.3,
    "gene family": 1.0,
    "near locus": 0.5,
    "homologue": 0.5,
}
"""Each kind of feature's share of a fully annotated entry's squared length. Any other has 1."""


class Vocabulary:
    """The features of an index's entries, numbered. Others get higher, passing numbers."""

    def __init__(self, arrays: Arrays, sources: Sources) -> None:
        self._sources, self._weights = sources, _weights(sources)
        self.arrays = {name: arrays[name] for name in ("features", "idf")}
        self._idf: Floats = arrays["idf"]
        self._blocks: list[dict[str, int]] = unpacked(arrays["features"])

    @classmethod
    def learn(cls, entries: Iterable[Entry], sources: Sources) -> tuple["Vocabulary", Rows]:
        """The vocabulary of these entries, and their vectors."""
        sizes, columns, blocks = _numbered(entries, sources, [{} for _ in _weights(sources)])
        idf = np.log((len(sizes) + 2) / (np.append(np.bincount(columns), 1) + 1))
        vocabulary = cls({"features": packed(blocks), "idf": idf}, sources)
        return vocabulary, vocabulary._weighted(sizes, columns)

    def __len__(self) -> int:
        return len(self._idf) - 1  # the last is the IDF of a feature not seen before

    def vectors(self, entries: Iterable[Entry]) -> Rows:
        """An entry with every kind of feature has length 1; one that says little is shorter."""
        sizes, columns, _ = _numbered(entries, self._sources, self._blocks)
        return self._weighted(sizes, columns)

    def _weighted(self, sizes: Ints, columns: Ints) -> Rows:
        values = self._idf[np.minimum(columns, len(self))]
        block_of = np.repeat(np.arange(sizes.size), sizes.ravel())
        squares = np.bincount(block_of, values**2, sizes.size).reshape(sizes.shape)
        # Adding 1 keeps a block of none but common features from being blown up to full length.
        weights = np.array(list(self._weights.values())) / sum(self._weights.values())
        scales = np.sqrt(weights / (squares + 1))
        return Rows.of(sizes.sum(axis=1), columns, values * scales.ravel()[block_of])

    def describe(self, features: Ints, count: int) -> list[str]:
        """Name the first few features, passing over those that repeat a word already given."""
        named: list[str] = []
        words: set[str] = set()
        for feature in features.tolist():
            kind, text = self._descriptions[feature]
            own = set(text.lower().split()) if kind != "near locus" else {kind}
            if kind != "stem" and words.isdisjoint(own):
                named.append(f"{kind} {text}")
                words |= own
                if len(named) == count:
                    break
        return named

    @cached_property
    def _descriptions(self) -> dict[int, tuple[str, str]]:
        return {
            number: (kind, text)
            for kind, block in zip(self._weights, self._blocks, strict=True)
            for text, number in block.items()
        }


def _weights(sources: Sources) -> dict[str, float]:
    return WEIGHTS | {kind: WEIGHTS.get(kind, 1.0) for kind in sources.feature_kinds}


def _numbered(
    entries: Iterable[Entry], sources: Sources, known: list[dict[str, int]]
) -> tuple[Ints, Ints, list[defaultdict[str, int]]]:
    """Sizes by entry and block, the features' numbers, and `known` with the new features."""
    fresh = count(sum(map(len, known))).__next__
    blocks = [defaultdict(fresh, block) for block in known]
    sizes: list[int] = []
    columns: list[int] = []
    kinds = list(_weights(sources))
    for found in map(sources.features, entries):
        features = [dict.fromkeys(found[kind]) for kind in kinds]
        sizes += map(len, features)
        for numbers, texts in zip(blocks, features, strict=True):
            columns += map(numbers.__getitem__, texts)
    return np.array(sizes, np.int64).reshape(-1, len(kinds)), np.array(columns, np.int64), blocks
