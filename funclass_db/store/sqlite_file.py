"""An SQLite file, whatever its tables: reading in batches, and writing in short transactions."""

import sqlite3
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import peewee

from ..errors import StoreError
from ..records import PathLike
from ..support.batching import batched
from ..support.files import whole_file
from .binding import bound_to
from .thread_connections import ThreadConnections

LOCK_WAIT_SECONDS = 300
OLDEST_SQLITE = 3, 26
_MAX_PARAMETERS = 30_000
_ROWS_PER_INSERT = 100
_CACHE_KIB = 8_192
_BULK_CACHE_KIB = 262_144
_PRAGMAS = {
    "foreign_keys": 1,
    "temp_store": "DEFAULT",
    "cache_size": -_CACHE_KIB,
    "cache_spill": 0,
    "secure_delete": "FAST",
}

Row = tuple[Any, ...]


class SqliteFile:
    """Each thread gets its own connection.

    The journal is SQLite's default rollback journal: unlike WAL it is safe on a network disk,
    and it leaves one complete file behind. Its price is that a reader holds up a commit, so every
    read here is fetched at once and no cursor outlives its call.
    """

    def __init__(self, path: Path, read_only: bool) -> None:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            needed = ".".join(map(str, OLDEST_SQLITE))
            raise StoreError(
                f"SQLite {needed} or later is needed, and this Python has {sqlite3.sqlite_version}"
            )
        self.path, self.read_only = path, read_only
        self._connect_to(path)

    def _connect_to(self, path: Path) -> None:
        self._connections = ThreadConnections(
            f"{path.as_uri()}?mode={'ro' if self.read_only else 'rwc'}",
            pragmas=_PRAGMAS,
            timeout=LOCK_WAIT_SECONDS,
        )

    @property
    def database(self) -> peewee.SqliteDatabase:
        """For use inside `reading`."""
        return self._connections.database

    def close(self) -> None:
        """This thread's connection."""
        with self._connections.in_use() as database:
            database.close()

    def close_all(self) -> None:
        """Every thread's connection."""
        self._connections.close_all()

    def reading(self) -> AbstractContextManager[None]:
        """Bind the models to this file, and put SQLite's failures into plain words."""
        return self._in_use()

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        try:
            with self._connections.in_use() as database, bound_to(database):
                yield
        except (sqlite3.Error, peewee.DatabaseError) as error:
            raise StoreError(f"{self.path} {_complaint(error)}") from error

    @contextmanager
    def consistent(self) -> Iterator[None]:
        """Reads that see one state of the file. Writers wait meanwhile."""
        with self.reading(), self._transaction("BEGIN", LOCK_WAIT_SECONDS):
            yield

    @contextmanager
    def writing(self, wait: float = LOCK_WAIT_SECONDS) -> Iterator[None]:
        """A transaction that holds the write lock from its start; inside another, part of it.

        From now on, this thread waits `wait` seconds for another writer or for readers.
        """
        self.require_writable()
        with self.reading(), self._transaction("BEGIN IMMEDIATE", wait):
            yield

    def large_cache(self) -> AbstractContextManager[None]:
        """Keep far more pages in memory, for work that goes all over the indexes."""
        return self._setting(cache_size=-_BULK_CACHE_KIB, temp_store="MEMORY")

    def without_foreign_key_checks(self) -> AbstractContextManager[None]:
        """Around a transaction that only refers to rows which it has itself looked up or made."""
        return self._setting(foreign_keys=0)

    @contextmanager
    def _setting(self, **pragmas: object) -> Iterator[None]:
        for name, value in pragmas.items():
            self.rows(f"PRAGMA {name} = {value}")
        try:
            yield
        finally:
            for name in pragmas:
                self.rows(f"PRAGMA {name} = {_PRAGMAS[name]}")

    def require_writable(self) -> None:
        if self.read_only:
            raise StoreError(f"{self.path} is read-only")

    @contextmanager
    def _transaction(self, begin: str, wait: float) -> Iterator[None]:
        connection = self.database.connection()
        if connection.in_transaction:
            yield
            return
        try:
            self._begin(connection, begin, wait)
            yield
            connection.commit()
        finally:
            connection.rollback()  # a no-op after a commit, or once a full disk has forced one

    @staticmethod
    def _begin(connection: sqlite3.Connection, begin: str, wait: float) -> None:
        # SQLite's own wait backs off to 100 ms, and so misses the gaps between another's batches.
        deadline = time.monotonic() + wait
        connection.execute("PRAGMA busy_timeout = 20")
        try:
            while not connection.in_transaction:
                try:
                    connection.execute(begin)
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                        raise
        finally:
            connection.execute(f"PRAGMA busy_timeout = {wait * 1000:.0f}")

    def fetch(self, query: Any) -> list[Row]:
        """Every row of a peewee query."""
        with self.reading():
            return list(query.tuples())

    def column(self, query: Any) -> list[Any]:
        """Every value of a peewee query of one column."""
        return [value for (value,) in self.fetch(query)]

    def scalar(self, query: Any) -> Any:
        """The first value of a peewee query of one column, or None."""
        return next(iter(self.column(query.limit(1))), None)

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        """Raw SQL, for pragmas and where the cost of each row or statement counts."""
        with self.reading():
            found: list[Row] = self.database.execute_sql(sql, parameters).fetchall()
            return found

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        found = self.rows(sql, *parameters)
        return found[0][0] if found else None

    def _max_parameters(self) -> int:
        """Before SQLite 3.32, a statement takes only 999."""
        limit: int = self.database.connection().getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER)
        return min(limit, _MAX_PARAMETERS)

    def rows_in(self, sql: str, values: Collection[Any], *parameters: object) -> list[Row]:
        """Run a query whose `IN ({})` is filled with `values`; they follow any other parameters."""
        found: list[Row] = []
        with self.reading():
            room = self._max_parameters() - len(parameters)
        for batch in batched(sorted(set(values)), room):
            found += self.rows(sql.replace("{}", ",".join("?" * len(batch))), *parameters, *batch)
        return found

    def insert(self, table: str, columns: str, rows: Sequence[Row]) -> None:
        """Bulk load, inside `writing`. Many rows a statement halve the cost of a row."""
        width = columns.count(",") + 1
        one = f"({','.join('?' * width)})"
        at_once = min(_ROWS_PER_INSERT, self._max_parameters() // width)
        # FAIL needs no journal for the statement; the transaction is rolled back in any case.
        into = f"INSERT OR FAIL INTO {table} ({columns}) VALUES "
        whole = len(rows) - len(rows) % at_once
        blocks = (
            tuple(chain.from_iterable(rows[start : start + at_once]))
            for start in range(0, whole, at_once)
        )
        connection = self.database.connection()
        if whole:
            connection.executemany(into + ",".join([one] * at_once), blocks)
        connection.executemany(into + one, rows[whole:])

    def next_id(self, table: str) -> int:
        """The first free id, inside `writing`."""
        return int(self.value(f"SELECT coalesce(max(id), 0) + 1 FROM {table}"))

    def backup(self, path: PathLike) -> None:
        """A consistent copy, made while others read and write."""
        with (
            whole_file(path, never=(self.path,), like=self.path) as draft,
            closing(sqlite3.connect(draft)) as copy,
            self.reading(),
        ):
            self.database.connection().backup(copy)


def _complaint(error: BaseException) -> str:
    while hasattr(error, "orig"):  # peewee wraps SQLite's own error, sometimes twice
        error = error.orig
    code = getattr(error, "sqlite_errorname", "_").split("_")[1]
    return {
        "NOTADB": "is not a funclass database",
        "BUSY": f"stayed locked by another program for {LOCK_WAIT_SECONDS} seconds",
        "FULL": "could not be written: the disk is full. What was finished before is safe",
        "CORRUPT": "is damaged; restore a backup",
    }.get(code, f"could not be used: {error}")
