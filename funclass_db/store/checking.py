"""Verifying the file: SQLite's own structure, and the rules that our tables keep."""

from collections.abc import Iterator
from typing import Any

from peewee import JOIN, Tuple, fn

from .. import progress
from ..records import digest_of
from . import versions
from .connection import Store
from .content import Content
from .digests import SetHash
from .entries import load_entries
from .models import (
    BaseRow,
    DomainListRow,
    EntryRow,
    InstanceRow,
    PredictionRow,
    QueryRow,
    RunRow,
    SampleRow,
    SnapshotRow,
    VersionRow,
)
from .packing import entry_digest
from .reference import in_snapshot
from .runs import is_side_file
from .snapshots import snapshots

_PAGE = 10_000
_MAX_PROBLEMS = 20


def problems(store: Store) -> Iterator[str]:
    """Each step reads one state of the file, so others may go on writing between them."""
    progress.report("Checking the file", 0)
    damage = [text for (text,) in store.rows(f"PRAGMA integrity_check({_MAX_PROBLEMS})")]
    if damage != ["ok"]:
        yield from damage
        return
    for table, _, parent, _ in store.rows("PRAGMA foreign_key_check")[:_MAX_PROBLEMS]:
        yield f"a row of {table} refers to a missing row of {parent}"
    for message, query in _broken_rules().items():
        yield from map(message.format, store.column(query.limit(_MAX_PROBLEMS)))
    if not is_side_file(store):
        yield from _check_entries(store)
        yield from _check_snapshots(store)
        yield from _check_versions(store)


def _broken_rules() -> dict[str, Any]:
    """For each rule, a query for what breaks it."""
    finished = RunRow.select(RunRow.id).where(RunRow.finished.is_null(False))
    count = fn.count(QueryRow.id)
    queries = QueryRow.select(count).where(QueryRow.run == RunRow.id)
    extent = queries.select(count, fn.coalesce(fn.max(QueryRow.position), 0))
    called = queries.join(PredictionRow).where(PredictionRow.rank == 1)
    scan = DomainListRow.select(DomainListRow.id).where(
        DomainListRow.sequence == QueryRow.sequence,
        DomainListRow.library == RunRow.library,
        DomainListRow.part == b"",
    )
    unscanned = queries.where(
        QueryRow.sequence.is_null(False), QueryRow.problem == "", ~fn.EXISTS(scan)
    )
    in_place = QueryRow.select(count).where(QueryRow.sample == SampleRow.id)
    in_samples = SampleRow.select(fn.sum(SampleRow.queries)).where(
        SampleRow.run == RunRow.id, SampleRow.queries == in_place
    )
    return {
        "run {} lacks the domains of some queries": finished.where(
            RunRow.library.is_null(False), fn.coalesce(unscanned, 0) > 0
        ),
        "run {} does not hold the queries that it counts": finished.where(
            Tuple(RunRow.queries, RunRow.queries) != extent
        ),
        "run {} does not hold the calls that it counts": finished.where(RunRow.called != called),
        "the samples of run {} do not hold the queries that they count": RunRow.select(
            RunRow.id
        ).where(RunRow.finished.is_null(False), RunRow.queries != fn.coalesce(in_samples, 0)),
        "base {} has a gap in its version numbers": BaseRow.select(BaseRow.name)
        .join(VersionRow, JOIN.LEFT_OUTER)
        .where(BaseRow.name.is_null(False))
        .group_by(BaseRow.id)
        .having(fn.count(VersionRow.id) != fn.coalesce(fn.max(VersionRow.number), -1)),
        "entry {} has two current revisions": EntryRow.select(EntryRow.accession)
        .where(EntryRow.since.is_null(False), EntryRow.until.is_null())
        .group_by(EntryRow.accession)
        .having(fn.count(EntryRow.id) > 1),
    }


def _check_entries(store: Store) -> Iterator[str]:
    end = store.next_id("entry")
    for start in range(0, end, _PAGE):
        progress.report("Checking entries", start, end)
        with store.consistent():
            sql = "SELECT id, digest FROM entry WHERE id >= ? AND id < ?"
            digests: dict[int, bytes] = dict(store.rows(sql, start, start + _PAGE))
            entries = load_entries(store, digests)
        for number, entry in entries.items():
            if entry_digest(entry) != digests[number]:
                yield f"entry {entry.accession} is not as it was stored"


def _check_snapshots(store: Store) -> Iterator[str]:
    wanted = SnapshotRow.id.in_(RunRow.select(RunRow.snapshot)) | ~SnapshotRow.pruned
    for snapshot in snapshots(store, wanted):
        holds, set_hash = in_snapshot(snapshot.snapshot), SetHash()
        with store.consistent():
            if not snapshots(store, wanted, SnapshotRow.id == snapshot.snapshot):
                continue
            entries = store.rows(f"SELECT digest FROM entry e WHERE {holds}")
            pairs = store.rows(f"SELECT interpro, go FROM mapping e WHERE {holds}")
            pairs += store.rows(f"SELECT interpro, accession FROM signature e WHERE {holds}")
        for digest in [each for (each,) in entries] + [digest_of(" ".join(pair)) for pair in pairs]:
            set_hash.add(digest)
        if set_hash.hex() != snapshot.digest:
            yield f"snapshot {snapshot.snapshot} has lost or gained entries"


def _check_versions(store: Store) -> Iterator[str]:
    """Each version's hash must follow from its parent's and its own changes."""
    published = VersionRow.select(VersionRow.id).where(VersionRow.base.is_null(False))
    ids = store.column(published)
    for done, number in enumerate(ids):
        progress.report("Checking versions", done, len(ids))
        with store.consistent():
            if not store.scalar(published.where(VersionRow.id == number)):
                continue
            version = versions.by_id(store, number)
            content = Content(store, version)
            touched = store.column(
                InstanceRow.select(InstanceRow.accession).where(InstanceRow.version == number)
            )
            after, set_hash = content.members(touched).values(), SetHash()
            if version.parent_id is not None:
                parent = Content(store, versions.by_id(store, version.parent_id))
                set_hash = SetHash(parent.version.instances_digest)
                for member in parent.members(touched).values():
                    set_hash.remove(member.digest)
            classes = {class_id for member in after for class_id in member.classes}
            unknown = classes - content.scheme.row_ids(classes).keys()
        for member in after:
            set_hash.add(member.digest)
        if set_hash.hex() != version.instances_digest:
            yield f"{version} has lost, gained or changed instances"
        yield from (
            f"{version} uses the class '{c}', which its scheme lacks" for c in sorted(unknown)
        )
