"""The ENZYME database: `enzclass.txt`, `enzyme.dat`, or the two joined."""

import re

from ...scheme import Scheme, SchemeClass
from ..entries.flat import unwrap
from ..files.source import Source
from .building import final_successors, with_implied_parents
from .notation import EC_NUMBER, implied_parents

_CLASS_LINE = re.compile(r"([1-7]\. ?[0-9-]+\. ?[0-9-]+\. ?-) +(\S.*)")
_RELEASE = re.compile(r"^(?:Release: +|CC +Release of )(\S+)", re.MULTILINE)
_SIGNS = re.compile(r"^(?:ID   [1-7]\.[0-9]+\.[0-9]+\.n?[0-9]+ *$|[1-7]\. -\. -\.- )", re.MULTILINE)


def is_enzyme(source: Source) -> bool:
    return bool(_SIGNS.search(source.head))


def release_of(source: Source) -> str:
    release = _RELEASE.search(source.head)
    return release[1] if release else ""


def read_enzyme(source: Source) -> Scheme:
    names: dict[str, list[str]] = {}
    number, open_since = "", 0
    for line, text in source.lines():
        if text.startswith("ID   "):
            number, open_since = text[5:].strip(), line
            if not EC_NUMBER.fullmatch(number):
                raise source.error(f"'{number:.40}' is not an EC number", line)
            names[number] = []
        elif text.startswith("DE   ") and open_since:
            names[number].append(text[5:].strip())
        elif text.startswith("//"):
            open_since = 0
        elif found := _CLASS_LINE.match(text):
            number = found[1].replace(" ", "")
            names[number] = [found[2].strip()]
        elif text.startswith(" " * 10) and names.get(number) and names[number][-1][-1:] != ".":
            names[number].append(text.strip())
    if open_since:
        raise source.error("the file is cut off: its last entry has no closing //", open_since)
    classes, successors = {}, {}
    for number, lines in names.items():
        name = unwrap("\n".join(lines)).removesuffix(".")
        if name.startswith(("Transferred entry", "Deleted entry")):
            successors[number] = tuple(EC_NUMBER.findall(name))
        else:
            classes[number] = SchemeClass(number, name, implied_parents(number, "ec"))
    # enzyme.dat never lists the upper levels, so their absence is no news.
    has_upper_levels = any(number.endswith("-") for number in classes)
    complete = with_implied_parents(classes, "ec", source, tell=has_upper_levels)
    replaced = final_successors(successors, {each.id for each in complete})
    return Scheme(complete, "ec", release_of(source), replaced)
