"""Build the seed table of a set of distinct sequences."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import limits, progress
from ..errors import InputError
from ..support import cache
from . import layout, native

_STEP = 1 << 21
"""Residues or seeds for each call of a kernel, between which Ctrl-C is heard."""


class Seeding(NamedTuple):
    weight: int
    stride: int


SMALL, LARGE = Seeding(weight=4, stride=1), Seeding(weight=5, stride=2)


def as_segment(arrays: cache.Arrays, first: int = 0) -> layout.Segment:
    tables = {name: arrays[name] for name in layout.Segment._fields if name in arrays}
    weight, stride = arrays["seeding"].tolist()
    return layout.Segment(**tables, weight=weight, stride=stride, first=first)


def lengths_of(arrays: cache.Arrays) -> NDArray[np.int64]:
    return (np.diff(arrays["starts"]) - layout.MARGIN).astype(np.int64)


def build_segment(
    digests: NDArray[np.bytes_], sequences: list[str], seeding: Seeding
) -> cache.Arrays:
    """A counting sort of all seeds by word. Empties `sequences`, to free their memory."""
    size = sum(map(len, sequences)) + layout.MARGIN * (len(sequences) + 1)
    if size > limits.MAX_REFERENCE_RESIDUES:
        raise InputError(
            f"the built-in search holds up to {limits.MAX_REFERENCE_RESIDUES:,} residues; "
            "search with another program and give its hits"
        )
    if max(map(len, sequences), default=0) > limits.MAX_SEQUENCE_LENGTH:
        raise InputError(f"a target is longer than {limits.MAX_SEQUENCE_LENGTH:,} residues")
    residues, starts = layout.encode(sequences)
    sequences.clear()
    marks = np.arange(0, size, 1 << layout.LOCATOR_SHIFT)
    buckets = np.zeros(16**seeding.weight + 2, np.uint32)
    arrays = {
        "seeding": np.array(seeding),
        "residues": residues,
        "starts": starts,
        "locator": (np.searchsorted(starts, marks, "right") - 1).clip(0).astype(np.uint32),
        "digests": digests,
        # Counted two places up, so that summing and then placing leaves each bucket's start.
        "buckets": buckets,
        "positions": np.empty(0, np.uint32),
        "flanks": np.empty(0, np.uint8),
    }
    cuts = [*np.searchsorted(starts, np.arange(0, size, _STEP)).tolist(), len(digests)]
    cuts = [min(cut, len(digests)) for cut in cuts]
    steps = len(cuts) - 1

    def run(stage: int, kernel: str, bounds: list[int], *more: int) -> None:
        for step in range(steps):
            native.call(kernel, as_segment(arrays), bounds[step], bounds[step + 1], *more)
            if steps > 1:
                progress.report("Indexing the reference", stage * steps + step + 1, 3 * steps)

    run(0, "sort_seeds", cuts, False)
    np.cumsum(buckets, out=buckets)
    seeds = int(buckets[-1])
    arrays["positions"] = np.empty(seeds, np.uint32)
    arrays["flanks"] = np.zeros(-(-seeds // layout.BLOCK) * layout.BLOCK_BYTES, np.uint8)
    run(1, "sort_seeds", cuts, True)
    run(2, "fill_flanks", [seeds * step // steps for step in range(steps + 1)])
    return arrays
