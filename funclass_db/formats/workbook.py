"""The rows of an xlsx file."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from ..errors import InputError
from ..limits import MAX_WORKBOOK_EXPANSION, MAX_WORKBOOK_ROWS, MAX_WORKBOOK_SIZE
from ..progress import log
from .source import Source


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
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number > MAX_WORKBOOK_ROWS:
            raise source.error(f"the sheet has over {MAX_WORKBOOK_ROWS:,} rows")
        cells = [_text(cell) for cell in row]
        if any(cells):
            yield number, cells


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateCell(value)
    if isinstance(value, str | bool):
        return str(value).strip()
    if shown := re.fullmatch(r"0+(?:\.(0+))?", cell.number_format):
        decimals = len(shown[1] or "")
        if round(value, decimals) == value:
            return f"{value:0{len(shown[0])}.{decimals}f}"
    return NumberCell(f"{value:.15g}")
