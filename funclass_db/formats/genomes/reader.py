"""Annotated genomes: their proteins, and copies with notes added."""

from collections.abc import Callable, Iterator, Sequence
from typing import TextIO

from ...records import PathLike, SequenceRecord
from ..files.gff_rows import is_gff
from ..files.source import Source, open_source
from ..sequences.residues import CALL_GENES
from .genbank import annotate_genbank, genbank_proteins, is_genbank
from .gff import annotate_gff, gff_proteins


def is_genome(source: Source) -> bool:
    return is_gff(source) or is_genbank(source)


def genome_proteins(source: Source) -> Iterator[SequenceRecord]:
    proteins = gff_proteins(source) if is_gff(source) else genbank_proteins(source)
    return source.at_least_one(proteins, f"the genome has no CDS features: {CALL_GENES}")


def annotate_copy(source: PathLike, out: TextIO, notes: Callable[[str], Sequence[str]]) -> int:
    """Copy a GenBank, EMBL or GFF3 file, adding `notes(name)` to each CDS.

    The names are those that `read_sequences` gives. Returns how many CDS got a note.
    """
    with open_source(source) as genome:
        if not is_genome(genome):
            raise genome.error("only a GenBank, EMBL or GFF3 file can be annotated")
        return (annotate_gff if is_gff(genome) else annotate_genbank)(genome, out, notes)
