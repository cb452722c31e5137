"""Tabular hits: BLAST's `-outfmt` 6, 7 and 10, and their DIAMOND and MMseqs2 likes."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from operator import attrgetter, itemgetter

from ...limits import MAX_SEQUENCE_LENGTH
from ...progress import log
from ...records import Hit
from ..files.source import Source
from ..files.tables import Row, find_delimiter, opening_rows, table_rows, title_key

# Each field as BLAST's options and comments, DIAMOND's header and MMseqs2 title it.
_TITLES = {
    "query": "qseqid queryid qaccver queryaccver qacc queryacc query qtitle querytitle qheader",
    "subject": "sseqid subjectid saccver subjectaccver sacc subjectacc target subject sallseqid"
    " subjectids stitle subjecttitle theader",
    "identity": "pident identity percentageofidenticalmatches percentidentity fident",
    "identical": "nident identical numberofidenticalmatches",
    "length": "length alignmentlength alnlen",
    "mismatches": "mismatch mismatches numberofmismatches",
    "gap_openings": "gapopen gapopens gapopenings numberofgapopenings",
    "query_start": "qstart startofalignmentinquery",
    "query_end": "qend endofalignmentinquery",
    "subject_start": "sstart tstart startofalignmentinsubject",
    "subject_end": "send tend endofalignmentinsubject",
    "evalue": "evalue expectedvalue expectvalue",
    "bits": "bitscore bits",
    "query_length": "qlen querylength querysequencelength",
    "subject_length": "slen tlen subjectlength subjectsequencelength",
}
_STANDARD = (
    *("query", "subject", "identity", "length", "mismatches", "gap_openings"),
    *("query_start", "query_end", "subject_start", "subject_end", "evalue", "bits"),
)
_COUNTS = (
    *("length", "query_start", "query_end", "subject_start", "subject_end"),
    *("query_length", "subject_length", "mismatches", "gap_openings"),
)
"""In the order of `Hit`'s fields."""
_counts_of = attrgetter(*_COUNTS)
_FEWEST_BITS = 8
_MOST_BITS_A_COLUMN = 6
_NAME_THEM = "for other columns, use -outfmt 7 or add a header line of BLAST's field names"

_Columns = dict[str, int]


def is_plausible(hit: Hit) -> bool:
    """False for numbers that no alignment has, as when the columns are not the ones assumed."""
    return (
        bool(hit.subject)
        and 0 <= hit.evalue < math.inf
        and math.isfinite(hit.bits)
        and 0 <= hit.identity <= 1
        and min(counts := _counts_of(hit)) >= 0
        and max(counts) < 2**31
        and (not hit.length or hit.mismatches + hit.gap_openings <= hit.length)
    )


def _has_scores_swapped(hit: Hit) -> bool:
    """So few bits would have an E-value far too large to be the alignment's bit score."""
    most_bits = _MOST_BITS_A_COLUMN * (hit.length or MAX_SEQUENCE_LENGTH)
    return 0 <= hit.bits < _FEWEST_BITS and hit.bits < hit.evalue <= most_bits


def tabular_hits(source: Source) -> Iterator[tuple[str, list[Hit]]]:
    """Each run of rows about one query."""
    for query, rows in groupby(_alignments(source), key=itemgetter(0)):
        yield query, [hit for _, hit in rows if hit]


def _alignments(source: Source) -> Iterator[tuple[str, Hit | None]]:
    # Comments hold commas, so a commented file with no hits would pass for CSV.
    commented = source.head.startswith("# ") and "\n# Query: " in source.head
    rows = map(_split_at_spaces, table_rows(source, "\t" if commented else find_delimiter(source)))
    opening = opening_rows(rows)
    columns = _standard_columns(opening)
    announced, expected = "", 0
    for line, cells in chain(_from_header(opening, source), rows):
        if cells[0].startswith("# Query:"):
            announced = "".join(cells[0].split()[2:3])
        elif counted := re.fullmatch(r"# ([0-9]{1,9}) hits found", cells[0]):
            expected = int(counted[1])
            if announced and not expected:
                yield announced, None
        elif cells[0].startswith("# Fields:"):
            columns = _titled_columns(",".join(cells).partition(":")[2].split(","))
            _require_enough(columns, source, line)
        elif _is_header(cells):
            columns = _titled_columns(cells)
            _require_enough(columns, source, line)
        elif not cells[0].startswith("#"):
            expected -= 1
            yield _hit(cells, columns, source, line)
    if expected > 0:
        raise source.error(f"the file is cut off: {expected} hits of {announced} are missing")


