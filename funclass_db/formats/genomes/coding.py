"""What GenBank and GFF3 have in common: naming a CDS, and getting its protein from the DNA."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...limits import MAX_CONTIG_LENGTH, MAX_SEQUENCE_LENGTH
from ...records import GeneLocation, SequenceRecord
from ..files.source import Source
from ..sequences.residues import checked_translation, letters_of
from ..sequences.translation import reverse_complement, translate

PSEUDOGENE = "not a protein: a pseudogene"

_TRANSL_EXCEPT = re.compile(r"\(pos:(.+?),aa:(\w+)\)")


class Proteins(NamedTuple):
    records: Iterator[SequenceRecord]
    code: int
    """The genetic code of the genes for which the file states none."""


class CdsNames:
    """Names each CDS by its locus tag or, where that is absent or taken, the next best id."""

    def __init__(self) -> None:
        self.taken: set[str] = set()

    def of(self, qualifiers: Mapping[str, str], line: int) -> str:
        ids = (qualifiers.get(key, "") for key in ("locus_tag", "protein_id", "ID", "gene"))
        free = (name for each in ids if (name := "_".join(each.split())) and name not in self.taken)
        name = next(free, f"CDS_line_{line}")
        self.taken.add(name)
        return name


class Contig:
    """The lines of one DNA sequence, gathered up to the limit."""

    def __init__(self, source: Source, line: int) -> None:
        self.source, self.line, self.text = source, line, io.StringIO()

    def add(self, text: str) -> None:
        self.text.write(letters_of(text))
        if self.text.tell() > MAX_CONTIG_LENGTH:
            raise self.source.error(f"this contig is over {MAX_CONTIG_LENGTH:,} bases", self.line)

    def letters(self) -> str:
        return self.text.getvalue()


class Exon(NamedTuple):
    """A slice of a contig. One that crosses the origin of a circle may end past its length."""

    start: int
    end: int
    is_reverse: bool


def location_of(
    name: str, length: int, exons: Sequence[Exon], lacks_start: bool, lacks_stop: bool
) -> GeneLocation:
    """The span of the exons. Across the origin of a circle, it ends past the contig's `length`."""
    start, end = min(each.start for each in exons), max(each.end for each in exons)
    rising = exons[::-1] if exons[0].is_reverse else exons
    turns_back = any(after.start < before.start for before, after in pairwise(rising))
    is_shorter_across = 0 < rising[-1].end + length - rising[0].start < end - start
    if turns_back and is_shorter_across and len({each.is_reverse for each in exons}) == 1:
        start, end = rising[0].start, rising[-1].end + length
    strand = -1 if exons[0].is_reverse else 1
    return GeneLocation(name, start + 1, end, strand, lacks_start, lacks_stop)


class Gene(NamedTuple):
    contig: str
    exons: Sequence[Exon]
    """In the order in which they are read."""
    phase: int
    has_start: bool
    """False for a fragment, whose first codon is no start codon."""

    def dna(self) -> str:
        """From the first whole codon, and no further than shows the protein to be too long."""
        dna, length = "", len(self.contig)
        for start, end, is_reverse in self.exons:
            start, end = start % length, start % length + end - start
            piece = self.contig[start:end] + self.contig[: max(end - length, 0)]
            dna += reverse_complement(piece) if is_reverse else piece
            if len(dna) > 4 * MAX_SEQUENCE_LENGTH:
                break
        return dna[self.phase : 4 * MAX_SEQUENCE_LENGTH]

    def codon_at(self, position: int) -> int:
        """The index of the codon that holds a base of the contig, both counted from 0."""
        before = -self.phase
        for start, end, is_reverse in self.exons:
            offset = (end - 1 - position if is_reverse else position - start) % len(self.contig)
            if offset < end - start and before + offset >= 0:
                return (before + offset) // 3
            before += end - start
        raise ValueError(position)


def protein_of(
    record: SequenceRecord, gene: Gene, qualifiers: Mapping[str, str], code: int
) -> SequenceRecord:
    """The record with the gene's translation, or with the reason why it has none."""
    from Bio.Data.CodonTable import TranslationError, unambiguous_dna_by_id

    try:
        code, dna = int(qualifiers.get("transl_table", code)), gene.dna()
        residues = list(translate(dna, code))
        starts = unambiguous_dna_by_id[code].start_codons
    except (KeyError, TranslationError, ValueError):
        return record._replace(problem="not a protein: its DNA cannot be translated")
    if gene.has_start and not gene.phase and dna[:3].replace("U", "T") in starts:
        residues[0] = "M"
    try:
        for index, residue in _exceptions(gene, qualifiers.get("transl_except", "")).items():
            residues[index : index + 1] = residue
    except (KeyError, ValueError):
        return record._replace(problem="not a protein: its transl_except names no codon of it")
    return checked_translation(record._replace(sequence="".join(residues).rstrip("*")), dna, code)


def _exceptions(gene: Gene, text: str) -> dict[int, str]:
    """By codon, the residues that `transl_except` gives, such as selenocysteine."""
    from Bio.Data.IUPACData import protein_letters_3to1_extended

    letters = {**protein_letters_3to1_extended, "Term": "*", "Other": "X"}
    found = {}
    for location, name in _TRANSL_EXCEPT.findall("".join(text.split())):
        # Whichever strand it is on, and even if an intron parts it, any base places a codon.
        first_number = "".join(re.findall("[0-9]+", location)[:1])
        found[gene.codon_at(int(first_number) - 1)] = letters[name.capitalize()]
    if text and not found:
        raise ValueError(text)
    return found
