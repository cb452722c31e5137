"""The file's format: making it, recognising it, and bringing an older one up to date."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..errors import StoreError
from ..progress import log
from . import models
from .digests import SetHash, now
from .views import VIEWS

if TYPE_CHECKING:
    from .connection import Store

APPLICATION_ID = int.from_bytes(b"FnCl")

MIGRATIONS: list[Callable[["Store"], None]] = []
"""Step n takes a file from format n + 1 to n + 2. A released step never changes."""


def format_version() -> int:
    return 1 + len(MIGRATIONS)


def prepare(store: "Store") -> None:
    """Leave the file in today's format, or refuse it untouched."""
    found = _format_of(store)
    if found == format_version():
        return
    if store.read_only:
        state = f"is in format {found} and must be upgraded" if found else "is empty"
        raise StoreError(f"{store.path} {state}, but is read-only")
    if not found:
        _create(store)
        return
    copy = store.path.with_name(f"{store.path.name}.format-{found}.backup")
    with store.consistent():  # another process may be upgrading too
        if _format_of(store) == found:
            copy.unlink(missing_ok=True)  # left by an upgrade that was interrupted
            store.backup(copy)
    log.info("Upgrading %s; its copy in format %d is %s", store.path, found, copy)
    for step, migrate in enumerate(MIGRATIONS, start=1):
        with store.writing():
            if _format_of(store) == step:  # another process may have got here first
                migrate(store)
                _stamp(store, step + 1)


def _format_of(store: "Store") -> int:
    """The format version, or 0 for an empty file."""
    [(application, version, objects)] = store.rows(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    )
    if not (application or version or objects):
        return 0
    if application != APPLICATION_ID:
        raise StoreError(f"{store.path} is not a funclass database")
    if version > format_version():
        raise StoreError(
            f"{store.path} is in format {version}, from a newer release; this one reads up to"
            f" format {format_version()}. Upgrade funclass_db"
        )
    return int(version)


def _create(store: "Store") -> None:
    store.rows("PRAGMA auto_vacuum = INCREMENTAL")  # lets gc shrink the file in short steps
    with store.writing():
        if _format_of(store):
            return
        store.database.create_tables(models.TABLES, safe=False)
        for name, query in VIEWS.items():
            store.rows(f"CREATE VIEW {name} AS{query}")
        nothing = SetHash().hex()
        models.Snapshot.create(
            id=0,
            digest=nothing,
            sequences_digest=nothing,
            entries=0,
            residues=0,
            source="",
            release="",
            created=now(),
        )
        store.rows(f"PRAGMA application_id = {APPLICATION_ID}")
        _stamp(store, format_version())


def _stamp(store: "Store", version: int) -> None:
    models.Migration.create(format_version=version, applied=now())
    store.rows(f"PRAGMA user_version = {version}")
