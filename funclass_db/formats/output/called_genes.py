"""Bare DNA with the genes that were found on it, as GFF3, GenBank or EMBL."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TextIO
from urllib.parse import quote

from ...errors import InputError
from ...records import GeneLocation, SequenceRecord
from ..genomes.copying import GFF_VERSION
from ..genomes.genbank import MARGIN
from ..genomes.qualifiers import Annotator, Qualifiers, ascii_line, flat_lines, with_attributes
from ..sequences.translation import MYCOPLASMA_CODE, STANDARD_CODE, reverse_complement, translate

_PLAIN_IN_SEQID = ":^*$@!+?|"
_WORD = 5
"""Residues. Most words of a frameshifted protein stand in one of the frames of its DNA."""


class CalledGene(NamedTuple):
    name: str
    protein: str
    location: GeneLocation


class CalledGenes(NamedTuple):
    contigs: Callable[[], Iterable[SequenceRecord]]
    """Reads them afresh."""
    by_contig: Mapping[str, Sequence[CalledGene]]
    code: int | None
    annotator: Annotator
    path: str

    def placed(self) -> Iterator[tuple[SequenceRecord, list[tuple[CalledGene, Qualifiers]]]]:
        """Each contig with its genes in order, and all their qualifiers but the translation."""
        seen = set()
        for contig in self.contigs():
            if contig.name not in seen:
                seen.add(contig.name)
                genes = sorted(self.by_contig.get(contig.name, ()), key=lambda each: each.location)
                code = self.code or _code_of_contig(genes, contig.sequence)
                yield contig, [(each, self._qualifiers(each, contig, code)) for each in genes]
        if missing := self.by_contig.keys() - seen:
            raise InputError(f"has no contig '{min(missing)}', on which genes lie", self.path)

    def _qualifiers(self, gene: CalledGene, contig: SequenceRecord, code: int) -> Qualifiers:
        if not (own := _reading(gene, contig.sequence, code)):
            cause = f"this is not the DNA in which {gene.name} was found"
            raise InputError(cause, self.path, contig.line)
        return [("locus_tag", gene.name), *own, *self.annotator(gene.name, own)]


def _code_of_contig(genes: Sequence[CalledGene], contig: str) -> int:
    """In a metagenome, Prodigal chose it. Only Mycoplasma's lets a gene run through TGA."""
    runs_through = any("*" in translate(_codons(each, contig), STANDARD_CODE) for each in genes)
    return MYCOPLASMA_CODE if runs_through else STANDARD_CODE


def _codons(gene: CalledGene, contig: str) -> str:
    """Its bases as they are read, less the stop."""
    place = gene.location
    dna = contig[place.start - 1 : place.end]
    return (dna if place.strand == 1 else reverse_complement(dna))[
        : None if place.lacks_stop else -3
    ]


def _reading(gene: CalledGene, contig: str, code: int) -> Qualifiers:
    """The qualifiers by which its DNA gives its protein; none if this DNA does not."""
    protein, dna, table = gene.protein, _codons(gene, contig), ("transl_table", str(code))
    if gene.location.end > len(contig):
        return []
    residues = translate(dna, code)
    pairs = zip(residues[1:], protein[1:], strict=False)
    if len(dna) == 3 * len(protein) and all(a == b or b == "X" for a, b in pairs):
        stops = re.finditer(r"\*", residues)
        return [table, *(_read_through(gene.location, each.start()) for each in stops)]
    frames = " ".join(translate(dna[shift:], code) for shift in range(3)).replace("*", "X")
    words = [protein[at : at + _WORD] for at in range(1, len(protein), _WORD)]
    if sum(each not in frames for each in words) <= max(_WORD, len(words) / 2):
        return [table, ("pseudo", ""), ("note", "frameshifted")]
    return []


def _read_through(place: GeneLocation, codon: int) -> tuple[str, str]:
    start = place.start + 3 * codon if place.strand == 1 else place.end - 3 * codon - 2
    return "transl_except", f"(pos:{_stranded(f'{start}..{start + 2}', place)},aa:OTHER)"


def _stranded(span: str, place: GeneLocation) -> str:
    return span if place.strand == 1 else f"complement({span})"


def _open_ends(place: GeneLocation) -> tuple[bool, ...]:
    """Whether the gene goes on to the left, and to the right."""
    return (place.lacks_start, place.lacks_stop)[:: place.strand]


def write_gff(genes: CalledGenes, out: TextIO) -> None:
    out.write(GFF_VERSION)
    for contig, placed in genes.placed():
        seqid = quote(contig.name, safe=_PLAIN_IN_SEQID)
        out.write(f"##sequence-region {seqid} 1 {len(contig.sequence)}\n")
        for (name, _, place), qualifiers in placed:
            left, right = _open_ends(place)
            partial = ";partial=true" * (left or right)
            partial += f";start_range=.,{place.start}" * left + f";end_range={place.end},." * right
            for kind, phase, attributes in (
                ("gene", ".", [("ID", f"gene-{name}"), ("locus_tag", name)]),
                ("CDS", "0", [("ID", f"cds-{name}"), ("Parent", f"gene-{name}"), *qualifiers]),
            ):
                strand = "+" if place.strand == 1 else "-"
                row = seqid, "funclass_db", kind, place.start, place.end, ".", strand, phase
                out.write("\t".join([*map(str, row), with_attributes("", attributes)]))
                out.write(f"{partial}\n")
    out.write("##FASTA\n")
    seen = set()
    for name, bases, *_ in genes.contigs():
        if name not in seen:
            seen.add(name)
            out.write(f">{name}\n")
            out.writelines(f"{bases[at : at + 60]}\n" for at in range(0, len(bases), 60))


def write_flat(genes: CalledGenes, out: TextIO, format: str) -> None:
    """`format` is `genbank` or `embl`."""
    margin = ("FT" if format == "embl" else "").ljust(MARGIN)

    def feature(key: str, span: str, qualifiers: Qualifiers) -> None:
        out.write(f"{(margin[:5] + key).ljust(MARGIN)}{span}\n")
        out.writelines(flat_lines(qualifiers, margin))

    for contig, placed in genes.placed():
        above, below = _around_features(contig, format)
        out.write(above)
        organism = [("organism", "unidentified"), ("mol_type", "unassigned DNA")]
        feature("source", f"1..{len(contig.sequence)}", organism)
        for (name, protein, place), qualifiers in placed:
            left, right = _open_ends(place)
            span = _stranded(f"{'<' * left}{place.start}..{'>' * right}{place.end}", place)
            translation = [] if ("pseudo", "") in qualifiers else [("translation", protein)]
            feature("gene", span, [("locus_tag", name)])
            feature("CDS", span, [*qualifiers, *translation])
        out.write(below)


def _around_features(contig: SequenceRecord, format: str) -> tuple[str, str]:
    """The record as Biopython writes it, above and below where its features belong."""
    from Bio.Seq import Seq
    from Bio.SeqRecord import SeqRecord

    name = ascii_line(contig.name).replace(";", "_")  # which parts the fields of EMBL's first line
    record = SeqRecord(Seq(contig.sequence), name, name, ascii_line(contig.description))
    record.annotations.update(molecule_type="DNA", topology="linear", organism="unidentified")
    with warnings.catch_warnings(action="ignore"):  # that a long name widens the first line
        text = record.format(format)
    heading = "\nFH\n" if format == "embl" else "\nFEATURES             Location/Qualifiers\n"
    above, _, below = text.partition(heading)
    return above + heading, below
