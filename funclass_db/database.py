"""The one file, and every call that reads or changes it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace as with_fields
from os import PathLike as OsPathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack

from .base import Base
from .classify.past_predictions import Filters, find_predictions
from .errors import InputError
from .progress import log
from .records import Entry, Hit, PathLike
from .results import Decision, Prediction, RunInfo
from .run import Run
from .scheme import Scheme
from .settings import Choices
from .store import checking, evaluations, reference, runs, snapshots, sweeping, versions
from .store.committing import Committed
from .store.connection import Store
from .store.content import Content
from .store.jobs import job
from .store.snapshots import SnapshotInfo
from .support.files import as_path
from .training.differences import summarise
from .words import Words

if TYPE_CHECKING:
    from .classify.inputs import Sequences
    from .compaction.compact import Compaction, CompactionOptions
    from .evaluation.evaluate import EvaluationOptions
    from .evaluation.results import Evaluation
    from .reference.importing import ImportReport
    from .training.annotation_labels import Source
    from .training.history import OnConflict
    from .training.inputs import Labels


class Database:
    """Made by `funclass_db.open`. Threads may share one; each gets its own connection.

    Calls that change a base take its name, build on its newest version, and return the next.
    """

    def __init__(self, path: PathLike, *, read_only: bool = False, create: bool = True) -> None:
        self._store = Store(path, read_only=read_only, create=create)
        self.words = Words(self._store)

    def __enter__(self) -> Self:
        self._store.prepare()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    @property
    def path(self) -> Path:
        return self._store.path

    def models(self) -> AbstractContextManager[None]:
        """Within the block, this thread's queries on `funclass_db.models` go to this file."""
        return self._store.reading()

    # The reference.

    def import_entries(
        self, *paths: PathLike, full: bool = False, release: str = ""
    ) -> "ImportReport":
        """Cache entries, interpro2go, GO or ENZYME files. `full`: a whole Swiss-Prot release."""
        from .reference.importing import import_files

        return import_files(self._store, paths, full, release)

    def fetch(self, *what: str, query: str | None = None) -> list["ImportReport"]:
        """Download and import `swissprot`, `go`, `ec`, `interpro2go`, accessions, or a query."""
        from .reference.fetching import fetch

        return fetch(self._store, what, query)

    def entries(self, *accessions: str) -> dict[str, Entry]:
        """The current revisions of those that are cached."""
        return reference.Reference(self._store).entries(accessions)

    def snapshots(self) -> list[SnapshotInfo]:
        return snapshots.imported(self._store)

    def search(
        self, sequences: "Sequences", *, sensitive: bool = False, threads: int | None = None
    ) -> Iterator[tuple[str, tuple[Hit, ...]]]:
        """Each query's name and its hits in the reference, best first. Nothing is stored."""
        from .classify.search_only import search_reference

        current = reference.Reference(self._store)
        return search_reference(current, sequences, sensitive, threads)

    # Bases.

    def base(self, name: str) -> Base:
        """`riley` (its newest version), `riley@3` or `riley@published`."""
        return Base(self._store, versions.find(self._store, name), unversioned="@" not in name)

    def bases(self) -> list[versions.VersionInfo]:
        return versions.bases(self._store)

    def log(self, name: str) -> list[versions.VersionInfo]:
        return versions.history(self._store, name)

    def train(
        self,
        name: str,
        labels: "Labels | None" = None,
        *,
        source: "Source | None" = None,
        scheme: PathLike | Scheme | None = None,
        sequences: "Sequences | None" = None,
        add: bool = False,
        replace: bool = False,
        strict: bool = False,
        column: str | None = None,
        evidence: str = "experimental",
        keep_indirect: bool = False,
        words: str = "",
        fetch: bool = False,
        message: str = "",
    ) -> Base:
        """Set the classes of the proteins in `labels`: a file, or a dict of key to classes.

        `source` takes the labels from the cached entries instead. `add` keeps the proteins' old
        classes too; `replace` drops every other instance. A `scheme` or `words` alone moves the
        base to that scheme or word collection.
        """
        from .reference.fetching import fetch_missing
        from .training.inputs import label_rows, own_entries, scheme_from, uncached_keys
        from .training.train import TrainingSet, train

        if add and replace:
            raise InputError("choose --add or --replace, not both")
        if labels is not None and source:
            raise InputError("give a labels file or --from, not both")
        if labels is None and not source:
            if replace or sequences or not (scheme or words):
                raise InputError("give a labels file, or --from ec, go or location")
            self.base(name)
        path = as_path(labels)
        training_set = TrainingSet(
            [] if labels is None else label_rows(labels, column),
            path,
            source or "",
            scheme_from(self._store, scheme),
            {} if sequences is None else own_entries(sequences),
            "add" if add else "replace" if replace else "set",
            strict,
            evidence,
            keep_indirect,
            words,
        )
        if fetch:
            missing = uncached_keys(reference.Reference(self._store), training_set.rows)
            fetch_missing(self._store, set(missing) - training_set.own.keys())
        origin = f"train --from {source}" if source else f"train {Path(path or '').name}".strip()
        return self._made(train(self._store, name, training_set, origin, message))

    def untrain(self, name: str, accessions: Iterable[str], *, message: str = "") -> Base:
        from .training.train import untrain

        keys = [accessions] if isinstance(accessions, str) else list(accessions)
        return self._made(untrain(self._store, name, keys, message))

    def tag(self, name: str, tag: str, *, move: bool = False) -> Base:
        return Base(self._store, versions.tag(self._store, name, tag, move=move))

    def branch(self, source: str, name: str, *, message: str = "") -> Base:
        from .training.history import branch

        return self._made(branch(self._store, source, name, message))

    def revert(self, version: str, *, message: str = "") -> Base:
        """A new version with the content of an old one, such as `riley@3`."""
        from .training.history import revert

        return self._made(revert(self._store, version, message))

    def refresh(self, name: str, *, message: str = "") -> Base:
        """Move the instances to their entries' current revisions, and the base to current words."""
        from .training.history import refresh

        return self._made(refresh(self._store, name, message))

    def merge(
        self, name: str, *sources: str, on_conflict: "OnConflict" = "union", message: str = ""
    ) -> Base:
        """Join other bases into `name`, which is made if it is new."""
        from .training.history import merge

        return self._made(merge(self._store, name, sources, on_conflict, message))

    def rename_class(self, name: str, label: str, new_name: str, *, message: str = "") -> Base:
        from .training.class_edits import rename_class

        edit = rename_class
        return self._made(edit(self._store, name, label, new_name, message))

    def move_class(self, name: str, label: str, parent: str | None, *, message: str = "") -> Base:
        """Put a class, with all below it, under another; with None, at the top."""
        from .training.class_edits import move_class

        edit = move_class
        return self._made(edit(self._store, name, label, parent, message))

    def merge_classes(self, name: str, label: str, into: str, *, message: str = "") -> Base:
        from .training.class_edits import merge_classes

        edit = merge_classes
        return self._made(edit(self._store, name, label, into, message))

    def import_base(
        self, path: PathLike, name: str | None = None, *, base: str | None = None, message: str = ""
    ) -> Base:
        """Take in what `Base.export` wrote, or one `base` of another database."""
        from .training.interchange import import_base

        return self._made(import_base(self._store, path, name, base, message))

    def compact(self, name: str, **options: Unpack["CompactionOptions"]) -> "Compaction":
        """Set aside the instances that IB3 finds redundant or noisy, as a new version."""
        from .compaction.compact import compact

        return compact(self._store, name, **options)

    def evaluate(self, *names: str, **options: Unpack["EvaluationOptions"]) -> "Evaluation":
        """Measure methods on one or more versions, side by side, and store the results."""
        from .evaluation.evaluate import evaluate

        contents = [Content(self._store, versions.find(self._store, name)) for name in names]
        return evaluate(contents, **options)

    def evaluations(self) -> list[evaluations.EvaluationInfo]:
        return evaluations.evaluations(self._store)

    def evaluation(self, number: int) -> "Evaluation":
        from .evaluation.evaluate import stored_evaluation

        return stored_evaluation(self._store, number)

    def delete_base(self, name: str) -> None:
        """Its runs and its branches stay whole."""
        versions.delete_base(self._store, name)

    def _made(self, committed: Committed) -> Base:
        return Base(self._store, committed.version, summarise(committed))

    # Runs.

    def run(self, number: int) -> Run:
        return Run(self._store, runs.find_run(self._store, number))

    def runs(self, base: str | None = None) -> list[RunInfo]:
        return runs.runs(self._store) if base is None else runs.runs_of(self._store, base)

    def predictions(self, **filters: Unpack[Filters]) -> Iterator[Prediction]:
        """Those of finished runs that pass every filter, by run and then in input order."""
        return find_predictions(self._store, filters)

    def reclassify(
        self,
        run: int,
        base: str | None = None,
        *,
        threads: int | None = None,
        resume: bool = False,
        side_file: PathLike | None = None,
        **settings: Unpack[Choices],
    ) -> Run:
        """A run's queries, hits, snapshot and settings against `base`, or its own at its newest."""
        from .classify.pipeline import Execution, reclassify

        old = runs.require_finished(runs.find_run(self._store, run))
        content = Content(self._store, versions.find(self._store, base or old.base))
        if "accuracy" in settings:
            settings.setdefault("min_confidence", None)
        how = Execution(threads, resume, side_file, "@" not in (base or ""))
        changed = with_fields(old.settings, **settings)
        return Run(*reclassify(old, content, changed, how), [self.path])

    def review(
        self, run: int, decisions: "PathLike | Iterable[Decision]", *, message: str = ""
    ) -> Base:
        """Make a curator's decisions on a run's calls, or a table of them, the next version."""
        from .training.review import apply_decisions, read_decisions

        path = None
        info = runs.require_finished(runs.find_run(self._store, run))
        if isinstance(decisions, str | OsPathLike):
            path, decisions = decisions, read_decisions(decisions, info)
        return self._made(apply_decisions(self._store, info, decisions, path, message))

    def report(self, runs: int | Sequence[int], path: PathLike) -> None:
        """One HTML file about a run, or comparing several."""
        from .reports.runs import write_run_report

        numbers = [runs] if isinstance(runs, int) else runs
        write_run_report([self.run(number) for number in numbers], path)

    def gather(self, *side_files: PathLike) -> Run:
        """Store the runs of side files as one run. Gathering them again adds nothing."""
        from .classify.shards import gather

        return Run(self._store, gather(self._store, side_files), side_files)

    def delete_run(self, number: int) -> None:
        runs.find_run(self._store, number)
        with job(self._store) as work:
            runs.discard_run(work, runs.take_over(work, number).number)

    # Upkeep.

    def check(self) -> list[str]:
        """What is wrong with the file; nothing, if it is sound."""
        from .support import cache

        for finding in cache.verify():  # no fault of the file's: caches are rebuilt on demand
            log.warning("%s", finding)
        return list(checking.problems(self._store))

    def backup(self, path: PathLike) -> None:
        """A consistent copy in a new file, made while others go on working."""
        if Path(path).exists():
            raise InputError("exists already; back up to a new file", path)
        self._store.backup(path)

    def gc(self) -> Counter[str]:
        """Free what nothing refers to, and return the rows freed in each table."""
        with job(self._store, exclusive=True) as work:
            return +sweeping.collect_garbage(work)
