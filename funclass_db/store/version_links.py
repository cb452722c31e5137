"""What ties a version to others beside its parent, and what became of their classes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from .connection import Store
from .models import ClassChangeRow, VersionSourceRow

PARENT = ""
"""Stands for the parent among the sources of class changes."""


class ClassChange(NamedTuple):
    new: str
    """The class's id afterwards; empty if it is gone."""
    merged: bool = False
    """It has become part of another class."""
    edit: str = ""
    """`rename`, `move` or `merge`, where a curator's edit did it."""


ClassChanges = Mapping[str, ClassChange]
"""By the id before. A class that is left out keeps its id."""


@dataclass
class Links:
    """Versions are named by their `uid`."""

    merged: list[str] = field(default_factory=list)
    reverted_to: str = ""
    class_changes: dict[str, ClassChanges] = field(default_factory=dict)
    """For the classes of the `PARENT`, and of each merged version."""


def save_links(store: Store, version: int, links: Links) -> None:
    """Inside `writing`."""
    sources = [(version, uid, 0) for uid in links.merged]
    sources += [(version, links.reverted_to, 1)] if links.reverted_to else []
    store.insert("version_source", "version_id, uid, reverted_to", sources)
    rows = [
        (version, source, old, *change)
        for source, changes in links.class_changes.items()
        for old, change in changes.items()
    ]
    store.insert("class_change", "version_id, source, old, new, merged, edit", rows)


def load_links(store: Store) -> dict[int, Links]:
    """Of every version that has any, by id."""
    found: dict[int, Links] = {}
    for version, uid, reverted_to in store.fetch(VersionSourceRow.select()):
        links = found.setdefault(version, Links())
        if reverted_to:
            links.reverted_to = uid
        else:
            links.merged.append(uid)
    changes: dict[tuple[int, str], dict[str, ClassChange]] = {}
    for version, source, old, *change in store.fetch(ClassChangeRow.select()):
        changes.setdefault((version, source), {})[old] = ClassChange(*change)
    for (version, source), each in changes.items():
        found.setdefault(version, Links()).class_changes[source] = each
    return found
