"""Find the diagonals on which a query and a target share a good ungapped stretch.

Three filters follow each other, each dearer and stricter than the last: a similar word, the
flanks stored beside the word, and a window of the target itself. What passes depends on the
query and that target alone, never on how targets are arranged in segments.
"""

from ..layout import (
    BLOCK,
    BLOCK_BUFFER,
    BLOCK_BYTES,
    I32,
    MARGIN,
    MAX_WORDS,
    PLANES,
    SEEN_SLOTS,
    U8,
    Scratch,
    Segment,
    Settings,
)
from .diagonals import LOW_HALF, extend_matches
from .machine import (
    advance,
    at,
    kernel,
    lanes_reaching,
    larger,
    load,
    lowest_bit,
    prefetch,
    smaller,
    stack_bytes,
    store,
    sum_nibble_scores,
)
from .tables import FLANK_OFFSETS, GROUP, GROUP_SCORES, GROUPS_BY_SCORE, NO_GROUP, WORD_OFFSETS

WORDS_AHEAD = 4
PREFETCHED_BYTES = 1024


@kernel
def word_at(sequence: U8, position: int, weight: int) -> int:
    """The word that starts here, or -1 if it holds a masked or unknown residue."""
    word = groups = 0
    for letter in range(weight):
        group = GROUP[at(sequence, position + WORD_OFFSETS[weight, letter])]
        word = word << 4 | group
        groups |= group
    return -1 if groups & NO_GROUP else word


@kernel
def similar_words(
    query: U8, position: int, weight: int, settings: Settings, scratch: Scratch, count: int
) -> int:
    """Append the words that score well here, each with the score that its flanks must add."""
    best = word_bias = flank_bias = 0
    for letter in range(weight):
        place = position + WORD_OFFSETS[weight, letter]
        code = at(query, place)
        if GROUP[code] == NO_GROUP:
            return count
        best += GROUP_SCORES[code, GROUPS_BY_SCORE[code, 0]]
        word_bias += scratch.bias[MARGIN + place]
    for flank in range(2 * PLANES):
        flank_bias += scratch.bias[MARGIN + position + FLANK_OFFSETS[weight, flank]]
    allowed = smaller(larger(best + word_bias - settings.word_score, 0), settings.word_drop)

    # Each partial word carries, in its low byte, what it has lost against the best word.
    current, following = scratch.partial_words, advance(scratch.partial_words, MAX_WORDS)
    current[0] = 0
    size = 1
    for letter in range(weight):
        code = at(query, position + WORD_OFFSETS[weight, letter])
        top = GROUP_SCORES[code, GROUPS_BY_SCORE[code, 0]]
        grown = 0
        for number in range(size):
            for rank in range(NO_GROUP):
                group = GROUPS_BY_SCORE[code, rank]
                lost = (current[number] & 255) + top - GROUP_SCORES[code, group]
                if lost > allowed or grown == MAX_WORDS:
                    break
                following[grown] = (current[number] >> 8 << 4 | group) << 8 | lost
                grown += 1
        current, following, size = following, current, grown

    needed = settings.seed_score - best - word_bias - flank_bias
    for number in range(size):
        word = advance(scratch.words, 3 * (count + number))
        word[0] = current[number] >> 8
        word[1] = position
        word[2] = smaller(larger(needed + (current[number] & 255), -127), 127)
    return count + size


@kernel
def scan_flanks(segment: Segment, scratch: Scratch, number: int, count: int) -> int:
    """Append to `scratch.blocks` the seeds of one word whose flanks score enough."""
    word = advance(scratch.words, 3 * number)
    start, end, origin, needed = word[0] >> 32 & LOW_HALF, word[0] & LOW_HALF, word[1], word[2]
    flanks, tables = segment.flanks, stack_bytes(2 * PLANES * NO_GROUP)
    for flank in range(2 * PLANES):
        row = MARGIN + origin + FLANK_OFFSETS[segment.weight, flank]
        store(tables, flank * NO_GROUP, load(scratch.group_profile, row * NO_GROUP))
    seed = start // BLOCK * BLOCK
    wanted = -1 << start - seed
    while seed < end and count < BLOCK_BUFFER:
        scores = sum_nibble_scores(advance(flanks, seed * PLANES), tables)
        passed = lanes_reaching(scores, needed) & wanted & ~(-1 << smaller(end - seed, BLOCK))
        # Written either way, because a branch here could not be predicted.
        scratch.blocks[2 * count], scratch.blocks[2 * count + 1] = origin << 32 | seed, passed
        count += passed != 0
        seed += BLOCK
        wanted = -1
    word[0] = smaller(seed, end) << 32 | end  # what is left, if the buffer filled
    return count


@kernel
def list_matches(scratch: Scratch, blocks: int) -> int:
    count = 0
    for block in range(blocks):
        passed = scratch.blocks[2 * block + 1]
        while passed:
            scratch.matches[count] = scratch.blocks[2 * block] + lowest_bit(passed)
            passed &= passed - 1
            count += 1
    return count


@kernel
def find_diagonals(
    query: U8,
    length: int,
    least: int,
    segment: Segment,
    copies: I32,
    settings: Settings,
    scratch: Scratch,
    found: int,
) -> int:
    """Add this segment's targets to `scratch.found`, and return how many it then holds."""
    words = scratch.words
    for slot in range(2 * SEEN_SLOTS):
        scratch.seen[slot] = 0
    position = blocks = 0
    while position < length:
        count = 0
        while position < length and count < MAX_WORDS:
            count = similar_words(query, position, segment.weight, settings, scratch, count)
            position += 1
        for number in range(count):
            word = words[3 * number]
            words[3 * number] = at(segment.buckets, word) << 32 | at(segment.buckets, word + 1)
        number = 0
        while number < count:
            coming = words[3 * smaller(number + WORDS_AHEAD, count - 1)]
            byte = (coming >> 32 & LOW_HALF) // BLOCK * BLOCK_BYTES
            stop = ((coming & LOW_HALF) // BLOCK + 1) * BLOCK_BYTES + 32
            stop = smaller(stop, byte + PREFETCHED_BYTES)
            while byte < stop:
                prefetch(segment.flanks, byte)
                byte += 64
            blocks = scan_flanks(segment, scratch, number, blocks)
            if blocks < BLOCK_BUFFER:
                number += 1
            else:
                matches = list_matches(scratch, blocks)
                found = extend_matches(length, least, segment, copies, scratch, matches, found)
                blocks = 0
    matches = list_matches(scratch, blocks)
    return extend_matches(length, least, segment, copies, scratch, matches, found)
