"""FASTA as entries. A UniProt header gives several fields; any other, an id and a name."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from ...progress import log
from ...records import Entry, SequenceRecord
from ..files.source import Source
from ..sequences.fasta import fasta_records
from ..sequences.residues import as_proteins
from . import fields

_ID = re.compile(r"(?:sp|tr)\|([^|.]+)(?:\.[0-9]+)?\|([^|]*)")
_TAG = re.compile(r"(?:^| )(OS|OX|GN|PE|SV)=")


def fasta_entries(source: Source) -> Iterator[Entry]:
    skipped, first = 0, None
    seen: dict[str, tuple[int, int]] = {}
    for record in as_proteins(fasta_records(source), source.name):
        if record.problem:
            skipped, first = skipped + 1, first or record
            continue
        entry = _entry(record)
        line, residues = seen.setdefault(entry.accession, (record.line, hash(entry.sequence)))
        if residues != hash(entry.sequence):
            raise source.error(
                f"'{entry.accession}' has another sequence at line {line}", record.line
            )
        yield entry
    if first:
        message = "%s: skipped %d records, the first on line %d (%s)"
        log.warning(message, source.name, skipped, first.line, first.problem)


def _entry(record: SequenceRecord) -> Entry:
    accession = record.name
    values: dict[str, Any] = {"sequence": record.sequence, "name": record.description}
    if uniprot := _ID.fullmatch(record.name):
        accession, values["entry_name"] = uniprot.groups()
        values["name"], *tagged = _TAG.split(record.description)
        tags = dict(zip(tagged[::2], tagged[1::2], strict=True))
        values["organism"] = tags.get("OS")
        values["genes"] = fields.loci_and_genes("", tags.get("GN", ""))[1]
        if re.fullmatch(r"[0-9]{1,9}", tags.get("OX", "")):
            values["taxon_id"] = int(tags["OX"])
    given = {field: value for field, value in values.items() if value}
    return Entry(accession, **given, missing=_all_but(*given))


@cache
def _all_but(*given: str) -> frozenset[str]:
    return fields.ANNOTATION.difference(given)
