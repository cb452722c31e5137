"""Features to vectors, in which rare features weigh most (TF-IDF)."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import count

import numpy as np

from ...records import Entry
from ...support.cache import Arrays
from .arrays import Floats, Ints, Rows, packed, unpacked
from .features import BLOCKS, features_of

_BLOCK_WEIGHTS = np.array(list(BLOCKS.values())) / sum(BLOCKS.values())


class Vocabulary:
    """The features of a library's entries, numbered. Others get higher, passing numbers."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = {name: arrays[name] for name in ("features", "idf")}
        self._idf: Floats = arrays["idf"]
        self._blocks: list[dict[str, int]] = unpacked(arrays["features"])

    @classmethod
    def learn(cls, entries: Iterable[Entry]) -> tuple["Vocabulary", Rows]:
        """The vocabulary of these entries, and their vectors."""
        sizes, columns, blocks = _numbered(entries, [{} for _ in BLOCKS])
        idf = np.log((len(sizes) + 2) / (np.append(np.bincount(columns), 1) + 1))
        vocabulary = cls({"features": packed(blocks), "idf": idf})
        return vocabulary, vocabulary._weighted(sizes, columns)

    def __len__(self) -> int:
        return len(self._idf) - 1  # the last is the IDF of a feature not seen before

    def vectors(self, entries: Iterable[Entry]) -> Rows:
        """An entry with every kind of feature has length 1; one that says little is shorter."""
        sizes, columns, _ = _numbered(entries, self._blocks)
        return self._weighted(sizes, columns)

    def _weighted(self, sizes: Ints, columns: Ints) -> Rows:
        values = self._idf[np.minimum(columns, len(self))]
        block_of = np.repeat(np.arange(sizes.size), sizes.ravel())
        squares = np.bincount(block_of, values**2, sizes.size).reshape(sizes.shape)
        # Adding 1 keeps a block of none but common features from being blown up to full length.
        scales = np.sqrt(_BLOCK_WEIGHTS / (squares + 1))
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
            for kind, block in zip(BLOCKS, self._blocks, strict=True)
            for text, number in block.items()
        }


def _numbered(
    entries: Iterable[Entry], known: list[dict[str, int]]
) -> tuple[Ints, Ints, list[defaultdict[str, int]]]:
    """Sizes by entry and block, the features' numbers, and `known` with the new features."""
    fresh = count(sum(map(len, known))).__next__
    blocks = [defaultdict(fresh, block) for block in known]
    sizes: list[int] = []
    columns: list[int] = []
    for entry in entries:
        features = features_of(entry)
        sizes += map(len, features)
        for numbers, texts in zip(blocks, features, strict=True):
            columns += map(numbers.__getitem__, texts)
    return np.array(sizes, np.int64).reshape(-1, len(BLOCKS)), np.array(columns, np.int64), blocks
