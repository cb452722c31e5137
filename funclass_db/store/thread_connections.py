"""A connection for each thread, which any thread can close."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet

import peewee


class _Connection(sqlite3.Connection):
    """Unlike its parent, it can be referred to weakly, and so goes when its thread ends."""


class _Database(peewee.SqliteDatabase):
    def __init__(self, uri: str, **options: Any) -> None:
        super().__init__(uri, uri=True, factory=_Connection, check_same_thread=False, **options)
        self.opened: WeakSet[sqlite3.Connection] = WeakSet()

    def _initialize_connection(self, conn: sqlite3.Connection) -> None:
        self.opened.add(conn)


class ThreadConnections:
    def __init__(self, uri: str, **options: Any) -> None:
        self._uri, self._options = uri, options
        self.database = _Database(uri, **options)
        self._counting = threading.RLock()
        self._users = 0
        self._closing = False

    @contextmanager
    def in_use(self) -> Iterator[peewee.SqliteDatabase]:
        """No connection is closed by `close_all` within the block: that could crash Python."""
        with self._counting:
            self._users += 1
        try:
            yield self.database
        finally:
            with self._counting:
                self._users -= 1
                if self._closing:
                    self.close_all()

    def close_all(self) -> None:
        """Now, or when the last use that is under way ends. Later uses connect again."""
        with self._counting:
            self._closing = self._users > 0
            if not self._closing:
                closed, self.database = self.database, _Database(self._uri, **self._options)
                for connection in list(closed.opened):
                    connection.close()
