"""Rows as TSV, CSV, JSON, JSON Lines or a workbook."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TextIO

from ...errors import InputError, NotFoundError
from ...records import PathLike
from ...support.files import text_file, whole_file
from ...text import printable

TABLE_FORMATS = ("tsv", "csv", "json", "jsonl", "xlsx")
Rows = Iterable[Sequence[object]]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_FORMULA_STARTS = ("=", "+", "-", "@")
_WORKBOOK_ROWS = 1_048_576


def format_of(path: PathLike, known: Sequence[str] = TABLE_FORMATS) -> str:
    """The format that a file's extension names; TSV for any other."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    return suffix if suffix in known else "tsv"


def columns_and_rows(records: Sequence[Mapping[str, object]]) -> tuple[list[str], Rows]:
    """A column for each key that any record has."""
    columns = list(dict.fromkeys(column for record in records for column in record))
    return columns, [[record.get(column) for column in columns] for record in records]


def one_line(text: str) -> str:
    """Text that cannot break a row, nor send commands to a terminal."""
    return text if text.isprintable() else _CONTROL.sub(" ", printable(text))


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return one_line(value)
    if isinstance(value, tuple | list):
        return "; ".join(map(cell_text, value))
    return "" if value is None else str(value)


def guarded(value: object) -> str:
    """With an apostrophe before text that a spreadsheet would run as a formula."""
    text = cell_text(value)
    is_risky = not isinstance(value, int | float) and text.lstrip("' ").startswith(_FORMULA_STARTS)
    return f"'{text}" if is_risky else text


def unguarded(text: str) -> str:
    return text.removeprefix("'") if text.lstrip("' ").startswith(_FORMULA_STARTS) else text


def write_table(columns: Sequence[str], rows: Rows, format: str, out: TextIO) -> None:
    """TSV is for programs and holds the exact text; CSV is for spreadsheets, and is guarded."""
    if format == "tsv":
        out.write("\t".join(map(cell_text, columns)) + "\n")
        out.writelines("\t".join(map(cell_text, row)) + "\n" for row in rows)
    elif format == "csv":
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(map(guarded, columns))
        writer.writerows(map(guarded, row) for row in rows)
    elif format in ("json", "jsonl"):
        records = (json.dumps(dict(zip(columns, r, strict=True)), ensure_ascii=False) for r in rows)
        if format == "jsonl":
            out.writelines(record + "\n" for record in records)
        else:
            out.write("[")
            out.writelines(f"{',' if n else ''}\n{record}" for n, record in enumerate(records))
            out.write("\n]\n")
    elif format == "xlsx":
        raise InputError("a workbook needs a file: add -o FILE")
    else:
        raise NotFoundError("format", format, TABLE_FORMATS)


def save_table(
    columns: Sequence[str],
    rows: Rows,
    path: PathLike,
    format: str | None = None,
    *,
    never: tuple[PathLike | None, ...] = (),
) -> None:
    if (format := format or format_of(path)) == "xlsx":
        with whole_file(path, never=never) as draft:
            _write_workbook(columns, rows, draft)
    else:
        with text_file(path, never=never) as out:
            write_table(columns, rows, format, out)


def _write_workbook(columns: Sequence[str], rows: Rows, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("funclass")
    sheet.freeze_panes = "A2"

    def cell(value: object) -> object:
        if isinstance(value, int | float):
            return value
        # Typed as text, so that `=x` is no formula and a class typed in later keeps its `01.10`.
        text = WriteOnlyCell(sheet, cell_text(value))
        text.data_type, text.number_format = "s", "@"
        return text

    try:
        sheet.append([cell(title) for title in columns])
        for count, row in enumerate(rows, 2):
            if count > _WORKBOOK_ROWS:
                raise InputError(f"a workbook holds at most {_WORKBOOK_ROWS:,} rows; use TSV")
            sheet.append([cell(value) for value in row])
    finally:
        book.save(path)
