"""Tables of abundances, joined to a run's queries in the scratch database."""

import marshal
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

Cells = Sequence[tuple[str, float]]
"""Abundances above 0, each after the name of its column."""


class SpooledAbundances:
    """One table at a time is held: `clear`, `add` its rows, and `give` them to the queries."""

    def __init__(self, scratch: sqlite3.Connection, hash_update: Callable[[bytes], None]) -> None:
        self._scratch, self._hash_update = scratch, hash_update
        self._any_given = False
        scratch.executescript(
            """CREATE TABLE abundance (position INTEGER PRIMARY KEY, cells);
               CREATE TABLE measured (id TEXT, scope TEXT, line, cells, PRIMARY KEY (id, scope));
               CREATE TABLE known_as (kind, id TEXT, sample, position);"""
        )

    def give(self, position: int, cells: Cells) -> None:
        self._any_given = True
        self._hash_update(repr((position, sorted(cells))).encode())
        packed = marshal.dumps(tuple(sorted(cells)))
        self._scratch.execute("INSERT INTO abundance VALUES (?,?)", (position, packed))

    def of(self, position: int) -> tuple[tuple[str, float], ...]:
        sql = "SELECT cells FROM abundance WHERE position = ?"
        found = self._any_given and self._scratch.execute(sql, (position,)).fetchone()
        return marshal.loads(found[0]) if found else ()

    def clear(self) -> None:
        self._scratch.executescript("DELETE FROM measured; DELETE FROM known_as")

    def add(self, key: str, scope: str, line: int, cells: Cells) -> int | None:
        """A row for the id `key`, in one sample or, with an empty `scope`, in any.

        If the table has that row already, nothing is added, and its line is returned.
        """
        sql, row = "INSERT OR IGNORE INTO measured VALUES (?,?,?,?)", (key, scope, line)
        if self._scratch.execute(sql, (*row, marshal.dumps(tuple(cells)))).rowcount:
            return None
        sql = "SELECT line FROM measured WHERE id = ? AND scope = ?"
        return int(self._scratch.execute(sql, (key, scope)).fetchone()[0])

    def know_as(self, ids: Iterable[tuple[int, str, str, int]]) -> None:
        """What the table may call the queries: the kind of id, the id, sample and position."""
        self._scratch.executemany("INSERT INTO known_as VALUES (?,?,?,?)", ids)

    def likeliest_kind(self) -> int | None:
        """The kind of id by which the table names most queries; of equals, the first."""
        found = self._scratch.execute(
            """SELECT kind FROM known_as k WHERE EXISTS (SELECT 1 FROM measured m WHERE m.id = k.id)
               GROUP BY kind ORDER BY count(DISTINCT position) DESC, kind"""
        ).fetchone()
        return found and int(found[0])

    def shared_id(self, kind: int) -> tuple[str, str, str] | None:
        """An id of the table that two samples have, and those."""
        found: tuple[str, str, str] | None = self._scratch.execute(
            """SELECT id, min(sample), max(sample) FROM known_as k
               WHERE kind = ? AND EXISTS (SELECT 1 FROM measured m WHERE m.id = k.id)
               GROUP BY id HAVING min(sample) < max(sample)""",
            (kind,),
        ).fetchone()
        return found

    def matches(self, kind: int, *, scoped: bool) -> Iterator[tuple[int, str, Cells]]:
        """Each query that the table names, in order: its position, its sample and its cells.

        If `scoped`, a row with a scope is only for that sample.
        """
        in_scope = "AND m.scope IN (k.sample, '')" if scoped else ""
        rows = self._scratch.execute(
            f"""SELECT position, sample, cells FROM known_as k
                CROSS JOIN measured m ON m.id = k.id {in_scope}
                WHERE kind = ? ORDER BY k.rowid""",
            (kind,),
        )
        for (position, sample), own in groupby(rows, itemgetter(0, 1)):
            cells = dict(cell for *_, packed in own for cell in marshal.loads(packed))
            yield position, sample, list(cells.items())

    def unused_ids(self, kind: int) -> int:
        sql = """SELECT count(DISTINCT id) FROM measured
                 WHERE id NOT IN (SELECT id FROM known_as WHERE kind = ?)"""
        return int(self._scratch.execute(sql, (kind,)).fetchone()[0])
