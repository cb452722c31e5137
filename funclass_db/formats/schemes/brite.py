"""KEGG's BRITE hierarchies, as `.keg` text or JSON."""

import re
from collections.abc import Iterator
from typing import Any

from ...scheme import PATH_SEPARATOR, Scheme, SchemeClass
from ..files.json_records import expecting, json_records
from ..files.source import Source
from .building import without_markup

_KEG = re.compile(r"(?:\+[A-Z]\t.*\n)?(?:[#%].*\n)*+! *\nA")
_JSON = re.compile(r'\{\s*"name"\s*:\s*"[^"]*"\s*,\s*"children"\s*:')
_NODE = re.compile(r"(?:([KM]?[0-9]{5}) )?(.*?)(?: \[(?:PATH|BR):[^\]]*\])?")

_Node = tuple[int, str]
"""A depth from 0, and a text."""


def is_brite(source: Source) -> bool:
    return bool(_KEG.match(source.head) or _JSON.match(source.head))


def read_brite(source: Source) -> Scheme:
    """A KO that stands under several pathways is one class. A node with no id goes by its path."""
    classes: dict[str, SchemeClass] = {}
    above: list[tuple[int, str]] = []
    for depth, text in _json_nodes(source) if _JSON.match(source.head) else _keg_nodes(source):
        found = _NODE.fullmatch(without_markup(text))
        if not (found and found[0]):
            continue
        while above and above[-1][0] >= depth:
            above.pop()
        parents = [class_id for _, class_id in above[-1:]]
        class_id = found[1] or PATH_SEPARATOR.join([*parents, found[2]])
        known = classes.get(class_id, SchemeClass(class_id, found[2]))
        classes[class_id] = known._replace(parents=tuple(sorted({*known.parents, *parents})))
        above.append((depth, class_id))
    return Scheme(classes.values())


def _keg_nodes(source: Source) -> Iterator[_Node]:
    """The tree lies between two lines of `!`, and a line's first letter is its depth."""
    is_open = False
    for _, text in source.lines():
        if text.startswith("!"):
            is_open = not is_open
        elif is_open and "A" <= text[:1] <= "Z":
            yield ord(text[0]) - ord("A"), text[1:]
    if is_open:
        raise source.error("the file is cut off: it has no closing '!'")


def _json_nodes(source: Source) -> Iterator[_Node]:
    def below(node: Any, depth: int) -> Iterator[_Node]:
        for child in node.get("children", ()):
            yield depth, str(child["name"])
            yield from below(child, depth + 1)

    for line, root in json_records(source):
        with expecting("a BRITE hierarchy", source, line):
            yield from below(root, 0)
