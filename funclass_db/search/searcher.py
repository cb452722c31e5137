"""Search batches of sequences on several threads, and turn alignments into hits."""

import math
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise, repeat

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..errors import InputError
from ..records import Hit
from ..settings import LISTED_SEQUENCES
from ..support.parallel import usable_cores
from ..support.ranges import capped_by_range
from . import layout, native
from .index import Index
from .settings import choose_settings
from .targets import Targets

MAX_EVALUE = 1.0
MAX_SEQUENCES = LISTED_SEQUENCES
MAX_ROWS = 64
"""Both caps are for each range of the query, and neither counts the query's duplicates."""
_ROUND_RESIDUES, _MAX_ROUNDS = 100, 24

# Karlin-Altschul parameters of BLOSUM62 with gaps at 11 + 1 a residue.
LAMBDA, K = 0.267, 0.041
_CHANCE_LENGTH = 100
"""About the length of an alignment that is just significant."""
_TYPICAL_LENGTH = 350

_CHUNK_RESIDUES = 12_000
"""Work for one call of the kernel: enough to hide Python's share, and soon over after Ctrl-C."""
_new_hit = partial(tuple.__new__, Hit)  # skips the Python-level constructor


class Searcher:
    """Finds the homologues of sequences among `targets`. Threads may share one.

    `extra_residues` widens the search space of the E-values, for targets that are one part of
    a larger collection.
    """

    def __init__(
        self,
        targets: Targets,
        *,
        sensitive: bool = False,
        threads: int | None = None,
        extra_residues: int = 0,
    ) -> None:
        if threads is not None and threads < 1:
            raise InputError(f"the number of threads must be at least 1, not {threads}")
        self._targets = targets
        self._sensitive = sensitive
        self._threads = threads or usable_cores()
        self._extra_residues = extra_residues
        self._opening = threading.Lock()
        self._opened: Index | None = None

    @property
    def _index(self) -> Index:
        with self._opening:
            if self._opened is None:
                self._opened = Index(self._targets)
            return self._opened

    @property
    def residues(self) -> int:
        """The total length of the targets."""
        return self._index.residues

    def search(self, sequences: Sequence[str]) -> list[tuple[Hit, ...]]:
        """The hits of each sequence: its duplicates, then by bits, then by accession."""
        distinct = sorted(filter(None, dict.fromkeys(sequences)), key=len, reverse=True)
        if distinct and len(distinct[0]) > limits.MAX_SEQUENCE_LENGTH:
            raise InputError(f"a query is longer than {limits.MAX_SEQUENCE_LENGTH:,} residues")
        hits = self._search_distinct(distinct) if distinct and self.residues else {}
        return [hits.get(sequence, ()) for sequence in sequences]

    def _search_distinct(self, longest_first: list[str]) -> dict[str, tuple[Hit, ...]]:
        index = self._index
        settings = choose_settings(index.distinct_residues, self._sensitive)
        own = threading.local()

        def search_chunk(chunk: list[str]) -> Iterator[tuple[str, tuple[Hit, ...]]]:
            if not hasattr(own, "scratch"):
                own.scratch = layout.new_scratch(len(longest_first[0]), index.size, settings)
            alignments = self._align(chunk, settings, own.scratch)
            return zip(chunk, self._hits(alignments, index.duplicates(chunk)), strict=True)

        native.prepare()  # on this thread, whose progress is being listened to
        with ThreadPoolExecutor(self._threads) as pool:
            try:
                results = pool.map(search_chunk, _chunks(longest_first, self._threads))
                return {sequence: hits for pairs in results for sequence, hits in pairs}
            finally:
                pool.shutdown(cancel_futures=True)

    def _space(self, query_lengths: NDArray[np.int64]) -> NDArray[np.float64]:
        """The places where an alignment can start, which are none too close to either end."""
        in_query = np.maximum(query_lengths - _CHANCE_LENGTH, query_lengths / 4)
        in_targets = (self.residues + self._extra_residues) * (1 - _CHANCE_LENGTH / _TYPICAL_LENGTH)
        return in_query * in_targets

    def _align(
        self, chunk: list[str], settings: layout.Settings, scratch: layout.Scratch
    ) -> NDArray[np.int64]:
        index = self._index
        lengths = np.array([len(sequence) for sequence in chunk])
        rounds = np.minimum(1 + lengths // _ROUND_RESIDUES, _MAX_ROUNDS)
        room = len(chunk) + rounds.sum() * settings.candidates * layout.DIAGONALS
        rows = np.empty((room, len(layout.Alignment._fields)), np.int64)
        # Chance stretches grow in number with the query, by e for every 6.3 units of score.
        surcharge = 6.3 * np.log(np.maximum(lengths / 400, 1))
        batch = layout.Batch(
            *layout.encode(chunk),
            duplicates=index.duplicates(chunk),
            least_diagonal=settings.window_score + surcharge.astype(np.int64),
            least_score=(np.log(K * self._space(lengths) / MAX_EVALUE) / LAMBDA).astype(np.int64),
            rounds=rounds,
            alignments=rows,
            size=len(chunk),
        )
        segments = index.segments
        count = native.call(
            "search", batch, segments, len(segments), [index.copies], settings, scratch
        )
        return rows[:count]

    def _hits(
        self, rows: NDArray[np.int64], duplicates: NDArray[np.int64]
    ) -> list[tuple[Hit, ...]]:
        index = self._index
        found = layout.Alignment(*rows.T)
        bits = np.round((LAMBDA * found.score / 1000 - math.log(K)) / math.log(2), 1)
        evalues = self._space(found.query_length) * np.exp2(-bits)
        other = found.target != duplicates[found.query]

        ranked = np.lexsort((found.tie_break, -bits, found.query))
        ranked = ranked[other[ranked] & (evalues[ranked] <= MAX_EVALUE)]
        ranked = ranked[_within_cap(layout.Alignment(*rows[ranked].T))]
        # Each sequence has a row. The rows left go to further accessions, best sequence first.
        queries = found.query[ranked]
        further = index.copies[found.target[ranked]] - 1
        listed = np.bincount(queries)[queries]
        spare = np.maximum(MAX_ROWS - listed, listed) - _sums_before(further, queries)
        identical = np.flatnonzero(~other)
        kept = np.append(identical, ranked)
        counts = np.append(index.copies[found.target[identical]], 1 + spare.clip(0, further))

        members = index.members(found.target[kept], counts)
        kept = np.repeat(kept, counts)
        order = np.lexsort((members, -bits[kept], other[kept], found.query[kept]))
        kept = kept[order]
        columns = zip(
            index.accessions(members[order]),
            evalues[kept].tolist(),
            bits[kept].tolist(),
            (found.identities / found.length)[kept].tolist(),
            *rows[kept, layout.Alignment._fields.index("length") :].T.tolist(),
            repeat(False),
        )
        hits = tuple(map(_new_hit, columns))
        bounds = np.searchsorted(found.query[kept], np.arange(len(duplicates) + 1)).tolist()
        return [hits[start:end] for start, end in pairwise(bounds)]


def _within_cap(ranked: layout.Alignment) -> list[int]:
    """Of alignments that are sorted by query, the best first."""
    starts, ends = ranked.query_start.tolist(), ranked.query_end.tolist()
    bounds = np.flatnonzero(np.diff(ranked.query, prepend=-1, append=-1)).tolist()
    return [
        first + place
        for first, last in pairwise(bounds)
        for place in capped_by_range(starts[first:last], ends[first:last], MAX_SEQUENCES)
    ]


def _sums_before(values: NDArray[np.int64], groups: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each value, the sum of the earlier ones in its group. `groups` is sorted."""
    before = np.cumsum(values) - values
    return before - before[np.searchsorted(groups, groups)]


def _chunks(sequences: list[str], threads: int) -> Iterator[list[str]]:
    limit = min(_CHUNK_RESIDUES, sum(map(len, sequences)) // threads)
    start = size = 0
    for end, sequence in enumerate(sequences, 1):
        size += len(sequence)
        if size >= limit or end == len(sequences):
            yield sequences[start:end]
            start, size = end, 0
