"""Which rows of a genome's GFF3 make up each CDS."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from ..files.gff_rows import GffRow, gff_row
from ..files.source import Source
from .coding import CdsNames

CDS_TYPES = ("CDS", "SO:0000316")

_SEQUENCE_REGION = re.compile(r"##sequence-region\s+(\S+)\s+1\s+([0-9]{1,12})\s*")
_PRODIGAL_MODEL = re.compile(r"# Model Data: .*transl_table=([0-9]+)")
_LONGEST_SLIPPAGE = 4
"""Bases that two rows of one CDS may share, at a ribosomal frameshift."""


class Cds(NamedTuple):
    name: str
    rows: list[GffRow]
    """In the file's order."""
    attributes: dict[str, str]


class Features:
    """Give it each line above the FASTA section, then ask for the coding sequences."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.circular: set[str] = set()
        self.lengths: dict[str, int] = {}
        self.genetic_codes: dict[str, int] = {}
        """By contig, where Prodigal's comments give them."""
        self.with_codon: dict[str, set[str]] = {"start_codon": set(), "stop_codon": set()}
        """The transcripts that have a row of each type."""
        self._prodigal_code = 0
        self._not_transcripts: set[str] = set()
        self._proteins: set[str] = set()
        self._by_id: defaultdict[tuple[str, str | int], list[GffRow]] = defaultdict(list)

    def add(self, line: int, text: str) -> None:
        if row := gff_row(text, line, self.source):
            self._add_row(row)
        elif region := _SEQUENCE_REGION.fullmatch(text):
            self.lengths[region[1]] = int(region[2])
        elif model := _PRODIGAL_MODEL.match(text):
            self._prodigal_code = int(model[1][:3])

    def _add_row(self, row: GffRow) -> None:
        if row.type in CDS_TYPES:
            self._check(row)
            self._by_id[row.seqid, row.attributes().get("ID") or row.line].append(row)
            if self._prodigal_code:
                self.genetic_codes[row.seqid] = self._prodigal_code
        elif row.type in self.with_codon:
            self.with_codon[row.type].update(parents_of(row))
        elif row.type == "operon":
            self._not_transcripts.add(row.attributes().get("ID", ""))
        elif row.type in ("protein", "polypeptide"):
            self._proteins.add(row.attributes().get("ID", ""))
        elif "is_circular=true" in row.attribute_text.lower():
            self.circular.add(row.seqid)

    def _check(self, row: GffRow) -> None:
        if re.match(r'\w+ "', row.attribute_text):
            cause = "this is GTF or GFF2; convert it to GFF3, or give the proteins as FASTA"
        elif row.strand not in ("+", "-") or row.phase not in ("0", "1", "2", "."):
            cause = "a CDS needs + or - in column 7, and 0, 1 or 2 in column 8"
        elif not 1 <= row.start <= row.end:
            cause = f"a CDS cannot run from {row.start} to {row.end}: the lower position is first"
        else:
            return
        raise self.source.error(cause, row.line)

    def coding_sequences(self) -> list[Cds]:
        groups = sorted(self._groups(), key=lambda group: group[1][0].line)
        # Where IDs name exons, the proteins go by their transcripts, even those of one exon.
        ids_name_exons = any(parent and len(rows) > 1 for parent, rows in groups)
        names, found = CdsNames(), []
        for parent, rows in groups:
            attributes = {k: v for row in reversed(rows) for k, v in row.attributes().items()}
            if parent and (ids_name_exons or "ID" not in attributes):
                attributes["ID"] = parent
            found.append(Cds(names.of(attributes, rows[0].line), rows, attributes))
        return found

    def _groups(self) -> Iterator[tuple[str, list[GffRow]]]:
        """The rows that share an ID; and, with their parent, the others that share a Parent."""
        siblings = defaultdict(list)
        for rows in self._by_id.values():
            row = rows[0]
            parents = [each for each in parents_of(row) if each not in self._proteins]
            if len(rows) > 1 or not parents or parents[0] in self._not_transcripts:
                yield "", rows
                continue
            attributes = row.attributes()
            protein = attributes.get("locus_tag"), attributes.get("protein_id")
            for parent in parents:
                siblings[parent, row.seqid, protein].append(row)
        for (parent, _, _), rows in siblings.items():
            if _overlap(rows):
                yield from (("", [row]) for row in rows)
            else:
                yield parent, rows


def attribute_values(attributes: str) -> Iterator[tuple[str, str]]:
    """Each value in the ninth column of a GFF3 row, with its key."""
    for pair in attributes.split(";"):
        key, _, values = pair.strip().partition("=")
        yield from ((key, unquote(each)) for each in values.split(",") if each)


def parents_of(row: GffRow) -> list[str]:
    return [value for key, value in attribute_values(row.attribute_text) if key == "Parent"]


def _overlap(rows: list[GffRow]) -> bool:
    """Such rows are alternative proteins of one gene, as in viruses, and no exons."""
    spans = sorted((row.start, row.end) for row in rows)
    return any(end - start >= _LONGEST_SLIPPAGE for (_, end), (start, _) in pairwise(spans))
