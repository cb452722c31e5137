"""GFF3 with its DNA after `##FASTA`, as Prokka and Bakta write it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TextIO
from urllib.parse import quote, unquote

from ...limits import MAX_SEQUENCE_LENGTH
from ...progress import log
from ...records import SequenceRecord
from ..files.source import Source
from ..sequences.residues import STANDARD_CODE, genetic_code, is_dna
from .coding import CdsNames, Contig, protein_of

_PLAIN = " !\"#$'()*+/:<>?@[\\]^`{|}"
_SAMPLE_GENES = 200


@dataclass
class _Cds:
    name: str
    line: int
    contig: str
    reverse: bool
    attributes: dict[str, str]
    parts: list[tuple[int, int, int]] = field(default_factory=list)
    """The start, end and phase of each row."""


def is_gff(source: Source) -> bool:
    return bool(re.match(r"##gff-version\s+3", source.head))


def _walk(source: Source) -> Iterator[tuple[int, str, _Cds | None]]:
    """Each line, with the CDS that it is a row of. Rows that share an ID are one CDS."""
    names = CdsNames()
    known: dict[tuple[str, str], _Cds] = {}
    in_features = True
    for line, text in source.lines():
        in_features = in_features and not text.startswith(("##FASTA", ">"))
        cds = None
        if in_features and text.strip() and not text.startswith("#"):
            cells = text.split("\t")
            if len(cells) != 9 or not all(re.fullmatch(r"[0-9]{1,12}", c) for c in cells[3:5]):
                raise source.error("a GFF3 row needs 9 columns, with positions in 4 and 5", line)
            if cells[2] == "CDS":
                pairs = (pair.strip().partition("=") for pair in cells[8].split(";"))
                attributes = {key: unquote(value) for key, _, value in pairs}
                key = (
                    unquote(cells[0]),
                    attributes.get("ID") or attributes.get("Parent", str(line)),
                )
                if key not in known:
                    name = names.of(attributes, line)
                    known[key] = _Cds(name, line, key[0], cells[6] == "-", attributes)
                cds = known[key]
                phase = int(cells[7]) if cells[7] in ("1", "2") else 0
                cds.parts.append((int(cells[3]), int(cells[4]), phase))
        yield line, text, cds


def gff_proteins(source: Source) -> Iterator[SequenceRecord]:
    coding: dict[str, _Cds] = {}
    contigs: dict[str, Contig] = {}
    contig = None
    for line, text, cds in _walk(source):
        if cds:
            coding[cds.name] = cds
        elif text.startswith(">"):
            contig = contigs["".join(text[1:].split()[:1])] = Contig(source, line)
        elif contig and not text.startswith("#"):
            contig.add(text)
    if coding and not contigs:
        raise source.error("the GFF3 has no ##FASTA section; give the proteins as FASTA instead")
    dna = {name: contigs.pop(name).letters() for name in list(contigs)}
    genes = [(cds, _gene(cds, dna, source)) for cds in coding.values()]
    # Neither Prokka nor Bakta says in its GFF3 which code it used.
    code = genetic_code([g for _, g in genes[:_SAMPLE_GENES] if is_dna(g)]) or STANDARD_CODE
    if code != STANDARD_CODE:
        log.info("%s: translated with genetic code %d", source.name, code)
    for cds, gene in genes:
        record = SequenceRecord(cds.name, "", cds.attributes.get("product", ""), cds.line)
        yield protein_of(record, gene, cds.attributes, code)


def _gene(cds: _Cds, dna: dict[str, str], source: Source) -> str:
    from Bio.Seq import reverse_complement

    contig = dna.get(cds.contig, "")
    parts = sorted(cds.parts)
    if not all(
        1 <= start <= min(end, len(contig)) and end - start < len(contig) for start, end, _ in parts
    ):
        cause = f"the DNA of {cds.name} is not in the ##FASTA section; is the file cut off?"
        raise source.error(cause, cds.line)
    if sum(end - start for start, end, _ in parts) > 4 * MAX_SEQUENCE_LENGTH:
        raise source.error(f"{cds.name} is over {MAX_SEQUENCE_LENGTH:,} codons long", cds.line)
    # A gene that crosses the origin of a circle ends past the contig's length.
    gene = "".join(contig[s - 1 : e] + contig[: max(e - len(contig), 0)] for s, e, _ in parts)
    if cds.reverse and gene.isascii():
        return str(reverse_complement(gene))[parts[-1][2] :]
    return gene[parts[0][2] :]


def annotate_gff(source: Source, out: TextIO, notes: Callable[[str], Sequence[str]]) -> int:
    annotated = set()
    for _, text, cds in _walk(source):
        if cds and (texts := notes(cds.name)):
            annotated.add(cds.name)
            text = _with_notes(text, texts)
        out.write(text + "\n")
    return len(annotated)


def _with_notes(row: str, texts: Sequence[str]) -> str:
    """A row may have only one `Note`, whose values are parted by commas."""
    columns, _, attributes = row.rpartition("\t")
    pairs = [pair for pair in attributes.split(";") if pair.strip() not in ("", ".")]
    added = ",".join(quote(text, safe=_PLAIN) for text in texts)
    for position, pair in enumerate(pairs):
        if pair.startswith("Note="):
            pairs[position] += "," + added
            break
    else:
        pairs.append("Note=" + added)
    return f"{columns}\t{';'.join(pairs)}"
