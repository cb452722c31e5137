"""TCDB's table of families, and dbCAN's of their activities: an id and a name a line."""

import re

from ...limits import MAX_NAME_LENGTH
from ...scheme import Scheme, SchemeClass
from ..files.source import Source
from .building import with_implied_parents, without_markup
from .id_systems import CAZY_FAMILY
from .notation import implied_parents, notation_of

_ROW = re.compile(rf"([1-9]\.[A-Z]\.[0-9]+|{CAZY_FAMILY.pattern})(?:\t(.*)| *)")


def is_family_names(source: Source) -> bool:
    lines = [line for line in source.head.split("\n")[:-1][:200] if line.strip() and line[0] != "#"]
    rows = [found for line in lines if (found := _ROW.fullmatch(line))]
    # Names have spaces; a second column of proteins would make this a table of labels.
    return len(rows) == len(lines) < 2 * sum(" " in (each[2] or "").strip() for each in rows)


def read_family_names(source: Source) -> Scheme:
    source.allows_windows_text = True
    names = {}
    for line, text in source.lines():
        if text.strip() and text[0] != "#":
            if not (found := _ROW.fullmatch(text)):
                raise source.error("expected a family's id, a tab and its name", line)
            names[found[1]] = without_markup(found[2] or "")[:MAX_NAME_LENGTH]
    notation = notation_of(names)
    classes = {
        key: SchemeClass(key, name, implied_parents(key, notation)) for key, name in names.items()
    }
    return Scheme(with_implied_parents(classes, notation, source, tell=False), notation)
