"""Queries through search, method and threshold into a stored run."""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from .. import progress
from ..errors import InputError, NotFoundError
from ..evidence.base_view import BaseView
from ..evidence.domain_vocabulary import DomainSources
from ..formats.domains.reader import NO_MEMBER_DATABASE
from ..methods.registry import declared, for_method, refuse_unused
from ..records import PathLike, digest_of
from ..results import RunInfo, Sample, SampleSet, Submission
from ..settings import Choices, Settings
from ..store import outcomes, runs
from ..store.connection import Store
from ..store.content import Content
from ..store.jobs import Job, job
from ..store.reference import Reference
from ..store.samples import rename_samples, sample_set, samples_of
from ..store.signatures import copy_to_side_file
from ..store.spool import Spool, spool
from ..support.files import as_path
from ..support.memory import few_collections
from .classifier import Classifier
from .domain_sources import opened, scan_ahead, with_profiles
from .input_reader import InputReader
from .resuming import BrokenRuns, state_of
from .samples import Inputs, SampleInput
from .taxon import WholeFile, checked_taxon, whole_file_of

if TYPE_CHECKING:
    from ..profiles.library import Library

BATCH = 500


class _Queries(Protocol):
    def __call__(self, content: Content, sample: str | None = None) -> Iterable[Submission]:
        """All of them, or those of one sample."""


@dataclass(frozen=True)
class Execution:
    """How a run is carried out. None of this changes a prediction."""

    threads: int | None = None
    resume: bool = False
    side_file: PathLike | None = None
    any_version: bool = False
    """The base was named without a version, so a run of an earlier one may be resumed."""

    def __post_init__(self) -> None:
        if self.threads is not None and self.threads < 1:
            raise InputError("--threads must be at least 1")


def classify(
    content: Content,
    inputs: Inputs,
    choices: Choices,
    how: Execution,
    snapshot: int | None = None,
    fetch: Callable[[Collection[str]], Reference] | None = None,
) -> tuple[Store, RunInfo]:
    """The finished run, and the file that holds it."""
    settings, library = opened(_chosen(Settings(), choices), content.store)
    for each in inputs.samples:
        if library and each.sequences is None and each.hits and not each.interpro:
            raise InputError("--profiles scans sequences: give the FASTA file with --hits")
    reference = Reference(content.store, snapshot)
    taxa = _given_taxa(inputs.samples, settings, BaseView(content, reference))
    work = _Work(content, reference, settings.shared_by(()), library, how, snapshot)
    work.inputs = {each.sample.name: each for each in inputs.samples}

    def read(queries: Spool, state: tuple[Content, Reference]) -> tuple[_Given, InputReader]:
        reader = InputReader(queries, settings, *state, fetch, how.threads)
        samples, columns = reader.read(inputs)
        samples = [each._replace(taxon=taxa[each.name]) for each in samples]
        if not library:
            _warn_of_unmapped_profiles(samples, work.inputs)
        named = SampleSet(samples, columns)
        return _Given(named, queries.submissions, queries.count, queries.digest), reader

    may_reread = how.resume and not (how.side_file or content.store.read_only)
    for run in work.broken_runs.of_transcripts(inputs, reference.number) if may_reread else ():
        with spool() as queries:
            given, _ = read(queries, state_of(content.store, run))
            if work.broken_runs.newest(content.store, given.digest, given.samples.samples):
                return work.run(given, str(inputs))
    with spool() as queries:
        given, reader = read(queries, (content, reference))
        work.reference = reader.reference
        work.any_snapshot = snapshot is None and not reader.used_reference
        return work.run(given, str(inputs))


def _given_taxa(given: Iterable[SampleInput], settings: Settings, view: BaseView) -> dict[str, str]:
    """By sample: its sheet's, or else the run's."""
    if "taxon" not in declared(settings.method).settings:
        return {each.sample.name: "" for each in given}
    taxa, of_run = {}, settings.taxon and checked_taxon(settings.taxon, view)
    for each in given:
        try:
            own = each.sample.taxon and checked_taxon(each.sample.taxon, view)
        except NotFoundError as error:
            raise InputError(str(error), *each.row) from None
        taxa[each.sample.name] = own or of_run
    return taxa


