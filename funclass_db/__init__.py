"""Sort proteins into functional classes, and say why."""

from .base import Base
from .database import Database
from .errors import FunclassError
from .records import PathLike
from .results import Decision, Prediction
from .run import Run
from .store import models

__all__ = ["Base", "Database", "Decision", "FunclassError", "Prediction", "Run", "models", "open"]


def open(path: PathLike, *, read_only: bool = False) -> Database:
    """Open a database file. A missing one is made, unless `read_only`."""
    return Database(path, read_only=read_only)
