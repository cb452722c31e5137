"""Freeing rows that nothing refers to, in short transactions.

Each step tests and deletes in one statement, so it is safe beside any writer, and a kill between
steps only leaves some unused rows for the next sweep. Each is a batch of a job, so a job that was
taken over deletes nothing more.
"""

from collections import Counter
from typing import Any

from peewee import SQL, fn

from .. import progress
from .ancestry import needed_versions
from .jobs import Job
from .models import (
    BackgroundRow,
    BaseRow,
    CutoffSetRow,
    DomainListRow,
    EntryRow,
    EvaluationRow,
    HitListRow,
    InstanceRow,
    JobRow,
    MappingRow,
    OrganismRow,
    PhraseRow,
    ProfileLibraryRow,
    QueryRow,
    RunRow,
    SchemeRow,
    SequenceRow,
    SignatureRow,
    SnapshotRow,
    TermListRow,
    TermRow,
    VersionRow,
    WordSetRow,
)

_STEP = 20_000


def collect_garbage(work: Job) -> Counter[str]:
    """Rows freed, by table. Call it as the exclusive job."""
    drop_unfinished_snapshot(work)
    freed = Counter({"version": _sweep_versions(work)})
    freed["base"] = _sweep(work, BaseRow, BaseRow.name.is_null())
    freed["hit_list"] = _sweep(work, HitListRow, step=_STEP // 20)
    freed["domain_list"] = _sweep(work, DomainListRow, _scanned_for_no_run(), step=_STEP // 10)
    freed["profile_library"] = _sweep(work, ProfileLibraryRow, step=1)
    freed["snapshot"] = _prune_snapshots(work)
    freed["entry"] = _sweep(work, EntryRow, _in_no_snapshot(EntryRow))
    freed["mapping"] = _sweep(work, MappingRow, _in_no_snapshot(MappingRow))
    freed["signature"] = _sweep(work, SignatureRow, _in_no_snapshot(SignatureRow))
    while schemes := _sweep(work, SchemeRow, step=1):  # freeing one may free what it extends
        freed["scheme"] += schemes
    freed["word_set"] = _sweep(work, WordSetRow, step=1)
    freed["background"] = _sweep(work, BackgroundRow, step=1)
    freed["cutoff_set"] = _sweep(work, CutoffSetRow, step=1)
    freed += sweep_values(work)
    store = work.store
    while store.value("PRAGMA freelist_count") and store.value("PRAGMA auto_vacuum"):
        with store.reading():
            # Run as a script: `execute` would take the pragma one step, which frees one page.
            store.database.connection().executescript("PRAGMA incremental_vacuum(10000)")
    return freed


def sweep_values(work: Job) -> Counter[str]:
    tables = SequenceRow, PhraseRow, OrganismRow, TermListRow, TermRow
    return Counter({table._meta.table_name: _sweep(work, table) for table in tables})


def drop_unfinished_snapshot(work: Job) -> None:
    """Undo an import that did not end. Call it as the exclusive job."""
    unfinished = SnapshotRow.select(SnapshotRow.id).where(SnapshotRow.created.is_null())
    if (number := work.store.scalar(unfinished)) is None:
        return
    for table in (EntryRow, MappingRow, SignatureRow):
        _until_done(work, table.delete().where(_some(table.id, table.since == number)))
        _until_done(work, table.update(until=None).where(_some(table.id, table.until == number)))
    _changed(work, SnapshotRow.delete().where(SnapshotRow.id == number))


def empty_run(work: Job, run: int) -> None:
    _until_done(work, QueryRow.delete().where(_some(QueryRow.id, QueryRow.run == run)))


def _scanned_for_no_run() -> Any:
    """A scan is slow, so it stays for as long as its sequence does and a run has its library."""
    return ~fn.EXISTS(RunRow.select(SQL("1")).where(RunRow.library == DomainListRow.library))


def _in_no_snapshot(table: Any) -> Any:
    # An import that is waiting its turn has not begun, so every `until` here is a finished one.
    holding = SnapshotRow.select(SQL("1")).where(
        ~SnapshotRow.pruned, SnapshotRow.id >= table.since, SnapshotRow.id < table.until
    )
    return table.since.is_null() | (table.until.is_null(False) & ~fn.EXISTS(holding))


def _sweep_versions(work: Job) -> int:
    """Versions of deleted bases and of killed trainers, unless a run or a branch needs them."""
    in_use = (
        VersionRow.base.in_(BaseRow.select(BaseRow.id).where(BaseRow.name.is_null(False)))
        | VersionRow.job.is_null(False)
        | VersionRow.id.in_(RunRow.select(RunRow.version))
    )
    with work.writing():
        needed = needed_versions(work.store, in_use)
        stored = work.store.column(VersionRow.select(VersionRow.id))
        unused = sorted(set(stored) - set(needed), reverse=True)
        # Taken out of their base first, so that nothing new can come to depend on them.
        for number in unused:
            EvaluationRow.delete().where(EvaluationRow.version == number).execute()
            VersionRow.update(base=None, number=None).where(VersionRow.id == number).execute()
    for number in unused:
        own = InstanceRow.version == number
        _until_done(work, InstanceRow.delete().where(own, _some(InstanceRow.accession, own)))
        _changed(work, VersionRow.delete().where(VersionRow.id == number))
    return len(unused)


def _prune_snapshots(work: Job) -> int:
    """Let go of those that no run used and no job may be reading. Our own job holds the newest."""
    unused = SnapshotRow.update(pruned=True).where(
        ~SnapshotRow.pruned,
        SnapshotRow.id > 0,
        SnapshotRow.id < JobRow.select(fn.min(JobRow.snapshot)),
        SnapshotRow.id.not_in(RunRow.select(RunRow.snapshot)),
    )
    return _changed(work, unused)


def _sweep(work: Job, table: Any, *conditions: Any, step: int = _STEP) -> int:
    """Delete the rows that meet the conditions and that no foreign key needs."""
    store, name, unused = work.store, table._meta.table_name, list(conditions)
    for key, model in table._meta.backrefs.items():
        if key.on_delete != "CASCADE":
            holder = model.alias()
            referring = holder.select(SQL("1")).where(getattr(holder, key.name) == table.id)
            unused.append(~fn.EXISTS(referring))
    freed, end = 0, store.next_id(name)
    for start in range(store.scalar(table.select(fn.min(table.id))) or 1, end, step):
        progress.report(f"Sweeping {name}", start, end)
        in_step = table.id >= start, table.id < start + step, *unused
        if store.scalar(table.select(table.id).where(*in_step)):
            freed += _changed(work, table.delete().where(*in_step))
    return freed


def _some(key: Any, condition: Any) -> Any:
    """One step's worth of the rows that meet the condition."""
    return key.in_(key.model.select(key).where(condition).limit(_STEP))


def _until_done(work: Job, query: Any) -> None:
    while _changed(work, query):
        pass


def _changed(work: Job, query: Any) -> int:
    with work.writing():
        return int(query.execute())
