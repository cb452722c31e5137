"""From format 1 to 2."""

from ..sqlite_file import SqliteFile
from . import bases, runs


def migrate(file: SqliteFile) -> None:
    for statement in (*bases.STATEMENTS, *runs.STATEMENTS):
        file.rows(statement)
