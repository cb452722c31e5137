"""Check seed matches against the targets themselves, and keep each target's best diagonals.

A match is one integer: a query position, and in its low half a seed, later that seed's place
in the segment. Its shift is the place minus the position.
"""

from ..layout import (
    CODES,
    DIAGONALS,
    FOUND_WORDS,
    I8,
    I32,
    LOCATOR_SHIFT,
    MARGIN,
    SEEN_SLOTS,
    U8,
    Scratch,
    Segment,
)
from .machine import advance, at, kernel, larger, prefetch, smaller

WINDOW_CENTRE, WINDOW_REACH = 4, 24
MATCHES_AHEAD = 16
DIAGONALS_AHEAD = 3
PREFETCHED_RESIDUES = 512
FIELD = 20
FIELD_MASK = (1 << FIELD) - 1
"""A stretch is one integer of three fields: its score, last query position and length."""
LOW_HALF = (1 << 32) - 1


@kernel
def window_score(profile: I8, residues: U8) -> int:
    """The best ungapped extension from a point, a short way in both directions."""
    left = right = best_left = best_right = 0
    for step in range(WINDOW_REACH):
        right += profile[step * CODES + at(residues, step)]
        left += profile[~step * CODES + at(residues, ~step)]
        best_left, best_right = larger(best_left, left), larger(best_right, right)
    return best_left + best_right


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
def check_windows(least: int, segment: Segment, scratch: Scratch, count: int) -> int:
    """Keep the matches whose window is good, and return their number.

    `seen` holds recent shifts, each with a place up to which its target is dealt with. It only
    saves repeating work, so it may forget.
    """
    matches, seen, residues = scratch.matches, scratch.seen, segment.residues
    for number in range(count):
        prefetch(
            segment.positions, matches[smaller(number + 2 * MATCHES_AHEAD, count - 1)] & LOW_HALF
        )
        place = at(segment.positions, matches[number] & LOW_HALF)
        matches[number] = matches[number] >> 32 << 32 | place
    kept = 0
    for number in range(count):
        coming = matches[smaller(number + MATCHES_AHEAD, count - 1)] & LOW_HALF
        prefetch(residues, coming + WINDOW_CENTRE - WINDOW_REACH)
        prefetch(residues, coming + WINDOW_CENTRE + WINDOW_REACH - 1)
        position, place = matches[number] >> 32, matches[number] & LOW_HALF
        shift = place - position
        slot = shift & (SEEN_SLOTS - 1)
        if (seen[slot] >> 32 ^ shift) & LOW_HALF == 0 and place < seen[slot] & LOW_HALF:
            continue
        profile = advance(scratch.profile, (MARGIN + position + WINDOW_CENTRE) * CODES)
        if window_score(profile, advance(residues, place + WINDOW_CENTRE)) >= least:
            seen[slot] = shift << 32 | place + MARGIN  # no other target starts this soon
            prefetch(segment.locator, place >> LOCATOR_SHIFT)
            matches[kept] = matches[number]
            kept += 1
    return kept


@kernel
def extend_matches(
    length: int, least: int, segment: Segment, copies: I32, scratch: Scratch, count: int, found: int
) -> int:
    """Score the whole diagonal of each good match. Returns the targets found so far."""
    count = check_windows(least, segment, scratch, count)
    matches, seen, residues = scratch.matches, scratch.seen, segment.residues
    # One short loop for each dependent look-up lets their cache misses overlap.
    targets = scratch.targets
    for number in range(count):
        targets[number] = at(segment.locator, (matches[number] & LOW_HALF) >> LOCATOR_SHIFT)
        prefetch(segment.starts, targets[number] + 1)
        prefetch(copies, segment.first + targets[number])
        prefetch(scratch.slots, segment.first + targets[number])
    kept = 0
    for number in range(count):
        target, place = targets[number], matches[number] & LOW_HALF
        while at(segment.starts, target + 1) <= place:
            target += 1
        shift = place - (matches[number] >> 32)
        slot, whole = shift & (SEEN_SLOTS - 1), shift << 32 | at(segment.starts, target + 1)
        if seen[slot + SEEN_SLOTS] != whole and copies[segment.first + target]:
            matches[kept], targets[kept] = shift, target
            kept += 1
        seen[slot] = seen[slot + SEEN_SLOTS] = whole

    profile = advance(scratch.profile, MARGIN * CODES)
    for number in range(kept):
        coming = smaller(number + DIAGONALS_AHEAD, kept - 1)
        start = larger(at(segment.starts, targets[coming]), matches[coming])
        for line in range(smaller(length, PREFETCHED_RESIDUES) // 64 + 2):
            prefetch(residues, start + 64 * line)
        shift, target = matches[number], targets[number]
        start, end = at(segment.starts, target), at(segment.starts, target + 1) - MARGIN
        first, last = larger(start - shift, 0), smaller(end - shift, length)
        stretch = best_stretch(profile, advance(residues, shift), first, last)
        found = keep_stretch(scratch, segment.first + target, stretch, start - shift, found)
    return found
