"""Runs: listing, starting, resuming, finishing and deleting them."""

import json
from collections.abc import Collection, Iterator
from dataclasses import asdict
from typing import Any, NamedTuple

from ..errors import InputError, NotFoundError
from ..results import RunInfo, SampleSet
from ..settings import Settings
from . import snapshots, versions
from .connection import Store
from .content import Content
from .digests import now
from .domains import save_library
from .jobs import Job, living_owner
from .models import BaseRow, EntryRow, JobRow, RunRow, SnapshotRow, VersionRow, is_number
from .samples import samples_of, save_samples
from .schemes import StoredScheme, save_scheme, stored_scheme
from .snapshots import SnapshotInfo
from .sweeping import empty_run
from .words import save_words

_OWN_COLUMNS = RunInfo._fields[RunInfo._fields.index("settings") :]


class RunParameters(NamedTuple):
    """All but its samples that a run's predictions depend on, and where its hits are filed."""

    version_id: int
    snapshot: int
    settings: Settings
    """Less those of its samples."""
    method_revision: int
    input_digest: str
    search: bytes
    own_search: bytes


def runs(store: Store, *conditions: Any) -> list[RunInfo]:
    query = (
        RunRow.select(
            *(RunRow.id, BaseRow.label, VersionRow.number, VersionRow.digest),
            *(SnapshotRow.id, SnapshotRow.digest),
            *(getattr(RunRow, name) for name in _OWN_COLUMNS),
        )
        .join(VersionRow)
        .join(BaseRow)
        .join_from(RunRow, SnapshotRow)
        .where(True, *conditions)
        .order_by(RunRow.id)
    )
    stored: Iterator[Any] = map(RunInfo._make, store.fetch(query))
    return [run._replace(settings=Settings(**json.loads(run.settings))) for run in stored]


def runs_of(store: Store, name: str) -> list[RunInfo]:
    """The runs of a base, even a deleted one, or of the one version named."""
    if "@" in name:
        return runs(store, VersionRow.id == versions.find(store, name).id)
    found = runs(store, BaseRow.label == name)
    if not found:
        versions.find(store, name)  # a mistyped name is an error, not an empty list
    return found


def runs_of_input(store: Store, input_digest: str) -> list[RunInfo]:
    return runs(store, RunRow.input_digest == input_digest)


def find_run(store: Store, number: int) -> RunInfo:
    found = runs(store, is_number(RunRow.id, number))
    if not found:
        raise NotFoundError("run", number)
    return found[0]


def require_finished(run: RunInfo) -> RunInfo:
    if not run.finished:
        raise InputError(f"run {run.number} is unfinished: repeat its command with --resume")
    return run


def parameters_of(store: Store, run: RunInfo) -> RunParameters:
    [(version, *searches)] = store.fetch(
        RunRow.select(RunRow.version, RunRow.search, RunRow.own_search).where(
            RunRow.id == run.number
        )
    )
    given = run.snapshot, run.settings.shared_by(()), run.method_revision, run.input_digest
    return RunParameters(version, *given, *searches)


def stored_queries(store: Store, run: int) -> int:
    return int(store.scalar(RunRow.select(RunRow.queries).where(RunRow.id == run)))


def version_of(store: Store, run: RunInfo) -> versions.VersionInfo:
    return versions.by_id(store, parameters_of(store, run).version_id)


def scheme_of(store: Store, run: RunInfo) -> StoredScheme:
    return stored_scheme(store, version_of(store, run).scheme_id)


def require_kept(store: Store, version_id: int, snapshot: int) -> None:
    """Until a run is stored in the file itself, nothing keeps gc from what it reads."""
    versions.require_kept(store, version_id)
    if snapshots.is_pruned(store, snapshot):
        raise InputError(f"an import and gc have done away with snapshot {snapshot}; try again")


def start_run(
    work: Job,
    parameters: RunParameters,
    source: str,
    signatures: Collection[str],
    samples: SampleSet,
) -> RunInfo:
    """`signatures` are those of its library of profiles, if it has one."""
    library = parameters.settings.profiles_digest
    with work.writing():
        if not is_side_file(work.store):
            require_kept(work.store, parameters.version_id, parameters.snapshot)
        started = RunRow.create(
            version=parameters.version_id,
            snapshot=parameters.snapshot,
            method=parameters.settings.method,
            method_revision=parameters.method_revision,
            settings=json.dumps(asdict(parameters.settings.shared_by(samples.samples))),
            source=source,
            input_digest=parameters.input_digest,
            search=parameters.search,
            own_search=parameters.own_search,
            queries=0,
            called=0,
            started=now(),
            job=work.id,
            library=save_library(work.store, library, signatures) if library else None,
        )
        save_samples(work.store, started.id, samples)
        return find_run(work.store, started.id)


def take_over(work: Job, number: int) -> RunInfo:
    """Become the one process that goes on with an unfinished run. It may have to wait."""
    while True:
        with work.writing():
            run = find_run(work.store, number)
            holder = work.store.scalar(RunRow.select(RunRow.job).where(RunRow.id == number))
            if holder is None:
                RunRow.update(job=work.id).where(RunRow.id == number).execute()
                return run
        if owner := living_owner(work.store, holder):
            raise InputError(f"run {number} is still going on, in {owner}")


def finish_run(work: Job, number: int) -> RunInfo:
    with work.writing():
        unfinished = (RunRow.id == number) & RunRow.finished.is_null()
        shared = find_run(work.store, number).settings.shared_by(samples_of(work.store, number))
        settings = json.dumps(asdict(shared))
        RunRow.update(finished=now(), job=None, settings=settings).where(unfinished).execute()
        return find_run(work.store, number)


def discard_run(work: Job, number: int) -> None:
    """Delete a run that this job holds."""
    with work.writing():
        # From here on it is unfinished and fits no input: a kill cannot leave half a run as whole.
        RunRow.update(finished=None, input_digest="").where(RunRow.id == number).execute()
    empty_run(work, number)
    with work.writing():
        RunRow.delete_by_id(number)


def is_side_file(store: Store) -> bool:
    return bool(
        store.scalar(SnapshotRow.select(SnapshotRow.pruned).order_by(SnapshotRow.id.desc()))
    )


def prepare_side_file(side: Store, content: Content, snapshot: SnapshotInfo) -> int:
    """Make a side file able to hold a run: it gets the scheme, and the hashes of the rest.

    Returns the id of the version there.
    """
    version = content.version
    with side.writing():
        prepared = VersionRow.select().order_by(VersionRow.id.desc()).first()
        if prepared and prepared.digest == version.digest and is_side_file(side):
            held = snapshots.find(side, snapshots.newest_number(side))
            if (held.snapshot, held.digest) == (snapshot.snapshot, snapshot.digest):
                return int(prepared.id)
        # Beside our own job, another may have prepared the file and not yet begun its run.
        is_taken = prepared and JobRow.select().count() > 1
        if is_taken or RunRow.select().exists() or EntryRow.select().exists():
            raise InputError("holds other work, so it cannot be this run's side file", side.path)
        columns = snapshot._asdict() | {"pruned": True}
        SnapshotRow.replace(id=columns.pop("snapshot"), **columns).execute()
        copied = {"number", "instances", "active", "negatives", "origin", "message", "created"}
        copied |= {"label_source", "collection", "closed_scheme", "digest", "instances_digest"}
        created = VersionRow.create(
            base=BaseRow.create(label=version.base),
            scheme=save_scheme(side, content.scheme),
            word_set=save_words(side, ()),
            **{column: getattr(version, column) for column in copied},
        )
        return int(created.id)
