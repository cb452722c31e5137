"""eggNOG-mapper's annotation tables, as labels."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...records import LabelRow
from ..files.source import Source
from ..files.tables import Row, cell_at, columns_titled, is_comment, title_key
from .cells import titled_reader

_FREE_TEXT = (
    *("description", "eggnogfreetextdesc", "eggnogannot", "bestogdesc", "narrogdesc"),
    *("preferredname", "maxannotlvl", "taxceiling"),
)
_POSITIONS = re.compile(r"_[0-9]+_[0-9]+(?=,|$)")


def is_eggnog_header(cells: Sequence[str]) -> bool:
    return bool(columns_titled(cells, ["seedortholog", "seedeggnogortholog"]))


def eggnog_rows(
    header: list[str], position: int, rows: Iterable[Row], source: Source
) -> Iterator[LabelRow]:
    """A row for each value in the column. A protein with none is unknown, not a negative."""
    title, read_cell = title_key(header[position]), titled_reader(header[position])
    # Version 3 writes where each domain lies, as in `P53_75_260`.
    has_positions = title == "pfams" and bool(columns_titled(header, ["taxceiling"]))
    for line, cells in rows:
        if is_comment(cells) or cells == header:
            continue
        if len(cells) <= position and source.ends_mid_line:
            raise source.error("the file is cut off in the middle of this row", line)
        cell = cell_at(cells, position)
        if has_positions:
            cell = _POSITIONS.sub("", cell)
        if read_cell:
            labels = read_cell(cell)
        else:
            labels = [cell] if title in _FREE_TEXT else cell.split(",")
        for label in dict.fromkeys(map(str.strip, labels)):
            if label not in ("", "-"):
                yield LabelRow((cells[0],), label, line)