def _warn_of_unmapped_profiles(
    samples: Iterable[Sample], inputs: Mapping[str, SampleInput]
) -> None:
    for each in samples:
        if each.member_databases == NO_MEMBER_DATABASE:
            progress.log.warning(
                "No profile in %s has a cached InterPro entry, so instances lack those domains."
                " Add --profiles with the same library, or `funclass fetch pfam`",
                inputs[each.name].interpro,
            )
            return


def reclassify(
    run: RunInfo, content: Content, changes: Choices, how: Execution
) -> tuple[Store, RunInfo]:
    kept = for_method(run.settings, changes.get("method", run.settings.method))
    settings = _chosen(
        replace(kept, min_confidence=None) if "accuracy" in changes else kept, changes
    )
    if (settings.dna, settings.genetic_code) != (kept.dna, kept.genetic_code):
        raise InputError(
            "a run keeps proteins; to read their DNA in another way, classify it again"
        )
    store = content.store
    reference = Reference(store, run.snapshot)
    samples, columns = sample_set(store, run.number)
    by_name = {each.name: each for each in samples}
    if "taxon" in changes:
        samples = [each._replace(taxon="") for each in samples]
    taxa = _given_taxa(map(SampleInput, samples), settings, BaseView(content, reference))
    samples = [each._replace(taxon=taxa[each.name]) for each in samples]

    def queries(content: Content, sample: str | None = None) -> Iterable[Submission]:
        return outcomes.submissions(store, run.number, by_name.get(sample or ""))

    settings, library = opened(settings.shared_by(()), store)
    work = _Work(content, reference, settings, library, how, run.snapshot)
    work.hits_are_stored = settings.sensitive == run.settings.sensitive
    given = _Given(SampleSet(samples, columns), queries, run.queries, run.input_digest)
    return work.run(given, f"queries of run {run.number}")


class _Given(NamedTuple):
    samples: SampleSet
    queries: _Queries
    total: int
    digest: str


