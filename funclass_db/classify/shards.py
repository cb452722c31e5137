"""One large job as many small ones: splitting the queries, and gathering the side files."""

from collections.abc import Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from .. import progress
from ..errors import InputError
from ..records import PathLike, digest_of
from ..results import RunInfo
from ..store import domains, outcomes, runs, snapshots, versions
from ..store.connection import Store
from ..store.jobs import Job, job
from ..store.spool import spool
from ..support.batching import batched
from ..support.files import text_file
from .inputs import PROBLEM_MARK, add_sequences
from .taxon import SHARDS, keep_for_shards, whole_file_of

_SHARED = "version_digest", "snapshot_digest", "settings", "method_revision"
"""What the shards of one run have in common."""


class _Shard(NamedTuple):
    path: PathLike
    run: RunInfo
    parameters: runs.RunParameters


def split_fasta(fasta: PathLike, folder: PathLike, size: int) -> list[Path]:
    """Checked and translated as one file, so that the shards give what the whole would."""
    if size < 1:
        raise InputError("a shard holds at least one query")
    if Path(folder).is_file() or any(Path(folder).glob(SHARDS)):
        raise InputError("is not a folder without shards", folder)
    paths: list[Path] = []
    with spool() as queries:
        add_sequences(queries, fasta)
        Path(folder).mkdir(parents=True, exist_ok=True)
        keep_for_shards(whole_file_of(fasta, queries), folder)
        remaining = iter(queries)
        for start in range(0, queries.count, size):
            progress.report("Splitting", start, queries.count)
            paths.append(Path(folder, f"shard-{len(paths) + 1:06}.faa"))
            with text_file(paths[-1]) as out:
                for query in islice(remaining, size):
                    header = f">{query.name} {query.description}".rstrip()
                    problem = PROBLEM_MARK + query.problem if query.problem else ""
                    out.write(f"{header}{problem}\n{query.sequence}\n")
    return paths


def gather(store: Store, paths: Sequence[PathLike]) -> RunInfo:
    """The one run that all the runs of the side files make, in the order given."""
    shards = _distinct([shard for path in paths for shard in _shards_in(path)])
    first_path, first, parameters = shards[0]
    for path, run, _ in shards:
        for what in _SHARED:
            if getattr(run, what) != getattr(first, what):
                differing = what.removesuffix("_digest").replace("_", " ")
                other = f"run {first.number} of {first_path}"
                if run.settings.taxon != first.settings.taxon:
                    differing = "taxon; give every shard the same --taxon"
                raise InputError(f"run {run.number} differs from {other} in its {differing}", path)
    version = versions.with_digest(store, first.version_digest, first.base, first.version)
    snapshot = snapshots.with_digest(store, first.snapshot_digest)
    if version is None or snapshot is None:
        missing = f"{first.base}@{first.version}" if version is None else "the reference snapshot"
        raise InputError(f"{store.path} does not hold {missing} that classified this", first_path)
    inputs = digest_of(" ".join(run.input_digest for _, run, _ in shards)).hex()
    parameters = parameters._replace(version_id=version.id, snapshot=snapshot, input_digest=inputs)

    with job(store) as work:
        with work.writing():
            earlier = [
                r
                for r in runs.runs_of_input(store, inputs)
                if runs.parameters_of(store, r) == parameters
            ]
            if earlier and earlier[-1].finished:
                progress.log.info("These were gathered before")
                return earlier[-1]
            if not earlier:
                source = f"{len(shards)} gathered: {first.source}"
                run = runs.start_run(work, parameters, source, _signatures(first_path, first))
        if earlier:  # without the lock, which its owner needs to show that it is alive
            run = runs.take_over(work, earlier[-1].number)
        try:
            _copy_outcomes(work, run, parameters, shards)
        except InputError:
            runs.discard_run(work, run.number)
            raise
        return runs.finish_run(work, run.number)


def _signatures(path: PathLike, run: RunInfo) -> tuple[str, ...]:
    with closing(Store(path, read_only=True)) as side:
        return domains.library_signatures(side, run.settings.profiles_digest)


def _shards_in(path: PathLike) -> list[_Shard]:
    with closing(Store(path, create=False)) as side:
        if not runs.is_side_file(side):
            raise InputError("is a whole database, not a run's side file", path)
        if not (held := runs.runs(side)):
            raise InputError("holds no run: classify that shard again", path)
        return [_Shard(path, run, runs.parameters_of(side, run)) for run in held]


def _distinct(shards: list[_Shard]) -> list[_Shard]:
    """Each shard once, in the place of its first attempt. One of its attempts must be finished."""
    if not shards:
        raise InputError("name the side files to gather")
    best: dict[object, _Shard] = {}
    for shard in shards:
        key = tuple(getattr(shard.run, what) for what in ("input_digest", *_SHARED))
        if key not in best or not best[key].run.finished:
            best[key] = shard
    for path, run, _ in best.values():
        if not run.finished:
            cause = f"run {run.number} ({run.source}) is unfinished: classify that shard again"
            raise InputError(cause, path)
    return list(best.values())


def _copy_outcomes(
    work: Job, run: RunInfo, parameters: runs.RunParameters, shards: list[_Shard]
) -> None:
    scheme, total = runs.scheme_of(work.store, run), sum(each.queries for _, each, _ in shards)
    done, to_skip = run.queries, run.queries
    for path, shard, _ in shards:
        skipped = min(to_skip, shard.queries)
        to_skip -= skipped
        with closing(Store(path, read_only=True)) as side:
            stored = outcomes.outcomes(side, shard.number, with_hits=True, after=skipped)
            for batch in batched(stored, 5000):
                progress.report("Gathering", done, total)
                names = [each.submission.name for each in batch]
                if name := outcomes.repeated_name(work.store, run.number, names):
                    raise InputError(f"the query '{name}' is in an earlier shard too", path)
                outcomes.append_outcomes(work, run.number, parameters, scheme, batch)
                done += len(batch)
