"""Sequences as typed, to clean proteins: tidied, translated if they are genes, or faulted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from ...errors import InputError
from ...limits import MAX_SEQUENCE_LENGTH
from ...progress import log
from ...records import SequenceRecord
from .translation import (
    code_advice,
    code_of_genes,
    has_only_isolated_stops,
    inner_stops,
    protein_of_gene,
)

CALL_GENES = "genes must be called first (with Prodigal or Bakta, say); give their proteins"
LONGEST_GENE = 3 * MAX_SEQUENCE_LENGTH + 3

_SAMPLE_LETTERS = 1_000_000
_SAMPLE_RECORDS = 10_000
# A shorter run of A, C, G and T may well be a peptide.
_SHORTEST_DNA = 50
_NOT_RESIDUES = b" \t\n\r\v\f0123456789-.~"
_NUCLEOTIDES = re.compile(r"[ACGTUNRYSWKMBDHVX]*")
_PLAIN_DNA = re.compile(rf"[ACGTUN]{{{_SHORTEST_DNA},}}")


def letters_of(text: str) -> str:
    """In capitals, without spaces, numbering, gaps or a final stop."""
    if not text.isascii():
        text = "".join(text.split())
    return text.encode(errors="replace").translate(None, _NOT_RESIDUES).upper().decode().rstrip("*")


def tidied(records: Iterable[SequenceRecord]) -> Iterator[SequenceRecord]:
    return (SequenceRecord(r.name, letters_of(r.sequence), r.description, r.line) for r in records)


def is_dna(letters: str) -> bool:
    return bool(_NUCLEOTIDES.fullmatch(letters)) and (
        sum(map(letters.count, "ACGTUN")) >= 0.9 * len(letters)
    )


def peek(
    records: Iterator[SequenceRecord], letters: int = _SAMPLE_LETTERS, most: int = _SAMPLE_RECORDS
) -> tuple[list[SequenceRecord], Iterator[SequenceRecord]]:
    """The first records, until they hold so many `letters`; and all the records again."""
    sample = []
    for record in records:
        sample.append(record)
        if (letters := letters - len(record.sequence)) <= 0 or len(sample) >= most:
            break
    return sample, chain(sample, records)


def dna_among(sample: Sequence[SequenceRecord]) -> list[str]:
    """The sequences that are DNA; none if the sample is of a file of proteins."""
    dna = [each.sequence for each in sample if is_dna(each.sequence)]
    if max(map(len, dna), default=0) < _SHORTEST_DNA:
        return []
    others, letters = len(sample) - len(dna), sum(len(each.sequence) for each in sample)
    return [] if sum(map(bool, dna)) <= others and sum(map(len, dna)) < 0.9 * letters else dna


def code_if_genes(dna: Sequence[str]) -> int | None:
    """None unless the sequences are genes, in frame."""
    return code_of_genes([each[:LONGEST_GENE] for each in dna])


def as_proteins(records: Iterable[SequenceRecord], path: str | None) -> Iterator[SequenceRecord]:
    """Clean each record. The first million letters decide whether they are all coding DNA."""
    sample, tidy = peek(tidied(records))
    if not (dna := dna_among(sample)):
        yield from map(among_proteins, tidy)
    elif code := code_if_genes(dna):
        log.info(
            "%s: translated as coding DNA, with genetic code %d", path or "the sequences", code
        )
        yield from (in_first_frame(record, code, path) for record in tidy)
    else:
        raise InputError(f"this is DNA, but contigs, a genome or reads: {CALL_GENES}", path)


def among_proteins(record: SequenceRecord) -> SequenceRecord:
    if _PLAIN_DNA.fullmatch(record.sequence):
        return record._replace(sequence="", problem="not a protein: DNA among proteins")
    return checked_protein(record)


def in_first_frame(record: SequenceRecord, code: int, path: str | None) -> SequenceRecord:
    """The protein of a record in a file of genes."""
    if not is_dna(dna := record.sequence):
        return among_proteins(record)
    if len(dna) > LONGEST_GENE:
        raise InputError(f"this is a contig or a genome: {CALL_GENES}", path, record.line)
    return checked_translation(record._replace(sequence=protein_of_gene(dna, code)), dna, code)


def checked_translation(record: SequenceRecord, dna: str, code: int) -> SequenceRecord:
    """As `checked_protein`, naming the genetic code where that is the likely fault."""
    checked = checked_protein(record)
    if checked.problem and (advice := code_advice(inner_stops(dna, code))):
        return checked._replace(problem=f"{checked.problem}; {advice}")
    return checked


def checked_protein(record: SequenceRecord) -> SequenceRecord:
    """The record of a tidied protein, or one with no sequence that says what is wrong.

    An isolated stop becomes X.
    """
    sequence = record.sequence
    if "*" in sequence and has_only_isolated_stops(sequence):
        record = record._replace(sequence=(sequence := sequence.replace("*", "X")))
    if not sequence:
        fault = "the record has no sequence"
    elif len(sequence) > MAX_SEQUENCE_LENGTH:
        fault = f"over {MAX_SEQUENCE_LENGTH:,} residues long"
    elif not sequence.encode().isalpha():
        odd = re.findall(r"[^A-Z*]", sequence)
        fault = (
            f"it holds {odd[0]!r}" if odd else f"it has {sequence.count('*')} stops in the middle"
        )
    elif not sequence.strip("X"):
        fault = "every residue is unknown"
    else:
        return record
    return record._replace(sequence="", problem=f"not a protein: {fault}")
