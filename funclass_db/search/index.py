"""The index of a set of targets: a main segment, perhaps a small one, and a catalogue.

Segments hold sequences and know no accession. The catalogue, which is cheap to make, says which
accessions have each sequence. So changed targets reuse the main segment: sequences that came
go into the small one, and sequences that went are left with no accession.
"""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import progress
from ..errors import StoreError
from ..records import digest_of
from ..support import cache
from .native import source_hash
from .segments import LARGE, SMALL, Seeding, as_segment, build_segment, lengths_of
from .targets import Targets

LARGE_FROM = 24_000_000
"""Residues of distinct sequences from which seeds are longer and sparser."""
MAX_DRIFT = 0.1
"""The share of sequences that may come and go before the main segment is built afresh."""

_SEGMENT = f"segment{source_hash()}"
_DIGEST = np.dtype("S16")
Digests = NDArray[np.bytes_]
Integers = NDArray[np.int64]


class Index:
    """Distinct sequences are numbered through the segments; these numbers are the `targets`."""

    def __init__(self, source: Targets) -> None:
        self._catalogue, self._parts = _open(source)
        firsts = np.cumsum([0] + [len(part["digests"]) for part in self._parts]).tolist()
        self.segments = list(map(as_segment, self._parts, firsts))
        self.size: int = firsts[-1]
        self.residues, self.distinct_residues = map(int, self._catalogue["residues"])
        self.copies = self._catalogue["copies"]
        """How many accessions have each target."""

    def duplicates(self, sequences: Sequence[str]) -> Integers:
        """The target identical to each sequence, or -1."""
        return _numbers(self._parts, _digests(digest_of(text.upper()) for text in sequences))

    def members(self, targets: Integers, counts: Integers) -> Integers:
        """The alphabetical ranks of the first few accessions of each target."""
        ranks: Integers = self._catalogue["members"][
            _spans(self._catalogue["first_member"][targets], counts)
        ]
        return ranks

    def accessions(self, ranks: Integers) -> list[str]:
        starts = self._catalogue["name_starts"]
        letters = _spans(starts[ranks], starts[ranks + 1] - starts[ranks])
        text: str = self._catalogue["names"][letters].tobytes().decode()
        return text.split("\0")[:-1]


def _spans(starts: NDArray[Any], lengths: NDArray[Any]) -> Integers:
    """The ranges with these starts and lengths, end to end."""
    ends = np.cumsum(lengths, dtype=np.int64)
    spans: Integers = np.repeat(starts + lengths - ends, lengths) + np.arange(
        lengths.sum(dtype=int)
    )
    return spans


def _digests(digests: Iterable[bytes]) -> Digests:
    return np.frombuffer(b"".join(digests), _DIGEST)


def _numbers(parts: Sequence[cache.Arrays], digests: Digests) -> Integers:
    numbers = np.full(len(digests), -1)
    first = 0
    for part in parts:
        if len(held := part["digests"]):
            places = np.searchsorted(held, digests).clip(max=len(held) - 1)
            numbers = np.where(held[places] == digests, first + places, numbers)
        first += len(held)
    return numbers


def _open(source: Targets) -> tuple[cache.Arrays, list[cache.Arrays]]:
    """Segments may be evicted or damaged apart from their catalogue, which is then made anew."""
    parts: list[cache.Arrays] = []

    def build() -> cache.Arrays:
        members = sorted(source.members())
        digests = _digests(digest for _, digest in members)
        distinct, inverse = np.unique(digests, return_inverse=True)
        parts[:] = _cover(source, distinct)
        return _catalogue([name for name, _ in members], _numbers(parts, distinct)[inverse], parts)

    def has_segments(catalogue: cache.Arrays) -> bool:
        found = [cache.find(_SEGMENT, key) for key in catalogue["segments"].tolist()]
        parts[:] = [part for part in found if part is not None]
        return len(parts) == len(found)

    return cache.arrays("catalogue", f"{source_hash()} {source.digest}", build, has_segments), parts


def _catalogue(names: list[str], targets: Integers, parts: list[cache.Arrays]) -> cache.Arrays:
    lengths = np.concatenate([lengths_of(part) for part in parts])
    copies = np.bincount(targets, minlength=len(lengths))
    text = np.frombuffer("\0".join([*names, ""]).encode(), np.uint8)
    return {
        "segments": np.array([part["key"].item() for part in parts]),
        "residues": np.array([lengths[targets].sum(), lengths[copies > 0].sum()]),
        "copies": copies.astype(np.int32),
        "first_member": (np.cumsum(copies) - copies).astype(np.int32),
        "members": np.argsort(targets, kind="stable").astype(np.int32),
        "names": text,
        "name_starts": np.append(0, np.flatnonzero(text == 0) + 1),
    }


def _seeding(distinct_residues: int) -> Seeding:
    return LARGE if distinct_residues >= LARGE_FROM else SMALL


def _cover(source: Targets, wanted: Digests) -> list[cache.Arrays]:
    """Segments that together hold the wanted sequences, seeded as a fresh build would be."""
    if (main := _nearest_segment(wanted)) is not None:
        numbers = _numbers([main], wanted)
        added = wanted[numbers < 0]
        sequences = _fetch(source, added)
        kept = int(lengths_of(main)[numbers[numbers >= 0]].sum())
        seeding = _seeding(kept + sum(map(len, sequences)))
        if seeding == tuple(main["seeding"]):
            cache.find(_SEGMENT, main["key"].item())  # now in use, so not the next to be evicted
            return [main, _segment(added, sequences, seeding)] if len(added) else [main]
    sequences = _fetch(source, wanted)
    return [_segment(wanted, sequences, _seeding(sum(map(len, sequences))))]


def _nearest_segment(wanted: Digests) -> cache.Arrays | None:
    nearest, least = None, MAX_DRIFT * len(wanted)
    for part in cache.stored(_SEGMENT):
        if abs(len(part["digests"]) - len(wanted)) <= least:
            shared = int(np.count_nonzero(_numbers([part], wanted) >= 0))
            if (drift := len(part["digests"]) + len(wanted) - 2 * shared) <= least:
                nearest, least = part, drift
    return nearest


def _fetch(source: Targets, digests: Digests) -> list[str]:
    wanted: list[bytes] = digests.view("V16").tolist()  # as S16, final zero bytes would be lost
    found = {}
    for done, (digest, sequence) in enumerate(source.sequences(wanted) if wanted else (), 1):
        found[digest] = sequence
        if len(wanted) > 20_000 and (done % 20_000 == 0 or done == len(wanted)):
            progress.report("Reading the reference", done, len(wanted))
    try:
        return [found[digest] for digest in wanted]
    except KeyError:
        raise StoreError("the reference changed while it was being indexed; try again") from None


def _segment(digests: Digests, sequences: list[str], seeding: Seeding) -> cache.Arrays:
    key = f"{seeding} {hashlib.sha256(digests.tobytes()).hexdigest()}"
    return cache.arrays(
        _SEGMENT, key, lambda: {"key": np.array(key), **build_segment(digests, sequences, seeding)}
    )
