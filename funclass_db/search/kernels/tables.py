"""Scores and alphabets, which the compiler folds into the kernels as constants."""

from string import ascii_uppercase

import numpy as np
from Bio.Align import substitution_matrices

from ..layout import BLANK, CODES, MARGIN, PLANES

GAP_OPEN, GAP_EXTEND = 11, 1
UNGAPPED_LAMBDA = 0.3176

# Robinson and Robinson's (1991) amino acid frequencies, in parts per thousand.
_FREQUENCIES = {
    "A": 78.05, "C": 19.25, "D": 53.64, "E": 62.95, "F": 38.56, "G": 73.77, "H": 21.99,
    "I": 51.42, "K": 57.44, "L": 90.19, "M": 22.43, "N": 44.87, "P": 52.03, "Q": 42.64,
    "R": 51.29, "S": 71.20, "T": 58.41, "V": 64.41, "W": 13.30, "Y": 32.16,
}  # fmt: skip
BACKGROUND = np.array([_FREQUENCIES.get(letter, 0.0) / 1000 for letter in ascii_uppercase])

_stand_ins = ascii_uppercase.translate(str.maketrans("UOJ", "CKL"))
_blosum = substitution_matrices.load("BLOSUM62")  # type: ignore[no-untyped-call]
BLOSUM = np.array([[_blosum[a][b] for b in _stand_ins] for a in _stand_ins], np.int8)
EXPECTED = BLOSUM @ BACKGROUND
"""Each letter's mean score against a protein of ordinary composition."""

FILTER_SCORES = np.full((CODES, CODES), -2, np.int8)
"""The prefilter's scores by code: doubled, and negative where either residue is masked."""
FILTER_SCORES[:BLANK, :BLANK] = 2 * BLOSUM
FILTER_SCORES[BLANK, :] = FILTER_SCORES[:, BLANK] = -8

_GROUPS = ("W", "A", "C", "D", "E", "FY", "G", "H", "IV", "KR", "LM", "N", "P", "Q", "S", "T")
NO_GROUP = len(_GROUPS)
GROUP = np.full(CODES, NO_GROUP, np.int8)
"""Seeds use 16 groups of letters. In a flank, anything else passes for the first and rarest."""
GROUP_SCORES = np.full((CODES, NO_GROUP), -2, np.int8)
for _number, _group in enumerate(_GROUPS):
    _members = [ascii_uppercase.index(letter) for letter in _group]
    GROUP[[code for code, letter in enumerate(_stand_ins) if letter in _group]] = _number
    _odds = np.exp(UNGAPPED_LAMBDA * BLOSUM[:, _members].astype(float))
    _mean_odds = np.average(_odds, axis=1, weights=BACKGROUND[_members])
    GROUP_SCORES[:BLANK, _number] = np.round(2 * np.log(_mean_odds) / UNGAPPED_LAMBDA)
GROUPS_BY_SCORE = np.argsort(-GROUP_SCORES, axis=1, kind="stable").astype(np.int8)

# By the weight of the seed: the offsets of its word, and of the nearest other residues.
_SHAPES = {4: (0, 1, 3, 4), 5: (0, 1, 3, 6, 7)}
WORD_OFFSETS = np.zeros((max(_SHAPES) + 1, max(_SHAPES)), np.int64)
FLANK_OFFSETS = np.zeros((max(_SHAPES) + 1, 2 * PLANES), np.int64)
for _weight, _shape in _SHAPES.items():
    WORD_OFFSETS[_weight, :_weight] = _shape
    _others = np.setdiff1d(np.arange(-MARGIN, MARGIN), _shape)
    _nearest = np.argsort(np.abs(_others - _shape[-1] / 2), kind="stable")
    FLANK_OFFSETS[_weight] = np.sort(_others[_nearest[: 2 * PLANES]])

MASK_WINDOW = 12
_MASK_ENTROPY = 1.9
_counts = np.arange(MASK_WINDOW + 1)
CONCENTRATION_STEP = np.diff(np.round(1000 * _counts * np.log2(_counts.clip(1)))).astype(np.int64)
"""What one more copy of a letter adds to a window's sum of 1000 n log2 n over its letters."""
MASK_CONCENTRATION = round(1000 * MASK_WINDOW * (np.log2(MASK_WINDOW) - _MASK_ENTROPY))

PRIOR_COUNTS = np.round(1000 * 60 * BACKGROUND).astype(np.int64)
"""Sixty ordinary residues join each count, since a short sample looks biased by chance."""
SCALES = np.linspace(1.0, 0.3, 8)
SCALED_ODDS = np.exp(UNGAPPED_LAMBDA * SCALES[:, None, None] * BLOSUM)
"""The odds of each pair of letters, at several fractions of the usual lambda."""
