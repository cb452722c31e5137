"""Keep biased composition from passing for homology."""

from ..layout import BLANK, I8, I64, MASKED, U8
from .machine import at, kernel, larger, smaller, stack_words
from .tables import (
    BLOSUM,
    CONCENTRATION_STEP,
    EXPECTED,
    MASK_CONCENTRATION,
    MASK_WINDOW,
    PRIOR_COUNTS,
    SCALED_ODDS,
    SCALES,
)

LETTER = MASKED - 1
BIAS_REACH = 20
SCALE_COUNT = len(SCALES)


@kernel
def mask(sequence: U8, length: int) -> None:
    """Flag every window of low entropy, in the manner of Wootton and Federhen's SEG."""
    counts = stack_words(MASKED)
    for letter in range(MASKED):
        counts[letter] = 0
    concentration = flagged = 0
    for end in range(length):
        if end >= MASK_WINDOW:
            leaving = at(sequence, end - MASK_WINDOW) & LETTER
            counts[leaving] -= 1
            concentration -= CONCENTRATION_STEP[counts[leaving]]
        entering = at(sequence, end) & LETTER
        concentration += CONCENTRATION_STEP[counts[entering]]
        counts[entering] += 1
        if concentration >= MASK_CONCENTRATION:
            for position in range(larger(flagged, end + 1 - MASK_WINDOW), end + 1):
                sequence[position] = at(sequence, position) | MASKED
            flagged = end + 1


@kernel
def local_bias(query: U8, length: int, bias: I8) -> None:
    """The prefilter's penalty for residues that resemble their surroundings (Hauser 2016)."""
    for position in range(length):
        letter = at(query, position)
        if letter & MASKED:
            continue
        start, end = larger(position - BIAS_REACH, 0), smaller(position + BIAS_REACH + 1, length)
        total = -BLOSUM[letter, letter]
        for other in range(start, end):
            total += BLOSUM[letter, at(query, other) & LETTER]
        excess = (total - (end - start - 1) * EXPECTED[letter]) / (2 * BIAS_REACH)
        bias[position] = 32 - int(32.5 + 2 * excess)


@kernel
def count_letters(sequence: U8, start: int, end: int, counts: I64) -> float:
    """Count the unmasked residues of each letter in thousandths, and return their total."""
    for code in range(2 * MASKED):
        counts[code] = 0
    for position in range(start, end):
        counts[at(sequence, position)] += 1000
    total = 0.0
    for letter in range(BLANK):
        counts[letter] += PRIOR_COUNTS[letter]
        total += counts[letter]
    return total


@kernel
def score_scale(first: I64, second: I64, pairs: float) -> float:
    """Lambda for two compositions as a fraction of the usual one, at most 1 (Schäffer 2001).

    Lambda is where the mean odds of a random pair of residues is 1.
    """
    previous = 0.0
    for step in range(SCALE_COUNT):
        odds = 0.0
        for one in range(BLANK):
            row = 0.0
            for other in range(BLANK):
                row += SCALED_ODDS[step, one, other] * second[other]
            odds += row * first[one]
        # Divided by the scale, the excess is nearly linear in it.
        excess = (odds / pairs - 1) / SCALES[step]
        if excess <= 0:
            if step == 0:
                return 1.0
            share = excess / (excess - previous)
            return float(SCALES[step] + share * (SCALES[step - 1] - SCALES[step]))
        previous = excess
    return float(SCALES[SCALE_COUNT - 1])
