"""Schemes that people write: tables of ids and names, and lists of ids or paths."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...progress import log
from ...scheme import PATH_SEPARATOR, Scheme, SchemeClass
from ..files.source import Source
from ..files.tables import (
    OPENING_ROWS,
    Row,
    cell_at,
    columns_titled,
    find_delimiter,
    head_rows,
    is_comment,
    table_rows,
)
from ..labels.typed_ids import NO_VALUE, TypedIds
from .building import with_implied_parents
from .notation import implied_parents, is_class_id, notation_of, over_limit, tidy_label

_ID_TITLES = (
    *("nodeid", "id", "classid", "categoryid", "termid", "code", "identifier", "number", "path"),
    *("child", "class", "classes", "category", "term"),
)
_PARENT_TITLES = (
    *("parent", "parents", "parentid", "parentclass", "parentcode", "parentnodeid", "isa"),
)
_NAME_TITLES = (
    *("name", "classname", "familyname", "label", "title", "description", "function"),
    "definition",
)


class _Columns(NamedTuple):
    id: int
    parent: int | None
    name: int | None


class _ClassRow(NamedTuple):
    line: int
    id: str
    name: str
    parents: str


def _titled_columns(cells: list[str]) -> _Columns | None:
    parents, names = columns_titled(cells, _PARENT_TITLES), columns_titled(cells, _NAME_TITLES)
    ids = columns_titled(cells, _ID_TITLES) or (names if parents else [])
    if not ids or any(map(is_class_id, cells)):
        return None
    return _Columns(ids[0], parents[0] if parents else None, names[0] if names else None)


def is_scheme_table(opening: Sequence[Row]) -> bool:
    """Whether the rows are plainly a scheme: a parent column, or mostly class ids or paths."""
    if any((found := _titled_columns(cells)) and found.parent is not None for _, cells in opening):
        return True
    firsts = [cells[0] for _, cells in opening]
    classes = [c for c in firsts if PATH_SEPARATOR in c or is_class_id(c.partition(" ")[0])]
    return 2 * len(classes) > len(firsts)


def has_scheme_header(source: Source) -> bool:
    """Whether neighbouring columns are titled as a class and its parent."""
    headers = filter(None, map(_titled_columns, head_rows(source)[:10]))
    return any(each.parent in (each.id - 1, each.id + 1) for each in headers)


def _rows(source: Source) -> Iterator[Row]:
    """A list, unlike a table, has commas and semicolons on only some lines, or only in names."""
    lines = [line for line in source.head.split("\n")[:1000] if line.strip() and line[0] != "#"]
    delimiter = find_delimiter(source)
    in_cells = [line for line in lines if re.search(rf"{re.escape(delimiter)}(?! )", line)]
    firsts = [line.partition(delimiter)[0].strip() for line in lines]
    is_table = 2 * len(in_cells) >= len(lines) or 2 * sum(map(is_class_id, firsts)) >= len(lines)
    rows = list(table_rows(source, delimiter if is_table else "\t"))
    coded = sum(
        len(cells) == 1 and " " in cells[0] and is_class_id(cells[0].split()[0].rstrip(".:"))
        for _, cells in rows
    )
    if not (is_table or coded or PATH_SEPARATOR in source.head) and re.search(
        r"\n[ \t]+\S", source.head
    ):
        raise source.error("an indented outline cannot be read; write each class as 'A > B'")
    for line, cells in rows:
        if 2 * coded > len(rows) and len(cells) == 1:  # `01.01 amino acid metabolism`
            code, *name = cells[0].split(None, 1)
            cells = [code.rstrip(".:"), *name]
        yield line, cells


def _layout(rows: list[Row], source: Source) -> tuple[_Columns, list[Row]]:
    """The columns, and the rows that hold classes."""
    for position, (_, header) in enumerate(rows[:OPENING_ROWS]):
        if is_class_id(header[0]) or PATH_SEPARATOR in header[0]:
            break
        if columns := _titled_columns(header):
            body = [row for row in rows[position + 1 :] if row[1] != header]
            for line, cells in body:
                if any(cells[len(header) :]) and not is_comment(cells):
                    raise source.error(
                        "the row has more cells than the header; quote its name", line
                    )
            return columns, [row for row in body if not is_comment(row[1])]
    rows = [row for row in rows if not is_comment(row[1])]
    coded = [position for position, (_, cells) in enumerate(rows) if is_class_id(cells[0])]
    if 2 * len(coded) > len(rows) and coded[0]:
        log.warning("%s: skipped what is above line %d as titles", source.name, rows[coded[0]][0])
        rows = rows[coded[0] :]
    ids = {cells[0] for _, cells in rows}
    seconds = [cell_at(cells, 1) for _, cells in rows]
    filled = [cell for cell in seconds if cell]
    has_third = any(cell_at(cells, 2) for _, cells in rows)
    if 2 * sum(cell in ids or is_class_id(cell) for cell in filled) > len(filled) or not filled:
        return _Columns(0, 1 if filled else None, 2 if has_third else None), rows
    return _Columns(0, None, 1), rows


def read_scheme_table(source: Source) -> Scheme:
    columns, rows = _layout(list(_rows(source)), source)
    typed = TypedIds(source)
    listed: list[_ClassRow] = []
    for line, cells in rows:
        class_id = tidy_label(typed.checked(cell_at(cells, columns.id), line))
        if not class_id:
            raise source.error("the row has no class id", line)
        if cause := over_limit(class_id):
            raise source.error(cause, line)
        name = "" if columns.name is None else " ".join(cell_at(cells, columns.name).split())
        above = (
            "" if columns.parent is None else typed.checked(cell_at(cells, columns.parent), line)
        )
        listed.append(_ClassRow(line, class_id, name, above))
    listed = _without_root(listed)
    ids = {row.id for row in listed}
    notation = notation_of(ids)
    _refuse_prose(listed, source)
    classes: dict[str, SchemeClass] = {}
    for line, class_id, name, above in listed:
        parents = _parents(above, ids) or implied_parents(class_id, notation)
        if notation == "path" and not name:
            name = class_id.rpartition(PATH_SEPARATOR)[2]
        if earlier := classes.get(class_id):  # A second row may give a second parent.
            if name and earlier.name and name.casefold() != earlier.name.casefold():
                cause = f"class '{class_id}' is named '{name}' here but '{earlier.name}' above"
                raise source.error(cause, line)
            name, parents = earlier.name or name, tuple(sorted({*earlier.parents, *parents}))
        classes[class_id] = SchemeClass(class_id, name, parents)
    version = re.match(r"#.*\bVersion:? +(\S+)", source.head, re.IGNORECASE)
    complete = with_implied_parents(classes, notation, source)
    return Scheme(complete, notation, version[1] if version else "")


def _without_root(listed: list[_ClassRow]) -> list[_ClassRow]:
    """AMRFinderPlus hangs its tree from a nameless `ALL`, and to call that would say nothing."""
    if [(row.id, row.name) for row in listed if not row.parents] != [("ALL", "")]:
        return listed
    below = (row for row in listed if row.parents)
    return [row._replace(parents="") if row.parents == "ALL" else row for row in below]


def _refuse_prose(listed: Sequence[_ClassRow], source: Source) -> None:
    """One line of prose among ids would turn the whole tree into a flat list of names."""
    not_ids = [row for row in listed if not is_class_id(row.id)]
    if not_ids and 5 * len(not_ids) < len(listed) and not any(row.parents for row in listed):
        line, text = not_ids[0].line, not_ids[0].id
        raise source.error(f"'{text:.60}' is not an id like those of the other classes", line)


def _parents(cell: str, ids: set[str]) -> tuple[str, ...]:
    if (whole := tidy_label(cell)) in ids:
        return (whole,)
    if cell in NO_VALUE or cell.casefold() in ("", "0", "root", "none"):
        return ()
    parts = [tidy_label(part) for part in re.split(r"[;|,]", cell) if part.strip()]
    several = all(part in ids or is_class_id(part) for part in parts)
    return tuple(sorted(set(parts))) if several else tuple(filter(None, [whole]))
