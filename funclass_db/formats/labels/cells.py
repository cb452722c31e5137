"""The classes in one cell of a table, which its column's title helps to read."""

import re
from collections.abc import Callable

from ..files.tables import title_key
from ..schemes.notation import complete_ec, is_class_id, tidy_label

_EC_TITLES = re.compile(r"ecs?|ec(?:numbers?|no|num|id|code)|enzyme(?:commission)?(?:number|code)")
_COG_TITLES = ("cogcategory", "cogfunctionalcat", "cogcat", "bestogcat", "narrogcat")


def classes_in(cell: str) -> list[str]:
    """One class, or several if all are ids: only names can hold commas and semicolons."""
    parts = _items(cell)
    return parts if parts and all(map(is_class_id, parts)) else [tidy_label(cell)]


def titled_reader(title: str) -> Callable[[str], list[str]] | None:
    """For a column whose title says what it holds."""
    if _EC_TITLES.fullmatch(title_key(title)):
        return _ec_numbers
    return _cog_categories if title_key(title) in _COG_TITLES else None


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
