"""GO annotation files: GAF 1.0 to 2.2, and GPAD 1.1 to 2.0."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...records import LabelRow
from ..entries.identifiers import GO_ID, is_accession
from ..files.source import Source
from ..files.tables import cell_at, title_key
from .go_evidence import ECO_ID, evidence_code, qualifiers_in

_CELL = r"[^\t\n]*\t"
_STATED_CODE = re.compile(r"\bgo_evidence=(\w+)")


def _gaf_row(cells: list[str], line: int) -> LabelRow | None:
    if len(cells) < 9:
        return None
    _, key, symbol, qualifiers, term, _, evidence = cells[:7]
    synonyms = sorted(cell_at(cells, 10).split("|"), key=lambda name: not is_accession(name))
    keys = dict.fromkeys(filter(None, map(str.strip, [key, *synonyms, symbol])))
    row = LabelRow(tuple(keys), term, line, evidence_code(evidence), qualifiers_in(qualifiers))
    return row if key else None


def _gpad_row(cells: list[str], line: int) -> LabelRow | None:
    if len(cells) < 6:
        return None
    database, key, qualifiers, term, _, eco_id = cells[:6]
    if ":" in database:  # Version 2 joins the first two columns, and has NOT in the second.
        key, qualifiers = database.partition(":")[2], f"{key}|{qualifiers}"
    stated = _STATED_CODE.search(cell_at(cells, 11))  # GOA gives it, even for a rare ECO id.
    evidence = evidence_code(stated[1] if stated else eco_id)
    row = LabelRow((key,), term, line, evidence, qualifiers_in(qualifiers))
    return row if key and ECO_ID.fullmatch(eco_id) else None


class GoFormat(NamedTuple):
    version_line: str
    row_start: str
    term_column: str
    parse: Callable[[list[str], int], LabelRow | None]
    needs: str


_FORMATS = (
    GoFormat(
        "!gaf-version",
        rf"(?:{_CELL}){{4}}{GO_ID.pattern}\t{_CELL}[A-Z]{{2,3}}\t{_CELL}[FPC]\t",
        "5",
        _gaf_row,
        "a GAF row needs an id in column 2, a GO id in 5, and 15 or more in all",
    ),
    GoFormat(
        "!gpad?-version",
        rf"(?:{_CELL}){{3}}{GO_ID.pattern}\t{_CELL}{ECO_ID.pattern}\t",
        "4",
        _gpad_row,
        "a GPAD row needs an id, a GO id in column 4 and an ECO id in 6",
    ),
)


def go_format(source: Source) -> GoFormat | None:
    comments = re.match(r"(?:!.*\n\s*)*+", source.head)
    start = comments.end() if comments else 0
    for each in _FORMATS:
        if re.search(each.version_line, source.head[:start]):
            return each
    return next((each for each in _FORMATS if re.match(each.row_start, source.head[start:])), None)


def go_rows(source: Source, form: GoFormat, columns: Sequence[str]) -> Iterator[LabelRow]:
    for column in columns:
        if title_key(column) not in (form.term_column, "goid"):
            cause = f"its classes are the GO ids in column {form.term_column}, not {column}"
            raise source.error(cause)
    for line, text in source.lines():
        if text.startswith("!") or not text.strip():
            continue
        row = form.parse(text.split("\t"), line)
        if not (row and GO_ID.fullmatch(row.label)):
            raise source.error(form.needs, line)
        yield row
