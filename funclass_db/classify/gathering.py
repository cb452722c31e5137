"""The runs of side files, gathered into one run."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from .. import progress
from ..errors import InputError
from ..records import PathLike, digest_of
from ..results import RunInfo, Sample, SampleSet, sample_key
from ..settings import OF_SAMPLE
from ..store import domains, outcomes, runs, snapshots, versions
from ..store.connection import Store
from ..store.jobs import Job, job
from ..store.samples import sample_set
from ..support.batching import batched


class _Shard(NamedTuple):
    path: PathLike
    run: RunInfo
    parameters: runs.RunParameters
    held: SampleSet

    @property
    def shared(self) -> dict[str, object]:
        """What the shards of one run have in common."""
        return {
            "version": self.run.version_digest,
            "snapshot": self.run.snapshot_digest,
            "settings": self.parameters.settings,
            "method revision": self.run.method_revision,
        }


_Parts = dict[str, list[tuple[_Shard, Sample]]]
"""The parts of each sample, by its name."""


def gather(store: Store, paths: Sequence[PathLike]) -> RunInfo:
    """The one run that all the runs of the side files make. Samples of one name are joined."""
    shards = _distinct([shard for path in paths for shard in _shards_in(path)])
    first_path, first, parameters, _ = shards[0]
    for shard in shards:
        if differing := [k for k, value in shard.shared.items() if value != shards[0].shared[k]]:
            raise _differs(shard, shards[0], differing[0])
    parts = _by_sample(shards)
    columns = {k: group for each in shards for k, group in each.held.abundance_columns.items()}
    samples = SampleSet([own[0][1] for own in parts.values()], columns)
    version = versions.with_digest(store, first.version_digest, first.base, first.version)
    snapshot = snapshots.with_digest(store, first.snapshot_digest)
    if version is None or snapshot is None:
        missing = f"{first.base}@{first.version}" if version is None else "the reference snapshot"
        raise InputError(f"{store.path} does not hold {missing} that classified this", first_path)
    joined = [(shard.run.input_digest, part[:-3]) for own in parts.values() for shard, part in own]
    inputs = digest_of(repr(joined)).hex()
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
                run = runs.start_run(
                    work, parameters, source, _signatures(first_path, first), samples
                )
        if earlier:  # without the lock, which its owner needs to show that it is alive
            run = runs.take_over(work, earlier[-1].number)
        try:
            _copy_outcomes(work, run, parameters, parts)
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
        return [
            _Shard(path, run, runs.parameters_of(side, run), sample_set(side, run.number))
            for run in held
        ]


def _distinct(shards: list[_Shard]) -> list[_Shard]:
    """Each shard once, in the place of its first attempt. One of its attempts must be finished."""
    if not shards:
        raise InputError("name the side files to gather")
    best: dict[object, _Shard] = {}
    for shard in shards:
        names = tuple(each.name for each in shard.held.samples)
        key = shard.run.input_digest, names, *shard.shared.values()
        if key not in best or not best[key].run.finished:
            best[key] = shard
        elif shard.run.finished:
            _by_sample([best[key], shard])  # two attempts must not differ in their taxa
    for path, run, _, _ in best.values():
        if not run.finished:
            cause = f"run {run.number} ({run.source}) is unfinished: classify that shard again"
            raise InputError(cause, path)
    return list(best.values())


def _differs(shard: _Shard, other: _Shard, what: str) -> InputError:
    cause = f"run {shard.run.number} differs from run {other.run.number} of {other.path}"
    return InputError(f"{cause} in its {what}", shard.path)


def _by_sample(shards: Sequence[_Shard]) -> _Parts:
    parts: _Parts = defaultdict(list)
    names: dict[str, str] = {}
    for shard in shards:
        for part in shard.held.samples:
            if (name := names.setdefault(sample_key(part.name).casefold(), part.name)) != part.name:
                cause = f"the sample '{part.name}' is named too much like '{name}'"
                raise InputError(f"{cause}; classify it with another --sample", shard.path)
            parts[name].append((shard, part))
            other, first = parts[name][0]
            for setting in OF_SAMPLE:
                if getattr(part, setting) != getattr(first, setting):
                    advice = "; give every shard the same --taxon" * (setting == "taxon")
                    raise _differs(shard, other, setting.replace("_", " ") + advice)
    for name, own in parts.items():
        if len(files := sorted({part.file for _, part in own})) > 1:
            progress.log.warning(
                "The sample %s joins %d files, such as %s", name, len(files), files[-1]
            )
    return parts


def _copy_outcomes(work: Job, run: RunInfo, parameters: runs.RunParameters, parts: _Parts) -> None:
    in_order = [each for own in parts.values() for each in own]
    scheme, total = runs.scheme_of(work.store, run), sum(part.queries for _, part in in_order)
    done, to_skip = run.queries, run.queries
    for shard, part in in_order:
        skipped = min(to_skip, part.queries)
        to_skip -= skipped
        with closing(Store(shard.path, read_only=True)) as side:
            stored = outcomes.outcomes(side, shard.run.number, part, with_hits=True, after=skipped)
            for batch in batched(stored, 5000):
                progress.report("Gathering", done, total)
                names = [each.submission.name for each in batch]
                if name := outcomes.repeated_name(work.store, run.number, part.name, names):
                    cause = f"the query '{name}' of {part.name} is in an earlier shard too"
                    raise InputError(
                        f"{cause}; if this is another sample, classify it with --sample", shard.path
                    )
                taxa = {part.name: part.taxon}
                outcomes.append_outcomes(work, run.number, parameters, scheme, batch, taxa)
                done += len(batch)
