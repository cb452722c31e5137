"""Queries, and a lab's own proteins, from any file that holds protein sequences."""

from collections.abc import Iterable, Iterator

from ...records import PathLike, SequenceRecord
from ..entries.flat import flat_chunks, is_flat, parse_chunk
from ..files.source import Source, open_source
from ..genomes.reader import genome_proteins, is_genome
from .fasta import fasta_records, is_fasta
from .fastq import is_fastq
from .residues import CALL_GENES, as_proteins


def read_sequences(path: PathLike) -> Iterator[SequenceRecord]:
    """The proteins of a FASTA, GenBank, EMBL, GFF3 or UniProt flat file, in order.

    A record that is not a protein comes with an empty sequence and its `problem`.
    """
    with open_source(path) as source:
        if is_fasta(source):
            yield from as_proteins(fasta_records(source), source.name)
        elif is_genome(source):
            proteins = genome_proteins(source).records
            yield from source.at_least_one(
                proteins, f"the genome has no CDS features: {CALL_GENES}"
            )
        elif is_fastq(source):
            raise source.error(f"these are FASTQ reads: once they are assembled, {CALL_GENES}")
        else:
            yield from entry_proteins(source)


def entry_proteins(source: Source) -> Iterator[SequenceRecord]:
    """Of a UniProt flat file, which is the last format to be tried."""
    if not is_flat(source):
        raise source.error(
            "this is not FASTA (whose records start with a '>' line), GenBank, EMBL or GFF3"
        )
    for chunk in flat_chunks(source):
        for entry in parse_chunk(chunk):
            yield SequenceRecord(entry.accession, entry.sequence, entry.name)


def clean_records(items: Iterable[tuple[str, str]]) -> Iterator[SequenceRecord]:
    """Pairs of name and sequence, under the same rules as FASTA."""
    return as_proteins((SequenceRecord(name, sequence) for name, sequence in items), None)
