"""NCBI's COG tables: `def` has the COGs and their categories, and `fun` names the categories."""

import re

from ...scheme import Scheme, SchemeClass
from ..files.source import Source
from ..files.tables import head_rows, is_comment, table_rows
from .building import with_implied_parents

_DEFINITION = re.compile(r"(COG[0-9]{4})\t([A-Z]+)\t([^\t]*)")
_CATEGORY = re.compile(r"([A-Z])\t(?:([^\t]*)\t)?#?[0-9A-Fa-f]{6}\t([^\t]*)")
"""A letter, since 2024 its group, a colour and a name."""
_GROUP = re.compile(r"([0-9A-Z])\t+([^\t]+)\t*$")
"""A group; in 2014, a letter with no colour."""


def is_cog(source: Source) -> bool:
    opening = ["\t".join(cells) for cells in head_rows(source)[:5]]
    return "\n".join(opening).startswith("# Code\tName\nJ\t") or any(
        _DEFINITION.match(row) or _CATEGORY.match(row) for row in opening
    )


def read_cog(source: Source) -> Scheme:
    source.allows_windows_text = True
    classes: dict[str, SchemeClass] = {}
    for line, cells in table_rows(source):
        row = "\t".join(cells)
        if found := _DEFINITION.match(row):
            name, parents = found[3], tuple(sorted(set(found[2])))
        elif found := _CATEGORY.match(row):
            name, parents = found[3], (found[2],) if found[2] else ()
        elif found := _GROUP.match(row):
            name, parents = found[2], ()
        elif classes and not is_comment(cells):
            raise source.error("this is no row of COG's `def` or `fun` table", line)
        else:
            continue
        classes[found[1]] = SchemeClass(found[1], name, parents)
    return Scheme(with_implied_parents(classes, "path", source, tell=False))
