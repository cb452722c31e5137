"""How long work reports itself. The library never prints: callers choose to listen.

Remarks for the user ("translated as coding DNA") go to the `funclass_db` logger.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from .text import printable

Listener = Callable[[str, int, int | None], None]

log = logging.getLogger("funclass_db")
log.addHandler(logging.NullHandler())


def _encodable(record: logging.LogRecord) -> bool:
    """A file's name may hold bytes that are not UTF-8, on which a user's handler would fail."""
    record.msg, record.args = printable(record.getMessage()), ()
    return True


log.addFilter(_encodable)

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Within the block, call `listener(task, done, total)` as work advances."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(task: str, done: int, total: int | None = None) -> None:
    if listener := _listener.get():
        listener(task, done, total)
