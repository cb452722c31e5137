"""GFF3, with its DNA after `##FASTA`, as Prokka and Bakta write it, or in a file of its own."""

from collections.abc import Iterator
from itertools import chain, pairwise

from ...limits import MAX_CONTIG_LENGTH
from ...progress import log
from ...records import PathLike, SequenceRecord
from ..files.gff_rows import GffRow, starts_fasta
from ..files.source import Source, open_source
from ..sequences.fasta import fasta_records, is_fasta
from ..sequences.residues import is_dna, tidied
from ..sequences.translation import STANDARD_CODE, code_of_genes
from .coding import PSEUDOGENE, Contig, Exon, Gene, Proteins, location_of, protein_of
from .gff_features import Cds, Features, parents_of

_SAMPLE_GENES = 200


def gff_proteins(source: Source, code: int | None, fasta: PathLike | None) -> Proteins:
    features, lines = Features(source), source.lines()
    contigs: dict[str, str] = {}
    for line, text in lines:
        if starts_fasta(text):
            contigs = _by_name(gff_contigs(source, chain([(line, text)], lines)), source)
        else:
            features.add(line, text)
    coding = features.coding_sequences()
    if fasta is not None:
        if contigs:
            raise source.error("the GFF3 has its own ##FASTA section, so give no other FASTA")
        contigs = _separate_contigs(fasta, coding)
    if coding and not contigs:
        raise source.error("the GFF3 has no ##FASTA section; give its FASTA with --contigs")
    where = "the ##FASTA section" if fasta is None else str(fasta)
    genes = [(cds, _gene(cds, contigs, features, where)) for cds in coding]
    code = code or _inferred_code(genes, features)
    return Proteins((_protein(cds, gene, features, code) for cds, gene in genes), code)


def _protein(cds: Cds, gene: Gene, features: Features, code: int) -> SequenceRecord:
    first, length = cds.rows[0], len(gene.contig)
    last = _in_reading_order(cds, length, first.seqid in features.circular)[-1]
    lacks_start = bool(gene.phase) or not gene.has_start
    lacks_stop = _lacks("stop_codon", last, length, features)
    location = location_of(first.seqid, length, gene.exons, lacks_start, lacks_stop)
    product = cds.attributes.get("product", "")
    record = SequenceRecord(cds.name, "", product, first.line, location=location)
    if _is_pseudogene(cds, gene):
        return record._replace(problem=PSEUDOGENE)
    return protein_of(record, gene, cds.attributes, features.genetic_codes.get(first.seqid, code))


def gff_contigs(source: Source, lines: Iterator[tuple[int, str]]) -> Iterator[SequenceRecord]:
    """The records of the FASTA section, which is all or the end of the `lines`."""
    name, contig = "", None
    for line, text in chain(lines, [(0, ">")]):
        if text.startswith(">"):
            if contig:
                yield SequenceRecord(name, contig.letters(), line=contig.line)
            name, contig = "".join(text[1:].split()[:1]), Contig(source, line)
        elif contig and text.count("\t") >= 8:
            raise source.error("a feature follows ##FASTA; give each GFF3 as its own file", line)
        elif contig and not text.startswith("#"):
            contig.add(text)


def _by_name(contigs: Iterator[SequenceRecord], source: Source) -> dict[str, str]:
    found: dict[str, SequenceRecord] = {}
    for each in contigs:
        if (first := found.setdefault(each.name, each)) is not each:
            raise source.error(f"contig '{each.name}' is also at line {first.line}", each.line)
    return {name: each.sequence for name, each in found.items()}


def _separate_contigs(fasta: PathLike, coding: list[Cds]) -> dict[str, str]:
    wanted = {cds.rows[0].seqid for cds in coding}
    with open_source(fasta) as source:
        if not is_fasta(source):
            raise source.error("the contigs of a GFF3 must be given as FASTA")
        records = (r for r in fasta_records(source, MAX_CONTIG_LENGTH) if r.name in wanted)
        contigs = _by_name(tidied(records), source)
        if missing := wanted - contigs.keys():
            raise source.error(f"has no contig '{min(missing)}', on which the GFF3 has genes")
    return contigs


