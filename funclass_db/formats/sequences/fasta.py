"""FASTA records, as written."""

import re
from collections.abc import Iterator

from ...limits import MAX_RECORD_SIZE
from ...records import SequenceRecord
from ..files.source import Source
from .residues import CALL_GENES

_START = re.compile(r"(?:[#;].*\n\s*)*+>")
_HEADER = re.compile(r"\n[ \t]*>")
_COMMENT = re.compile(r"^[ \t]*[#;].*", re.MULTILINE)


def is_fasta(source: Source) -> bool:
    return bool(_START.match(source.head))


def fasta_records(source: Source, limit: int = MAX_RECORD_SIZE) -> Iterator[SequenceRecord]:
    """Each record, its sequence still as typed."""
    too_long = f"this record is over {limit:,} characters long. If it is DNA, {CALL_GENES}"
    for line, chunk in source.chunks("\n>", 1, limit, too_long):
        preamble, *records = _HEADER.split("\n" + chunk)
        line += preamble.count("\n")
        for record in records:
            header, _, body = record.partition("\n")
            name, description = [*header.split(None, 1), "", ""][:2]
            if "#" in body or ";" in body:
                body = _COMMENT.sub("", body)
            yield SequenceRecord(name or f"unnamed_{line}", body, description.strip(), line)
            line += record.count("\n") + 1
