"""Queries through search, method and threshold into a stored run."""

from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import progress
from ..errors import InputError, NotFoundError
from ..evidence.base_view import BaseView
from ..evidence.domain_vocabulary import DomainSources
from ..evidence.homology import without_same_hits
from ..evidence.sources import Sources
from ..formats.domains.reader import NO_MEMBER_DATABASE
from ..methods.calling import threshold
from ..methods.cutoffs import Cutoffs
from ..methods.placing import placed_calls
from ..methods.protocol import BELOW_THRESHOLD, InfersTaxon, Method
from ..methods.registry import declared, for_method, refuse_unused
from ..records import HOMOLOGY, ClassScores, PathLike, Query, digest_of
from ..results import BestHit, Outcome, RunInfo, Submission
from ..settings import Choices, Settings
from ..store import outcomes, runs
from ..store.connection import Store
from ..store.content import Content
from ..store.jobs import job
from ..store.reference import Reference
from ..store.signatures import copy_to_side_file
from ..store.spool import spool
from ..support.batching import batched
from ..support.files import as_path
from ..support.memory import few_collections
from .domain_sources import opened, scan_ahead, with_profiles
from .hit_names import with_hit_names
from .inputs import InputReader, Inputs
from .taxon import checked_taxon, inferred_taxon, stated_taxon, whole_file_of

if TYPE_CHECKING:
    from ..profiles.library import Library

BATCH = 500


class _Batch(NamedTuple):
    submissions: list[Submission]
    queries: list[Query]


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
    if library and inputs.sequences is None and inputs.hits and not inputs.interpro:
        raise InputError("--profiles scans sequences: give the FASTA file with --hits")
    with spool() as queries:
        reader = InputReader(queries, content, Reference(content.store, snapshot), fetch)
        reader.read(inputs)
        settings = replace(settings, member_databases=reader.member_databases)
        if settings.member_databases == NO_MEMBER_DATABASE and not library:
            progress.log.warning(
                "No profile in %s has a cached InterPro entry, so instances lack those domains."
                " Add --profiles with the same library, or `funclass fetch pfam`",
                inputs.interpro,
            )
        work = _Work(content, reader.reference, settings, library, how, snapshot)
        work.sequences_file = as_path(inputs.sequences)
        work.any_snapshot = snapshot is None and not reader.used_reference
        return work.run(queries.submissions, queries.count, queries.digest, str(inputs))


def reclassify(
    run: RunInfo, content: Content, changes: Choices, how: Execution
) -> tuple[Store, RunInfo]:
    kept = for_method(run.settings, changes.get("method", run.settings.method))
    settings = _chosen(
        replace(kept, min_confidence=None) if "accuracy" in changes else kept, changes
    )
    store = content.store
    settings, library = opened(settings, store)
    work = _Work(content, Reference(store, run.snapshot), settings, library, how, run.snapshot)
    work.hits_are_stored = settings.sensitive == run.settings.sensitive
    return work.run(
        lambda _: outcomes.submissions(store, run.number),
        run.queries,
        run.input_digest,
        f"queries of run {run.number}",
    )


