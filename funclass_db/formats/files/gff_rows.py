"""The rows of a GFF3 file."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from .source import Source

_START = re.compile(r"##gff-version\s|(?:#.*\n\s*)*+(?:[^\t\n]+\t){3}[0-9]+\t[0-9]+\t\S+\t[-+.?]\t")
_POSITION = re.compile(r"[0-9]{1,12}")


class GffRow(NamedTuple):
    line: int
    seqid: str
    source: str
    type: str
    start: int
    end: int
    strand: str
    phase: str
    attribute_text: str

    def attributes(self) -> dict[str, str]:
        pairs = (pair.strip().partition("=") for pair in self.attribute_text.split(";"))
        return {key: unquote(value) for key, _, value in pairs}


def is_gff(source: Source) -> bool:
    """By its version line or, as many tools write none, by its first row."""
    return bool(_START.match(source.head))


def starts_fasta(text: str) -> bool:
    return text.startswith(("##FASTA", ">"))


def gff_row(text: str, line: int, source: Source) -> GffRow | None:
    """None for a comment or a blank line."""
    if text.startswith("#") or not text.strip():
        return None
    cells = text.split("\t")
    if len(cells) < 9 or "".join(cells[9:]).strip():
        raise source.error(f"GFF3 has 9 columns, but this row has {len(cells)}", line)
    seqid, program, kind, start, end, _, strand, phase, attributes = map(str.strip, cells[:9])
    if not (_POSITION.fullmatch(start) and _POSITION.fullmatch(end)):
        raise source.error("a GFF3 row needs positions in columns 4 and 5", line)
    return GffRow(
        line, unquote(seqid), program, kind, int(start), int(end), strand, phase, attributes
    )
