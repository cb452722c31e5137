"""The labels in a table's rows, once its layout is known."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...limits import MAX_SEQUENCE_LENGTH
from ...progress import log
from ...records import LabelRow, Region, SequenceRecord
from ..entries.identifiers import split_names
from ..files.source import Origin
from ..files.tables import Row, cell_at, is_comment, is_own_header
from ..files.workbook import DateCell
from .cells import level_reader
from .go_evidence import evidence_code, qualifiers_in
from .label_set import Label, LabelledSequence
from .layout import Layout
from .typed_ids import NO_VALUE, TypedIds

_POSITION = re.compile(r"([0-9]{1,9})(?:\.0)?")


def table_labels(rows: Iterable[Row], layout: Layout, source: Origin) -> Iterator[Label]:
    typed = TypedIds(source)
    read_levels = level_reader([cell_at(layout.header, at) for at in layout.levels], source)
    is_own = is_own_header(layout.header)
    no_value = frozenset() if is_own else NO_VALUE

    def value(cells: Sequence[str], position: int | None) -> str:
        cell = "" if position is None else cell_at(cells, position)
        return "" if cell in no_value else cell

    nameless = []
    for line, cells in rows:
        if cells == layout.header or (is_comment(cells) and not (is_own and any(cells[2:]))):
            continue
        if any(cells[layout.width :]):
            cause = (
                "the row has more cells than the table; put one class in a row, and quote commas"
            )
            raise source.error(cause, line)
        # Only the best column that is filled counts: a gene name could find another species.
        key = next(filter(None, (value(cells, at) for at in layout.keys)), "")
        if isinstance(key, DateCell):
            typed.checked(key, line)
        sequence = value(cells, layout.sequence)
        if not (sequence or split_names(key)):
            nameless.append(line)
            continue
        levels = [typed.checked(value(cells, at), line) for at in layout.levels]
        if "" in levels and any(levels[levels.index("") :]):
            raise source.error("a level is empty, but one below it is filled", line)
        keys = _keys_in(key)
        evidence = evidence_code(value(cells, layout.evidence))
        qualifiers = qualifiers_in("|".join([cell_at(cells, at) for at in layout.qualifiers]))
        region = _region([value(cells, at) for at in layout.region], source, line)
        note = str(value(cells, layout.note))
        labels = [
            LabelRow(keys, label, line, evidence, qualifiers, region, note)
            for label in read_levels(levels, line)
        ]
        if sequence:
            record = SequenceRecord("_".join(key.split()), sequence, line=line)
            yield LabelledSequence(record, labels, source.name)
        else:
            yield from labels
    if nameless:
        message = "%s: skipped %d rows that name no protein, the first on line %d"
        log.warning(message, source.name, len(nameless), nameless[0])


def _keys_in(cell: str) -> tuple[str, ...]:
    """A lab's own id may hold a slash, so a cell without spaces is also a key as a whole."""
    whole = [str(cell)] if len(cell.split()) == 1 else []
    return tuple(dict.fromkeys(whole + split_names(cell)))


def _region(cells: Sequence[str], source: Origin, line: int) -> Region | None:
    if not any(cells):
        return None
    start, end = (int(found[1]) if (found := _POSITION.fullmatch(cell)) else 0 for cell in cells)
    if not 1 <= start <= end <= MAX_SEQUENCE_LENGTH:
        raise source.error(
            f"'{cells[0]:.20}' to '{cells[1]:.20}' is no stretch of a protein. 'start' and 'end' "
            "count residues from 1; give the columns other titles if they mean something else",
            line,
        )
    return Region(start, end)