@dataclass
class _Work:
    content: Content
    reference: Reference
    settings: Settings
    library: "Library | None"
    how: Execution
    snapshot: int | None
    """The one that was asked for, if any."""
    any_snapshot: bool = False
    """Nothing read so far depends on the reference, so a newer one would do as well."""
    hits_are_stored: bool = False
    """A second thread would then only fight this one for Python's lock."""
    sequences_file: PathLike | None = None

    @few_collections()
    def run(
        self,
        queries_for: Callable[[Content], Iterable[Submission]],
        total: int,
        input_digest: str,
        source: str,
    ) -> tuple[Store, RunInfo]:
        store = self.content.store
        target = self._side_file(input_digest) or store
        broken = self._broken_run(target, input_digest) if self.how.resume else None
        with job(target) as work:
            if broken and target is store:  # as it began, whatever was trained or imported since
                self.content = Content(store, runs.version_of(store, broken))
                self.reference = Reference(store, broken.snapshot)
            elif self.any_snapshot:
                self.reference = Reference(store)
            queries = partial(queries_for, self.content)
            view = self._view(target, next(iter(queries())))
            version = self._version_in(target, view)  # before anything is scanned into a side file
            self.settings = broken.settings if broken else self._with_taxon(view, queries)
            method = declared(self.settings.method).load()(view, self.settings)
            sources = Sources(view)
            parameters = self._parameters(version, view, method, input_digest)
            if not broken:
                signatures = self.library.signatures if self.library else ()
                run = runs.start_run(work, parameters, source, signatures)
            elif runs.parameters_of(target, broken) == parameters:
                run = runs.take_over(work, broken.number)
            else:
                raise InputError(f"run {broken.number} was begun by another release; start afresh")

            scheme, done = runs.scheme_of(target, run), run.queries
            try:
                scan_ahead(view, islice(queries(), done, None), total - done)
                with closing(self._batches(sources, islice(queries(), done, None))) as batches:
                    progress.report("Classifying", done, total)
                    for batch in batches:
                        results = _outcomes(view, sources, method, self.settings, batch)
                        outcomes.append_outcomes(work, run.number, parameters, scheme, results)
                        done += len(results)
                        progress.report("Classifying", done, total)
                runs.require_kept(store, self.content.version.id, self.reference.number)
            except InputError:
                if not broken:
                    runs.discard_run(work, run.number)
                raise
            return target, runs.finish_run(work, run.number)

    def _with_taxon(self, view: BaseView, queries: Callable[[], Iterable[Submission]]) -> Settings:
        settings = self.settings
        if settings.taxon:
            return replace(settings, taxon=checked_taxon(settings.taxon, view))
        method = declared(settings.method).load()(view, settings)
        if not (isinstance(method, InfersTaxon) and method.depends_on_taxon):
            return settings
        whole = whole_file_of(self.sequences_file, queries())
        taxon = stated_taxon(whole, view) or inferred_taxon(whole.sample, view, method, settings)
        return replace(settings, taxon=taxon)

    def _view(self, target: Store, first: Submission) -> BaseView:
        members = self.settings.member_databases
        from_interproscan = first.domains is not None and not members  # all queries have, or none
        side_file = None if target is self.content.store else target
        return BaseView(
            self.content,
            self.reference,
            sensitive=self.settings.sensitive,
            threads=self.how.threads,
            domains=DomainSources(self.library, from_interproscan, members, side_file),
        )

    def _version_in(self, target: Store, view: BaseView) -> int:
        if target is self.content.store:
            return self.content.version.id
        version = runs.prepare_side_file(target, self.content, self.reference.info)
        copy_to_side_file(target, self.reference.number, view.domains.interpro_of)
        return version

    def _parameters(
        self, version: int, view: BaseView, method: Method, input_digest: str
    ) -> runs.RunParameters:
        searches = view.hit_search.search_key, view.hit_search.own_search_key
        return runs.RunParameters(
            version, self.reference.number, self.settings, method.revision, input_digest, *searches
        )

    def _side_file(self, input_digest: str) -> Store | None:
        store, path = self.content.store, self.how.side_file
        if path is None and store.read_only:
            settings = replace(self.settings, profiles="")
            named = f"{self.content.digest} {self.reference.digest} {settings} {input_digest}"
            path = Path(f"{store.path.stem}-run-{digest_of(named).hex()[:8]}.db")
        return None if path is None else Store(path)

    def _broken_run(self, target: Store, input_digest: str) -> RunInfo | None:
        is_side_file = target is not self.content.store  # which holds one version and snapshot
        versions = self.content.line if self.how.any_version else [self.content.version.id]
        for run in reversed(runs.runs_of_input(target, input_digest)):
            fits = is_side_file or (
                runs.version_of(target, run).id in versions
                and run.base == self.content.version.base
                and self.snapshot in (None, run.snapshot)
            )
            taxon_fits = self.settings.taxon.casefold() in ("", run.settings.taxon.casefold())
            same = taxon_fits and run.settings == replace(self.settings, taxon=run.settings.taxon)
            if fits and same and not run.finished:
                message = "Resuming run %d of %s@%d after %d queries"
                progress.log.info(message, run.number, run.base, run.version, run.queries)
                return run
        progress.log.info("No unfinished run has these queries and settings, so a new one begins")
        return None

    def _batches(
        self, sources: Sources, queries: Iterable[Submission]
    ) -> Generator[_Batch, None, None]:
        """Batches with their evidence. The next is searched while this one is scored and stored."""

        # Whatever the method reads, a run keeps its hits.
        wanted = declared(self.settings.method).sources
        names = sources.names if wanted is None else {HOMOLOGY, *wanted}

        def search(batch: list[Submission]) -> _Batch:
            return _Batch(batch, sources.queries(batch, names))

        batches = batched(queries, BATCH)
        if self.how.threads == 1 or self.hits_are_stored:
            yield from map(search, batches)
            return
        with ThreadPoolExecutor(1) as searcher:
            ahead: deque[Future[_Batch]] = deque()
            try:
                for batch in batches:
                    ahead.append(searcher.submit(copy_context().run, search, batch))
                    if len(ahead) > 1:
                        yield ahead.popleft().result()
                while ahead:
                    yield ahead.popleft().result()
            finally:
                for waiting in ahead:
                    waiting.cancel()
                searcher.submit(self.content.store.close)


def _outcomes(
    view: BaseView, sources: Sources, method: Method, settings: Settings, batch: _Batch
) -> list[Outcome]:
    queries = without_same_hits(batch.queries, view) if settings.ignore_same else batch.queries
    usable = [query for query in queries if not query.problem]
    predicted = iter(Cutoffs(view, settings).apply(usable, method.predict(usable)))
    scored = [ClassScores(reason=q.problem) if q.problem else next(predicted) for q in queries]
    calls = placed_calls(view, queries, scored, threshold(settings))
    scanned = view.domains.scan(query.sequence for query in usable)
    results = []
    for submission, query, scores, called in zip(
        batch.submissions, queries, scored, calls, strict=True
    ):
        if scores.scores and not called:
            scores = replace(scores, reason=BELOW_THRESHOLD)
        domains = scanned.get(query.sequence, ())
        outcome = Outcome(submission, called, scores, BestHit(), scanned=domains)
        results.append(sources.store(query, outcome))
    return with_hit_names(results, view)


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
