"""Each instance's nearest others, without aligning: by shared seeds and annotation.

The work for one instance is bounded, so the whole grows in step with the base.
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import progress
from ..evidence.annotation import without_labels
from ..evidence.base_view import BaseView
from ..records import Entry
from ..support.annotation_text import function_gist, telling_keywords
from ..support.batching import batched
from ..support.compiled import compiled
from ..support.parallel import parallel_map

NEIGHBOURS = 20
"""Well within the 32 sequences that a search reports, so that a kept instance is among the hits."""
LEAST_SHARED = 3
BUDGET = 3000
"""An instance follows its features, the rarest first, until it has met this many others."""
ALL_SEEDS_UP_TO = 40_000

_GROUPS = ("LVIM", "C", "A", "G", "ST", "P", "FY", "W", "EQ", "DN", "KR", "H")
_LETTERS = np.array(
    [next((n for n, g in enumerate(_GROUPS) if chr(c).upper() in g), -1) for c in range(256)]
)
_SEED = (0, 1, 3, 5, 6, 8, 10, 11)
_MIXER = np.uint64(0x2545F4914F6CDD1D)
_PAGE = 10_000

Ints = NDArray[np.int64]
Keys = NDArray[np.int32]
Singles = NDArray[np.float32]


class Nearest(NamedTuple):
    """A row for each instance, the nearest first, padded with -1."""

    instances: Keys
    similarity: Singles


class _Lists(NamedTuple):
    starts: NDArray[np.uint32]
    items: Keys


def nearest_instances(view: BaseView, accessions: Sequence[str]) -> Nearest:
    """Similarity is the cosine of two sets of seeds plus that of two annotations, both by IDF."""
    # Features are hashed into a table that grows with the base. Annotation has its top eighth.
    seed_keys = 1 << min(len(accessions).bit_length() + 11, 26)
    word_keys = seed_keys // 8
    sizes, pieces = [np.zeros(1, np.int64)], []
    for done, page in enumerate(batched(accessions, _PAGE)):
        progress.report("Reading instances", done * _PAGE, len(accessions))
        pinned = view.instance_entries(page)
        entries = [pinned[each] for each in page]
        words = [_annotation(without_labels(each, view)) for each in entries]
        hashes = np.array([zlib.crc32(w.encode()) for each in words for w in each], np.int64)
        residues = "".join(each.sequence for each in entries).encode("ascii", "replace")
        found = _features(
            _LETTERS[np.frombuffer(residues, np.uint8)],
            np.cumsum([0, *(len(each.sequence) for each in entries)]),
            seed_keys + hashes % word_keys,
            np.cumsum([0, *map(len, words)]),
            seed_keys,
            len(accessions) > ALL_SEEDS_UP_TO,
        )
        sizes.append(found[0])
        pieces.append(found[1])
    features = _Lists(np.concatenate(sizes).cumsum().astype(np.uint32), np.concatenate(pieces))
    del pieces
    progress.report("Indexing instances", 0)
    holders = _Lists(*_inverted(features, seed_keys + word_keys))
    norms = _norms(features, holders, seed_keys)
    shape = len(accessions), NEIGHBOURS
    nearest = Nearest(np.full(shape, -1, np.int32), np.zeros(shape, np.float32))
    parallel_map(
        lambda first: _fill(nearest, first, features, holders, norms, seed_keys),
        range(0, len(accessions), _PAGE),
        view.threads,
        "Finding neighbours",
    )
    return nearest


def _annotation(entry: Entry) -> set[str]:
    if not (entry.name or entry.function or entry.keywords or entry.interpro):
        return set()
    words = function_gist(f"{entry.name} {entry.function}").split()
    return {*words, *telling_keywords(entry.keywords), *entry.interpro}


@compiled()
def _features(
    letters: Ints, letter_starts: Ints, words: Ints, word_starts: Ints, seed_keys: int, halved: bool
) -> tuple[Ints, Keys]:
    """Each protein's distinct keys. If `halved`, all keep the same half of the possible seeds."""
    sizes = np.zeros(len(letter_starts) - 1, np.int64)
    keys, end = np.empty(len(letters) + len(words), np.int32), 0
    taken = np.zeros(seed_keys + seed_keys // 8, np.bool_)
    for protein in range(len(sizes)):
        start = end
        for position in range(letter_starts[protein], letter_starts[protein + 1] - _SEED[-1]):
            seed = 0
            for offset in _SEED:
                seed = seed << 4 | letters[position + offset]  # negative after an unknown residue
            mixed = np.int64(np.uint64(seed) * _MIXER >> np.uint64(32))
            key = mixed & seed_keys - 1
            if seed >= 0 and mixed >> 31 >= halved and not taken[key]:
                keys[end], taken[key], end = key, True, end + 1
        for key in words[word_starts[protein] : word_starts[protein + 1]]:
            if not taken[key]:
                keys[end], taken[key], end = key, True, end + 1
        for key in keys[start:end]:
            taken[key] = False
        sizes[protein] = end - start
    return sizes, keys[:end].copy()


@compiled()
def _inverted(features: _Lists, keys: int) -> tuple[NDArray[np.uint32], Keys]:
    starts = np.zeros(keys + 1, np.uint32)
    for key in features.items:
        starts[key] += 1
    for key in range(keys):
        starts[key + 1] += starts[key]
    holders = np.empty(len(features.items), np.int32)
    for protein in range(len(features.starts) - 1):
        for key in features.items[features.starts[protein] : features.starts[protein + 1]]:
            starts[key] -= 1
            holders[starts[key]] = protein
    return starts, holders


@compiled()
def _squared_idf(holders: int, proteins: int) -> float:
    return float(np.log(1 + proteins / holders) ** 2)


@compiled()
def _norms(features: _Lists, holders: _Lists, seed_keys: int) -> Singles:
    """The length of each protein's seeds, and of its annotation."""
    squares = np.full((len(features.starts) - 1, 2), 1e-9, np.float32)
    for protein in range(len(squares)):
        for key in features.items[features.starts[protein] : features.starts[protein + 1]]:
            spread = holders.starts[key + 1] - holders.starts[key]
            squares[protein, int(key >= seed_keys)] += _squared_idf(spread, len(squares))
    return np.sqrt(squares)


@compiled()
def _fill(
    nearest: Nearest, first: int, features: _Lists, holders: _Lists, norms: Singles, seed_keys: int
) -> None:
    proteins = len(norms)
    sums = np.zeros((proteins, 3), np.float32)  # of seeds, of annotation, and the count of both
    met = np.empty(BUDGET, np.int32)
    for protein in range(first, min(first + _PAGE, proteins)):
        keys = features.items[features.starts[protein] : features.starts[protein + 1]]
        order = np.empty(len(keys), np.int64)
        for place, key in enumerate(keys):
            order[place] = np.int64(holders.starts[key + 1] - holders.starts[key]) << 32 | key
        order = np.sort(order[order >> 32 > 1])
        spent = count = 0
        least = LEAST_SHARED
        for place, item in enumerate(order):
            spread, key = int(item >> 32), item & 0xFFFFFFFF
            if place and spent + spread > BUDGET:
                least = min(least, place)  # in a huge family the budget reaches few features
                break
            weight, followed = _squared_idf(spread, proteins), min(spread, BUDGET)
            spent += followed
            for other in holders.items[holders.starts[key] : holders.starts[key] + followed]:
                if sums[other, 2] == 0:
                    met[count], count = other, count + 1
                sums[other, int(key >= seed_keys)] += weight
                sums[other, 2] += 1
        for other in met[:count]:
            if other != protein and sums[other, 2] >= least:
                # Ties fall at random, or identical sequences would all pick the same few.
                pair = np.uint64(protein * 7919 + other) * _MIXER
                similarity = np.float32((pair >> np.uint64(56)) * 1e-7)
                for block in range(2):
                    similarity += sums[other, block] / norms[protein, block] / norms[other, block]
                _insert(nearest.instances[protein], nearest.similarity[protein], other, similarity)
            sums[other, 0] = sums[other, 1] = sums[other, 2] = 0


@compiled()
def _insert(instances: Keys, similarities: Singles, instance: int, similarity: np.float32) -> None:
    place = len(instances) - 1
    if similarity <= similarities[place]:
        return
    while place and similarities[place - 1] < similarity:
        instances[place], similarities[place] = instances[place - 1], similarities[place - 1]
        place -= 1
    instances[place], similarities[place] = instance, similarity
