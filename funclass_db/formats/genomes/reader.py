"""Annotated genomes: their proteins and their contigs."""

from collections.abc import Iterator
from itertools import takewhile

from ...records import PathLike, SequenceRecord
from ..files.gff_rows import gff_row, is_gff, starts_fasta
from ..files.source import Source
from ..sequences.translation import STANDARD_CODE
from .coding import Proteins
from .genbank import genbank_contigs, genbank_proteins, is_genbank, walk
from .gff import gff_contigs, gff_proteins
from .gff_features import CDS_TYPES


def is_genome(source: Source) -> bool:
    return is_gff(source) or is_genbank(source)


def genome_proteins(
    source: Source, code: int | None = None, fasta: PathLike | None = None
) -> Proteins:
    """`code` is for the genes that state none, and `fasta` holds the contigs of a GFF3."""
    if is_gff(source):
        return gff_proteins(source, code, fasta)
    return Proteins(genbank_proteins(source, code or STANDARD_CODE), code or STANDARD_CODE)


def has_coding_sequences(source: Source) -> bool:
    if not is_gff(source):
        return any(feature for _, _, feature in walk(source))
    lines = takewhile(lambda each: not starts_fasta(each[1]), source.lines())
    return any(row.type in CDS_TYPES for n, text in lines if (row := gff_row(text, n, source)))


def genome_contigs(source: Source) -> Iterator[SequenceRecord]:
    return gff_contigs(source, source.lines()) if is_gff(source) else genbank_contigs(source)
