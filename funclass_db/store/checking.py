"""Verifying the file: SQLite's own structure, and the rules that our tables keep."""

from collections.abc import Iterator

from .. import progress
from ..records import digest_of
from . import versions
from .connection import Store
from .content import Content
from .digests import SetHash
from .entries import load_entries
from .packing import entry_digest
from .reference import in_snapshot, snapshots
from .runs import is_side_file

_PAGE = 10_000
_MAX_PROBLEMS = 20

_MUST_BE_EMPTY = {
    "run {} does not hold the queries that it counts": """
        SELECT id FROM run r WHERE finished IS NOT NULL
        AND (queries, queries) != (SELECT count(*), coalesce(max(position), 0)
                                   FROM query WHERE run_id = r.id)""",
    "run {} does not hold the calls that it counts": """
        SELECT id FROM run r WHERE finished IS NOT NULL AND called != (
          SELECT count(*) FROM query q JOIN prediction p ON p.query_id = q.id AND p.rank = 1
          WHERE q.run_id = r.id)""",
    "base {} has a gap in its version numbers": """
        SELECT b.name FROM base b LEFT JOIN version v ON v.base_id = b.id WHERE b.name IS NOT NULL
        GROUP BY b.id HAVING count(v.id) != coalesce(max(v.number), -1)""",
    "entry {} has two current revisions": """
        SELECT accession FROM entry WHERE since IS NOT NULL AND until IS NULL
        GROUP BY accession HAVING count(*) > 1""",
}


def problems(store: Store) -> Iterator[str]:
    """Each step reads one state of the file, so others may go on writing between them."""
    progress.report("Checking the file", 0)
    damage = [text for (text,) in store.rows(f"PRAGMA integrity_check({_MAX_PROBLEMS})")]
    if damage != ["ok"]:
        yield from damage
        return
    for table, _, parent, _ in store.rows("PRAGMA foreign_key_check")[:_MAX_PROBLEMS]:
        yield f"a row of {table} refers to a missing row of {parent}"
    for message, sql in _MUST_BE_EMPTY.items():
        yield from (message.format(each) for (each,) in store.rows(sql)[:_MAX_PROBLEMS])
    if not is_side_file(store):
        yield from _check_entries(store)
        yield from _check_snapshots(store)
        yield from _check_versions(store)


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
    wanted = "(id IN (SELECT snapshot_id FROM run) OR NOT pruned)"
    for snapshot in snapshots(store, wanted):
        holds, set_hash = in_snapshot(snapshot.snapshot), SetHash()
        with store.consistent():
            if not snapshots(store, f"{wanted} AND id = ?", snapshot.snapshot):
                continue
            entries = store.rows(f"SELECT digest FROM entry e WHERE {holds}")
            pairs = store.rows(f"SELECT interpro, go FROM mapping e WHERE {holds}")
        for digest in [row[0] for row in entries] + [digest_of(" ".join(pair)) for pair in pairs]:
            set_hash.add(digest)
        if set_hash.hex() != snapshot.digest:
            yield f"snapshot {snapshot.snapshot} has lost or gained entries"


def _check_versions(store: Store) -> Iterator[str]:
    """Each version's hash must follow from its parent's and its own changes."""
    published = "SELECT id FROM version WHERE base_id IS NOT NULL"
    ids = [number for (number,) in store.rows(published)]
    for done, number in enumerate(ids):
        progress.report("Checking versions", done, len(ids))
        with store.consistent():
            if not store.rows(f"{published} AND id = ?", number):
                continue
            version = versions.by_id(store, number)
            content = Content(store, version)
            rows = store.rows("SELECT accession FROM instance WHERE version_id = ?", number)
            touched = [accession for (accession,) in rows]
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
