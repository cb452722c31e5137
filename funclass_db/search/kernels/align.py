"""Smith-Waterman alignment within a band of diagonals, with traceback.

A diagonal is a query position minus a target position. A row of cells belongs to one target
residue, and its lanes to the diagonals from `low` up, so a row's scores lie side by side in the
query's stripes. Only best scores are stored: the traceback finds gaps again from them.
"""

from typing import Any, NamedTuple

from ..layout import I8, LANES, MASKED, MAX_BAND, U8
from .composition import LETTER
from .machine import (
    advance,
    at,
    kernel,
    lane_numbers,
    larger,
    largest_lane,
    last_everywhere,
    load,
    minus,
    plus,
    plus_bytes,
    running_maximum,
    shift_down,
    smaller,
    splat,
    store,
)
from .tables import BLOSUM, GAP_EXTEND, GAP_OPEN

NARROW_LIMIT = 32_000
"""A score from which 16-bit cells may have overflowed."""


class Pair(NamedTuple):
    query: U8
    query_length: int
    target: U8
    target_length: int


class Path(NamedTuple):
    """A local alignment. Positions count from 0, and ends are exclusive."""

    score: int
    unmasked_score: int
    """Of its best part, when masked residues earn nothing."""
    identities: int
    mismatches: int
    length: int
    gap_openings: int
    query_start: int
    query_end: int
    target_start: int
    target_end: int
    lowest_diagonal: int
    highest_diagonal: int


@kernel
def fill_band(pair: Pair, stripes: I8, low: int, width: int, cells: Any) -> tuple[int, int]:
    """Return the best score and its target position.

    `cells` gets a row of open gaps, a row of zeros, and then the rows of the band.
    """
    first = larger(1 - low - width, 0)
    last = smaller(pair.query_length - low, pair.target_length)
    zero = splat(cells, 0)
    opening, extension = splat(cells, GAP_OPEN + GAP_EXTEND), splat(cells, GAP_EXTEND)
    ramp = lane_numbers(zero)  # the cost of extending a gap across lanes, at 1 each
    ramp_and_opening, crossing = plus(ramp, splat(cells, GAP_OPEN)), splat(cells, LANES)
    vectors = width // LANES
    for vector in range(2 * vectors + 1):
        store(cells, vector * LANES, zero)
    row = advance(cells, width + LANES)
    best = best_position = 0
    for position in range(first, last):
        letter = at(pair.target, position) & LETTER
        offset = letter * (pair.query_length + 2 * MAX_BAND) + MAX_BAND + position + low
        carried = highest = zero
        gaps = load(cells, 0)
        for vector in range(vectors):
            lane = vector * LANES
            next_gaps = load(cells, lane + LANES)
            in_gap = shift_down(gaps, next_gaps)
            matched = larger(plus_bytes(load(row, lane), stripes, offset + lane), zero)
            score = larger(matched, in_gap)
            highest = larger(highest, score)
            store(cells, lane, larger(minus(score, opening), minus(in_gap, extension)))
            reach = larger(running_maximum(plus(score, ramp)), carried)
            carried = minus(last_everywhere(reach), crossing)
            store(row, width + lane, larger(score, minus(reach, ramp_and_opening)))
            gaps = next_gaps
        row = advance(row, width)
        top = largest_lane(highest)
        best_position = position if top > best else best_position
        best = larger(best, top)
    return best, best_position


@kernel
def trace(pair: Pair, low: int, width: int, cells: Any, best: int, position: int) -> Path:
    first = larger(1 - low - width, 0)
    cell = advance(cells, (position - first + 2) * width + LANES)
    lane = 0
    while cell[lane] != best:
        lane += 1
    query_end, target_end = position + low + lane + 1, position + 1
    lowest = highest = lane
    identities = columns = gap_columns = openings = running = unmasked = 0
    score = best
    while score > 0:
        one, other = at(pair.query, position + low + lane), at(pair.target, position)
        gain = BLOSUM[one & LETTER, other & LETTER]
        if score == cell[lane - width] + gain:
            identities += (one ^ other) & LETTER == 0
            columns += 1
            running = larger(running + (smaller(gain, 0) if (one | other) & MASKED else gain), 0)
            unmasked = larger(unmasked, running)
            position -= 1
            cell = advance(cell, -width)
        else:
            # A gap's origin may have risen later through a gap of the other kind, hence `>=`.
            gap = 0
            while True:
                gap += 1
                before = score + GAP_OPEN + gap * GAP_EXTEND
                if gap <= lane and cell[lane - gap] >= before:
                    lane -= gap
                    break
                inside = lane + gap < width and position - gap >= first
                if inside and cell[lane + gap - gap * width] >= before:
                    lane += gap
                    position -= gap
                    cell = advance(cell, -gap * width)
                    break
            openings += 1
            gap_columns += gap
            running = larger(running - GAP_OPEN - gap * GAP_EXTEND, 0)
            lowest, highest = smaller(lowest, lane), larger(highest, lane)
        score = cell[lane]
    return Path(
        best,
        unmasked,
        identities,
        columns - identities,
        columns + gap_columns,
        openings,
        position + low + lane + 1,
        query_end,
        position + 1,
        target_end,
        low + lowest,
        low + highest,
    )
