"""From format 1 to 2."""

from ..sqlite_file import SqliteFile
from ..views import VIEWS
from . import bases, runs, samples


def migrate(file: SqliteFile) -> None:
    for statement in (*bases.STATEMENTS, *runs.STATEMENTS, *samples.STATEMENTS):
        file.rows(statement)
    samples.one_for_each_run(file)
    for name, query in VIEWS.items():
        file.rows(f"DROP VIEW IF EXISTS {name}")
        file.rows(f"CREATE VIEW {name} AS{query}")
