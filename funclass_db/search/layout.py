"""The memory that Python and the compiled kernels share.

Each record here reaches a kernel as a row of 64-bit words: an array as its address, an integer
as itself. Kernels allocate nothing and check no bounds, so the sizes below are their contract.
"""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

I8 = Annotated[Any, "int8"]
U8 = Annotated[Any, "uint8"]
I16 = Annotated[Any, "int16"]
I32 = Annotated[Any, "int32"]
U32 = Annotated[Any, "uint32"]
I64 = Annotated[Any, "int64"]

# A residue is its place in the Latin alphabet, plus MASKED in a region of low complexity.
UNKNOWN = ord("X") - ord("A")
BLANK = 26
MASKED = 32
CODES = 64
MARGIN = 32
"""Blanks around each sequence, so that no window reaches into a neighbour."""

BLOCK = 16
"""Seeds whose flanks are stored, and scored, together."""
PLANES = 6
"""Bytes of flank for each seed, at two residues a byte."""
BLOCK_BYTES = BLOCK * PLANES
LOCATOR_SHIFT = 8

MAX_WORDS = 512
"""The most words looked up for one query position."""
WORD_BUFFER = 2 * MAX_WORDS
BLOCK_BUFFER = 512
MATCH_BUFFER = BLOCK_BUFFER * BLOCK
SEEN_SLOTS = 1 << 13
DIAGONALS = 4
"""The best diagonals kept for each target, and so the most alignments with it."""

LANES = 32
MAX_BAND = 1024
MAX_CELLS = 1 << 24
"""The band narrows so that the cells of one alignment stay below this."""


class Segment(NamedTuple):
    """An index of distinct sequences, which are in the order of their digests."""

    residues: U8
    starts: U32
    """Where each sequence starts, and then the end of `residues`."""
    locator: U32
    """The last sequence to start at or before each multiple of 2 ** LOCATOR_SHIFT."""
    digests: I64
    """Two words for each sequence."""
    buckets: U32
    """Where each word's seeds start, and then their end."""
    positions: U32
    flanks: U8
    weight: int
    """Letters in a word."""
    stride: int
    """Residues from one indexed seed to the next."""
    first: int
    """The target number of its first sequence."""


class Settings(NamedTuple):
    """How hard to look. Scores are in the prefilter's units, half those of BLOSUM62."""

    word_score: int
    word_drop: int
    """How far below the query's own word a similar word may score."""
    seed_score: int
    """Of a word and its flanks."""
    window_score: int
    candidates: int
    """Targets aligned in one round."""
    band_margin: int


class Batch(NamedTuple):
    """Queries, and room for all the alignments that their rounds can give."""

    residues: U8
    starts: U32
    duplicates: I64
    """The target identical to each query, or -1."""
    least_diagonal: I64
    least_score: I64
    rounds: I64
    """How often each query may go on to the targets of its less crowded ranges."""
    alignments: I64
    size: int


class Alignment(NamedTuple):
    """The columns of `Batch.alignments`."""

    query: I64
    target: I64
    tie_break: I64
    """Its rank in the prefilter."""
    score: I64
    """In thousandths, after correction for composition."""
    identities: I64
    length: I64
    query_start: I64
    query_end: I64
    subject_start: I64
    subject_end: I64
    query_length: I64
    subject_length: I64
    mismatches: I64
    gap_openings: I64


class Scratch(NamedTuple):
    """One thread's working memory."""

    counts: I64
    bias: I8
    profile: I8
    """The prefilter's score of each query position against each code."""
    group_profile: I8
    """The same, without the bias, against each of the 16 groups of letters."""
    stripes: I8
    """BLOSUM62 scores of each letter along the query, with MAX_BAND of padding either side."""
    partial_words: I64
    words: I64
    blocks: I64
    matches: I64
    targets: I64
    seen: I64
    slots: I32
    """For each target, its row in `found` plus one. All zero between queries."""
    found: I64
    ranking: I64
    depth: I32
    """The alignments that cover each position of the query."""
    cells: I16
    wide_cells: I32
    """The same memory as `cells`."""


FOUND_WORDS = 1 + 2 * DIAGONALS
"""A row of `Scratch.found`: the target, then pairs of an ungapped stretch and its diagonal."""


def new_scratch(longest_query: int, targets: int, settings: Settings) -> Scratch:
    """Sized for the worst case; the system supplies only the pages that are touched."""
    padded = longest_query + 2 * MARGIN
    cells = _aligned(4 * min(MAX_CELLS, (longest_query + MAX_BAND + 4) * (MAX_BAND + LANES)))
    return Scratch(
        counts=np.empty(2 * CODES, np.int64),
        bias=np.empty(padded, np.int8),
        profile=np.empty(padded * CODES, np.int8),
        group_profile=np.empty(padded * 16, np.int8),
        stripes=np.empty(BLANK * (longest_query + 2 * MAX_BAND), np.int8),
        partial_words=np.empty(2 * MAX_WORDS, np.int64),
        words=np.empty(3 * WORD_BUFFER, np.int64),
        blocks=np.empty(2 * BLOCK_BUFFER, np.int64),
        matches=np.empty(MATCH_BUFFER, np.int64),
        targets=np.empty(MATCH_BUFFER, np.int64),
        seen=np.empty(2 * SEEN_SLOTS, np.int64),
        slots=np.zeros(targets, np.int32),
        found=np.empty(targets * FOUND_WORDS, np.int64),
        ranking=np.empty(2 * (settings.candidates + 1), np.int64),
        depth=np.empty(longest_query, np.int32),
        cells=cells,
        wide_cells=cells,
    )


def _aligned(size: int) -> NDArray[np.uint8]:
    memory = np.empty(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :]


_ENCODING = bytes(
    ord(chr(byte).upper()) - ord("A")
    if bytes([byte]).isalpha()
    else (BLANK if byte == 0xFF else UNKNOWN)
    for byte in range(256)
)


def encode(sequences: Sequence[str]) -> tuple[NDArray[np.uint8], NDArray[np.uint32]]:
    """Residue codes between margins, and the starts. What is not a letter counts as X."""
    text = bytearray(margin := b"\xff" * MARGIN)
    starts = [MARGIN]
    for sequence in sequences:
        text += sequence.encode("ascii", "replace")
        text += margin
        starts.append(len(text))
    return np.frombuffer(text.translate(_ENCODING), np.uint8), np.array(starts, np.uint32)
