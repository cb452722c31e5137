"""Choose the targets worth aligning, and align each in a band that fits it."""

from collections.abc import Sequence

from ..layout import (
    CODES,
    DIAGONALS,
    FOUND_WORDS,
    I64,
    LANES,
    MAX_BAND,
    MAX_CELLS,
    Scratch,
    Segment,
)
from .align import NARROW_LIMIT, Pair, Path, fill_band, trace
from .composition import count_letters, score_scale
from .diagonals import FIELD, FIELD_MASK
from .machine import advance, kernel, larger, smaller

JOINING_COST = 50
"""What chance and a gap take from a further stretch, in the prefilter's units."""
MAX_JOIN = 400
COMPOSITION_REACH = 60
"""Residues either side of an alignment that count towards its composition."""
TIE_BITS = 40


@kernel
def chain(row: I64) -> tuple[int, int, int]:
    """Join a target's best stretch to those that can follow or precede it.

    Returns an estimate of the gapped score, and the lowest and highest diagonal.
    """
    total = row[1] >> 2 * FIELD
    low = high = row[2]
    for rank in range(1, DIAGONALS):
        stretch, diagonal = row[1 + 2 * rank], row[2 + 2 * rank]
        if stretch == 0:
            break
        end, length = stretch >> FIELD & FIELD_MASK, stretch & FIELD_MASK
        fresh, distance = length, MAX_JOIN
        for better in range(rank):
            other, shift = row[1 + 2 * better], diagonal - row[2 + 2 * better]
            other_end = other >> FIELD & FIELD_MASK
            other_start = other_end - (other & FIELD_MASK)
            # The part that lies beyond the better stretch in both sequences.
            after = end - other_end - larger(shift, 0)
            before = other_start - (end - length) + smaller(shift, 0)
            fresh = smaller(fresh, larger(after, before))
            distance = smaller(distance, larger(shift, -shift))
        gain = (stretch >> 2 * FIELD) * fresh // length - JOINING_COST - distance
        if gain > 0 and distance < MAX_JOIN:
            total += gain
            low, high = smaller(low, diagonal), larger(high, diagonal)
    return total, low, high


@kernel
def segment_of(segments: Sequence[Segment], count: int, target: int) -> Segment:
    while segments[count - 1].first > target:
        count -= 1
    return segments[count - 1]


@kernel
def middle_of(stretch: int) -> int:
    return (stretch >> FIELD & FIELD_MASK) - (stretch & FIELD_MASK) // 2


@kernel
def crowded_from(limit: int) -> int:
    """How many alignments, of a round of `limit` candidates, leave no room for more."""
    return 3 * limit // 4


@kernel
def rank_targets(
    segments: Sequence[Segment],
    count: int,
    scratch: Scratch,
    found: int,
    duplicate: int,
    limit: int,
) -> int:
    """Put in `ranking` the best rows of `found` that are yet to be aligned, and not crowded out.

    Digests break ties, being the same anywhere.
    """
    ranking = scratch.ranking
    size = 0
    for number in range(found):
        row = advance(scratch.found, number * FOUND_WORDS)
        target = row[0]
        scratch.slots[target] = 0
        if row[1] == 0 or scratch.depth[middle_of(row[1])] >= crowded_from(limit):
            continue
        key = chain(row)[0] << TIE_BITS
        if target == duplicate or (
            size == limit and key + (1 << TIE_BITS) <= ranking[2 * size - 2]
        ):
            continue
        segment = segment_of(segments, count, target)
        key |= segment.digests[2 * (target - segment.first)] & ((1 << TIE_BITS) - 1)
        place = size
        while place > 0 and ranking[2 * place - 2] < key:
            ranking[2 * place] = ranking[2 * place - 2]
            ranking[2 * place + 1] = ranking[2 * place - 1]
            place -= 1
        ranking[2 * place], ranking[2 * place + 1] = key, number
        size = smaller(size + 1, limit)
    return size


@kernel
def align(
    pair: Pair, diagonals: tuple[int, int, int], margin: int, least: int, scratch: Scratch
) -> Path:
    """Align around the lowest, best and highest diagonal, and more widely if that is too narrow.

    The path is empty if it scores below `least`.
    """
    lowest, needed, highest = diagonals
    rows = smaller(pair.query_length + MAX_BAND, pair.target_length) + 3
    widest = smaller(MAX_BAND, MAX_CELLS // rows // LANES * LANES)
    path = Path(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    while True:
        width = smaller((highest - lowest + 2 * margin + LANES) // LANES * LANES, widest)
        low = (lowest + highest + 1 - width) // 2
        low = larger(smaller(low, needed), needed + 1 - width)
        best, position = fill_band(pair, scratch.stripes, low, width, scratch.cells)
        if best < least or best <= path.score:
            return path
        if best < NARROW_LIMIT:
            path = trace(pair, low, width, scratch.cells, best, position)
        else:
            best, position = fill_band(pair, scratch.stripes, low, width, scratch.wide_cells)
            path = trace(pair, low, width, scratch.wide_cells, best, position)
        room = smaller(path.lowest_diagonal - low, low + width - 1 - path.highest_diagonal)
        if width == widest or 2 * room >= margin:
            return path
        lowest = smaller(lowest, path.lowest_diagonal)
        highest = larger(highest, path.highest_diagonal)
        margin *= 2


@kernel
def corrected_score(pair: Pair, path: Path, counts: I64) -> int:
    """The path's score in thousandths, without what composition alone would earn."""
    others = advance(counts, CODES)
    start = larger(path.query_start - COMPOSITION_REACH, 0)
    end = smaller(path.query_end + COMPOSITION_REACH, pair.query_length)
    pairs = count_letters(pair.query, start, end, counts)
    start = larger(path.target_start - COMPOSITION_REACH, 0)
    end = smaller(path.target_end + COMPOSITION_REACH, pair.target_length)
    pairs *= count_letters(pair.target, start, end, others)
    return int(1000 * path.unmasked_score * score_scale(counts, others, pairs))
