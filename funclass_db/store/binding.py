"""Which database the models talk to: the one bound in this thread or task, and no global one."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import peewee

_bound: ContextVar[peewee.SqliteDatabase | None] = ContextVar("database", default=None)


class _ContextProxy(peewee.DatabaseProxy):
    @property
    def obj(self) -> peewee.SqliteDatabase | None:
        return _bound.get()

    @obj.setter
    def obj(self, _: Any) -> None:
        """The base class clears its target on creation; ours lives in the context."""


proxy = _ContextProxy()


@contextmanager
def bound_to(database: peewee.SqliteDatabase) -> Iterator[None]:
    token = _bound.set(database)
    try:
        yield
    finally:
        _bound.reset(token)
