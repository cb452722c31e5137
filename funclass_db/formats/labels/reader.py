"""Proteins with their classes, from a table, a GAF, a GPAD or eggNOG-mapper's output."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ...progress import log
from ...records import LabelRow, PathLike
from ...scheme import PATH_SEPARATOR
from ..entries.identifiers import ACCESSION, GO_ID, is_accession, split_names
from ..files.json_records import is_json
from ..files.source import Source, open_source
from ..files.tables import (
    KEY_TITLES,
    Row,
    before_data,
    cell_at,
    columns_titled,
    is_comment,
    is_own_header,
    opening_rows,
    table_rows,
    title_key,
)
from ..files.workbook import DateCell
from ..files.xml_records import root_tag
from ..schemes.notation import is_class_id
from ..sequences.fasta import is_fasta
from .cells import classes_in, titled_reader
from .eggnog import eggnog_rows, is_eggnog_header
from .gaf import go_format, go_rows
from .go_evidence import evidence_code, is_evidence, is_qualifier, qualifiers_in
from .typed_ids import NO_VALUE, TypedIds

_CLASS_TITLES = (
    *("class", "classes", "classid", "label", "labels", "functionalclass", "category"),
    *("functionalcategory", "classification", "path", "term", "goid", "goterm", "go"),
    *("geneontologyids", "ec", "ecnumber", "funcat", "multifun", "cog", "cogcategory"),
    *("classname", "function", "family", "annotation", "gotermaccession"),
)
_STOCK_TITLE = re.compile(r"(?:V|X|Column ?)[1-9]")
# Spaces part this accession from its class, so a comma in the file is no delimiter.
_SPACED_ROW = re.compile(
    rf"^(?:{ACCESSION.pattern}) ++(?![,;\n]|{ACCESSION.pattern})", re.MULTILINE
)
_EVIDENCE_TITLES = ("evidence", "evidencecode", "goevidencecode", "goevidence", "ecoid")
_QUALIFIER_TITLES = ("qualifier", "qualifiers", "negation")


class _Layout(NamedTuple):
    keys: list[int]
    label: int
    width: int
    header: Sequence[str] = ()
    evidence: int | None = None
    qualifiers: Sequence[int] = ()


def read_labels(path: PathLike, column: str | None = None) -> Iterator[LabelRow]:
    """One row for each class of each protein. `column` is the classes' title or number."""
    with open_source(path) as source:
        if is_fasta(source) or is_json(source) or root_tag(source):
            raise source.error("labels must be a table of proteins and classes, a GAF or a GPAD")
        form = go_format(source)
        rows = go_rows(source, form, column) if form else _table_labels(source, column)
        yield from source.at_least_one(rows, "the file holds no labels")


