"""Genes on prokaryotic contigs, called by Pyrodigal."""

import warnings
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING, Any

from ...errors import InputError
from ...progress import log
from ...records import GeneLocation, SequenceRecord
from ...support.parallel import parallel_map
from ..sequences.residues import among_proteins, checked_protein, peek
from .transcripts import is_translatable

if TYPE_CHECKING:
    from pyrodigal import GeneFinder

NO_GENE = "no gene was found on this contig"

_BATCH_BASES = 4_000_000
_LEAST_CODING = 0.6
"""Share of the bases. Prokaryotes have about 0.9."""


def gene_finder(genome: Sequence[str] | None, code: int | None, path: str | None) -> "GeneFinder":
    """Trained on the `genome`; without one, it picks one of Prodigal's models for each contig.

    No gene runs across a gap of unknown bases.
    """
    try:
        import pyrodigal
    except ImportError:
        raise InputError(
            "these are contigs, and calling their genes needs Pyrodigal: "
            "pip install 'funclass_db[genes]'. Or give their proteins",
            path,
        ) from None
    if code and code not in pyrodigal.TRANSLATION_TABLES:
        raise InputError(f"Pyrodigal cannot call genes with genetic code {code}", path)
    table: Any = code
    if genome is None:
        bins = list(pyrodigal.METAGENOMIC_BINS)
        if code:
            bins = [
                pyrodigal.MetagenomicBin(deepcopy(b.training_info), b.description) for b in bins
            ]
            for each in bins:
                each.training_info.translation_table = table
        models = pyrodigal.MetagenomicBins(bins)
        return pyrodigal.GeneFinder(meta=True, metagenomic_bins=models, mask=True)
    if sum(map(len, genome)) < pyrodigal.MIN_SINGLE_GENOME:
        cause = f"a genome needs {pyrodigal.MIN_SINGLE_GENOME:,} bases; try --dna metagenome"
        raise InputError(cause, path)
    finder = pyrodigal.GeneFinder(mask=True)
    with warnings.catch_warnings(action="ignore"):  # that a genome, as the user calls it, is small
        # Sorted, so that the order of the contigs changes no gene.
        finder.train(*sorted(map(_as_dna, genome)), translation_table=table)
    return finder


def called_genes(
    contigs: Iterator[SequenceRecord], finder: "GeneFinder", threads: int | None, name: str
) -> Iterator[SequenceRecord]:
    """Named as Prodigal names them: the contig, and their number on it."""
    bases = coding = 0
    while batch := peek(contigs, _BATCH_BASES)[0]:
        bases += sum(len(each.sequence) - each.sequence.count("N") for each in batch)
        for genes in parallel_map(partial(_genes, finder), batch, threads):
            coding += 3 * sum(len(each.sequence) for each in genes)
            yield from genes
    if coding < _LEAST_CODING * bases:
        log.warning(
            "%s: genes fill only %.0f%% of the contigs. The likely cause is another genetic code "
            "(--genetic-code), or a eukaryote, whose genes need a caller that knows introns",
            *(name, 100 * coding / bases),
        )


def _genes(finder: "GeneFinder", contig: SequenceRecord) -> list[SequenceRecord]:
    if not is_translatable(contig):
        return [among_proteins(contig)]
    found = []
    for number, gene in enumerate(finder.find_genes(_as_dna(contig.sequence)), 1):
        lacks = (gene.partial_begin, gene.partial_end)[:: gene.strand]
        location = GeneLocation(contig.name, gene.begin, gene.end, gene.strand, *lacks)
        protein = gene.translate().rstrip("*")
        name = f"{contig.name}_{number}"
        found.append(checked_protein(SequenceRecord(name, protein, "", contig.line, "", location)))
    return found or [contig._replace(sequence="", problem=NO_GENE)]


def _as_dna(letters: str) -> str:
    return letters.replace("U", "T")