@dataclass
class _Work:
    content: Content
    reference: Reference
    settings: Settings
    """Less those of the samples."""
    library: "Library | None"
    how: Execution
    snapshot: int | None
    """The one that was asked for, if any."""
    any_snapshot: bool = False
    """Nothing read so far depends on the reference, so a newer one would do as well."""
    hits_are_stored: bool = False
    """A second thread would then only fight this one for Python's lock."""
    inputs: dict[str, SampleInput] = field(default_factory=dict)
    """By sample, if they were read from files."""

    @few_collections()
    def run(self, given: _Given, source: str) -> tuple[Store, RunInfo]:
        store = self.content.store
        target = self._side_file(given.digest) or store
        broken = self._broken_run(target, given) if self.how.resume else None
        with job(target) as work:
            if broken and target is store:  # as it began, whatever was trained or imported since
                self.content, self.reference = state_of(store, broken)
            elif self.any_snapshot:
                self.reference = Reference(store)
            classifier = self._classifier(target, given, broken)
            first = next(iter(given.queries(self.content)))
            view = classifier.view_for(first)
            version = self._version_in(target, view)  # before anything is scanned into a side file
            parameters = runs.RunParameters(
                *(version, self.reference.number, self.settings),
                *(classifier.method_for(first).revision, given.digest),
                *(classifier.search.search_key, classifier.search.own_search_key),
            )
            if not broken:
                signatures = self.library.signatures if self.library else ()
                run = runs.start_run(work, parameters, source, signatures, given.samples)
            elif runs.parameters_of(target, broken) == parameters:
                run = runs.take_over(work, broken.number)
                with work.writing():
                    rename_samples(target, run.number, given.samples)
            else:
                raise InputError(f"run {broken.number} was begun by another release; start afresh")
            try:
                left = given.total - run.queries
                scan_ahead(view, islice(given.queries(self.content), run.queries, None), left)
                self._classify(work, run, parameters, classifier, given)
                runs.require_kept(store, self.content.version.id, self.reference.number)
            except InputError:
                if not broken:
                    runs.discard_run(work, run.number)
                raise
            return target, runs.finish_run(work, run.number)

    def _classify(
        self,
        work: Job,
        run: RunInfo,
        parameters: runs.RunParameters,
        classifier: Classifier,
        given: _Given,
    ) -> None:
        scheme, done = runs.scheme_of(work.store, run), run.queries
        classifier.search.stored_in = work.store, run.number
        queries = islice(given.queries(self.content), done, None)
        ahead = self.how.threads != 1 and not self.hits_are_stored
        with closing(classifier.outcomes(queries, BATCH, search_ahead=ahead)) as batches:
            progress.report("Classifying", done, given.total)
            for batch in batches:
                taxa = classifier.taxa.by_sample
                outcomes.append_outcomes(work, run.number, parameters, scheme, batch, taxa)
                done += len(batch)
                progress.report("Classifying", done, given.total)
        classifier.taxa.summarise()

    def _classifier(self, target: Store, given: _Given, broken: RunInfo | None) -> Classifier:
        def whole_file(sample: str) -> WholeFile:
            """For a shard, that which it was cut from, so that all shards infer alike."""
            read = self.inputs.get(sample) or SampleInput(Sample(sample))
            if read.origin and read.origin.drawn is not None:
                return WholeFile(read.origin.lineage, read.origin.drawn)
            whole = whole_file_of(as_path(read.sequences), given.queries(self.content, sample))
            return whole._replace(lineage=read.origin.lineage) if read.origin else whole

        samples = given.samples.samples
        if broken:
            begun = zip(samples, samples_of(target, broken.number), strict=True)
            samples = [each._replace(taxon=stored.taxon) for each, stored in begun]
        side_file = None if target is self.content.store else target
        return Classifier(
            *(self.content, self.reference, self.settings),
            DomainSources(self.library, side_file=side_file),
            self.how.threads,
            {each.name: each for each in samples},
            whole_file,
        )

    def _version_in(self, target: Store, view: BaseView) -> int:
        if target is self.content.store:
            return self.content.version.id
        version = runs.prepare_side_file(target, self.content, self.reference.info)
        copy_to_side_file(target, self.reference.number, view.domains.interpro_of)
        return version

    def _side_file(self, input_digest: str) -> Store | None:
        store, path = self.content.store, self.how.side_file
        if path is None and store.read_only:
            settings = replace(self.settings, profiles="")
            named = f"{self.content.digest} {self.reference.digest} {settings} {input_digest}"
            path = Path(f"{store.path.stem}-run-{digest_of(named).hex()[:8]}.db")
        return None if path is None else Store(path)

    @property
    def broken_runs(self) -> BrokenRuns:
        return BrokenRuns(self.content, self.settings, self.snapshot, self.how.any_version)

    def _broken_run(self, target: Store, given: _Given) -> RunInfo | None:
        if run := self.broken_runs.newest(target, given.digest, given.samples.samples):
            message = "Resuming run %d of %s@%d after %d queries"
            progress.log.info(message, run.number, run.base, run.version, run.queries)
            return run
        progress.log.info("No unfinished run has these queries and settings, so a new one begins")
        return None


def _chosen(defaults: Settings, choices: Choices) -> Settings:
    given: dict[str, Any] = dict(choices)
    if "profiles" in given:
        defaults = with_profiles(defaults, given.pop("profiles"))
    if unknown := given.keys() - Choices.__optional_keys__:
        raise NotFoundError("setting", min(unknown), Choices.__optional_keys__)
    settings = replace(defaults, **given)
    declared(settings.method, controls=False)
    refuse_unused(settings, [settings.method])
    return settings
