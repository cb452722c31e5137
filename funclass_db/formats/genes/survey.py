"""What the start of a file says about all its DNA: the kind, and the genetic code."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from math import sqrt

from ..sequences.residues import code_if_genes
from ..sequences.translation import MYCOPLASMA_CODE, STANDARD_CODE, is_start
from .frames import Frames

LARGEST_GENOME = 16_000_000
"""Bases. The largest prokaryotes have about as many."""
SMALLEST_GENOME = 100_000
"""Bases that Prodigal needs to learn a genome's own model well."""

_DRAWS = 60
_SAMPLE_BASES = 300_000
_LEAST_GAIN = 5_000
"""Bases. A gene or two, such as a selenoprotein's, are no evidence of another code."""
_LONGEST_TRANSCRIPT = 10_000
"""Bases. Few are longer, and a third of a file must be for it to count as contigs."""
_SHORTEST_OPERON = 3_000
_ASSEMBLED = re.compile(r"NODE_[0-9]+_length_[0-9]+_cov_[0-9.]+|k[0-9]+_[0-9]+")
"""How SPAdes and MEGAHIT name contigs. rnaSPAdes adds a gene and an isoform."""
_MOST_GC_SPREAD = 0.05
_MOST_GC_OF_CODE_4 = 0.45


def are_contigs(names: Sequence[str], dna: Sequence[str]) -> bool:
    """Whether an assembler named them, or a third of the DNA is in records of several genes."""
    if all(map(_ASSEMBLED.fullmatch, names)):
        return True
    votes = sum(count for each, count in _drawn(dna).items() if _has_several_genes(each))
    return votes >= _DRAWS / 3


def _has_several_genes(dna: str) -> bool:
    if len(dna) < _SHORTEST_OPERON:
        return False
    start = dna[:_LONGEST_TRANSCRIPT]
    covered, longest = _open_bases(start, STANDARD_CODE, 100)
    # So long a record is a contig, however few genes it has, unless it is one giant gene.
    return (covered if start == dna else len(start)) - longest > len(start) / 2


def is_one_genome(contigs: Sequence[str]) -> bool:
    """Whether they have a genome's size, and differ in G and C no more than a genome's contigs."""
    total = sum(map(len, contigs))
    if not SMALLEST_GENOME <= total < LARGEST_GENOME:
        return False
    shares = [(_gc(each), len(each)) for each in contigs]
    mean = sum(share * length for share, length in shares) / total
    spread = sqrt(sum((share - mean) ** 2 * length for share, length in shares) / total)
    return spread <= _MOST_GC_SPREAD


def code_if_in_frame(dna: Sequence[str]) -> int | None:
    """None unless the records are genes that start in frame."""
    return code_if_genes(list(_drawn(dna)))


def likely_code(dna: Sequence[str]) -> int:
    """Mycoplasma's code if long genes fill the DNA only when TGA is no stop; else the usual one.

    DNA rich in G and C has few other stops, so that it would seem so by chance.
    """
    drawn = list(_drawn(dna))
    are_whole = 2 * sum(is_start(each[:3], STANDARD_CODE) for each in drawn) > len(drawn)
    sample = [each[: _SAMPLE_BASES // len(drawn)] for each in drawn]
    if are_whole and (code := code_if_in_frame(dna)):
        return code
    if _gc("".join(sample)) > _MOST_GC_OF_CODE_4:
        return STANDARD_CODE
    usual, other = (
        sum(_open_bases(each, candidate, 250)[0] for each in sample)
        for candidate in (STANDARD_CODE, MYCOPLASMA_CODE)
    )
    is_gain = other > max(1.5 * usual, sum(map(len, sample)) / 3, usual + _LEAST_GAIN)
    return MYCOPLASMA_CODE if is_gain else STANDARD_CODE


def _drawn(dna: Sequence[str]) -> Counter[str]:
    """Records at even steps through the bases, whatever their order, with how often each is met."""
    by_length = sorted(dna, key=lambda each: (len(each), each))
    ends = list(accumulate(map(len, by_length)))
    steps = ((draw + 0.5) * ends[-1] / _DRAWS for draw in range(_DRAWS))
    return Counter(by_length[bisect_right(ends, base)] for base in steps)


def _open_bases(dna: str, code: int, codons: int) -> tuple[int, int]:
    """The bases in open frames of so many `codons` or more, and those in the longest."""
    frames, covered, longest = Frames(dna, code), bytearray(len(dna)), 0
    for stretch in frames.open_stretches(codons):
        start, end = frames.span(stretch)
        covered[start:end] = b"\1" * (end - start)
        longest = max(longest, end - start)
    return covered.count(1), longest


def _gc(dna: str) -> float:
    return (dna.count("G") + dna.count("C")) / max(len(dna) - dna.count("N"), 1)
