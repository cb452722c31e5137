"""GO annotation files (GAF 1.0 to 2.2)."""

import re
from collections.abc import Iterator

from ...records import LabelRow
from ..entries.identifiers import GO_ID, is_accession
from ..files.source import Source

_ROW = re.compile(rf"(?:[^\t\n]*\t){{4}}{GO_ID.pattern}\t[^\t\n]*\t[A-Z]{{2,3}}\t[^\t\n]*\t[FPC]\t")
_THROUGH_ASPECT = 9


def is_gaf(source: Source) -> bool:
    comments = re.match(r"(?:!.*\n\s*)*+", source.head)
    start = comments.end() if comments else 0
    return "!gaf-version" in source.head[:start] or bool(_ROW.match(source.head, start))


def qualifiers_in(cell: str) -> tuple[str, ...]:
    return tuple("NOT" if word == "not" else word for word in re.findall(r"\w+", cell.lower()))


def gaf_rows(source: Source) -> Iterator[LabelRow]:
    for line, text in source.lines():
        if text.startswith("!") or not text.strip():
            continue
        cells = text.split("\t")
        if len(cells) < _THROUGH_ASPECT or not GO_ID.fullmatch(cells[4]) or not cells[1]:
            raise source.error(
                "a GAF row needs an id in column 2, a GO id in 5, and 15 or more in all", line
            )
        synonyms = cells[10].split("|") if len(cells) > 10 else []
        synonyms.sort(key=lambda name: not is_accession(name))
        keys = dict.fromkeys(filter(None, map(str.strip, [cells[1], *synonyms, cells[2]])))
        yield LabelRow(tuple(keys), cells[4], line, cells[6], qualifiers_in(cells[3]))
