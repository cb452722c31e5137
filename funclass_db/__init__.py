"""Sort proteins into functional classes, and say why."""

from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from . import models
from .base import Base
from .database import Database
from .errors import FunclassError
from .records import Decision, PathLike
from .results import Prediction
from .run import Run
from .settings import Reading
from .training.merging.conflicts import Conflict, ConflictError

__all__ = [
    "Base",
    "Conflict",
    "ConflictError",
    "Database",
    "Decision",
    "FunclassError",
    "Prediction",
    "Run",
    "models",
    "open",
    "split",
]


def open(path: PathLike, *, read_only: bool = False) -> Database:
    """Open the database at `path`. A missing file is made, unless `read_only`."""
    return Database(path, read_only=read_only)


def split(
    fasta: PathLike | Iterable[PathLike],
    folder: PathLike,
    size: int = 100_000,
    **reading: Unpack[Reading],
) -> list[Path]:
    """Check samples and cut their proteins into shards, whose side files `Database.gather` joins.

    `fasta`: files, folders or a sample sheet. Transcripts need `Base.split`.
    `folder`: where the shards go. It is made if need be, and must hold no shards yet.
    `size`: the queries in a shard.
    `reading`: `dna`, `genetic_code`, `contigs`, `abundance`, `sample` and `threads`, as for
        `Base.classify`.
    """
    from .classify.shards import split_fasta

    return split_fasta(fasta, folder, size, **reading)
