"""Freeing rows that nothing refers to, in short transactions.

Each step tests and deletes in one statement, so it is safe beside any writer, and a kill between
steps only leaves some rubbish for the next sweep.
"""

from collections import Counter

from .. import progress
from . import models
from .connection import Store
from .jobs import clear_dead_jobs
from .models import (
    BaseRow,
    EntryRow,
    HitListRow,
    MappingRow,
    OrganismRow,
    PhraseRow,
    SchemeRow,
    SequenceRow,
    TermListRow,
    TermRow,
    WordSetRow,
)

_STEP = 20_000


def collect_garbage(store: Store) -> Counter[str]:
    """Rows freed, by table. Call it as the exclusive job."""
    clear_dead_jobs(store)
    drop_unfinished_snapshot(store)
    freed = Counter({"version": _sweep_versions(store)})
    freed["base"] = _sweep(store, BaseRow, "name IS NULL")
    freed["hit_list"] = _sweep(store, HitListRow, step=_STEP // 20)
    freed["snapshot"] = _prune_snapshots(store)
    # An import that is waiting its turn has not begun, so every `until` here is a finished one.
    in_no_snapshot = """(since IS NULL OR until IS NOT NULL AND NOT EXISTS (
        SELECT 1 FROM snapshot s WHERE NOT pruned AND s.id >= since AND s.id < until))"""
    freed["entry"] = _sweep(store, EntryRow, in_no_snapshot)
    freed["mapping"] = _sweep(store, MappingRow, in_no_snapshot)
    while schemes := _sweep(store, SchemeRow, step=1):  # freeing one may free what it extends
        freed["scheme"] += schemes
    freed["word_set"] = _sweep(store, WordSetRow, step=1)
    freed += sweep_values(store)
    while store.value("PRAGMA freelist_count") and store.value("PRAGMA auto_vacuum"):
        with store.reading():
            # Run as a script: `execute` would take the pragma one step, which frees one page.
            store.database.connection().executescript("PRAGMA incremental_vacuum(10000)")
    return freed


def sweep_values(store: Store) -> Counter[str]:
    tables = SequenceRow, PhraseRow, OrganismRow, TermListRow, TermRow
    return Counter({table._meta.table_name: _sweep(store, table) for table in tables})


def drop_unfinished_snapshot(store: Store) -> None:
    """Undo an import that did not end. Call it as the exclusive job."""
    number = store.value("SELECT id FROM snapshot WHERE created IS NULL")
    if number is None:
        return
    for table in ("entry", "mapping"):
        some = f"id IN (SELECT id FROM {table} WHERE %s = {number} LIMIT {_STEP})"
        _until_done(store, f"DELETE FROM {table} WHERE {some % 'since'}")
        _until_done(store, f"UPDATE {table} SET until = NULL WHERE {some % 'until'}")
    _until_done(store, f"DELETE FROM snapshot WHERE id = {number}")


def empty_run(store: Store, run: int) -> None:
    some = f"SELECT id FROM query WHERE run_id = {run} LIMIT {_STEP}"
    _until_done(store, f"DELETE FROM query WHERE id IN ({some})")


def _sweep_versions(store: Store) -> int:
    """Versions of deleted bases and of killed trainers, unless a run or a branch needs them."""
    with store.writing():
        # Taken out of their base first, so that nothing new can come to depend on them.
        doomed = store.rows(
            """WITH RECURSIVE needed(id) AS (
                 SELECT v.id FROM version v LEFT JOIN base b ON b.id = v.base_id
                 WHERE b.name IS NOT NULL OR v.job_id IS NOT NULL
                 UNION SELECT version_id FROM run
                 UNION SELECT parent_id FROM version JOIN needed USING (id)
                   WHERE parent_id IS NOT NULL)
               SELECT id FROM version WHERE id NOT IN needed ORDER BY id DESC"""
        )
        ids = [number for (number,) in doomed]
        store.rows_in("DELETE FROM evaluation WHERE version_id IN ({})", ids)
        store.rows_in("UPDATE version SET base_id = NULL, number = NULL WHERE id IN ({})", ids)
    for number in ids:
        mine = f"version_id = {number}"
        some = f"SELECT accession FROM instance WHERE {mine} LIMIT {_STEP}"
        _until_done(store, f"DELETE FROM instance WHERE {mine} AND accession IN ({some})")
        _until_done(store, f"DELETE FROM version WHERE id = {number}")
    return len(ids)


def _prune_snapshots(store: Store) -> int:
    """Let go of those that no run used and no job may be reading. Our own job holds the newest."""
    return _until_done(
        store,
        """UPDATE snapshot SET pruned = 1 WHERE NOT pruned AND id > 0
           AND id < (SELECT min(snapshot_id) FROM job)
           AND id NOT IN (SELECT snapshot_id FROM run)""",
    )


def _sweep(store: Store, table: type[models.Table], where: str = "1", step: int = _STEP) -> int:
    """Delete the rows that meet the condition and that no foreign key needs."""
    name = table._meta.table_name
    for key, holder in table._meta.backrefs.items():
        if key.on_delete != "CASCADE":
            source = holder._meta.table_name
            where += (
                f" AND NOT EXISTS (SELECT 1 FROM {source} r WHERE r.{key.column_name} = {name}.id)"
            )
    freed, end = 0, store.next_id(name)
    for start in range(store.value(f"SELECT coalesce(min(id), 1) FROM {name}"), end, step):
        progress.report(f"Sweeping {name}", start, end)
        rubbish = f"FROM {name} WHERE id >= {start} AND id < {start + step} AND {where}"
        if store.value(f"SELECT 1 {rubbish} LIMIT 1"):
            freed += _changed(store, f"DELETE {rubbish}")
    return freed


def _until_done(store: Store, sql: str) -> int:
    total = 0
    while changed := _changed(store, sql):
        total += changed
    return total


def _changed(store: Store, sql: str) -> int:
    with store.writing():
        return int(store.database.execute_sql(sql).rowcount)
