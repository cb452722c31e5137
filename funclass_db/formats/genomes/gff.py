"""GFF3 with its DNA after `##FASTA`, as Prokka and Bakta write it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from typing import TextIO
from urllib.parse import quote

from ...progress import log
from ...records import SequenceRecord
from ..files.gff_rows import GffRow, starts_fasta
from ..files.source import Source
from ..sequences.residues import STANDARD_CODE, genetic_code, is_dna
from .coding import PSEUDOGENE, Contig, Exon, Gene, protein_of
from .gff_features import Cds, Features

_PLAIN = " !\"#$'()*+/:<>?@[\\]^`{|}"
_SAMPLE_GENES = 200


def gff_proteins(source: Source) -> Iterator[SequenceRecord]:
    features, lines = Features(source), source.lines()
    contigs: dict[str, str] = {}
    for line, text in lines:
        if starts_fasta(text):
            contigs = _contigs(chain([(line, text)], lines), source)
        else:
            features.add(line, text)
    coding = features.coding_sequences()
    if coding and not contigs:
        raise source.error("the GFF3 has no ##FASTA section; give the proteins as FASTA instead")
    genes = [(cds, _gene(cds, contigs, features)) for cds in coding]
    usual_code = _inferred_code(genes, features)
    for cds, gene in genes:
        first = cds.rows[0]
        record = SequenceRecord(cds.name, "", cds.attributes.get("product", ""), first.line)
        if _is_pseudogene(cds, gene):
            yield record._replace(problem=PSEUDOGENE)
        else:
            code = features.genetic_codes.get(first.seqid, usual_code)
            yield protein_of(record, gene, cds.attributes, code)


def _contigs(lines: Iterator[tuple[int, str]], source: Source) -> dict[str, str]:
    contigs: dict[str, Contig] = {}
    contig = None
    for line, text in lines:
        if text.startswith(">"):
            if (name := "".join(text[1:].split()[:1])) in contigs:
                raise source.error(f"contig '{name}' is also at line {contigs[name].line}", line)
            contig = contigs[name] = Contig(source, line)
        elif text.count("\t") >= 8:
            raise source.error("a feature follows ##FASTA; give each GFF3 as its own file", line)
        elif contig and not text.startswith("#"):
            contig.add(text)
    return {name: contigs.pop(name).letters() for name in list(contigs)}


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
    code = genetic_code(sample) or STANDARD_CODE
    if code != STANDARD_CODE:
        log.info("%s: translated with genetic code %d", features.source.name, code)
    return code


def _gene(cds: Cds, contigs: dict[str, str], features: Features) -> Gene:
    seqid = cds.rows[0].seqid
    contig, is_circular = contigs.get(seqid, ""), seqid in features.circular
    last_start = 2 * len(contig) if is_circular else len(contig)
    if len(contig) < features.lengths.get(seqid, 0) or not all(
        row.start <= last_start and row.end - row.start < len(contig) for row in cds.rows
    ):
        cause = f"the DNA of {cds.name} is not all in the ##FASTA section; is the file cut off?"
        raise features.source.error(cause, cds.rows[0].line)
    rows = _in_reading_order(cds, len(contig), is_circular)
    exons = [Exon(row.start - 1, row.end, row.strand == "-") for row in rows]
    phase = int(rows[0].phase.replace(".", "0"))
    return Gene(contig, exons, phase, _has_start(rows[0], len(contig), features))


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


def _has_start(first: GffRow, length: int, features: Features) -> bool:
    """False where the annotator marks the 5' end as missing, each in its own way."""
    attributes, is_reverse = first.attributes(), first.strand == "-"
    if ("end_range" if is_reverse else "start_range") in attributes:  # NCBI
        return False
    if attributes.get("partial") in ("11", "01" if is_reverse else "10"):  # Prodigal
        return False
    if attributes.get("pseudo") == "True":  # Bakta
        return (length - first.end if is_reverse else first.start - 1) >= 3
    if features.with_start_codon and "Parent" in attributes:  # AUGUSTUS, BRAKER
        return not features.with_start_codon.isdisjoint(attributes["Parent"].split(","))
    return True


def _is_pseudogene(cds: Cds, gene: Gene) -> bool:
    """NCBI's `pseudo=true` is one. Bakta's `pseudo=True` is a gene that the contig's edge cuts.

    Early releases of Bakta, which name Prodigal as the source, also wrote it for pseudogenes.
    """
    pseudo, row = cds.attributes.get("pseudo", "false"), cds.rows[0]
    at_edge = row.start <= 3 or row.end > len(gene.contig) - 3
    is_truncated = pseudo == "True" and (at_edge or row.source != "Prodigal")
    return "pseudogene" in cds.attributes or not (is_truncated or pseudo.lower() == "false")


def annotate_gff(source: Source, out: TextIO, notes: Callable[[str], Sequence[str]]) -> int:
    features, lines, held = Features(source), source.lines(), []
    for line, text in lines:
        held.append((line, text))
        if starts_fasta(text):
            break
        features.add(line, text)
    by_line: defaultdict[int, dict[str, None]] = defaultdict(dict)
    annotated = 0
    for cds in features.coding_sequences():
        if texts := notes(cds.name):
            annotated += 1
            for row in cds.rows:
                by_line[row.line] |= dict.fromkeys(texts)
    for line, text in chain(held, lines):
        out.write((_with_notes(text, list(by_line[line])) if line in by_line else text) + "\n")
    return annotated


def _with_notes(row: str, texts: Sequence[str]) -> str:
    """A row may have only one `Note`, whose values are parted by commas."""
    *columns, attributes = row.split("\t")[:9]
    pairs = [pair for pair in attributes.split(";") if pair.strip() not in ("", ".")]
    added = ",".join(quote(text, safe=_PLAIN) for text in texts)
    for position, pair in enumerate(pairs):
        if pair.startswith("Note="):
            pairs[position] += "," + added
            break
    else:
        pairs.append("Note=" + added)
    return "\t".join([*columns, ";".join(pairs)])
