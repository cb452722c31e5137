"""The rows of an xlsx file."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from ...errors import InputError
from ...limits import (
    MAX_WORKBOOK_CELLS,
    MAX_WORKBOOK_EXPANSION,
    MAX_WORKBOOK_ROWS,
    MAX_WORKBOOK_SIZE,
)
from ...progress import log
from .source import Source

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})([0-9]+):[A-Z]{1,3}([0-9]+)"')


class NumberCell(str):
    """A cell that the spreadsheet holds as a number, so zeros that were typed may be gone."""


class DateCell(str):
    """A cell that the spreadsheet holds as a date or time, whatever was typed."""


def workbook_rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    """The rows of the first visible sheet that holds any."""
    try:
        sheets = [sheet for sheet in _load(source).worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            found = False
            for row in _sheet_rows(sheet, source):
                if not found and len(sheets) > 1:
                    log.info("%s: of its sheets, only '%s' is read", source.name, sheet.title)
                found = True
                yield row
            if found:
                return
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part causes.
        raise source.error(f"this is not a whole xlsx workbook ({error!s:.80})") from None


def _load(source: Source) -> Any:
    import openpyxl  # type: ignore[import-untyped,unused-ignore]

    too_large = source.error("the workbook unpacks to too much; save the table as TSV")
    packed = io.BytesIO()
    for block in source.byte_blocks():
        packed.write(block)
        if packed.tell() > MAX_WORKBOOK_SIZE:
            raise too_large
    allowed = min(MAX_WORKBOOK_SIZE, MAX_WORKBOOK_EXPANSION * packed.tell())
    if sum(part.file_size for part in zipfile.ZipFile(packed).infolist()) > allowed:
        raise too_large
    with warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(packed, read_only=True, data_only=True, keep_links=False)


def _sheet_rows(sheet: Any, source: Source) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # Some writers, UniProt's among them, record a wrong size.
    merged_from = _merged_downwards(sheet)
    carried: dict[int, tuple[int, str]] = {}
    cells_read = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells_read += len(row) + len(carried)
        if number > MAX_WORKBOOK_ROWS or cells_read > MAX_WORKBOOK_CELLS:
            raise source.error("the sheet has too many rows or cells; save the table as TSV")
        cells = ["" if cell.value is None else _text(cell) for cell in row]
        if not any(cells):
            continue
        for column, last_row in merged_from.get(number, ()):
            carried[column] = last_row, cells[column] if column < len(cells) else ""
        carried = {column: held for column, held in carried.items() if number <= held[0]}
        for column, (_, text) in carried.items():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
        yield number, cells


def _merged_downwards(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and last row of each cell that is merged across rows.

    Only the top cell holds the value, and a class that reads as empty would mark a negative.
    """
    from openpyxl.utils import column_index_from_string  # type: ignore[import-untyped,unused-ignore]

    with sheet._get_source() as part:  # A sheet opened read-only does not list them itself.
        ranges = _MERGED.findall(part.read())
    merged: dict[int, list[tuple[int, int]]] = {}
    for letters, first, last in ranges:
        column = column_index_from_string(letters.decode()) - 1
        merged.setdefault(int(first), []).append((column, int(last)))
    return merged


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateCell(value)
    if isinstance(value, str | bool):
        return str(value).replace("\N{NO-BREAK SPACE}", " ").strip()
    if shown := re.fullmatch(r"0+(?:\.(0+))?", cell.number_format):
        decimals = len(shown[1] or "")
        if round(value, decimals) == value:
            return f"{value:0{len(shown[0])}.{decimals}f}"
    return NumberCell(f"{value:.15g}")
