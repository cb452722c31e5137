"""What a sequence says without any homologue: its residues, its start, its hydrophobic runs."""

from collections.abc import Sequence

import numpy as np

from .arrays import Floats, Ints

RESIDUES = b"ACDEFGHIKLMNPQRSTVWY"
START = 30
"""Signal and transit peptides lie within about this many residues of the start."""
HELIX = 19
"""The residues that it takes to cross a membrane."""
EMPHASIS = np.array([1.0] * 20 + [0.3] * 20 + [2.5] + [1.2] * 8)
"""How much each trait counts, once standardised."""

_CODES = np.full(256, len(RESIDUES))
_CODES[list(RESIDUES)] = range(len(RESIDUES))
# Kyte and Doolittle's hydropathy, in tenths so that sums are exact; 0 for any other letter.
_HYDROPATHY = np.array(
    [18, 25, -35, -35, 28, -4, -32, 45, -39, 38, 19, -35, -16, -35, -45, -8, -7, 42, -9, -13, 0.0]
)
_CHARGE = np.array([(each in b"KR") - (each in b"DE") for each in RESIDUES] + [0.0])


def traits(sequences: Sequence[str]) -> Floats:
    """For each sequence: composition overall and at the start, length, and signs of targeting."""
    found = np.zeros((len(sequences), len(EMPHASIS)))
    for line, codes in zip(found, map(encoded, sequences), strict=True):
        line[:20], line[20:40] = of_residues(codes), of_residues(codes[:START])
        line[40] = np.log1p(len(codes))
        if len(codes) >= HELIX:
            line[41:] = _targeting(codes)
    return found


def encoded(sequence: str) -> Ints:
    return _CODES[np.frombuffer(sequence.encode(), np.uint8)]


def of_residues(codes: Ints) -> Floats:
    counts = np.bincount(codes, minlength=len(RESIDUES))[: len(RESIDUES)] + 0.5
    roots: Floats = np.sqrt(counts / counts.sum())
    return roots


def _targeting(codes: Ints) -> list[float]:
    runs = np.convolve(_HYDROPATHY[codes], np.ones(HELIX), "valid") / (10 * HELIX)
    charges = _CHARGE[codes]
    acidic = np.append(charges[: 2 * START] < 0, True)
    return [
        runs.max(),  # a membrane helix
        np.sqrt(np.count_nonzero(runs > 1.6) / len(runs)),
        runs[:START].max(),  # a signal peptide
        np.sqrt(acidic.argmax()),  # a transit peptide: no acids, and arginines
        np.sqrt(np.count_nonzero(acidic[:START])),
        np.sqrt(np.count_nonzero(codes[:START] == RESIDUES.index(b"R"))),
        np.convolve(charges > 0, np.ones(7)).max(),  # a nuclear localisation signal
        charges.sum() / len(codes),
    ]
