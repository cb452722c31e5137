"""TCDB's table of families, and dbCAN's of their activities: an id and a name a row."""

import re
from itertools import dropwhile

from ...limits import MAX_NAME_LENGTH
from ...scheme import Scheme, SchemeClass
from ..files.source import Source
from ..files.tables import cell_at, head_rows, is_comment, table_rows
from .building import with_implied_parents, without_markup
from .id_systems import CAZY_FAMILY
from .notation import implied_parents, is_class_id, notation_of

_FAMILY = re.compile(rf"[1-9]\.[A-Z]\.[0-9]+|{CAZY_FAMILY.pattern}")


def is_family_names(source: Source) -> bool:
    rows = [cells for cells in head_rows(source) if not is_comment(cells)]
    listed = list(dropwhile(lambda cells: not _FAMILY.fullmatch(cells[0]), rows))
    # Names have spaces; a second column of proteins would make this a table of labels.
    named = sum(" " in cell_at(cells, 1) for cells in listed)
    has_only_titles_above = not any(is_class_id(cells[0]) for cells in rows[: -len(listed)])
    return (
        2 * named > len(listed)
        and has_only_titles_above
        and all(_FAMILY.fullmatch(cells[0]) for cells in listed)
    )


def read_family_names(source: Source) -> Scheme:
    source.allows_windows_text = True
    names = {}
    for line, cells in table_rows(source):
        if _FAMILY.fullmatch(cells[0]):
            names[cells[0]] = without_markup(cell_at(cells, 1))[:MAX_NAME_LENGTH]
        elif names and not is_comment(cells):
            raise source.error("expected a family's id and its name", line)
    notation = notation_of(names)
    classes = {
        key: SchemeClass(key, name, implied_parents(key, notation)) for key, name in names.items()
    }
    return Scheme(with_implied_parents(classes, notation, source, tell=False), notation)
