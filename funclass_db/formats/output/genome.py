"""A run's calls in a genome: a copy of an annotated one, or bare DNA with the genes found on it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TextIO

from ...errors import InputError
from ...progress import log
from ...records import ClassScores, PathLike, SequenceRecord
from ...results import Disagreement, Outcome
from ...scheme import Scheme
from ..files.gff_rows import is_gff
from ..files.source import name_of, open_source, rereadable
from ..genes.reader import dna_records
from ..genes.transcripts import is_translatable
from ..genomes.copying import copy_with_qualifiers
from ..genomes.qualifiers import Qualifiers
from ..genomes.reader import has_coding_sequences, is_genome
from ..sequences.residues import dna_among, peek
from .called_genes import CalledGene, CalledGenes, write_flat, write_gff
from .gene_annotation import GeneAnnotator

GENOME_FORMATS = ("gff3", "genbank", "embl")


def genome_format(genome: PathLike, wanted: str | None = None) -> str:
    """The one of `GENOME_FORMATS` that will be written. Ask before a long run, to fail early."""
    with open_source(genome) as source:
        if not is_genome(source):
            if not dna_among(peek(dna_records(source) or iter(()))[0]):
                raise source.error("is no DNA, GenBank, EMBL or GFF3 file to write the calls into")
            return wanted or "gff3"
        own = "gff3" if is_gff(source) else "embl" if source.head[:3] == "ID " else "genbank"
        if wanted not in (None, own) and has_coding_sequences(source):
            raise source.error(f"an annotated {own} file is copied as {own}, and not as {wanted}")
    return wanted or own


def write_genome(
    genome: PathLike,
    out: TextIO,
    outcomes: Iterable[Outcome],
    scheme: Scheme,
    *,
    format: str | None = None,
    genetic_code: int | None = None,
) -> list[Disagreement]:
    """Writes the `genome` with the calls, and returns where they disagree with it.

    Bare DNA needs the locations of the queries, and the `genetic_code` that they were read with.
    """
    annotator = GeneAnnotator(scheme)
    by_name = {each.submission.name: _less_evidence(each) for each in outcomes}
    annotated = set()

    def additions(name: str, stated: Qualifiers) -> Qualifiers:
        if name not in by_name or not by_name[name].calls:
            return []
        annotated.add(name)
        return annotator.additions(by_name[name], stated)

    with rereadable(genome) as path:
        format = genome_format(path, format)
        with open_source(path) as source:
            is_bare = not (is_genome(source) and has_coding_sequences(source))
        if is_bare:
            by_contig = _by_contig(by_name.values())
            genes = CalledGenes(
                lambda: _dna(path), by_contig, genetic_code, additions, name_of(path)
            )
            write_gff(genes, out) if format == "gff3" else write_flat(genes, out, format)
        else:
            with open_source(path) as source:
                copy_with_qualifiers(source, out, additions)
    if not annotated and any(each.calls for each in by_name.values()):
        raise InputError("none of its genes has a call in this run", name_of(genome))
    if found := annotator.disagreements:
        count = len({each.query for each in found})
        log.warning("%s: %d genes keep an annotation that their call disagrees with", genome, count)
    return found


def _less_evidence(outcome: Outcome) -> Outcome:
    """A whole genome's outcomes are held, so each keeps only what is written."""
    cited = {call.best_hit.subject for call in outcome.calls}
    hits = tuple(h for h in outcome.hits + outcome.own_hits if h.private and h.subject in cited)
    submission = outcome.submission._replace(hits=None)
    return replace(outcome, submission=submission, verdict=ClassScores(), hits=hits, own_hits=())


def _by_contig(outcomes: Iterable[Outcome]) -> dict[str, list[CalledGene]]:
    genes = defaultdict(list)
    for query in (each.submission for each in outcomes):
        if query.location and query.sequence:
            genes[query.location.contig].append(
                CalledGene(query.name, query.sequence, query.location)
            )
    return genes


def _dna(path: PathLike) -> Iterator[SequenceRecord]:
    with open_source(path) as source:
        yield from filter(is_translatable, dna_records(source) or ())