def _table_labels(source: Source, column: str | None) -> Iterator[LabelRow]:
    spaced = 2 * len(_SPACED_ROW.findall(source.head)) > source.head.count("\n")
    rows = table_rows(source, "\t" if spaced else "")
    opening = opening_rows(rows)
    if all(len(cells) == 1 for _, cells in opening):  # Only spaces part a key from its class.
        opening = [(line, cells[0].split(None, 1)) for line, cells in opening]
        rows = ((line, cells[0].split(None, 1) + cells[1:]) for line, cells in rows)
    position = _find_header(opening, column, source)
    if position is None:
        opening = _without_titles(opening, source)
        layout = _with_go_columns(_untitled_layout(opening, column, source), opening)
        return _labels(chain(opening, rows), layout, source)
    (line, header), body = opening[position], opening[position + 1 :]
    if is_eggnog_header(header):
        if column is None:
            raise source.error("choose a column of this eggNOG-mapper table, such as COG_category")
        return eggnog_rows(header, _chosen(column, header, source), chain(body, rows), source)
    layout = _with_go_columns(_titled_layout(header, body, column, source, line), body)
    return _labels(chain(body, rows), layout, source)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _find_header(opening: list[Row], column: str | None, source: Source) -> int | None:
    """A row with known titles for both key and class; else the first row, if unlike the rest."""
    class_titles = (title_key(column), *_CLASS_TITLES) if column else _CLASS_TITLES
    candidates = [(at, cells) for at, cells in before_data(opening) if sum(map(bool, cells)) > 1]
    for position, cells in candidates:
        keys, classes = columns_titled(cells, KEY_TITLES), columns_titled(cells, class_titles)
        if (keys and classes) or is_eggnog_header(cells):
            return position
        if _has_digit(cells[0]) and " " not in cells[0] and not is_comment(cells):
            break  # A locus or a lab's own id: the data has begun.
    for position, cells in [each for each in candidates if not is_comment(each[1])][:1]:
        below = [row for row in opening[position + 1 :] if not is_comment(row[1])]
        if all(map(_STOCK_TITLE.fullmatch, filter(None, cells))) or cells == ["0", "1"]:
            return position
        if (
            any(map(_is_id_or_path, cells))
            or cells[1].isdigit()
            or any(cells[1] == cell_at(r, 1) for _, r in below)
        ):
            return None
        if title_key(cells[0]) in KEY_TITLES or (
            column and not column.isdigit() and column in cells
        ):
            return position
        titled = columns_titled(cells, (*KEY_TITLES, *class_titles))
        unlike_keys = all(_has_digit(row[0]) for _, row in below)
        if below and not _has_digit(cells[0]) and (titled or unlike_keys):
            log.warning("%s, line %d: taken as the header", source.name, opening[position][0])
            return position
    return None


def _without_titles(opening: list[Row], source: Source) -> list[Row]:
    """The rows from the first that is not a comment or a lone phrase."""
    for position, (line, cells) in enumerate(opening):
        if is_comment(cells):
            continue
        words = split_names(cells[0])
        if any(cells[1:]) or len(words) < 2 or all(map(_has_digit, words)):
            return [row for row in opening[position:] if not is_comment(row[1])]
        log.warning("%s, line %d: skipped as a title", source.name, line)
    return []


def _chosen(column: str, header: Sequence[str], source: Source) -> int:
    if found := columns_titled(header, [title_key(column)]):
        return found[0]
    if re.fullmatch(r"[0-9]{1,5}", column) and 1 <= int(column) <= len(header):
        return int(column) - 1
    titles = ", ".join(filter(None, header)) or f"numbered 1 to {len(header)}, with no header"
    raise source.error(f"there is no column '{column}'; the columns are {titles}")


def _mostly(test: Callable[[str], bool], rows: Sequence[Row], position: int) -> bool:
    filled = [cell for _, cells in rows if (cell := cell_at(cells, position))]
    return 2 * sum(map(test, filled)) > len(filled)


def _class_column(rows: Sequence[Row], others: list[int], source: Source, line: int) -> int:
    """With no title to go by: the only other column, or the only one of ids or paths."""
    if len(others) > 1:
        others = [at for at in others if _mostly(_is_id_or_path, rows, at)]
        others = [at for at in others if not _mostly(is_evidence, rows, at)]
    if len(others) != 1:
        cause = "cannot tell which column holds the classes; title it 'class', or choose a column"
        raise source.error(cause, line)
    return others[0]


def _is_id_or_path(cell: str) -> bool:
    return PATH_SEPARATOR in cell or (is_class_id(cell) and not cell.isdigit())


