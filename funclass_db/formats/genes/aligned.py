"""Genes from where proteins align to DNA, joined across frameshifts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ...records import GeneLocation, Hit
from ..sequences.translation import is_start
from .frames import Frames, Stretch

_LONGEST_GAP = 450
"""Bases between two alignments of one gene."""
_MOST_DRIFT = 30
"""Residues by which they may differ in their place on the subject, and a fifth of the gap."""
_NEAR_START = 150
"""Bases within which the subject's own start is preferred to an earlier start codon."""
_MOST_SHARED = 60
"""Bases that an alignment may share with a better gene, as neighbours do."""


class Alignment(NamedTuple):
    """Its stretch is no whole number of codons where the aligner itself allowed a frameshift."""

    stretch: Stretch
    hit: Hit


class AlignedGene(NamedTuple):
    parts: tuple[Stretch, ...]
    """In the order in which they are read, a new one after each frameshift, without the stop."""
    has_start: bool
    has_stop: bool
    chain: tuple[Alignment, ...] = ()
    """The alignments that show it, in order."""

    @property
    def extent(self) -> Stretch:
        return self.parts[0]._replace(end=self.parts[-1].end + 3 * self.has_stop)

    def protein(self, frames: Frames) -> str:
        """A stop that the gene runs through is X."""
        residues = "".join(map(frames.residues, self.parts)).replace("*", "X")
        return "M" + residues[1:] if self.has_start else residues

    def location(self, frames: Frames, contig: str) -> GeneLocation:
        start, end = frames.span(self.extent)
        lacks = not self.has_start, not self.has_stop
        return GeneLocation(contig, start + 1, end, self.extent.strand, *lacks)


def aligned_genes(
    frames: Frames, alignments: Sequence[Alignment], seeds: Iterable[Alignment]
) -> list[AlignedGene]:
    """The genes around the `seeds`, the best first. Any of the `alignments` may continue one."""
    by_subject = defaultdict(list)
    for each in sorted(alignments, key=lambda each: (-each.hit.bits, each)):
        by_subject[each.hit.subject, each.stretch.strand].append(each)
    chains = [_chain(each, by_subject[each.hit.subject, each.stretch.strand]) for each in seeds]
    chains.sort(key=lambda chain: (-sum(each.hit.bits for each in chain), chain))
    genes, taken = [], bytearray(frames.length)
    for chain in chains:
        aligned = chain[0].stretch._replace(end=max(each.stretch.end for each in chain))
        if taken.count(1, *frames.span(aligned)) <= min(_MOST_SHARED, aligned.length / 2):
            genes.append(_gene(frames, chain))
            start, end = frames.span(genes[-1].extent)
            taken[start:end] = b"\1" * (end - start)
    return genes


def _chain(seed: Alignment, of_subject: Sequence[Alignment]) -> list[Alignment]:
    """The seed and the alignments that continue it, in the order of the DNA."""
    chain = [seed]
    for member in chain:
        chain += [each for each in of_subject if each not in chain and continues(member, each)]
    return sorted(chain)


def continues(one: Alignment, other: Alignment) -> bool:
    """Whether the DNA and the subject advance alike between them, unlike in a repeat."""
    first, second = sorted([one, other])
    gap = second.stretch.start - first.stretch.end
    subject_gap = second.hit.subject_start - first.hit.subject_end - 1
    drift = abs(gap / 3 - subject_gap)
    advances = second.hit.subject_start > first.hit.subject_start
    return advances and gap <= _LONGEST_GAP and drift <= _MOST_DRIFT + max(gap, 0) / 15


def _gene(frames: Frames, chain: Sequence[Alignment]) -> AlignedGene:
    parts: list[Stretch] = []
    for stretch in _in_turn(chain):
        parts[-1:] = _joined(frames, parts[-1], stretch) if parts else [stretch]
    start, has_start = _start(frames, parts[0], chain[0].hit.subject_start)
    parts[0] = parts[0]._replace(start=start)
    # An aligner may take in the final stop.
    last_codon = parts[-1]._replace(start=parts[-1].end - 3, end=parts[-1].end - 3)
    parts[-1] = parts[-1]._replace(end=frames.between_stops(last_codon).end)
    return AlignedGene(tuple(parts), has_start, parts[-1].end + 3 <= frames.length, tuple(chain))


def _in_turn(chain: Sequence[Alignment]) -> Iterator[Stretch]:
    """Stretches of one frame each, none inside another."""
    waiting = [each.stretch for each in chain]
    while waiting:
        one, *waiting = sorted(waiting)
        if one.length % 3:  # Only the frames of its two ends are known.
            waiting += [one._replace(end=one.start + 3), one._replace(start=one.end - 3)]
        elif waiting and (inner := waiting[0]).end <= one.end:
            # A second frameshift undid the first, and the alignment ran on between the two.
            before = one._replace(end=inner.start - (inner.start - one.start) % 3)
            after = one._replace(start=inner.end + (one.end - inner.end) % 3)
            yield from [before] if before.length > 0 else []
            waiting += [after] if after.length > 0 else []
        else:
            yield one


def _joined(frames: Frames, first: Stretch, second: Stretch) -> list[Stretch]:
    """Changes frame where the fewest stops are read, as near as can be to where the two meet."""
    if first.frame == second.frame:
        return [first._replace(end=max(first.end, second.end))]
    low, high = sorted([first.end, second.start])
    low = max(low - (low - first.start) % 3, first.start + 3)
    ends = range(low, max(min(high, second.end - 5), low) + 1, 3)
    shift = (second.start - first.start) % 3
    before = frames.residues(first._replace(start=low, end=ends[-1]))
    after = frames.residues(second._replace(start=low + shift, end=ends[-1] + shift))
    gained = ((a == "*") - (b == "*") for a, b in zip(before, after, strict=False))
    stops = zip(accumulate(gained, initial=0), ends, strict=False)
    _, end = min(stops, key=lambda each: (each[0], abs(2 * each[1] - low - high)))
    # A shift of two bases is most often one base lost, so the next codon starts a base early.
    start = end + (1 if shift == 1 else -1)
    return [first._replace(end=end), second._replace(start=start, end=max(second.end, start + 3))]


def _start(frames: Frames, first: Stretch, subject_start: int) -> tuple[int, bool]:
    """Where the gene starts, and whether that is at a start codon."""
    opening = frames.between_stops(first).start
    starts = [
        at
        for at in range(opening, first.start + 1, 3)
        if is_start(frames.bases(first._replace(start=at, end=at + 3)), frames.code)
    ]
    expected = first.start - 3 * max(subject_start - 1, 0)
    if not starts or (opening < 3 and starts[0] > 2 and expected < 0):
        return opening, False
    return (
        expected if expected in starts and expected - starts[0] <= _NEAR_START else starts[0]
    ), True
