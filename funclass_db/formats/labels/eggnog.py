"""eggNOG-mapper's annotation tables, as labels."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...records import LabelRow
from ..files.source import Source
from ..files.tables import Row, cell_at, columns_titled, is_comment, title_key
from .cells import titled_reader
from .layout import chosen_column

_FREE_TEXT = (
    *("description", "eggnogfreetextdesc", "eggnogannot", "bestogdesc", "narrogdesc"),
    *("preferredname", "maxannotlvl", "taxceiling"),
)
_POSITIONS = re.compile(r"_[0-9]+_[0-9]+(?=,|$)")
_COG = re.compile(r"\bCOG[0-9]{4}\b")


def eggnog_rows(
    header: list[str], columns: Sequence[str], rows: Iterable[Row], source: Source
) -> Iterator[LabelRow]:
    """A row for each value in the column. A protein with none is unknown, not a negative."""
    if len(columns) != 1:
        raise source.error(
            "choose one column of this eggNOG-mapper table, such as COG_category, COG or KEGG_ko"
        )
    # No column holds the COG alone: it is among the orthologous groups of every taxonomic level.
    groups = columns_titled(header, ["eggnogogs"]) if title_key(columns[0]) == "cog" else []
    position = groups[0] if groups else chosen_column(columns[0], header, source)
    title, read_cell = title_key(header[position]), titled_reader(header[position])
    if groups:
        read_cell = _COG.findall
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
