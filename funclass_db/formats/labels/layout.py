"""Which row of a table of labels is its header, and what each column holds."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...limits import MAX_SEQUENCE_LENGTH
from ...progress import log
from ...scheme import PATH_SEPARATOR
from ..entries.identifiers import GO_ID, is_accession, split_names
from ..files.source import Origin
from ..files.tables import (
    KEY_TITLES,
    Row,
    before_data,
    cell_at,
    columns_titled,
    is_comment,
    is_own_header,
    title_key,
)
from ..schemes.notation import is_class_id
from .go_evidence import is_evidence, is_qualifier

_CLASS_TITLES = (
    *("class", "classes", "classid", "label", "labels", "functionalclass", "category"),
    *("functionalcategory", "classification", "path", "term", "goid", "goterm", "go"),
    *("geneontologyids", "ec", "ecnumber", "funcat", "multifun", "cog", "cogcategory"),
    *("classname", "function", "family", "annotation", "gotermaccession", "amrgenefamily"),
)
_SEQUENCE_TITLES = (
    *("proteinsequence", "aminoacidsequence", "aasequence", "aaseq", "translation", "sequence"),
    *("seq", "dnasequence", "nucleotidesequence"),
)
_EVIDENCE_TITLES = ("evidence", "evidencecode", "goevidencecode", "goevidence", "ecoid")
_QUALIFIER_TITLES = ("qualifier", "qualifiers", "negation")
_NOTE_TITLES = ("note", "notes")
_DNA_TITLES = ("strand", "contig", "chromosome", "chrom", "chr", "scaffold", "replicon")
_STOCK_TITLE = re.compile(r"(?:V|X|Column ?)[1-9]")
_NUMBERED_LEVEL = re.compile(r"(l|\w{0,30}(?:level|lvl|tier|rank))([0-9]{1,2})")
_RESIDUES = re.compile(r"[A-Za-z*]{30,}")


class Columns(NamedTuple):
    """The user's choice, by title or by number from 1."""

    classes: Sequence[str] = ()
    """One for each level."""
    protein: str | None = None


class Layout(NamedTuple):
    keys: Sequence[int]
    levels: Sequence[int]
    width: int
    header: Sequence[str] = ()
    sequence: int | None = None
    evidence: int | None = None
    qualifiers: Sequence[int] = ()
    region: Sequence[int] = ()
    note: int | None = None


def is_eggnog_header(cells: Sequence[str]) -> bool:
    return bool(columns_titled(cells, ["seedortholog", "seedeggnogortholog"]))


def find_header(opening: list[Row], columns: Columns, source: Origin) -> int | None:
    """A row with known titles for both key and class; else the first row, if unlike the rest."""
    named = [each for each in (*columns.classes, columns.protein) if each and not each.isdigit()]
    class_titles = (*map(title_key, columns.classes), *_CLASS_TITLES)
    key_titles = (*KEY_TITLES, *_SEQUENCE_TITLES)
    candidates = [(at, cells) for at, cells in before_data(opening) if sum(map(bool, cells)) > 1]
    for position, cells in candidates:
        keys = columns_titled(cells, key_titles) or columns.protein in cells
        classes = columns_titled(cells, class_titles) or _numbered_levels(cells)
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
        if title_key(cells[0]) in key_titles or any(each in cells for each in named):
            return position
        titled = columns_titled(cells, (*key_titles, *class_titles))
        unlike_keys = all(_has_digit(row[0]) for _, row in below)
        if below and not _has_digit(cells[0]) and (titled or unlike_keys):
            log.warning("%s, line %d: taken as the header", source.name, opening[position][0])
            return position
    return None


def without_titles(opening: list[Row], source: Origin) -> list[Row]:
    """The rows from the first that is not a comment or a lone phrase."""
    for position, (line, cells) in enumerate(opening):
        if is_comment(cells):
            continue
        words = split_names(cells[0])
        if any(cells[1:]) or len(words) < 2 or all(map(_has_digit, words)):
            return [row for row in opening[position:] if not is_comment(row[1])]
        log.warning("%s, line %d: skipped as a title", source.name, line)
    return []


