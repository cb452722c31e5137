"""Whose name goes on a new version."""

import getpass
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..text import printable

_named: ContextVar[str] = ContextVar("author", default="")


@contextmanager
def authored_by(name: str) -> Iterator[None]:
    token = _named.set(name)
    try:
        yield
    finally:
        _named.reset(token)


def current_author() -> str:
    name = _named.get().strip() or os.environ.get("FUNCLASS_AUTHOR", "").strip()
    try:
        return printable(name or getpass.getuser())
    except (KeyError, OSError):  # a container's user may have no name
        return ""
