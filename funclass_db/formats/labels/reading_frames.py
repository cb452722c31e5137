"""The genes in a short stretch of DNA that is known to be coding."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product
from math import log, prod
from typing import NamedTuple

from ...records import Region
from ..sequences.residues import is_dna
from ..sequences.translation import inner_stops, is_start, reverse_complement, translate

_LONGEST_OPERON = 50_000
_SHORTEST_GENE = 240
_MOST_OVERLAP = 24
_LEAST_CODING_OF_GENE, _LEAST_CODING_OF_OPERON = 0.6, 0.8
_ODDS_OF_GIVEN_STRAND = log(20)
_FROM_START = re.compile(r"(?:...)*?([AGT]TG)")
_PER_THOUSAND = dict(
    zip(
        "ACDEFGHIKLMNPQRSTVWY",
        (83, 14, 55, 67, 39, 71, 23, 59, 58, 97, 24, 41, 47, 39, 55, 66, 54, 69, 11, 29),
        strict=True,
    )
)
"""The residues of Swiss-Prot."""


class _Frame(NamedTuple):
    score: float
    """Log odds of a protein against random DNA. Length alone misleads in GC-rich genes."""
    place: Region


def coding_parts(letters: str, code: int) -> list[str]:
    """The open reading frames of the likelier strand, if they make up most of the DNA.

    A gene in frame, or what is no DNA, comes back whole.
    """
    if not is_dna(letters):
        return [letters]
    forward = letters.replace("U", "T")
    stops = len(inner_stops(forward, code))
    if not stops or (stops == 1 and is_start(forward[:3], code)):  # as with a selenocysteine
        return [letters]
    if len(forward) > _LONGEST_OPERON:
        return []
    odds = _residue_odds(forward, code)
    priors = {reverse_complement(forward): 0.0, forward: _ODDS_OF_GIVEN_STRAND}
    frames = {strand: _best_frames(strand, code, odds) for strand in priors}
    strand = max(priors, key=lambda each: priors[each] + sum(f.score for f in frames[each]))
    genes: list[Region] = []
    for start, end in sorted(frame.place for frame in frames[strand]):
        # A frame's first start codon may lie deep within the gene before it.
        inside = genes[-1].end - _MOST_OVERLAP - start if genes else 0
        gene = (
            _from_start(strand, start - 1 + inside // 3 * 3, end)
            if inside > 0
            else Region(start, end)
        )
        genes += [gene] if gene else []
    least = _LEAST_CODING_OF_OPERON if genes[1:] else _LEAST_CODING_OF_GENE
    if sum(each.length for each in genes) < least * len(strand):
        return []
    return [strand[start - 1 : end] for start, end in genes]


def _residue_odds(dna: str, code: int) -> dict[str, float]:
    strong = (dna.count("G") + dna.count("C") + 1) / (len(dna) + 2)
    by_chance = dict.fromkeys([*_PER_THOUSAND, "*"], 0.0)
    for codon in product("ACGT", repeat=3):
        chance = prod(strong / 2 if base in "GC" else (1 - strong) / 2 for base in codon)
        by_chance[translate("".join(codon), code)] += chance
    return {each: log(share / 1000 / by_chance[each]) for each, share in _PER_THOUSAND.items()}


def _best_frames(dna: str, code: int, odds: dict[str, float]) -> list[_Frame]:
    """Those that are like proteins, and do not lie mostly within a better one."""
    best: list[_Frame] = []
    for each in sorted(_open_frames(dna, code, odds), reverse=True):
        shared = sum(each.place.overlap(other.place) for other in best)
        if each.score > 0 and 2 * shared < each.place.length:
            best.append(each)
    return best


def _open_frames(dna: str, code: int, odds: dict[str, float]) -> Iterator[_Frame]:
    """Each from its first start codon; one that spans the DNA needs none."""
    for shift in range(3):
        residues = translate(dna[shift:], code).rstrip("*")
        for between_stops in re.finditer(r"[^*]+", residues):
            start, end = (shift + 3 * each for each in between_stops.span())
            is_whole = between_stops[0] == residues
            if place := Region(start + 1, end) if is_whole else _from_start(dna, start, end):
                counts = Counter(between_stops[0][-place.length // 3 :])
                yield _Frame(sum(odds.get(each, 0) * n for each, n in counts.items()), place)


def _from_start(dna: str, offset: int, end: int) -> Region | None:
    found = _FROM_START.match(dna, offset, end)
    if not found or end - found.start(1) < _SHORTEST_GENE:
        return None
    return Region(found.start(1) + 1, end)
