"""Find the diagonals on which a query and a target share a good ungapped stretch.

Three filters follow each other, each dearer and stricter than the last: a similar word, the
flanks stored beside the word, and a window of the target itself. What passes depends on the
query and that target alone, never on how targets are arranged in segments.
"""

from funclass_db.search.kernels.diagonals import LOW_HALF, extend_matches
from funclass_db.search.kernels.machine import (
    advance,
    at,
    kernel,
    lanes_reaching,
    larger,
    load,
    look_up,
    lowest_bit,
    plus_saturating,
    prefetch,
    smaller,
    splat,
)
from funclass_db.search.kernels.tables import (
    FLANK_OFFSETS,
    GROUP,
    GROUP_SCORES,
    GROUPS_BY_SCORE,
    NO_GROUP,
    WORD_OFFSETS,
)
from funclass_db.search.layout import (
    BLOCK,
    BLOCK_BYTES,
    I32,
    MARGIN,
    MATCH_BUFFER,
    MAX_WORDS,
    PLANES,
    SEEN_SLOTS,
    U8,
    Scratch,
    Segment,
    Settings,
)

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
    return count + size  # type: ignore[no-any-return]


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
    words, flanks, weight = scratch.words, segment.flanks, segment.weight
    tables = advance(scratch.group_profile, MARGIN * NO_GROUP)
    for slot in range(2 * SEEN_SLOTS):
        scratch.seen[slot] = 0
    position = matched = 0
    while position < length:
        count = 0
        while position < length and count < MAX_WORDS:
            count = similar_words(query, position, weight, settings, scratch, count)
            position += 1
        for number in range(count):
            word = words[3 * number]
            words[3 * number] = at(segment.buckets, word) << 32 | at(segment.buckets, word + 1)

        for number in range(count):
            coming = words[3 * smaller(number + WORDS_AHEAD, count - 1)]
            byte = ((coming >> 32 & LOW_HALF) // BLOCK) * BLOCK_BYTES
            stop = smaller(
                ((coming & LOW_HALF) // BLOCK + 1) * BLOCK_BYTES, byte + PREFETCHED_BYTES
            )
            while byte < stop + 32:
                prefetch(flanks, byte)
                byte += 64

            start, end = words[3 * number] >> 32 & LOW_HALF, words[3 * number] & LOW_HALF
            origin, needed = words[3 * number + 1], words[3 * number + 2]
            seed = start // BLOCK * BLOCK
            while seed < end:
                scores = splat(flanks, 0)
                for plane in range(PLANES):
                    packed = load(flanks, seed * PLANES + plane * BLOCK)
                    low = load(tables, (origin + FLANK_OFFSETS[weight, 2 * plane]) * NO_GROUP)
                    high = load(tables, (origin + FLANK_OFFSETS[weight, 2 * plane + 1]) * NO_GROUP)
                    pair = plus_saturating(look_up(low, packed, 0), look_up(high, packed, 4))
                    scores = plus_saturating(scores, pair)
                passed = lanes_reaching(scores, needed)
                while passed:
                    match = seed + lowest_bit(passed)
                    passed &= passed - 1
                    prefetch(segment.positions, match)
                    scratch.matches[matched] = origin << 32 | match
                    matched += (start <= match) & (match < end)
                if matched >= MATCH_BUFFER:
                    found = extend_matches(length, least, segment, copies, scratch, matched, found)
                    matched = 0
                seed += BLOCK
    return extend_matches(length, least, segment, copies, scratch, matched, found)
