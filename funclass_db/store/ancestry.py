"""Following references within a table: a version's sources, or the scheme that one extends."""

from collections import defaultdict
from typing import Any

from .models import VersionRow, VersionSourceRow
from .sqlite_file import SqliteFile


def ancestry(parent: Any, start: Any) -> Any:
    """A query for the ids of the rows that meet `start`, then of all that `parent` leads to."""
    table = parent.model
    first = table.select(table.id).where(start).cte("line", recursive=True, columns=["id"])
    above = table.select(parent).join(first, on=table.id == first.c.id).where(parent.is_null(False))
    line = first.union(above)
    return line.select_from(line.c.id)


def needed_versions(store: SqliteFile, start: Any) -> set[int]:
    """The ids of the versions that meet `start`, and of all that they build on or have merged."""
    needed: set[int] = set()
    merged = VersionSourceRow.select(VersionSourceRow.version, VersionRow.id).join(
        VersionRow, on=(VersionRow.uid == VersionSourceRow.uid) & VersionRow.base.is_null(False)
    )
    sources = defaultdict(list)
    parents = VersionRow.select(VersionRow.id, VersionRow.parent)
    for version, source in store.fetch(merged) + store.fetch(parents):
        sources[version].append(source)
    waiting = store.column(VersionRow.select(VersionRow.id).where(start))
    while waiting:
        if (version := waiting.pop()) and version not in needed:
            needed.add(version)
            waiting += sources[version]
    return needed
