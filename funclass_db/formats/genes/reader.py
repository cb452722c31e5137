"""Queries from any file: proteins as they are, and DNA of any kind as its proteins."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike as OsPath
from typing import NamedTuple

from ...errors import InputError, NotFoundError
from ...limits import MAX_QUERY_RECORD_SIZE
from ...progress import log
from ...records import PathLike, SequenceRecord
from ..files.gff_rows import is_gff
from ..files.source import Source, name_of, open_source, rereadable
from ..genomes.reader import genome_contigs, genome_proteins, is_genome
from ..hits.reader import read_hits
from ..sequences.fasta import fasta_records, is_fasta
from ..sequences.fastq import fastq_records, is_fastq
from ..sequences.reader import entry_proteins
from ..sequences.residues import among_proteins, dna_among, peek, tidied
from ..sequences.translation import MYCOPLASMA_CODE, STANDARD_CODE, check_code, code_advice
from . import survey
from .blastx import Blastx, QueryHits, hit_file, is_blastx
from .prodigal import called_genes, gene_finder
from .transcripts import Search, as_gene, is_translatable, proteins_of, searched_transcripts

_TOLD = {
    "genome": "genes called as in one genome",
    "metagenome": "genes called as in a metagenome",
    "transcripts": "translated as coding DNA, in the frames that hits choose",
    "genes": "translated as coding DNA",
}
DNA_KINDS = tuple(_TOLD)
_ONLY_FOR_GFF = "separate contigs go only with a GFF3 file"
_NEEDS_HITS = (
    "these are no genes in frame, so their frames need the built-in search or blastx hits."
    " Give no other hits; or, to split them, give --base"
)


class Queries(NamedTuple):
    """`dna` and `genetic_code` are settings: given again, they read the file in the same way."""

    records: Iterator[SequenceRecord]
    dna: str | None = None
    """One of `DNA_KINDS`; None for proteins and annotated genomes."""
    genetic_code: int | None = None
    """None for proteins, and for a metagenome in which each contig has its own."""
    hits: Iterable[QueryHits] = ()
    """The given hits, as hits of the proteins. Read them after the records."""


@contextmanager
def open_queries(
    sequences: PathLike | Iterable[tuple[str, str]],
    *,
    dna: str | None = None,
    genetic_code: int | None = None,
    contigs: PathLike | None = None,
    search: Search | None = None,
    hits: PathLike | None = None,
    threads: int | None = None,
) -> Iterator[Queries]:
    """The proteins of `sequences`: a file, or pairs of name and sequence.

    `dna` and `genetic_code` are inferred from the start of the file unless given. `contigs` is
    the FASTA file of a GFF3. Frames are chosen by the `hits` if they are blastx's, and else by
    `search`, which gives the hits of each of some proteins. `threads` call genes.
    """
    if dna is not None and dna not in DNA_KINDS:
        raise NotFoundError("kind of DNA", dna, DNA_KINDS)
    if genetic_code is not None:
        check_code(genetic_code)
    with ExitStack() as stack:
        reader = _Reader(stack, dna, genetic_code, search if hits is None else None, threads)
        if hits is not None:
            hits = stack.enter_context(rereadable(hits))
            reader.blastx = hits if is_blastx(hits) else None
        if isinstance(sequences, str | OsPath):
            queries = reader.of_file(stack.enter_context(rereadable(sequences)), contigs)
        elif contigs is None:
            queries = reader.of_records(tidied(SequenceRecord(*each) for each in sequences))
        else:
            raise InputError(_ONLY_FOR_GFF, contigs)
        if reader.blastx and queries.dna != "transcripts":
            cause = "these are blastx hits: give the DNA that was searched, as transcripts or reads"
            raise InputError(cause, reader.blastx)
        yield queries if hits is None or reader.blastx else queries._replace(hits=read_hits(hits))


def dna_records(source: Source) -> Iterator[SequenceRecord] | None:
    """The file's sequences, whatever features it has. None if it is in no format for DNA."""
    if is_fasta(source):
        return tidied(fasta_records(source, MAX_QUERY_RECORD_SIZE))
    if is_fastq(source):
        return tidied(fastq_records(source))
    return genome_contigs(source) if is_genome(source) else None


