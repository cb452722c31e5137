"""The numbered states of the reference."""

from typing import Any, NamedTuple

from peewee import fn

from ..errors import NotFoundError
from .connection import Store
from .models import SnapshotRow, is_number

_FINISHED = SnapshotRow.created.is_null(False)


class SnapshotInfo(NamedTuple):
    snapshot: int
    entries: int
    residues: int
    source: str
    release: str
    created: str
    pruned: bool
    digest: str
    sequences_digest: str


def snapshots(store: Store, *conditions: Any) -> list[SnapshotInfo]:
    columns = [getattr(SnapshotRow, name) for name in SnapshotInfo._fields[1:]]
    query = SnapshotRow.select(SnapshotRow.id, *columns).where(_FINISHED, *conditions)
    return list(map(SnapshotInfo._make, store.fetch(query.order_by(SnapshotRow.id))))


def imported(store: Store) -> list[SnapshotInfo]:
    """All but snapshot 0, the empty reference of a new file."""
    return snapshots(store, SnapshotRow.id > 0)


def newest_number(store: Store) -> int:
    """Of the last import that finished."""
    return int(store.scalar(SnapshotRow.select(fn.max(SnapshotRow.id)).where(_FINISHED)))


def find(store: Store, number: int) -> SnapshotInfo:
    if not (found := snapshots(store, is_number(SnapshotRow.id, number))):
        raise NotFoundError("snapshot", number)
    return found[0]


def with_digest(store: Store, digest: str) -> int | None:
    found = snapshots(store, SnapshotRow.digest == digest, ~SnapshotRow.pruned)
    return found[-1].snapshot if found else None


def is_pruned(store: Store, number: int) -> bool:
    return bool(
        store.scalar(SnapshotRow.select(SnapshotRow.pruned).where(SnapshotRow.id == number))
    )
