"""Following a table's reference to itself: a version's parent, or the scheme that one extends."""

from typing import Any


def ancestry(parent: Any, start: Any) -> Any:
    """A query for the ids of the rows that meet `start`, then of all that `parent` leads to."""
    table = parent.model
    first = table.select(table.id).where(start).cte("line", recursive=True, columns=["id"])
    above = table.select(parent).join(first, on=table.id == first.c.id).where(parent.is_null(False))
    line = first.union(above)
    return line.select_from(line.c.id)
