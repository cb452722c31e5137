"""A table of counts or coverage: a row for each gene or contig, and a column for each sample."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple

from ...progress import log
from ...records import PathLike
from ..files.source import Source, open_source
from ..files.tables import (
    KEY_TITLES,
    Row,
    cell_at,
    columns_titled,
    find_delimiter,
    opening_rows,
    table_rows,
    title_key,
)
from ..files.workbook import DateCell
from ..labels.typed_ids import NO_VALUE
from .sheet import NAME_TITLES

_ID_TITLES = (
    *("targetid", "transcriptid", "transcript", "featureid", "feature", "orfid", *KEY_TITLES),
    *("contig", "contigname", "contigid", "rname"),
)
_MEASURES = (
    *("tpm", "meandepth", "avgfold", "depth", "abundance", "count", "counts", "numreads"),
    *("estcounts", "expectedcount", "reads", "readcount", "fpkm", "rpkm", "coverage"),
)
"""Of several measures of one sample, the first of these is taken."""
_NOT_AMOUNTS = frozenset(
    (
        *("", "chr", "start", "end", "strand", "length", "genelength", "effectivelength"),
        *("efflength", "contiglen", "contiglength", "totalavgdepth", "total", "startpos"),
        *("endpos", "covbases", "meanbaseq", "meanmapq", "isopct"),
    )
)
_COVERM_METHOD = re.compile(
    r" (Trimmed Mean|Mean|Read Count|TPM|RPKM|Variance|Covered Fraction|Covered Bases|Length"
    r"|Reads per base)$"
)
_AROUND_NAME = re.compile(r"^.*/(?=.+\.(?:bam|sam|cram)$)|(?:\.sorted)?(?:\.(?:bam|sam|cram))?$")
"""What featureCounts and MetaBAT add to a sample's name."""
_PLAIN = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,. '\u202f])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
_SAVE_PLAINLY = "save the numbers without a sign for thousands"
_IN_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")


class AbundanceRow(NamedTuple):
    line: int
    id: str
    cells: list[tuple[str, float]]
    """Those above 0, each after the name of its column."""
    sample: str = ""
    """In a long table, which has a row for each gene in each sample."""


class AbundanceTable(NamedTuple):
    columns: list[str]
    """Empty for a long table."""
    rows: Iterator[AbundanceRow]


class _Layout(NamedTuple):
    id: int
    sample: int | None
    amounts: dict[int, str]
    width: int


@contextmanager
def open_abundances(path: PathLike) -> Iterator[AbundanceTable]:
    with open_source(path) as source:
        delimiter = "" if source.is_workbook else find_delimiter(source)
        rows = table_rows(source, delimiter)
        if not source.is_workbook and delimiter not in source.head:
            rows = ((line, cells[0].split()) for line, cells in rows)
        opening = opening_rows(rows)
        start = _first_of_data(opening, source)
        header = opening[start - 1][1] if start else []
        layout = _layout(header, opening[start:], source)
        data = (row for row in chain(opening[start:], rows) if row[1] != header)
        columns = [] if layout.sample is not None else list(layout.amounts.values())
        yield AbundanceTable(columns, _rows(data, layout, _Numbers(source, delimiter), source))


def _is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell.replace(",", ".")) or _GROUPED.fullmatch(cell))


def _is_header(cells: Sequence[str]) -> bool:
    """Samples may be named with numbers."""
    return not cells[0] or cells[0].startswith("#") or bool(columns_titled(cells[:2], _ID_TITLES))


def _first_of_data(opening: Sequence[Row], source: Source) -> int:
    """Titles may stand above the header, and rows without a number below it."""
    rows = [cells for _, cells in opening]
    for first, cells in enumerate(rows):
        filled = sum(map(bool, cells))
        if filled > 1 and any(map(_is_number, cells)) and not _is_header(cells):
            wide = [at for at in range(first) if sum(map(bool, rows[at])) >= max(filled - 1, 2)]
            titled = [
                at for at in range(first) if rows[at][1:] and columns_titled(rows[at], _ID_TITLES)
            ]
            plain = [at for at in wide if not rows[at][0].startswith("#")]
            return (titled[-1:] or plain[:1] or [first - 1])[0] + 1
    raise source.error("this is no table of abundances: no row has an id and then a number")


def _layout(header: list[str], data: Sequence[Row], source: Source) -> _Layout:
    line, first = data[0]
    width = max(at + 1 for _, cells in data for at, cell in enumerate(cells) if cell)
    if len(header) == len(first) - 1 and first[-1] and not _is_header(header):
        header = ["", *header]  # R leaves out the title of its column of row names
    if len(header) < 2:
        if width > 2:
            raise source.error("the columns need a header that names their samples", line)
        header = ["id", "abundance"]
    sample = next(iter(columns_titled(header, NAME_TITLES)), None)
    key = _id_column(header, data, sample)
    no_amounts, keys = _NOT_AMOUNTS, set(map(title_key, header))
    if "totalavgdepth" in keys:  # MetaBAT gives each sample's variance too
        no_amounts |= {f"{each}var" for each in keys}
    amounts = {
        at: title
        for at, title in enumerate(header)
        if at not in (key, sample)
        and title_key(title) not in no_amounts
        and _holds_numbers([cell_at(cells, at) for _, cells in data])
    }
    if len(amounts) > 1 and all(title_key(each) in _MEASURES for each in amounts.values()):
        at = min(amounts, key=lambda at: _MEASURES.index(title_key(amounts[at])))
        amounts = {at: amounts[at]}
        log.info("%s: the abundances are those of the column '%s'", source.name, amounts[at])
    if not amounts:
        raise source.error("no column with a title holds abundances", line)
    if sample is not None and len(amounts) > 1:
        raise source.error("with a column of samples, only one column may hold numbers", line)
    return _Layout(key, sample, _named(amounts, source), len(header))


