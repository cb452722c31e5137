"""Expected failures. Each carries one message that is fit to show a user."""

import difflib
import os
from collections.abc import Iterable
from typing import Any


class FunclassError(Exception):
    """Base of every expected failure."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Unpickle without `__init__`, whose arguments are not the message that `args` holds."""
        return Exception.__new__, (type(self), *self.args), vars(self)


class InputError(FunclassError):
    """A file or value that cannot be used."""

    def __init__(
        self, cause: str, path: str | os.PathLike[str] | None = None, line: int | None = None
    ) -> None:
        self.cause, self.path, self.line = cause, path, line
        place = [os.fspath(path)] if path else []
        if line:
            place.append(f"line {line}")
        super().__init__(f"{', '.join(place)}: {cause}" if place else cause)


class NotFoundError(FunclassError):
    """A base, version, run, class or other named thing that does not exist."""

    def __init__(self, kind: str, name: object, known: Iterable[str] = ()) -> None:
        close = difflib.get_close_matches(str(name), list(known), n=1)
        hint = f"; did you mean '{close[0]}'?" if close else ""
        super().__init__(f"there is no {kind} '{name}'{hint}")


class StoreError(FunclassError):
    """The database file cannot be opened, read or written."""


class FetchError(FunclassError):
    """A download failed."""