def _titled_layout(
    header: list[str], body: list[Row], column: str | None, source: Source, line: int
) -> _Layout:
    chosen = [_chosen(column, header, source)] if column else columns_titled(header, _CLASS_TITLES)
    free = [at for at in range(len(header)) if at not in chosen[:1]]
    titled = [at for at in columns_titled(header, KEY_TITLES) if at in free]
    keys = [at for at in free if _mostly(is_accession, body, at)][:1]
    if titled and (not keys or _mostly(is_accession, body, titled[0])):
        keys = []
    keys = list(dict.fromkeys(keys + titled)) or [at for at in free if header[at]][:1]
    if not chosen:
        others = [at for at in free if header[at] and at not in keys]
        chosen = [_class_column(body, others or keys[1:], source, line)]
    if header.count(header[chosen[0]]) > 1 and not column:
        raise source.error(
            f"two columns are titled '{header[chosen[0]]}'; put one class in a row", line
        )
    if not column and len(header) > len({*keys, chosen[0]}):
        log.info("%s: the classes are read from '%s'", source.name, header[chosen[0]])
    return _Layout([at for at in keys if at != chosen[0]], chosen[0], len(header), header)


def _untitled_layout(rows: list[Row], column: str | None, source: Source) -> _Layout:
    if not rows:
        raise source.error("the file holds no labels")
    width = max(len(cells) for _, cells in rows)
    if width < 2:
        raise source.error("each row needs a protein and its class, but there is one column")
    filled = [at for at in range(width) if any(cell_at(cells, at) for _, cells in rows)]
    key = next((at for at in filled if _mostly(is_accession, rows, at)), filled[0])
    if column:
        return _Layout([key], _chosen(column, [""] * width, source), width)
    others = [at for at in filled if at != key] or [key + 1]
    widest = next(line for line, cells in rows if len(cells) == width)
    label = _class_column(rows, others, source, widest)
    if len(others) > 1:
        log.info("%s: the classes are read from column %d", source.name, label + 1)
    return _Layout([key], label, width)


def _with_go_columns(layout: _Layout, rows: Sequence[Row]) -> _Layout:
    """Evidence and qualifiers, by their titles or, beside GO ids, by what the columns hold."""
    evidence = columns_titled(layout.header, _EVIDENCE_TITLES)
    qualifiers = columns_titled(layout.header, _QUALIFIER_TITLES)
    if _mostly(lambda cell: bool(GO_ID.match(cell)), rows, layout.label):
        others = [at for at in range(layout.width) if at not in (*layout.keys, layout.label)]
        evidence += [at for at in others if _mostly(is_evidence, rows, at)]
        qualifiers += [at for at in others if _mostly(is_qualifier, rows, at)]
    evidence = [at for at in evidence if at != layout.label]
    return layout._replace(evidence=next(iter(evidence), None), qualifiers=sorted(set(qualifiers)))


def _labels(rows: Iterable[Row], layout: _Layout, source: Source) -> Iterator[LabelRow]:
    typed = TypedIds(source)
    read_cell = titled_reader(cell_at(layout.header, layout.label)) or classes_in
    is_own = is_own_header(layout.header)
    no_value = frozenset() if is_own else NO_VALUE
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
        names = (cell_at(cells, at) for at in layout.keys)
        key = next((name for name in names if name and name not in no_value), "")
        if isinstance(key, DateCell):
            typed.checked(key, line)
        if not split_names(key):
            nameless.append(line)
            continue
        evidence = "" if layout.evidence is None else evidence_code(cell_at(cells, layout.evidence))
        qualifiers = qualifiers_in("|".join([cell_at(cells, at) for at in layout.qualifiers]))
        cell = typed.checked(cell_at(cells, layout.label), line)
        for label in [""] if cell in no_value else read_cell(cell):
            yield LabelRow(_keys_in(key), label, line, evidence, qualifiers)
    if nameless:
        message = "%s: skipped %d rows that name no protein, the first on line %d"
        log.warning(message, source.name, len(nameless), nameless[0])


def _keys_in(cell: str) -> tuple[str, ...]:
    """A lab's own id may hold a slash, so a cell without spaces is also a key as a whole."""
    whole = [str(cell)] if len(cell.split()) == 1 else []
    return tuple(dict.fromkeys(whole + split_names(cell)))
