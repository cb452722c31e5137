"""The classes in one cell of a table, which its column's title helps to read."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise, product
from math import prod

from ...scheme import PATH_SEPARATOR
from ..files.source import Origin
from ..files.tables import title_key
from ..schemes.notation import complete_ec, is_class_id, tidy_label

_EC_TITLES = re.compile(r"ecs?|ec(?:numbers?|no|num|id|code)|enzyme(?:commission)?(?:number|code)")
_COG_TITLES = ("cogcategory", "cogfunctionalcat", "cogcat", "bestogcat", "narrogcat")
_CARD_TITLES = ("amrgenefamily", "drugclass", "resistancemechanism")
_MOST_PATHS = 10_000


def classes_in(cell: str) -> list[str]:
    """One class, or several if all are ids: only names can hold commas and semicolons."""
    parts = _items(cell)
    return parts if parts and all(map(is_class_id, parts)) else [tidy_label(cell)]


def titled_reader(title: str) -> Callable[[str], list[str]] | None:
    """For a column whose title says what it holds."""
    if _EC_TITLES.fullmatch(title_key(title)):
        return _ec_numbers
    if title_key(title) in _CARD_TITLES:
        return _semicolon_list
    if title_key(title) == "cazy":
        return _items
    return _cog_categories if title_key(title) in _COG_TITLES else None


def level_reader(
    titles: Sequence[str], source: Origin
) -> Callable[[Sequence[str], int], list[str]]:
    """For a column for each level. With no cell filled, the one class is the empty one."""
    readers = [titled_reader(title) or classes_in for title in titles]

    def read(cells: Sequence[str], line: int) -> list[str]:
        levels = [reader(cell) for reader, cell in zip(readers, cells, strict=True) if cell]
        if len(levels) > 1 and prod(map(len, levels)) > _MOST_PATHS:
            raise source.error(f"the lists in this row make over {_MOST_PATHS:,} classes", line)
        return list(dict.fromkeys(map(_path, product(*levels))))

    return read


def _path(levels: Sequence[str]) -> str:
    """`1`, `1.2` and `1.2.3` are one id, which says its parents itself."""
    if levels and all(
        is_class_id(lower) and lower.startswith(upper.rstrip(".-") + ".")
        for upper, lower in pairwise(levels)
    ):
        return levels[-1]
    return PATH_SEPARATOR.join(levels)


def _semicolon_list(cell: str) -> list[str]:
    return [tidy_label(part) for part in cell.split(";") if part.strip()]


def _items(cell: str) -> list[str]:
    return [tidy_label(part) for part in re.split(r"[;,|]", cell) if part.strip()]


def _ec_numbers(cell: str) -> list[str]:
    """A mistyped number is marked as EC, or it would make the whole column plain dotted ids."""
    words = re.findall(r"[^\s;,|]+", re.sub(r"(?i)\bEC[ :]*(?=[0-9])", "", cell))
    if not (words and all(word[0].isdigit() for word in words)):
        return classes_in(cell)
    return [complete_ec(word) or f"EC {word}" for word in words]


def _cog_categories(cell: str) -> list[str]:
    """`EG` or `E, G` is two categories. eggNOG-mapper 3 also writes ids, such as `COG0148`."""
    letters = re.sub(r"[\s;,|]", "", cell)
    if re.fullmatch("[A-Z]+", letters) and len(set(letters)) == len(letters):
        return list(letters)
    return _items(cell) if re.match(r"(?:ar)?[CK]OG[0-9]", cell) else classes_in(cell)