def _id_column(header: Sequence[str], data: Sequence[Row], sample: int | None) -> int:
    """The first, unless it only numbers the rows, as R's and pandas's does."""
    is_numbering = not header[0] and all(cells[0].isdecimal() for _, cells in data)
    is_skipped = is_numbering and bool(
        columns_titled(header, _ID_TITLES) or not _is_number(data[0][1][1])
    )
    start = next(at for at in range(is_skipped, len(header) + 1) if at != sample)
    titled = columns_titled(header, _ID_TITLES)
    return (
        titled[0] if titled and start not in titled and header[start:] and header[start] else start
    )


def _holds_numbers(cells: Sequence[str]) -> bool:
    """A stray word does not make a column one of text: it is reported at its line."""
    filled = [each for each in cells if each and each not in NO_VALUE]
    return 2 * sum(map(_is_number, filled)) >= len(filled)


def _named(amounts: dict[int, str], source: Source) -> dict[int, str]:
    for title in amounts.values():
        if isinstance(title, DateCell):
            raise source.error(
                f"the spreadsheet made a date of a title ({title}); format it as text"
            )
    methods = {found[1] for title in amounts.values() if (found := _COVERM_METHOD.search(title))}
    if len(methods) > 1:
        raise source.error(f"this holds several measures ({', '.join(sorted(methods))}); keep one")
    short = {at: _AROUND_NAME.sub("", _COVERM_METHOD.sub("", t)) for at, t in amounts.items()}
    for names in (short, {at: str(title) for at, title in amounts.items()}):
        if len(set(names.values())) == len(names):
            return names
    titles = list(amounts.values())
    raise source.error(f"two columns have the title '{max(titles, key=titles.count)}'")


class _Numbers:
    """Reads the numbers of one table, which has one decimal sign."""

    def __init__(self, source: Source, delimiter: str) -> None:
        self._source, self._usual_sign = source, "," if delimiter == ";" else "."
        self._is_sure = False
        self._first_with: dict[str, tuple[str, int]] = {}

    def read(self, cell: str, line: int) -> float:
        if cell.isascii() and cell.isdecimal() and len(cell) < 20:
            return float(cell)
        if not cell or cell in NO_VALUE:
            return 0
        if isinstance(cell, DateCell) or not _is_number(cell):
            raise self._source.error(f"'{cell:.40}' is not a number", line)
        value = float(self._plain(cell, line))
        if not 0 <= value < math.inf:
            raise self._source.error(f"an abundance cannot be {cell:.40}", line)
        return value

    def _plain(self, cell: str, line: int) -> str:
        is_doubtful = bool(_IN_THOUSANDS.fullmatch(cell))
        grouped = None if is_doubtful else _GROUPED.fullmatch(cell)
        text = cell.replace(grouped[1], "") if grouped else cell
        for sign in {".", ","}.intersection(text):
            self._first_with.setdefault(sign, (cell, line))
            self._is_sure |= not is_doubtful or sign == self._usual_sign
        if len(self._first_with) > 1:
            other, where = min(self._first_with.values(), key=lambda each: each[0] == cell)
            cause = f"'{cell}' and '{other}' at line {where} have different decimal signs"
            raise self._source.error(f"{cause}; {_SAVE_PLAINLY}", line)
        return text.replace(",", ".")

    def refuse_doubt(self) -> None:
        """After the last number: some must have shown what the sign in `1,200` is."""
        for sign, (cell, line) in () if self._is_sure else self._first_with.items():
            cause = f"in '{cell}', the '{sign}' may mark decimals or thousands"
            raise self._source.error(f"{cause}; {_SAVE_PLAINLY}", line)


def _rows(
    data: Iterator[Row], layout: _Layout, numbers: _Numbers, source: Source
) -> Iterator[AbundanceRow]:
    for line, cells in data:
        if cells[0].startswith("#"):
            continue
        if any(cells[layout.width :]):
            raise source.error("the row has more cells than the header", line)
        key = cell_at(cells, layout.id)
        if isinstance(key, DateCell):
            raise source.error(f"the spreadsheet made a date of this id ({key})", line)
        values = [
            (name, value)
            for at, name in layout.amounts.items()
            if (cell := cell_at(cells, at)) != "0" and (value := numbers.read(cell, line))
        ]
        sample = "" if layout.sample is None else str(cell_at(cells, layout.sample))
        if key and (sample or layout.sample is None):
            # Aligners may keep the whole header of a record.
            yield AbundanceRow(line, key.split()[0], values, sample)
        elif key and values:
            raise source.error("this row names no sample", line)
    numbers.refuse_doubt()
