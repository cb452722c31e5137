"""The file's format: making it, recognising it, and bringing an older one up to date."""

from collections.abc import Callable

from ..errors import StoreError
from ..progress import log
from . import format_2, models
from .digests import SetHash, now
from .models import MigrationRow, SnapshotRow
from .sqlite_file import SqliteFile
from .views import VIEWS

APPLICATION_ID = int.from_bytes(b"FnCl")

MIGRATIONS: list[Callable[[SqliteFile], None]] = [format_2.migrate]
"""Step n takes a file from format n + 1 to n + 2. A released step never changes."""


def format_version() -> int:
    return 1 + len(MIGRATIONS)


def is_outdated(file: SqliteFile) -> bool:
    return 0 < _format_of(file) < format_version()


def prepare(file: SqliteFile) -> None:
    """Leave the file in today's format, or refuse it untouched."""
    found = _format_of(file)
    if found == format_version():
        return
    if file.read_only:
        raise StoreError(f"{file.path} is empty, but is read-only")
    if not found:
        _create(file)
        return
    copy = file.path.with_name(f"{file.path.name}.format-{found}.backup")
    with file.consistent():  # another process may be upgrading too
        if _format_of(file) == found:
            copy.unlink(missing_ok=True)  # left by an upgrade that was interrupted
            file.backup(copy)
    log.info("Upgrading %s; its copy in format %d is %s", file.path, found, copy)
    upgrade(file)


def upgrade(file: SqliteFile) -> None:
    for step, migrate in enumerate(MIGRATIONS, start=1):
        with file.writing():
            if _format_of(file) == step:  # another process may have got here first
                migrate(file)
                _stamp(file, step + 1)


def _format_of(file: SqliteFile) -> int:
    """The format version, or 0 for an empty file."""
    [(application, version, objects)] = file.rows(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    )
    if not (application or version or objects):
        return 0
    if application != APPLICATION_ID:
        raise StoreError(f"{file.path} is not a funclass database")
    if version > format_version():
        raise StoreError(
            f"{file.path} is in format {version}, from a newer release; this one reads up to"
            f" format {format_version()}. Upgrade funclass_db"
        )
    return int(version)


def _create(file: SqliteFile) -> None:
    file.rows("PRAGMA auto_vacuum = INCREMENTAL")  # lets gc shrink the file in short steps
    with file.writing():
        if _format_of(file):
            return
        file.database.create_tables(models.TABLES, safe=False)
        for name, query in VIEWS.items():
            file.rows(f"CREATE VIEW {name} AS{query}")
        nothing = SetHash().hex()
        SnapshotRow.create(
            id=0,
            digest=nothing,
            sequences_digest=nothing,
            entries=0,
            residues=0,
            source="",
            release="",
            created=now(),
        )
        file.rows(f"PRAGMA application_id = {APPLICATION_ID}")
        _stamp(file, format_version())


def _stamp(file: SqliteFile, version: int) -> None:
    MigrationRow.create(format_version=version, applied=now())
    file.rows(f"PRAGMA user_version = {version}")
