"""Find the diagonals on which a query and a target share a good ungapped stretch.

Three filters follow each other, each dearer and stricter than the last: a similar word, the
flanks stored beside the word, and a window of the target itself. What passes depends on the
query and that target alone, never on how targets are arranged in segments.
"""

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
    CODES,
    DIAGONALS,
    FOUND_WORDS,
    I8,
    I32,
    LOCATOR_SHIFT,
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

WINDOW_BEFORE, WINDOW_AFTER = 20, 28
WORDS_AHEAD = 4
MATCHES_AHEAD = 12
PREFETCHED_BYTES = 1024
FIELD = 20
FIELD_MASK = (1 << FIELD) - 1
"""A stretch is one integer of three fields: its score, last query position and length."""
LOW_HALF = (1 << 32) - 1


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
def best_stretch(profile: I8, diagonal: U8, start: int, end: int) -> int:
    running = best = 0
    for position in range(start, end):
        score = profile[position * CODES + at(diagonal, position)]
        running = larger(running + (score << 2 * FIELD) + 1, 0)
        best = larger(best, running + (position << FIELD))
    return best


@kernel
def keep_stretch(scratch: Scratch, target: int, stretch: int, diagonal: int, found: int) -> int:
    """Insert into the target's sorted best few, unless it is there. Returns the targets found."""
    if scratch.slots[target] == 0:
        row = advance(scratch.found, found * FOUND_WORDS)
        for word in range(FOUND_WORDS):
            row[word] = 0
        row[0] = target
        found += 1
        scratch.slots[target] = found
    row = advance(scratch.found, (scratch.slots[target] - 1) * FOUND_WORDS + 1)
    for rank in range(DIAGONALS):
        held, held_diagonal = row[2 * rank], row[2 * rank + 1]
        if held == stretch and held_diagonal == diagonal:
            break
        if stretch > held or (stretch == held and diagonal > held_diagonal):
            row[2 * rank], row[2 * rank + 1] = stretch, diagonal
            stretch, diagonal = held, held_diagonal
    return found


@kernel
def extend_matches(
    length: int, least: int, segment: Segment, copies: I32, scratch: Scratch, count: int, found: int
) -> int:
    """Score the whole diagonal of each match whose window is good."""
    matches, seen, residues = scratch.matches, scratch.seen, segment.residues
    profile = advance(scratch.profile, MARGIN * CODES)
    for number in range(count):
        place = at(segment.positions, matches[number] & LOW_HALF)
        matches[number] = matches[number] >> 32 << 32 | place
    for number in range(count):
        coming = matches[smaller(number + MATCHES_AHEAD, count - 1)] & LOW_HALF
        prefetch(residues, coming - WINDOW_BEFORE)
        prefetch(residues, coming + WINDOW_AFTER)
        position, place = matches[number] >> 32, matches[number] & LOW_HALF
        shift = place - position
        # `seen` holds recent diagonals with their targets' ends. It only saves repeating work.
        slot = shift & (SEEN_SLOTS - 1)
        if (seen[slot] >> 32 ^ shift) & LOW_HALF == 0 and place < seen[slot] & LOW_HALF:
            continue
        diagonal = advance(residues, shift)
        window = best_stretch(profile, diagonal, position - WINDOW_BEFORE, position + WINDOW_AFTER)
        if window >> 2 * FIELD < least:
            continue
        target = at(segment.locator, place >> LOCATOR_SHIFT)
        while at(segment.starts, target + 1) <= place:
            target += 1
        start, end = at(segment.starts, target), at(segment.starts, target + 1) - MARGIN
        seen[slot] = shift << 32 | end
        if copies[segment.first + target]:
            first, last = larger(start - shift, 0), smaller(end - shift, length)
            stretch = best_stretch(profile, diagonal, first, last)
            found = keep_stretch(scratch, segment.first + target, stretch, start - shift, found)
    return found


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
    for slot in range(SEEN_SLOTS):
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
