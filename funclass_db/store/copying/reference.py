"""Snapshots into a new file, row for row, so that they keep their numbers and digests."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ... import progress
from ...errors import InputError
from .. import snapshots
from ..connection import Store
from ..models import (
    AliasRow,
    EntryRow,
    MappingRow,
    SignatureRow,
    SnapshotRow,
    TermListMemberRow,
    TermListRow,
    TermRow,
)
from ..reference import PAGE, in_snapshot


def copy_snapshots(source: Store, target: Store, numbers: Collection[int]) -> None:
    """The earlier snapshots that are not among `numbers` are listed there as pruned."""
    last = max(numbers)
    is_held = " OR ".join(in_snapshot(each) for each in numbers)
    end = source.next_id("entry")
    with _attached(source, target), target.without_foreign_key_checks(), target.large_cache():
        for start in range(0, end, PAGE):
            progress.report("Exporting the reference", start, end)
            page = f"id >= {start} AND id < {start + PAGE}"
            with target.writing():
                _copy(target, EntryRow, f"{page} AND ({is_held})")
                _copy_values(target, f"FROM main.entry WHERE {page}")
        with target.writing():
            _copy(target, MappingRow, is_held)
            _copy(target, SignatureRow, is_held)
            _copy(target, SnapshotRow, f"id <= {last}")
            for table in (EntryRow, MappingRow, SignatureRow):
                table.update(until=None).where(table.until > last).execute()
            SnapshotRow.update(pruned=SnapshotRow.id.not_in([0, *numbers])).execute()
    if any(snapshots.is_pruned(source, each) for each in numbers):
        raise InputError("an import and gc have changed the reference meanwhile; try again")


def _copy_values(target: Store, entries: str) -> None:
    """All that some entries refer to."""
    _copy(target, AliasRow, f"entry_id IN (SELECT id {entries})")
    for key, table in EntryRow._meta.refs.items():
        wanted = f"SELECT {key.column_name} {entries}"
        if table is TermListRow:
            is_new = f"term_list_id IN ({wanted} EXCEPT SELECT id FROM main.term_list)"
            terms = f"SELECT term_id FROM source.term_list_member WHERE {is_new}"
            _copy(target, TermRow, f"id IN ({terms})")
            _copy(target, TermListMemberRow, is_new)
        _copy(target, table, f"id IN ({wanted})")


def _copy(target: Store, table: Any, where: str) -> None:
    name = table._meta.table_name
    columns = ", ".join(f'"{each.column_name}"' for each in table._meta.sorted_fields)
    target.rows(
        f"INSERT OR IGNORE INTO main.{name} ({columns})"
        f" SELECT {columns} FROM source.{name} e WHERE {where}"
    )


@contextmanager
def _attached(source: Store, target: Store) -> Iterator[None]:
    # Not `source.path`: a read-only file in an older format is read through an upgraded copy.
    file = source.value("SELECT file FROM pragma_database_list WHERE name = 'main'")
    target.rows("ATTACH ? AS source", f"{Path(file).as_uri()}?mode=ro")
    try:
        yield
    finally:
        target.rows("DETACH source")