def chosen_column(column: str, header: Sequence[str], source: Origin) -> int:
    if title_key(column) and (found := columns_titled(header, [title_key(column)])):
        return found[0]
    if re.fullmatch(r"[0-9]{1,5}", column) and 1 <= int(column) <= len(header):
        return int(column) - 1
    titles = ", ".join(filter(None, header)) or f"numbered 1 to {len(header)}, with no header"
    raise source.error(f"there is no column '{column}'; the columns are {titles}")


def titled_layout(header_row: Row, body: list[Row], columns: Columns, source: Origin) -> Layout:
    line, header = header_row
    keys, levels = _chosen(columns, header, source)
    levels = levels or [at for at in _titled_levels(header) if at not in keys]
    free = [at for at in range(len(header)) if at not in (*keys, *levels)]
    sequence = _sequence_column(header, body, free)
    free = [at for at in free if at != sequence]
    region = _region_columns(header, body, free, source)
    note = next((at for at in columns_titled(header, _NOTE_TITLES) if at in free), None)
    keys = keys or _key_columns(header, body, free)
    if not keys:
        untried = [at for at in free if header[at]]
        # Beside a sequence, which needs no name, only a first column that can be spared is one.
        if sequence is None or (untried[:1] == [0] and (levels or untried[1:])):
            keys = untried[:1]
    if not levels:
        others = [at for at in free if header[at] and at not in keys]
        others = [at for at in others if at != note and at not in region] or others
        levels = [_class_column(body, others or keys[1:], source, line)]
    if not columns.classes:
        if header.count(header[levels[0]]) > 1:
            cause = f"two columns are titled '{header[levels[0]]}'; put one class in a row"
            raise source.error(cause, line)
        if levels[1:] or len(header) > len({*keys, *levels, sequence, note, *region} - {None}):
            path = PATH_SEPARATOR.join(header[at] for at in levels)
            log.info("%s: the classes are read from '%s'", source.name, path)
    keys = [at for at in keys if at not in levels]
    layout = Layout(keys, levels, len(header), header, sequence, region=region)
    return _with_go_columns(layout._replace(note=None if note in levels else note), body)


def untitled_layout(rows: list[Row], columns: Columns, source: Origin) -> Layout:
    if not rows:
        raise source.error("the file holds no labels")
    width = max(len(cells) for _, cells in rows)
    if width < 2:
        raise source.error("each row needs a protein and its class, but there is one column")
    keys, levels = _chosen(columns, [""] * width, source)
    filled = [at for at in range(width) if any(cell_at(cells, at) for _, cells in rows)]
    free = [at for at in filled if at not in (*keys, *levels)]
    sequence = _sequence_column((), rows, free) if len(filled) > 2 else None
    free = [at for at in free if at != sequence]
    keys = keys or [at for at in free if _mostly(is_accession, rows, at)][:1] or free[:1]
    if not levels:
        others = [at for at in free if at not in keys] or [keys[0] + 1]
        widest = next(line for line, cells in rows if len(cells) == width)
        levels = [_class_column(rows, others, source, widest)]
        if len(others) > 1:
            log.info("%s: the classes are read from column %d", source.name, levels[0] + 1)
    return _with_go_columns(Layout(keys, levels, width, sequence=sequence), rows)


def _chosen(columns: Columns, header: Sequence[str], source: Origin) -> tuple[list[int], list[int]]:
    keys = [] if columns.protein is None else [chosen_column(columns.protein, header, source)]
    levels = [chosen_column(each, header, source) for each in columns.classes]
    if len({*keys, *levels}) < len(keys) + len(levels):
        raise source.error("one column is chosen twice")
    return keys, levels


