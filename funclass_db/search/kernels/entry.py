"""The kernels that Python calls. A record arrives as a sequence of one."""

from collections.abc import Sequence

from ..layout import (
    BLANK,
    BLOCK,
    BLOCK_BYTES,
    CODES,
    DIAGONALS,
    FOUND_WORDS,
    I32,
    I64,
    MARGIN,
    MAX_BAND,
    PLANES,
    U8,
    Alignment,
    Batch,
    Scratch,
    Segment,
    Settings,
)
from .align import Pair, Path
from .candidates import (
    align,
    chain,
    corrected_score,
    crowded_from,
    middle_of,
    rank_targets,
    segment_of,
)
from .composition import LETTER, local_bias, mask
from .machine import advance, at, kernel, larger, prefetch, smaller
from .seeds import find_diagonals, word_at
from .tables import BLOSUM, FILTER_SCORES, FLANK_OFFSETS, GROUP, GROUP_SCORES, NO_GROUP

COLUMNS = len(Alignment._fields)
SEEDS_AHEAD = 16
OUTSIDE_QUERY = -100


def sort_seeds(segments: Sequence[Segment], first: int, last: int, placing: int) -> int:
    """One pass of the counting sort over some sequences: mask and count, or else place."""
    segment = segments[0]
    for target in range(first, last):
        position, end = at(segment.starts, target), at(segment.starts, target + 1) - MARGIN
        if not placing:
            mask(advance(segment.residues, position), end - position)
        while position < end:
            word = word_at(segment.residues, position, segment.weight)
            if word >= 0:
                seed = at(segment.buckets, word + 2 - placing)
                segment.buckets[word + 2 - placing] = seed + 1
                if placing:
                    segment.positions[seed] = position
            position += segment.stride
    return 0