@dataclass
class _Reader:
    stack: ExitStack
    dna: str | None
    code: int | None
    search: Search | None
    threads: int | None
    blastx: PathLike | None = None
    path: str | None = None

    @property
    def name(self) -> str:
        return self.path or "the sequences"

    def of_file(self, path: PathLike, contigs: PathLike | None) -> Queries:
        self.path, source = name_of(path), self.stack.enter_context(open_source(path))
        if contigs is not None and not is_gff(source):
            raise source.error(_ONLY_FOR_GFF)
        if is_genome(source):
            proteins, code = genome_proteins(source, self.code, contigs)
            if first := list(islice(proteins, 1)):
                return Queries(chain(first, proteins), None, code)
            source = self.stack.enter_context(open_source(path if contigs is None else contigs))
        if (records := dna_records(source)) is None:
            return Queries(entry_proteins(source))
        records = source.at_least_one(records, "it has no CDS features and no DNA")
        return self.of_records(records, is_fastq(source))

    def of_records(self, records: Iterator[SequenceRecord], are_reads: bool = False) -> Queries:
        sample, records = peek(records)
        # However short they are, reads are DNA, and so is what the user calls DNA.
        is_mostly_dna = 2 * sum(map(is_translatable, sample)) > len(sample)
        if not (dna_among(sample) or (is_mostly_dna and (are_reads or self.dna or self.blastx))):
            return Queries(map(among_proteins, records))
        # Enough for a whole genome, as an assembly may start with its shortest contigs.
        sample, records = peek(records, survey.LARGEST_GENOME, survey.LARGEST_GENOME // 100)
        names, dna = [r.name for r in sample], [r.sequence for r in sample if is_translatable(r)]
        kind = self.dna or ("transcripts" if self.blastx or are_reads else None)
        if kind in ("genome", "metagenome") or (not kind and survey.are_contigs(names, dna)):
            queries = self._of_contigs(records, dna)
        elif kind == "genes" or not (kind or self.search):
            queries = self._of_genes(records, dna)
        else:
            queries = self._of_transcripts(records, dna)
        assert queries.dna
        code = f"genetic code {queries.genetic_code or '11 or 4, by contig'}"
        told = f"{_TOLD[queries.dna]}, with {code}. `--dna` and `--genetic-code` change this"
        log.info("%s: %s", self.name, told)
        return queries

    def _of_genes(self, records: Iterator[SequenceRecord], dna: list[str]) -> Queries:
        inferred = survey.code_if_in_frame(dna)
        if not (inferred or self.dna or self.code):
            raise InputError(_NEEDS_HITS, self.path)
        code = self.code or inferred or STANDARD_CODE
        return Queries((as_gene(each, code, self.path) for each in records), "genes", code)

    def _of_transcripts(self, records: Iterator[SequenceRecord], dna: list[str]) -> Queries:
        code, converted = self.code or survey.likely_code(dna), None
        if self.blastx:
            given, converted = (self.stack.enter_context(hit_file()) for _ in range(2))
            for name, hits in read_hits(self.blastx):
                given.add(name, hits)
            read = Blastx(given, converted, code, name_of(self.blastx)).transcripts(records)
        elif self.search:
            read = searched_transcripts(records, code, self.search, self.path)
        else:
            raise InputError(_NEEDS_HITS, self.path)
        return Queries(proteins_of(read, self.name), "transcripts", code, converted or ())

    def _of_contigs(self, records: Iterator[SequenceRecord], dna: list[str]) -> Queries:
        code, genome = self.code, None
        if self.dna == "genome" or (not self.dna and survey.is_one_genome(dna)):
            genome, likely = dna, survey.likely_code(dna)
            code = code or likely
            if (code, likely) == (STANDARD_CODE, MYCOPLASMA_CODE):
                log.warning("%s: genes are cut short by stops; %s", self.name, code_advice(["TGA"]))
        genes = called_genes(records, gene_finder(genome, code, self.path), self.threads, self.name)
        return Queries(genes, "metagenome" if genome is None else "genome", code)