def _inferred_code(genes: list[tuple[Cds, Gene]], features: Features) -> int:
    """Neither Prokka nor Bakta says in its GFF3 which code it used."""
    no_evidence = {"transl_table", "transl_except", "pseudo", "pseudogene"}
    unstated = [
        gene
        for cds, gene in genes
        if no_evidence.isdisjoint(cds.attributes)
        and cds.rows[0].seqid not in features.genetic_codes
    ]
    sample = [dna for gene in unstated[:_SAMPLE_GENES] if is_dna(dna := gene.dna())]
    code = code_of_genes(sample) or STANDARD_CODE
    if code != STANDARD_CODE:
        log.info("%s: translated with genetic code %d", features.source.name, code)
    return code


def _gene(cds: Cds, contigs: dict[str, str], features: Features, where: str) -> Gene:
    seqid = cds.rows[0].seqid
    contig, is_circular = contigs.get(seqid, ""), seqid in features.circular
    last_start = 2 * len(contig) if is_circular else len(contig)
    if len(contig) < features.lengths.get(seqid, 0) or not all(
        row.start <= last_start and row.end - row.start < len(contig) for row in cds.rows
    ):
        cause = f"the DNA of {cds.name} is not all in {where}; is the file cut off?"
        raise features.source.error(cause, cds.rows[0].line)
    rows = _in_reading_order(cds, len(contig), is_circular)
    exons = [Exon(row.start - 1, row.end, row.strand == "-") for row in rows]
    phase = int(rows[0].phase.replace(".", "0"))
    return Gene(contig, exons, phase, not _lacks("start_codon", rows[0], len(contig), features))


def _in_reading_order(cds: Cds, length: int, is_circular: bool) -> list[GffRow]:
    strands = {row.strand for row in cds.rows}
    if len(strands) > 1 or "trans-splicing" in cds.attributes.get("exception", ""):
        return cds.rows  # Their positions say nothing; NCBI lists them as they are read.
    rows = sorted(cds.rows, key=lambda row: row.start)
    if gaps := [after.start - before.end for before, after in pairwise(rows)]:
        at_both_ends = rows[0].start == 1 and rows[-1].end == length
        listed_across = strands == {"+"} and cds.rows[0] != rows[0]
        if (at_both_ends and (is_circular or listed_across)) or (
            is_circular and 2 * max(gaps) > length
        ):
            origin = gaps.index(max(gaps)) + 1
            rows = rows[origin:] + rows[:origin]
    return rows[::-1] if strands == {"-"} else rows


def _lacks(codon: str, row: GffRow, length: int, features: Features) -> bool:
    """Whether the annotator marks the `start_codon` or `stop_codon` as missing, in its own way."""
    attributes, at_left = row.attributes(), (codon == "start_codon") == (row.strand == "+")
    if ("start_range" if at_left else "end_range") in attributes:  # NCBI
        return True
    if attributes.get("partial") in ("11", "10" if at_left else "01"):  # Prodigal
        return True
    if attributes.get("pseudo") == "True":  # Bakta
        return (row.start - 1 if at_left else length - row.end) < 3
    if features.with_codon[codon] and "Parent" in attributes:  # AUGUSTUS, BRAKER
        return features.with_codon[codon].isdisjoint(parents_of(row))
    return False


def _is_pseudogene(cds: Cds, gene: Gene) -> bool:
    """NCBI's `pseudo=true` is one. Bakta's `pseudo=True` is a gene that the contig's edge cuts.

    Early releases of Bakta, which name Prodigal as the source, also wrote it for pseudogenes.
    """
    pseudo, row = cds.attributes.get("pseudo", "false"), cds.rows[0]
    at_edge = row.start <= 3 or row.end > len(gene.contig) - 3
    is_truncated = pseudo == "True" and (at_edge or row.source != "Prodigal")
    return "pseudogene" in cds.attributes or not (is_truncated or pseudo.lower() == "false")