def fill_flanks(segments: Sequence[Segment], first: int, last: int) -> int:
    segment = segments[0]
    for seed in range(first, last):
        coming = at(segment.positions, smaller(seed + SEEDS_AHEAD, last - 1))
        prefetch(segment.residues, coming + FLANK_OFFSETS[segment.weight, 0])
        prefetch(segment.residues, coming + FLANK_OFFSETS[segment.weight, 2 * PLANES - 1])
        around = advance(segment.residues, at(segment.positions, seed))
        block = advance(segment.flanks, seed // BLOCK * BLOCK_BYTES + seed % BLOCK)
        for plane in range(PLANES):
            low = GROUP[at(around, FLANK_OFFSETS[segment.weight, 2 * plane])] & 15
            high = GROUP[at(around, FLANK_OFFSETS[segment.weight, 2 * plane + 1])] & 15
            block[plane * BLOCK] = high << 4 | low
    return 0


@kernel
def prepare_query(query: U8, length: int, scratch: Scratch) -> None:
    mask(query, length)
    for position in range(length):
        scratch.depth[position] = 0
    for row in range(length + 2 * MARGIN):
        scratch.bias[row] = 0
    local_bias(query, length, advance(scratch.bias, MARGIN))
    for row in range(length + 2 * MARGIN):
        code, bias = at(query, row - MARGIN), scratch.bias[row]
        for other in range(CODES):
            scratch.profile[row * CODES + other] = FILTER_SCORES[code, other] + bias * (
                other < BLANK
            )
        for group in range(NO_GROUP):
            scratch.group_profile[row * NO_GROUP + group] = GROUP_SCORES[code, group]
    for letter in range(BLANK):
        stripe = advance(scratch.stripes, letter * (length + 2 * MAX_BAND))
        for position in range(length + 2 * MAX_BAND):
            stripe[position] = OUTSIDE_QUERY
        for position in range(length):
            stripe[MAX_BAND + position] = BLOSUM[letter, at(query, position) & LETTER]


@kernel
def whole_path(query: U8, length: int) -> Path:
    """A sequence against itself. That is no accident of composition, so nothing is masked."""
    score = 0
    for position in range(length):
        letter = at(query, position) & LETTER
        score += larger(BLOSUM[letter, letter], 0)
    return Path(score, score, length, 0, length, 0, 0, length, 0, length, 0, 0)


@kernel
def write_path(row: I64, pair: Pair, path: Path) -> None:
    """Fill the columns of an `Alignment` from `identities` on."""
    row[4], row[5] = path.identities, path.length
    row[6], row[7] = path.query_start + 1, path.query_end
    row[8], row[9] = path.target_start + 1, path.target_end
    row[10], row[11] = pair.query_length, pair.target_length
    row[12], row[13] = path.mismatches, path.gap_openings


@kernel
def is_elsewhere(rows: I64, count: int, start: int, end: int) -> bool:
    """Whether a range of the query shares at most half of itself, or of any of these alignments."""
    for number in range(count):
        other_start, other_end = rows[number * COLUMNS + 6] - 1, rows[number * COLUMNS + 7]
        shared = smaller(end, other_end) - larger(start, other_start)
        if 2 * shared > smaller(end - start, other_end - other_start):
            return False
    return True


@kernel
def align_target(
    pair: Pair, stretches: I64, margin: int, least: int, scratch: Scratch, rows: I64
) -> int:
    """Write the best alignment, and those of other ranges of the query. Returns their number."""
    count = 0
    for rank in range(DIAGONALS):
        stretch, diagonal = stretches[1 + 2 * rank], stretches[2 + 2 * rank]
        if stretch == 0:
            break
        if not is_elsewhere(rows, count, middle_of(stretch), middle_of(stretch) + 1):
            continue
        _, lowest, highest = chain(stretches) if rank == 0 else (0, diagonal, diagonal)
        path = align(pair, (lowest, diagonal, highest), margin, least, scratch)
        if path.unmasked_score > 0 and is_elsewhere(rows, count, path.query_start, path.query_end):
            row = advance(rows, count * COLUMNS)
            row[3] = corrected_score(pair, path, scratch.counts)
            write_path(row, pair, path)
            for position in range(path.query_start, path.query_end):
                scratch.depth[position] += 1
            count += 1
        elif count == 0:
            break
    return count


def search(
    batches: Sequence[Batch],
    segments: Sequence[Segment],
    segment_count: int,
    copies: Sequence[I32],
    all_settings: Sequence[Settings],
    scratches: Sequence[Scratch],
) -> int:
    """Align each query of the batch to its most promising targets. Returns the rows written."""
    batch, settings, scratch = batches[0], all_settings[0], scratches[0]
    written = 0
    for number in range(batch.size):
        query = advance(batch.residues, at(batch.starts, number))
        length = at(batch.starts, number + 1) - at(batch.starts, number) - MARGIN
        prepare_query(query, length, scratch)
        duplicate, least = batch.duplicates[number], batch.least_diagonal[number]
        if duplicate >= 0:  # needs no seed, so that it is found however short or repetitive
            path = whole_path(query, length)
            row = advance(batch.alignments, written * COLUMNS)
            row[0], row[1], row[2], row[3] = number, duplicate, 0, 1000 * path.score
            write_path(row, Pair(query, length, query, length), path)
            written += 1

        found = 0
        for part in range(segment_count):
            found = find_diagonals(
                query, length, least, segments[part], copies[0], settings, scratch, found
            )
        limit, margin = settings.candidates, settings.band_margin
        for turn in range(batch.rounds[number]):
            aligned = 0
            for rank in range(
                rank_targets(segments, segment_count, scratch, found, duplicate, limit)
            ):
                stretches = advance(scratch.found, scratch.ranking[2 * rank + 1] * FOUND_WORDS)
                target = stretches[0]
                segment = segment_of(segments, segment_count, target)
                start = at(segment.starts, target - segment.first)
                end = at(segment.starts, target - segment.first + 1) - MARGIN
                pair = Pair(query, length, advance(segment.residues, start), end - start)
                rows = advance(batch.alignments, written * COLUMNS)
                count = align_target(
                    pair, stretches, margin, batch.least_score[number], scratch, rows
                )
                for each in range(count):
                    row = advance(rows, each * COLUMNS)
                    row[0], row[1], row[2] = number, target, turn * limit + rank
                stretches[1] = 0
                written += count
                aligned += count > 0
            if aligned < crowded_from(limit):  # the weaker targets are chance matches
                break
    return written


EXPORTED = (sort_seeds, fill_flanks, search)
