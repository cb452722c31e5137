"""The six reading frames of a piece of DNA."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..sequences.translation import reverse_complement, translate


class Stretch(NamedTuple):
    """Whole codons, as a slice of one strand. The strand -1 is the reverse complement."""

    strand: int
    start: int
    end: int

    @property
    def frame(self) -> tuple[int, int]:
        return self.strand, self.start % 3

    @property
    def length(self) -> int:
        return self.end - self.start


class Frames:
    def __init__(self, dna: str, code: int) -> None:
        self.code, self.length = code, len(dna)
        self._strands = {1: dna, -1: reverse_complement(dna)}

    @cached_property
    def _translations(self) -> dict[tuple[int, int], str]:
        return {each.frame: translate(self.bases(each), self.code) for each in self.whole()}

    def whole(self) -> list[Stretch]:
        """The six frames, from end to end."""
        return [
            Stretch(strand, offset, self.length - (self.length - offset) % 3)
            for strand in self._strands
            for offset in range(3)
        ]

    def bases(self, stretch: Stretch) -> str:
        return self._strands[stretch.strand][stretch.start : max(stretch.end, 0)]

    def residues(self, stretch: Stretch) -> str:
        return self._translations[stretch.frame][stretch.start // 3 : max(stretch.end, 0) // 3]

    def span(self, stretch: Stretch) -> tuple[int, int]:
        """As a slice of the DNA that was given."""
        if stretch.strand == 1:
            return stretch.start, stretch.end
        return self.length - stretch.end, self.length - stretch.start

    def open_stretches(self, codons: int) -> Iterator[Stretch]:
        """Those between stops that have at least so many `codons`."""
        for (strand, offset), residues in self._translations.items():
            for found in re.finditer(rf"(?<![^*])[^*]{{{codons},}}", residues):
                yield Stretch(strand, offset + 3 * found.start(), offset + 3 * found.end())

    def between_stops(self, stretch: Stretch) -> Stretch:
        """Extended both ways, up to a stop or the end of the DNA."""
        residues, offset = self._translations[stretch.frame], stretch.start % 3
        first = residues.rfind("*", 0, stretch.start // 3) + 1
        stop = residues.find("*", stretch.end // 3)
        last = len(residues) if stop < 0 else stop
        return Stretch(stretch.strand, offset + 3 * first, offset + 3 * last)
