"""Sequences as typed, to clean proteins: tidied, translated if they are genes, or faulted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from ...errors import InputError
from ...limits import MAX_SEQUENCE_LENGTH
from ...progress import log
from ...records import SequenceRecord

CALL_GENES = "genes must be called first (with Prodigal or Bakta, say); give their proteins"
STANDARD_CODE = 11
MYCOPLASMA_CODE = 4

_SAMPLE_LETTERS = 1_000_000
_SAMPLE_RECORDS = 10_000
# A shorter run of A, C, G and T may well be a peptide.
_SHORTEST_DNA = 50
_NOT_RESIDUES = b" \t\n\r\v\f0123456789-.~"
_NUCLEOTIDES = re.compile(r"[ACGTUNRYSWKMBDHVX]*")
_PLAIN_DNA = re.compile(rf"[ACGTUN]{{{_SHORTEST_DNA},}}")
_OTHER_STARTS = ("GTG", "TTG", "GUG", "UUG")


def letters_of(text: str) -> str:
    """In capitals, without spaces, numbering, gaps or a final stop."""
    if not text.isascii():
        text = "".join(text.split())
    return text.encode(errors="replace").translate(None, _NOT_RESIDUES).upper().decode().rstrip("*")


def is_dna(letters: str) -> bool:
    return bool(_NUCLEOTIDES.fullmatch(letters)) and (
        sum(map(letters.count, "ACGTUN")) >= 0.9 * len(letters)
    )


def translate(dna: str, code: int) -> str:
    """A residue, or `*`, for each whole codon."""
    from Bio.Seq import translate as translate_codons

    whole_codons = dna[: len(dna) - len(dna) % 3].replace("U", "T").replace("X", "N")
    return str(translate_codons(whole_codons, table=code))


def _protein_of_gene(dna: str, code: int) -> str:
    """Nothing says whether the gene is whole, so the rare start codons are read as they stand."""
    protein = translate(dna, code).rstrip("*")
    return "M" + protein[1:] if dna.startswith(_OTHER_STARTS) else protein


def genetic_code(genes: Sequence[str]) -> int | None:
    """The code under which most of the DNA reads through, or None if it is not genes."""
    total = sum(map(len, genes))
    readable = {}
    for code in (STANDARD_CODE, MYCOPLASMA_CODE):
        short = (gene for gene in genes if len(gene) <= 3 * MAX_SEQUENCE_LENGTH + 3)
        readable[code] = sum(len(gene) for gene in short if "*" not in _protein_of_gene(gene, code))
        if readable[code] >= 0.9 * total:
            return code
    # A few broken genes must not tip a file into the rarer code.
    if readable[MYCOPLASMA_CODE] > max(1.5 * readable[STANDARD_CODE], total / 2):
        return MYCOPLASMA_CODE
    return STANDARD_CODE if readable[STANDARD_CODE] > total / 4 else None


def as_proteins(records: Iterable[SequenceRecord], path: str | None) -> Iterator[SequenceRecord]:
    """Clean each record. The first million letters decide whether they are all coding DNA."""
    tidy = (SequenceRecord(r.name, letters_of(r.sequence), r.description, r.line) for r in records)
    sample, letters = [], 0
    for record in tidy:
        sample.append(record)
        letters += len(record.sequence)
        if letters >= _SAMPLE_LETTERS or len(sample) >= _SAMPLE_RECORDS:
            break
    code = _code_of_sample([record.sequence for record in sample], path)
    for record in chain(sample, tidy):
        if code and is_dna(record.sequence):
            if len(record.sequence) > 3 * MAX_SEQUENCE_LENGTH + 3:
                raise InputError(f"this is a contig or a genome: {CALL_GENES}", path, record.line)
            yield checked_protein(record._replace(sequence=_protein_of_gene(record.sequence, code)))
        elif _PLAIN_DNA.fullmatch(record.sequence):
            yield record._replace(sequence="", problem="not a protein: DNA among proteins")
        else:
            yield checked_protein(record)


def _code_of_sample(sequences: list[str], path: str | None) -> int | None:
    dna = [each for each in sequences if is_dna(each)]
    if max(map(len, dna), default=0) < _SHORTEST_DNA:
        return None
    others = len(sequences) - len(dna)
    if sum(map(bool, dna)) <= others and sum(map(len, dna)) < 0.9 * sum(map(len, sequences)):
        return None
    code = genetic_code(dna)
    if code is None:
        raise InputError(f"this is DNA, but contigs, a genome or reads: {CALL_GENES}", path)
    log.info("%s: translated as coding DNA, with genetic code %d", path or "the sequences", code)
    return code


def checked_protein(record: SequenceRecord) -> SequenceRecord:
    """The record of a tidied protein, or one with no sequence that says what is wrong."""
    sequence = record.sequence
    if not sequence:
        fault = "the record has no sequence"
    elif len(sequence) > MAX_SEQUENCE_LENGTH:
        fault = f"over {MAX_SEQUENCE_LENGTH:,} residues long"
    elif not sequence.encode().isalpha():
        odd = re.findall(r"[^A-Z*]", sequence)
        fault = f"it holds {odd[0]!r}" if odd else "it has a stop in the middle"
    elif not sequence.strip("X"):
        fault = "every residue is unknown"
    else:
        return record
    return record._replace(sequence="", problem=f"not a protein: {fault}")
