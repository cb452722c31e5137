"""A frameshift near a gene's end leaves a piece too short to have a hit by itself.

Joined to the aligned part, the right frame of it lengthens the alignment.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...records import Hit
from .aligned import AlignedGene, Alignment
from .frames import Frames, Stretch

_SHORTEST = 8
"""Codons of a piece that is worth trying."""
_SLACK = 20
"""Codons by which the gene may be longer than its subject."""
_LEAST_GAIN = 7
"""Bits."""


class Splice(NamedTuple):
    """An alignment at one end of a gene, and the DNA beyond it in another frame."""

    anchor: Alignment
    piece: Stretch

    @property
    def is_upstream(self) -> bool:
        return self.piece.start < self.anchor.stretch.start

    def residues(self, frames: Frames) -> str:
        return "".join(map(frames.residues, sorted([self.anchor.stretch, self.piece])))

    def alignments(self, hits: Sequence[Hit]) -> list[Alignment]:
        """That of the piece, if the `hits` of the residues show that it continues the anchor."""
        old, piece = self.anchor.hit, self.piece
        new = next((each for each in hits if each.subject == old.subject), old)
        if self.is_upstream:
            piece = piece._replace(start=piece.start + 3 * new.query_start - 3)
            new = new._replace(subject_end=old.subject_start - 1)
        else:
            piece = piece._replace(end=piece.start + 3 * new.query_end - self.anchor.stretch.length)
            new = new._replace(subject_start=old.subject_end + 1)
        if new.bits - old.bits < _LEAST_GAIN or piece.length < 3 * _SHORTEST:
            return []
        return [Alignment(piece, new._replace(bits=new.bits - old.bits, evalue=math.inf))]


def splices(frames: Frames, gene: AlignedGene) -> Iterator[Splice]:
    """At each end where the gene stops short of its subject, though the DNA goes on."""
    if not gene.chain:
        return
    first, last = gene.chain[0], max(gene.chain, key=lambda each: each.stretch.end)
    strand, start, end = first.stretch.strand, first.stretch.start, last.stretch.end
    before, after = first.hit.subject_start - 1, last.hit.subject_length - last.hit.subject_end
    for shift in (1, -1):
        if 3 * before > start - gene.extent.start or not gene.has_start:
            codons = min(before + _SLACK, (start + shift) // 3)
            if min(codons, before) >= _SHORTEST:
                yield Splice(first, Stretch(strand, start + shift - 3 * codons, start + shift))
        if 3 * after > gene.parts[-1].end - end or not gene.has_stop:
            codons = min(after + _SLACK, (frames.length - end - shift) // 3)
            if min(codons, after) >= _SHORTEST:
                yield Splice(last, Stretch(strand, end + shift, end + shift + 3 * codons))
