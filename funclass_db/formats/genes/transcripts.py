"""Transcripts, reads and damaged genes: the hits of the six frames say where the protein is."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ...errors import InputError
from ...progress import log
from ...records import Hit, SequenceRecord
from ..sequences.residues import (
    LONGEST_GENE,
    among_proteins,
    checked_protein,
    in_first_frame,
    is_dna,
    peek,
)
from ..sequences.translation import (
    code_advice,
    has_only_isolated_stops,
    inner_stops,
    is_start,
    translate,
)
from .aligned import AlignedGene, Alignment, aligned_genes
from .frames import Frames, Stretch
from .shifted_ends import Splice, splices

Search = Callable[[Sequence[str]], Sequence[Sequence[Hit]]]

NO_FRAME = "no significant hit in any of its six frames"

_MAX_EVALUE = 1e-3
"""For a hit to choose a frame. In the longest open frame, any hit will do, as for a protein."""
_LONG_FRAME = 100
"""Codons without a stop, which chance seldom gives."""
_BATCH_BASES = 300_000
_BATCH_RECORDS = 1_000


class Transcript(NamedTuple):
    """A record with its genes, the best first."""

    record: SequenceRecord
    frames: Frames
    genes: Sequence[AlignedGene]

    def name_of(self, gene: int) -> str:
        return f"{self.record.name}_orf{gene + 1}" if gene else self.record.name

    def proteins(self) -> Iterator[SequenceRecord]:
        record = self.record
        if not is_translatable(record):
            yield among_proteins(record)
        elif not self.genes:
            yield record._replace(sequence="", problem=NO_FRAME)
        for number, gene in enumerate(self.genes):
            protein, place = gene.protein(self.frames), gene.location(self.frames, record.name)
            named = record._replace(name=self.name_of(number), sequence=protein, location=place)
            yield checked_protein(named)


def is_translatable(record: SequenceRecord) -> bool:
    return bool(record.sequence) and is_dna(record.sequence)


def frames_of(record: SequenceRecord, code: int) -> Frames:
    return Frames(record.sequence if is_translatable(record) else "", code)


def transcript(record: SequenceRecord, frames: Frames, found: Sequence[Alignment]) -> Transcript:
    """A whole gene is read as it stands, and so is the start of one that has no hit."""
    as_given = _gene_as_given(frames)
    if as_given and as_given.has_stop:
        return Transcript(record, frames, [as_given])
    seeds = [each for each in found if each.hit.evalue <= _MAX_EVALUE]
    if found and not seeds:
        longest = max(frames.open_stretches(_LONG_FRAME), key=lambda s: s.length, default=None)
        seeds = [each for each in found if longest and _is_within(each.stretch, longest)]
    genes = aligned_genes(frames, found, seeds)
    return Transcript(record, frames, genes or ([as_given] if as_given else []))


def _is_within(inner: Stretch, outer: Stretch) -> bool:
    return inner.frame == outer.frame and outer.start <= inner.start and inner.end <= outer.end


def _gene_as_given(frames: Frames) -> AlignedGene | None:
    """If the DNA is whole codons that start with a start codon and read through."""
    whole = Stretch(1, 0, frames.length)
    dna = frames.bases(whole)
    if frames.length % 3 or not is_start(dna[:3], frames.code):
        return None
    residues = translate(dna, frames.code)
    protein = residues.rstrip("*")
    if "*" in protein and not (len(protein) >= _LONG_FRAME and has_only_isolated_stops(protein)):
        return None
    return AlignedGene((whole._replace(end=3 * len(protein)),), True, protein != residues)


def as_gene(record: SequenceRecord, code: int, path: str | None) -> SequenceRecord:
    """Read from its first base, whatever its hits may be."""
    protein, dna = in_first_frame(record, code, path), record.sequence
    if protein.problem or not is_dna(dna):
        return protein
    end = 3 * len(protein.sequence)
    gene = AlignedGene((Stretch(1, 0, end),), is_start(dna[:3], code), end + 3 <= len(dna))
    return protein._replace(location=gene.location(Frames(dna, code), record.name))


def searched_transcripts(
    records: Iterator[SequenceRecord], code: int, search: Search, path: str | None
) -> Iterator[Transcript]:
    while batch := peek(records, _BATCH_BASES, _BATCH_RECORDS)[0]:
        for record in batch:
            if len(record.sequence) > LONGEST_GENE and is_translatable(record):
                cause = f"over {LONGEST_GENE:,} bases are no transcript; try --dna metagenome"
                raise InputError(cause, path, record.line)
        yield from _searched(batch, code, search)


class _Probe(NamedTuple):
    """A stretch of one frame, to be searched."""

    stretch: Stretch

    def residues(self, frames: Frames) -> str:
        return frames.residues(self.stretch)

    def alignments(self, hits: Sequence[Hit]) -> list[Alignment]:
        strand, at, _ = self.stretch
        return [
            Alignment(Stretch(strand, at + 3 * hit.query_start - 3, at + 3 * hit.query_end), hit)
            for hit in hits
            if hit.query_start
        ]


def _searched(batch: Sequence[SequenceRecord], code: int, search: Search) -> list[Transcript]:
    read = [transcript(each, frames_of(each, code), ()) for each in batch]
    found: list[list[Alignment]] = [[] for _ in batch]
    for probes in (_six_frames, _unexplained, _shifted_ends):
        asked = [(n, probe) for n, each in enumerate(read) for probe in probes(each)]
        queries = [probe.residues(read[n].frames).replace("*", "X") for n, probe in asked]
        for (n, probe), hits in zip(asked, search(queries) if queries else (), strict=True):
            found[n] += probe.alignments(hits)
        for n in {n for n, _ in asked}:
            read[n] = transcript(batch[n], read[n].frames, found[n])
    return read


def _six_frames(each: Transcript) -> list[_Probe]:
    is_whole = bool(each.genes) and each.genes[0].has_stop
    return [] if is_whole else [_Probe(s) for s in each.frames.whole() if s.length > 0]


def _unexplained(each: Transcript) -> list[_Probe]:
    """Long open frames beside the genes, whose hits those of a gene may have crowded out."""
    spans = [each.frames.span(gene.extent) for gene in each.genes]
    if not spans or each.frames.length - sum(end - start for start, end in spans) < 3 * _LONG_FRAME:
        return []

    def shared(start: int, end: int) -> int:
        return sum(max(min(end, high) - max(start, low), 0) for low, high in spans)

    stretches = each.frames.open_stretches(_LONG_FRAME)
    return [_Probe(s) for s in stretches if shared(*each.frames.span(s)) < s.length / 2]


def _shifted_ends(each: Transcript) -> list[Splice]:
    return [splice for gene in each.genes for splice in splices(each.frames, gene)]


def proteins_of(transcripts: Iterable[Transcript], name: str) -> Iterator[SequenceRecord]:
    """Ends with a warning if many genes ran through stops that another code would read."""
    genes, broken = 0, Counter[str]()
    for each in transcripts:
        yield from each.proteins()
        for gene in each.genes:
            genes += 1
            dna = "".join(map(each.frames.bases, gene.parts))
            if len(stops := inner_stops(dna, each.frames.code)) > 1:
                broken[code_advice(stops)] += 1
    for advice, count in broken.most_common(1):
        if advice and count >= genes / 10:
            log.warning("%s: %d of %d genes run through stops; %s", name, count, genes, advice)