def _split_at_spaces(row: Row) -> Row:
    line, cells = row
    return (line, cells[0].split()) if len(cells) == 1 and cells[0][0] != "#" else row


def _is_header(cells: Sequence[str]) -> bool:
    return not any(cell[:1].isdigit() for cell in cells[2:]) and len(_titled_columns(cells)) > 2


def _from_header(opening: list[Row], source: Source) -> list[Row]:
    """The rows, less any title above the first comment, header or row of numbers."""
    for position, (line, cells) in enumerate(opening):
        numbers = sum(bool(re.fullmatch(r"[0-9.,eE+-]+", cell)) for cell in cells)
        if cells[0].startswith("#") or _is_header(cells) or numbers > 2:
            if position:
                log.warning("%s: skipped what is above line %d as titles", source.name, line)
            return opening[position:]
    return opening


def _titled_columns(titles: Sequence[str]) -> _Columns:
    keys = [title_key(title) for title in titles]
    columns = {}
    for field, known in _TITLES.items():
        if found := [keys.index(title) for title in known.split() if title in keys]:
            columns[field] = found[0]
    return columns


def _require_enough(columns: _Columns, source: Source, line: int) -> None:
    derived = {"identity"} if columns.keys() >= {"identical", "length"} else set()
    for field in ("query", "subject", "evalue", "bits", "identity"):
        if field not in columns.keys() | derived:
            raise source.error(f"the hits lack the column {_TITLES[field].split()[0]}", line)


def _standard_columns(opening: list[Row]) -> _Columns:
    """The usual twelve, and `qlen slen` after them where the values bear that out."""
    columns = {field: position for position, field in enumerate(_STANDARD)}
    rows = [cells for _, cells in opening if len(cells) >= len(_STANDARD) and cells[1] != "*"]
    lengths: dict[tuple[str, str], int] = {}
    for cells in rows:
        for side, length_at in (("query", 12), ("subject", 13)):
            try:
                end, length = int(cells[columns[f"{side}_end"]]), int(cells[length_at])
            except (IndexError, ValueError):
                return columns
            if length < end or lengths.setdefault((side, cells[columns[side]]), length) != length:
                return columns
    return {**columns, "query_length": 12, "subject_length": 13} if rows else columns


def _count(cell: str) -> int:
    return int(cell.removesuffix(".0"))


def _real(cell: str) -> float:
    return float(cell.replace(",", "."))  # No value here has thousands marked.


def _hit(cells: list[str], columns: _Columns, source: Source, line: int) -> tuple[str, Hit | None]:
    try:
        value = {field: cells[position] for field, position in columns.items()}
    except IndexError:
        cause = f"expected {max(columns.values()) + 1} columns but found {len(cells)}; {_NAME_THEM}"
        raise source.error(cause, line) from None
    try:
        query, subject = value["query"].split()[0], value["subject"].split()[0]
        if subject == "*":  # How DIAMOND's --unal lists a query that has no hit.
            return query, None
        counts = [_count(value.get(field, "0")) for field in _COUNTS]
        if "identity" in value:
            # No alignment is 1% identical, so a value up to 1 is MMseqs2's fraction.
            identity = _real(value["identity"].removesuffix("%"))
            identity /= 100 if identity > 1 else 1
        else:
            identity = _count(value["identical"]) / _count(value["length"])
        hit = Hit._make(
            [subject, _real(value["evalue"]), _real(value["bits"]), identity, *counts, False]
        )
        if _has_scores_swapped(hit):
            evalue, bits = (f"column {columns[f] + 1} ({value[f]:.20})" for f in ("evalue", "bits"))
            cause = f"evalue in {evalue} and bitscore in {bits} are swapped; {_NAME_THEM}"
            raise source.error(cause, line)
        if is_plausible(hit):
            return query, hit
    except (ArithmeticError, IndexError, ValueError):
        pass
    shown = " ".join(f"{_TITLES[field].split()[0]}={cell:.20}" for field, cell in value.items())
    raise source.error(f"no hit has the values {shown}; {_NAME_THEM}", line)
