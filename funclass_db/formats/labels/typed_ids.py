"""Notices class ids that a spreadsheet has changed."""

import re

from ..files.source import Origin
from ..files.workbook import DateCell, NumberCell

NO_VALUE = frozenset({"-", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"})
"""What R, pandas, spreadsheets and people write in an empty cell."""

_FIX = "format the column as text and enter it again"


class FloatCell(str):
    """A value that a DataFrame holds as a fraction, so zeros that were typed may be gone."""


class TypedIds:
    """Checks the ids of one file, whose other ids show whether leading zeros matter."""

    def __init__(self, source: Origin) -> None:
        self.source = source
        self.padded = False
        self.short_number: tuple[str, int] | None = None

    def checked(self, cell: str, line: int) -> str:
        if isinstance(cell, DateCell):
            raise self.source.error(
                f"the spreadsheet made a date of this id ({cell}); {_FIX}", line
            )
        if isinstance(cell, FloatCell):
            cause = f"the class {cell} is a number, so it may have lost zeros"
            raise self.source.error(f"{cause}; read the table with dtype=str", line)
        if re.search(r"[\x00-\x08\x0e-\x1f\x7f]", cell):
            raise self.source.error(f"{cell[:60]!r} holds control characters", line)
        if isinstance(cell, NumberCell):
            whole, _, decimals = cell.partition(".")
            if len(decimals) == 1:
                cause = f"the spreadsheet holds {cell} as a number, so it may be {cell}0; {_FIX}"
                raise self.source.error(cause, line)
            if len(whole) == 1 and whole != "0":
                self.short_number = self.short_number or (cell, line)
        elif re.fullmatch(r"[0-9]+,[0-9]+", cell):
            raise self.source.error(
                f"'{cell}' may be a dotted id with a decimal comma; {_FIX}", line
            )
        elif re.match(r"0[0-9](?:\.|$)", cell):
            self.padded = True
        if self.padded and self.short_number:
            number, line = self.short_number
            cause = f"the spreadsheet holds {number} as a number, so it may be 0{number}; {_FIX}"
            raise self.source.error(cause, line)
        return str(cell)
