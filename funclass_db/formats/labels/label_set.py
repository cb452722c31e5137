"""Labels together with the sequences that came with them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...progress import log
from ...records import Cutoff, LabelRow, SequenceRecord, digest_of
from ...text import printable
from ..sequences.residues import (
    among_proteins,
    code_if_genes,
    dna_among,
    in_first_frame,
    letters_of,
)
from ..sequences.translation import STANDARD_CODE
from .reading_frames import coding_parts

_NO_GENE = "not a gene: no open reading frames cover most of it"


class LabelledSequence(NamedTuple):
    record: SequenceRecord
    """As typed. Its name may be empty."""
    rows: Sequence[LabelRow]
    """Their keys do not count."""
    file: str
    is_release: bool = False
    """It is from a known database, as that was shipped."""
    cutoff: Cutoff | None = None


Label = LabelRow | LabelledSequence


@dataclass
class LabelSet:
    rows: list[LabelRow] = field(default_factory=list)
    proteins: dict[str, SequenceRecord] = field(default_factory=dict)
    """By the key that their rows use."""
    unusable: list[tuple[LabelRow, str]] = field(default_factory=list)
    """Rows whose record is faulty, with the cause."""
    is_release: bool = False
    cutoff: Cutoff | None = None
    """The one that every record's database has, if any."""


def label_set(labels: Iterable[Label]) -> LabelSet:
    found, labelled = LabelSet(), []
    for each in labels:
        if isinstance(each, LabelRow):
            found.rows.append(each)
        else:
            labelled.append(each)
    found.is_release = any(each.is_release for each in labelled)
    if len(cutoffs := {each.cutoff for each in labelled}) == 1:
        found.cutoff = cutoffs.pop()
    proteins = sorted(_proteins(labelled), key=lambda each: (each.file, each.record.line))
    ambiguous = _ambiguous_ids(proteins)
    several_files = len({each.file for each in labelled}) > 1
    for record, rows, file, *_ in proteins:
        name = record.name
        if not record.problem and (not name or name in ambiguous):
            name = f"{name or 'protein'}~{digest_of(record.sequence).hex()[:12]}"
        keyed = [row._replace(keys=(name,)) for row in rows]
        if record.problem:
            where = f" ({printable(Path(file).name)})" if several_files else ""
            found.unusable += ((row, record.problem + where) for row in keyed)
        else:
            found.rows += keyed
            found.proteins.setdefault(name, record._replace(name=name))
    return found


def _proteins(labelled: Sequence[LabelledSequence]) -> Iterator[LabelledSequence]:
    """Each file is judged as a whole; those of DNA are then translated by one genetic code."""
    files = defaultdict(list)
    for each in labelled:
        if each.record.problem:
            yield each
        else:
            tidy = each.record._replace(sequence=letters_of(each.record.sequence))
            files[each.file].append(each._replace(record=tidy))
    dna = []
    for items in files.values():
        if dna_among([each.record for each in items]):
            dna += items
        else:
            yield from (each._replace(record=among_proteins(each.record)) for each in items)
    if dna:
        yield from _translated(dna)


def _translated(items: Sequence[LabelledSequence]) -> Iterator[LabelledSequence]:
    """Databases of genes also hold operons, and genes with their flanks or on the other strand."""
    code = code_if_genes(dna_among([each.record for each in items])) or STANDARD_CODE
    log.info("The sequences are translated as coding DNA, with genetic code %d", code)
    cut = []
    for each in items:
        record = each.record
        parts = coding_parts(record.sequence, code)
        if not parts:
            yield each._replace(record=record._replace(problem=_NO_GENE))
        elif parts != [record.sequence]:
            cut.append(record.name or f"line {record.line}")
        for number, part in enumerate(parts, 1):
            name = f"{record.name}_orf{number}" if record.name and parts[1:] else record.name
            gene = record._replace(name=name, sequence=part)
            yield each._replace(record=in_first_frame(gene, code, each.file))
    if cut:
        message = "%d records, such as %s, are not one gene in frame; their long ORFs are used"
        log.info(message, len(cut), cut[0])


def _ambiguous_ids(proteins: Sequence[LabelledSequence]) -> set[str]:
    """Those that name several sequences. Within one of a user's own files, that is a mistake."""
    sequences: dict[str, str] = {}
    in_file: dict[tuple[str, str], SequenceRecord] = {}
    ambiguous = set()
    for record, _, file, is_release, _ in proteins:
        if record.problem or not record.name:
            continue
        first = in_file.setdefault((file, record.name), record)
        if first.sequence != record.sequence and not is_release:
            cause = f"'{record.name}' has another sequence at line {first.line}"
            raise InputError(cause, file, record.line)
        if sequences.setdefault(record.name, record.sequence) != record.sequence:
            ambiguous.add(record.name)
    if ambiguous:
        message = "%d ids, such as %s, name several sequences; each gets a suffix after '~'"
        log.info(message, len(ambiguous), min(ambiguous))
    return ambiguous
