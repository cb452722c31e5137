"""The one file, and every call that reads or changes it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from os import PathLike as OsPathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack

from .base import Base
from .classify.past_predictions import Filters, find_predictions
from .errors import InputError
from .progress import log
from .records import Cutoff, Decision, Entry, Hit, PathLike
from .results import Prediction, RunInfo
from .run import Run
from .settings import Choices
from .store import authors, checking, evaluations, reference, runs, snapshots, sweeping, versions
from .store.committing import Committed
from .store.connection import Store
from .store.content import Content
from .store.jobs import job
from .store.snapshots import SnapshotInfo
from .training.differences import summarise
from .words import Words

if TYPE_CHECKING:
    from .classify.inputs import Sequences
    from .compaction.compact import Compaction, CompactionOptions
    from .evaluation.evaluate import EvaluationOptions
    from .evaluation.results import Evaluation
    from .reference.importing import ImportReport
    from .training.inputs import Labels
    from .training.merging.conflicts import OnConflict
    from .training.request import TrainOptions
    from .training.review_sheet import SheetRow


class Database:
    """Made by `funclass_db.open`. Threads may share one; each gets its own connection.

    Calls that change a base take its name, build on its newest version, and return the next. The
    attribute `words` holds the word collections.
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
        """Close the connections of every thread, and to every side file of a run made here.

        A query or transaction that is under way ends first. A later call opens the file again.
        """
        self._store.close_all()

    @property
    def path(self) -> Path:
        """The file, as an absolute path."""
        return self._store.path

    def models(self) -> AbstractContextManager[None]:
        """Within the block, this thread's queries on `funclass_db.models` go to this file."""
        return self._store.reading()

    def authored_by(self, name: str) -> AbstractContextManager[None]:
        """Within the block, the versions that this thread makes have the author `name`.

        Elsewhere the author is `$FUNCLASS_AUTHOR`, or else the user's login name.
        """
        return authors.authored_by(name)

    # The reference.

    def import_entries(
        self, *paths: PathLike, full: bool = False, release: str = ""
    ) -> "ImportReport":
        """Cache entries as a new snapshot of the reference, all or nothing.

        `paths`: entries in any UniProt format or FASTA, interpro2go, InterPro's
            `interpro.xml`, GO or ENZYME files.
        `full`: they are a whole Swiss-Prot release, so the reviewed entries that it lacks are
            retired.
        `release`: a name for the release, kept with the snapshot.
        """
        from .reference.importing import import_files

        if not paths:
            raise InputError("name at least one file to import")
        return import_files(self._store, paths, full, release)

    def fetch(self, *what: str, query: str | None = None) -> list["ImportReport"]:
        """Download and import, with a report for each download.

        `what`: any of "swissprot", "go", "ec", "interpro2go" and "pfam" (Pfam's profiles with
            their InterPro mapping), or UniProt accessions.
        `query`: a search in UniProt's syntax, whose results are fetched too.
        """
        from .reference.fetching import fetch

        return fetch(self._store, what, query)

    def entries(self, *accessions: str) -> dict[str, Entry]:
        """The current revisions of those `accessions` that are cached."""
        return reference.Reference(self._store).entries(accessions)

    def snapshots(self) -> list[SnapshotInfo]:
        """The states of the reference, oldest first: one for each import that changed it."""
        return snapshots.imported(self._store)

    def search(
        self, sequences: "Sequences", *, sensitive: bool = False, threads: int | None = None
    ) -> Iterator[tuple[str, tuple[Hit, ...]]]:
        """Each query's name and its hits in the reference, best first. Nothing is stored.

        `sequences`: a file, SeqRecords, or a dict by name. Any DNA will do.
        `sensitive`: search harder for remote homologues.
        `threads`: the cores to use; all by default.
        """
        from .classify.search_only import search_reference

        current = reference.Reference(self._store)
        return search_reference(current, sequences, sensitive, threads)

    # Bases.

    def base(self, name: str) -> Base:
        """The version with this `name`: "riley" (the newest), "riley@3" or "riley@published"."""
        return Base(self._store, versions.find(self._store, name), unversioned="@" not in name)

    def bases(self) -> list[versions.VersionInfo]:
        """The newest version of each base, by name."""
        return versions.bases(self._store)

    def log(self, name: str) -> list[versions.VersionInfo]:
        """The versions of the base `name`, newest first; for "riley@3", up to that one."""
        return versions.history(self._store, name)

    def train(
        self, name: str, labels: "Labels | None" = None, **options: Unpack["TrainOptions"]
    ) -> Base:
        """Set the classes of some proteins in the base `name`, which is made if it is new.

        `labels`: a file, a folder or a list of them, as `funclass train` takes; a DataFrame; or a
            dict or Series of protein to a class, a list of classes, or a missing value for none.

        The `options` are:

        `source`: "ec", "go" or "location", to take the labels from the cached entries instead.
            What curators have corrected, removed or reviewed stays.
        `scheme`: the classes, as a file, a list of files, a `Scheme`, or "go" or "ec" for a cached
            one. Without labels, it moves the base to that scheme.
        `sequences`: proteins that are not cached, as a file, SeqRecords, or a dict by name.
        `background`: in the same forms, a proteome that is mostly outside the base's classes, from
            which calibration learns their edge; "none" removes it. It needs no labels.
        `add`: keep the proteins' old classes too.
        `replace`: start over: drop every other instance, and what curators have decided.
        `strict`: refuse the labels if any row must be left out.
        `lenient`: train even if most rows must be left out.
        `column`: the title or number of the column of classes; a list makes a path of several.
        `protein_column`: the title or number of the column that names the proteins.
        `class_pattern`: a regular expression that finds the classes in FASTA headers.
        `evidence`: the GO evidence codes to learn from, "experimental" or "all".
        `keep_indirect`: also learn "protein binding", contributes_to and colocalizes_with.
        `words`: a word collection. Without labels, it moves the base to that collection.
        `fetch`: download the labelled entries that are not cached.
        `message`: a note for the log.
        """
        from .training.request import train_on

        return self._made(train_on(self._store, name, labels, **options))

    def untrain(self, name: str, accessions: Iterable[str], *, message: str = "") -> Base:
        """Remove instances from the base `name`.

        `accessions`: one or several, or other names that each fit one instance.
        `message`: a note for the log.
        """
        from .training.untrain import untrain

        keys = [accessions] if isinstance(accessions, str) else list(accessions)
        return self._made(untrain(self._store, name, keys, message))

    def tag(self, name: str, tag: str, *, move: bool = False) -> Base:
        """Give the version `name` a `tag`, as in "riley@published".

        `move`: take the tag from the version that has it.
        """
        return Base(self._store, versions.tag(self._store, name, tag, move=move))

    def branch(self, source: str, name: str, *, message: str = "") -> Base:
        """Start the new base `name` from the version `source`.

        `message`: a note for the log.
        """
        from .training.history import branch

        return self._made(branch(self._store, source, name, message))

    def revert(self, version: str, *, message: str = "") -> Base:
        """A new version with the content of an old `version`, such as "riley@3".

        `message`: a note for the log.
        """
        from .training.history import revert

        return self._made(revert(self._store, version, message))

    def refresh(self, name: str, *, message: str = "") -> Base:
        """Move the base `name` to its entries' current revisions, and to the current words.

        `message`: a note for the log.
        """
        from .training.history import refresh

        return self._made(refresh(self._store, name, message))

    def merge(
        self, name: str, *sources: str, on_conflict: "OnConflict" = None, message: str = ""
    ) -> Base:
        """Bring into the base `name` what the versions `sources` changed since it parted from them.

        The base is made if it is new.

        `on_conflict`: where both sides changed one thing differently, keep the "first", the "last"
            or the "union" of a protein's classes, or "refuse" to merge; or a function that is given
            each `Conflict` and returns one of the first three. By default the merge is refused,
            but unrelated bases give a protein the union of its classes.
        `message`: a note for the log.
        """
        from .training.merging.merge import merge

        return self._made(merge(self._store, name, sources, on_conflict, message))

    def rename_class(self, name: str, label: str, new_name: str, *, message: str = "") -> Base:
        """In the base `name`, give the class `label` a `new_name`.

        `message`: a note for the log.
        """
        from .training.class_edits import rename_class

        return self._made(rename_class(self._store, name, label, new_name, message))

    def move_class(self, name: str, label: str, parent: str | None, *, message: str = "") -> Base:
        """In the base `name`, put the class `label`, with all below it, under another.

        `parent`: that class, or None for the top.
        `message`: a note for the log.
        """
        from .training.class_edits import move_class

        return self._made(move_class(self._store, name, label, parent, message))

    def merge_classes(self, name: str, label: str, into: str, *, message: str = "") -> Base:
        """In the base `name`, give the instances and children of the class `label` to another.

        `into`: that class.
        `message`: a note for the log.
        """
        from .training.class_edits import merge_classes

        return self._made(merge_classes(self._store, name, label, into, message))

    def set_cutoffs(
        self,
        name: str,
        label: str | None = None,
        *,
        min_identity: float | None = None,
        min_coverage: float | None = None,
        message: str = "",
    ) -> Base:
        """In the base `name`, call no class without a hit in it that is this good.

        `label`: the class that the rule is for, with all below it; None for the whole base.
        `min_identity`, `min_coverage`: shares of 1, the coverage being of the instance. They
            replace the rule that was there, and giving neither removes it.
        `message`: a note for the log.
        """
        from .training.cutoffs import set_cutoff

        cutoff = Cutoff(min_identity, min_coverage)
        return self._made(set_cutoff(self._store, name, label, cutoff, message))

    def import_base(
        self,
        path: PathLike,
        name: str | None = None,
        *,
        base: str | None = None,
        reference: bool = False,
        message: str = "",
    ) -> Base:
        """Take in what `Base.export` wrote, or a base of another database with its log and tags.

        Later versions of a base that is here already continue it.

        `path`: the text or the database.
        `name`: the base's here; by default the text file's, or the one that it has in the database.
        `base`: which version to take from a database; needed if that holds several bases.
        `reference`: import its reference too, as a full release. A database that has no reference
            of its own does so anyway.
        `message`: a note for the log.
        """
        from .training.importing import import_base

        return self._made(import_base(self._store, path, name, base, reference, message))

    def compact(self, name: str, **options: Unpack["CompactionOptions"]) -> "Compaction":
        """Set aside the instances that IB3 finds redundant or noisy, as a new version of `name`.

        The `options` are:

        `dry_run`: measure and report, but store nothing.
        `textbook`: set aside all that IB3 does not keep, whatever is lost.
        `max_loss`: the most hierarchical F1, or Fmax in an ontology, that may be lost.
        `method`: the one whose accuracy is measured.
        `seed`: for the order of the instances, and the choice of those held out.
        `threads`: the cores to use; all by default.
        `message`: a note for the log.
        """
        from .compaction.compact import compact

        return compact(self._store, name, **options)

    def evaluate(self, *names: str, **options: Unpack["EvaluationOptions"]) -> "Evaluation":
        """Measure methods on the versions `names`, side by side, and store the results.

        The `options` are:

        `methods`: one or several; "frequency" is the floor that class frequencies give.
        `query`: what a method sees of a tested protein, such as "sequence" or "interpro".
        `split`: "k-fold", "leave-one-out", "homologues" or "organism".
        `folds`: how many.
        `max_identity`: closer proteins share a fold. It implies the split "homologues".
        `organism`: the one taxon to leave out. It implies the split "organism".
        `test`: labels of other proteins to test on, in place of a split.
        `sequences`, `interpro`: those proteins' own data, where they are not cached.
        `profiles`: a library of HMMER profiles to scan the tested proteins with, as in
            `Base.classify`.
        `sample`: the most proteins to test.
        `seed`: for every random choice.
        `shuffle`: deal the labels out at random first, as a control.
        `roots`: whether an ontology's roots count as terms.
        `twelve_way`: make the InterPro study's table of twelve classifiers.
        `terms`: the classes of that table, which they imply.
        `accuracy`, `sensitive`, `feature_selection`, `weighted_interpro`, `min_proteins`: as for
            `Base.classify`.
        `threads`: the cores to use; all by default.
        """
        from .evaluation.evaluate import evaluate

        contents = [Content(self._store, versions.find(self._store, name)) for name in names]
        return evaluate(contents, **options)

    def evaluations(self) -> list[evaluations.EvaluationInfo]:
        """The stored evaluations, oldest first."""
        return evaluations.evaluations(self._store)

    def evaluation(self, number: int) -> "Evaluation":
        """The stored results with this `number`."""
        from .evaluation.evaluate import stored_evaluation

        return stored_evaluation(self._store, number)

    def delete_base(self, name: str) -> None:
        """Delete the base `name` with its history. Its runs and its branches stay whole."""
        versions.delete_base(self._store, name)

    def _made(self, committed: Committed) -> Base:
        return Base(self._store, committed.version, summarise(committed))

    # Runs.

    def run(self, number: int) -> Run:
        """The run with this `number`."""
        return Run(self._store, runs.find_run(self._store, number))

    def runs(self, base: str | None = None) -> list[RunInfo]:
        """Every run, finished or not, oldest first; or those of one `base` or version."""
        return runs.runs(self._store) if base is None else runs.runs_of(self._store, base)

    def predictions(self, **filters: Unpack[Filters]) -> Iterator[Prediction]:
        """Those of finished runs that pass all the `filters`, by run and then in input order.

        `run`: a run's number.
        `base`: a base, or one version as "riley@3".
        `version`: a version's number.
        `sample`: a sample's name.
        `query`: a query's name.
        `sequence`: a protein's residues, whatever it was named.
        `class_id`: a class, with all its descendants.
        `min_confidence`, `max_confidence`: from 0 to 1. Both ends count.
        `since`, `until`: dates or times in UTC, as objects or like "2027-01-31". Both ends count.
        """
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
        """Classify the queries of a `run` again, with its hits, snapshot and settings.

        `base`: the version to use; by default the newest of the run's own base.
        `threads`, `resume`, `side_file`: as for `Base.classify`.
        `settings`: any that `Base.classify` takes, in place of the run's. Those of the run
            that a new method does not use are dropped.
        """
        from .classify.pipeline import Execution, reclassify

        old = runs.require_finished(runs.find_run(self._store, run))
        content = Content(self._store, versions.find(self._store, base or old.base))
        how = Execution(threads, resume, side_file, "@" not in (base or ""))
        holder, info = reclassify(old, content, settings, how)
        return Run(self._store.close_with_this(holder), info, [self.path])

    def review_sheet(self, run: int, count: int = 20) -> list["SheetRow"]:
        """The calls and near misses of a `run` that are most in doubt, as rows to decide on.

        `count`: how many. A call has a row for each of its regions.
        """
        from .training.review_sheet import sheet_rows

        return sheet_rows(
            self._store, runs.require_finished(runs.find_run(self._store, run)), count
        )

    def review(
        self, run: int, decisions: "PathLike | Iterable[Decision]", *, message: str = ""
    ) -> Base:
        """Make a curator's decisions on the calls of a `run` the next version of its base.

        `decisions`: a table with the columns "query" and "decision", and perhaps "class", "start",
            "end", "note" and "sample"; or `Decision` records.
        `message`: a note for the log.
        """
        from .training.review import apply_decisions
        from .training.review_sheet import read_decisions

        path = None
        info = runs.require_finished(runs.find_run(self._store, run))
        if isinstance(decisions, str | OsPathLike):
            path, decisions = decisions, read_decisions(decisions, info)
        return self._made(apply_decisions(self._store, info, decisions, path, message))

    def report(self, runs: int | Sequence[int], path: PathLike) -> None:
        """Write one HTML file to `path`: about one run, or comparing several `runs`."""
        from .reports.runs import write_run_report

        numbers = [runs] if isinstance(runs, int) else runs
        write_run_report([self.run(number) for number in numbers], path)

    def gather(self, *side_files: PathLike) -> Run:
        """Store every run of the `side_files`, in order, as one run.

        Samples of one name, such as the shards of a file, are joined. Gathering them again adds
        nothing.
        """
        from .classify.gathering import gather

        return Run(self._store, gather(self._store, side_files), side_files)

    def delete_run(self, number: int) -> None:
        """Delete the run with this `number`, unless it is still going on."""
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
        """Copy the database to a new file at `path`, while others go on working."""
        if Path(path).exists():
            raise InputError("exists already; back up to a new file", path)
        self._store.backup(path)

    def gc(self) -> Counter[str]:
        """Free what nothing refers to, and return the rows freed in each table."""
        with job(self._store, exclusive=True) as work:
            return +sweeping.collect_garbage(work)
