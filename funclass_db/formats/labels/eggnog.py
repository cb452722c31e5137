"""eggNOG-mapper's annotation tables, as labels."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...records import LabelRow
from ..files.source import Source
from ..files.tables import Row, cell_at, columns_titled, is_comment, title_key

_FREE_TEXT = ("description", "preferredname", "eggnogfreetextdesc", "maxannotlvl")
_COG_TITLES = ("cogcategory", "cogfunctionalcat", "cogcat")


def is_eggnog_header(cells: Sequence[str]) -> bool:
    return bool(columns_titled(cells, ["seedortholog", "seedeggnogortholog"]))


def eggnog_rows(
    header: list[str], position: int, rows: Iterable[Row], source: Source
) -> Iterator[LabelRow]:
    """A row for each value in the column. A protein with none is unknown, not a negative."""
    title = title_key(header[position])
    for line, cells in rows:
        if is_comment(cells) or cells == header:
            continue
        if len(cells) <= position and source.ends_mid_line:
            raise source.error("the file is cut off in the middle of this row", line)
        cell = cell_at(cells, position)
        if title in _COG_TITLES:
            labels = re.findall("[A-Z]", cell)
        else:
            labels = [cell] if title in _FREE_TEXT else cell.split(",")
        for label in dict.fromkeys(map(str.strip, labels)):
            if label not in ("", "-"):
                yield LabelRow((cells[0],), label, line)
