"""What GenBank and GFF3 have in common: naming a CDS, and getting its protein from the DNA."""

import io
from collections.abc import Mapping

from ...limits import MAX_CONTIG_LENGTH, MAX_SEQUENCE_LENGTH
from ...records import SequenceRecord
from ..files.source import Source
from ..sequences.residues import STANDARD_CODE, checked_protein, letters_of, translate


class CdsNames:
    """Names each CDS by its locus tag or, where that is absent or taken, the next best id."""

    def __init__(self) -> None:
        self.taken: set[str] = set()

    def of(self, qualifiers: Mapping[str, str], line: int) -> str:
        ids = (qualifiers.get(key, "") for key in ("locus_tag", "protein_id", "ID", "gene"))
        free = (name for each in ids if (name := "_".join(each.split())) and name not in self.taken)
        name = next(free, f"CDS_line_{line}")
        self.taken.add(name)
        return name


class Contig:
    """The lines of one DNA sequence, gathered up to the limit."""

    def __init__(self, source: Source, line: int) -> None:
        self.source, self.line, self.text = source, line, io.StringIO()

    def add(self, text: str) -> None:
        self.text.write(letters_of(text))
        if self.text.tell() > MAX_CONTIG_LENGTH:
            raise self.source.error(f"this contig is over {MAX_CONTIG_LENGTH:,} bases", self.line)

    def letters(self) -> str:
        return self.text.getvalue()


def protein_of(
    record: SequenceRecord, gene: str, qualifiers: Mapping[str, str], code: int = STANDARD_CODE
) -> SequenceRecord:
    """The record with the gene's translation, or with the reason why it has none."""
    from Bio.Data.CodonTable import TranslationError

    if qualifiers.keys() & {"pseudo", "pseudogene"}:
        return record._replace(problem="not a protein: a pseudogene")
    try:
        within_reach = gene[: 3 * MAX_SEQUENCE_LENGTH + 6]
        protein = translate(within_reach, int(qualifiers.get("transl_table", code)))
    except (KeyError, TranslationError, ValueError):
        return record._replace(problem="not a protein: its DNA cannot be translated")
    return checked_protein(record._replace(sequence=protein))