def _titled_levels(header: Sequence[str]) -> list[int]:
    """`level 1, level 2`; or the column of classes, between its `super` and its `sub`."""
    if numbered := _numbered_levels(header):
        return numbered
    if not (found := columns_titled(header, _CLASS_TITLES)):
        return []
    title = title_key(header[found[0]])
    if title == "amrgenefamily":  # CARD's index
        return columns_titled(header, [title, "aroname"])
    return columns_titled(header, [each + title for each in ("super", "", "sub", "subsub")])


def _numbered_levels(header: Sequence[str]) -> list[int]:
    found = [(at, _NUMBERED_LEVEL.fullmatch(title_key(cell))) for at, cell in enumerate(header)]
    levels = [(each[1], int(each[2]), at) for at, each in found if each]
    alike = [at for stem, _, at in sorted(levels) if stem == levels[0][0]]
    return alike if len(alike) > 1 else []


def _key_columns(header: Sequence[str], body: Sequence[Row], free: Sequence[int]) -> list[int]:
    """Those with a key's title, after any other of accessions unless the first has them too."""
    titled = [at for at in columns_titled(header, KEY_TITLES) if at in free]
    if titled and _mostly(is_accession, body, titled[0]):
        return titled
    accessions = [at for at in free if _mostly(is_accession, body, at)][:1]
    return list(dict.fromkeys(accessions + titled))


def _sequence_column(header: Sequence[str], rows: Sequence[Row], free: Sequence[int]) -> int | None:
    titled = columns_titled(header, _SEQUENCE_TITLES)
    fitting = [at for at in titled if at in free and not _mostly(_has_digit, rows, at)]
    fitting += [at for at in free if _mostly(_RESIDUES.fullmatch, rows, at)]
    return next(iter(fitting), None)


def _region_columns(
    header: Sequence[str], rows: Sequence[Row], free: Sequence[int], source: Origin
) -> list[int]:
    """`start` and `end`, unless they are a gene's place on its DNA."""
    found = [at for at in columns_titled(header, ("start", "end")) if at in free]
    if len(found) < 2:
        return []
    numbers = [
        cell for _, cells in rows for at in found if (cell := cell_at(cells, at)).isdecimal()
    ]
    is_far = any(float(each) > MAX_SEQUENCE_LENGTH for each in numbers)
    if is_far or (columns_titled(header, _DNA_TITLES) and not is_own_header(header)):
        log.info("%s: 'start' and 'end' are places on DNA, and are not read", source.name)
        return []
    return found


def _class_column(rows: Sequence[Row], others: Sequence[int], source: Origin, line: int) -> int:
    """With no title to go by: the only other column, or the only one of ids or paths."""
    if len(others) > 1:
        others = [at for at in others if _mostly(_is_id_or_path, rows, at)]
        others = [at for at in others if not _mostly(is_evidence, rows, at)]
    if len(others) != 1:
        raise source.error(
            "cannot tell which column holds the classes; title it 'class', or give --column "
            "(once for each level)",
            line,
        )
    return others[0]


def _with_go_columns(layout: Layout, rows: Sequence[Row]) -> Layout:
    """Evidence and qualifiers, by their titles or, beside GO ids, by what the columns hold."""
    evidence = columns_titled(layout.header, _EVIDENCE_TITLES)
    qualifiers = columns_titled(layout.header, _QUALIFIER_TITLES)
    if _mostly(GO_ID.match, rows, layout.levels[0]):
        others = [at for at in range(layout.width) if at not in (*layout.keys, *layout.levels)]
        evidence += [at for at in others if _mostly(is_evidence, rows, at)]
        qualifiers += [at for at in others if _mostly(is_qualifier, rows, at)]
    evidence = [at for at in evidence if at not in layout.levels]
    return layout._replace(evidence=next(iter(evidence), None), qualifiers=sorted(set(qualifiers)))


def _mostly(test: Callable[[str], object], rows: Sequence[Row], position: int) -> bool:
    filled = [cell for _, cells in rows if (cell := cell_at(cells, position))]
    return 2 * sum(bool(test(cell)) for cell in filled) > len(filled)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_id_or_path(cell: str) -> bool:
    return PATH_SEPARATOR in cell or (is_class_id(cell) and not cell.isdigit())
