"""NCBI's COG tables: `def` has the COGs and their categories, and `fun` names the categories."""

import re

from ...scheme import Scheme, SchemeClass
from ..files.source import Source
from .building import with_implied_parents

_DEFINITION = re.compile(r"(COG[0-9]{4})\t([A-Z]+) *\t([^\t]*)")
_CATEGORY = re.compile(r"([A-Z])\t(?:([^\t]*)\t)?#?[0-9A-Fa-f]{6}\t([^\t]*)")
"""A letter, since 2024 its group, a colour and a name."""
_GROUP = re.compile(r"([0-9]|[A-Z])\t+([^\t]+)\t*$")
"""A group; in 2014, a letter with no colour."""
_CODE_HEADER = "# Code\tName\n"


def is_cog(source: Source) -> bool:
    opening = source.head.split("\n", 3)[:3]
    return source.head.startswith(f"{_CODE_HEADER}J\t") or any(
        _DEFINITION.match(line) or _CATEGORY.match(line) for line in opening
    )


def read_cog(source: Source) -> Scheme:
    source.allows_windows_text = True
    classes = {}
    for line, text in source.lines():
        if not text.strip() or text.startswith("#"):
            continue
        if found := _DEFINITION.match(text):
            name, parents = found[3], tuple(sorted(set(found[2])))
        elif found := _CATEGORY.match(text):
            name, parents = found[3], (found[2].strip(),) if found[2] else ()
        elif found := _GROUP.match(text):
            name, parents = found[2], ()
        else:
            raise source.error("this is no row of COG's `def` or `fun` table", line)
        classes[found[1]] = SchemeClass(found[1], name.strip(), parents)
    return Scheme(with_implied_parents(classes, "path", source, tell=False))
