"""Queries to outcomes, in batches. A batch may hold several samples, each with its own settings."""

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ..evidence.base_view import BaseView
from ..evidence.domain_vocabulary import DomainSources
from ..evidence.homology import without_same_hits
from ..evidence.sources import Sources
from ..methods.calling import threshold
from ..methods.cutoffs import Cutoffs
from ..methods.placing import placed_calls
from ..methods.protocol import BELOW_THRESHOLD, InfersTaxon, Method
from ..methods.registry import declared
from ..records import HOMOLOGY, ClassScores, Query
from ..results import BestHit, Outcome, Sample, Submission
from ..settings import Settings
from ..store.content import Content
from ..store.reference import Reference
from ..support.batching import batched
from .hit_names import with_hit_names
from .run_search import RunSearch
from .taxon import Taxa, WholeFile

_METHODS_HELD = 4


class _Scoring(NamedTuple):
    """What the samples share that get their domains in one way."""

    view: BaseView
    sources: Sources
    method_for: Callable[[str], Method]
    """By taxon."""


class _Batch(NamedTuple):
    scoring: _Scoring
    submissions: list[Submission]
    drawn: dict[str, list[Submission]]
    """For each sample that starts here and whose hits must tell its taxon."""


class _Evidence(NamedTuple):
    batch: _Batch
    queries: list[Query]
    drawn: dict[str, list[Query]]


class Classifier:
    def __init__(
        self,
        content: Content,
        reference: Reference,
        settings: Settings,
        domains: DomainSources,
        threads: int | None,
        samples: Mapping[str, Sample],
        whole_file: Callable[[str], WholeFile],
    ) -> None:
        self._content, self._reference, self._settings = content, reference, settings
        self._domains, self._threads, self._samples = domains, threads, samples
        self._scorings: dict[tuple[bool, str], _Scoring] = {}
        self.search = RunSearch(content, reference, settings.sensitive, threads)
        self.taxa = Taxa(samples, whole_file)

    def view_for(self, query: Submission) -> BaseView:
        return self._scoring(self._kind(query)).view

    def method_for(self, query: Submission) -> Method:
        return self._scoring(self._kind(query)).method_for(self.taxa.by_sample[query.sample])

    def outcomes(
        self, queries: Iterable[Submission], size: int, *, search_ahead: bool
    ) -> Generator[list[Outcome], None, None]:
        """With `search_ahead`, the next batch is searched while this one is scored and stored."""
        batches = self._batches(queries, size)
        if not search_ahead:
            yield from map(self._outcomes, map(self._evidence, batches))
            return
        with ThreadPoolExecutor(1) as searcher:
            ahead: deque[Future[_Evidence]] = deque()
            try:
                for batch in batches:
                    ahead.append(searcher.submit(copy_context().run, self._evidence, batch))
                    if len(ahead) > 1:
                        yield self._outcomes(ahead.popleft().result())
                while ahead:
                    yield self._outcomes(ahead.popleft().result())
            finally:
                for waiting in ahead:
                    waiting.cancel()
                searcher.submit(self._content.store.close)
                if self._domains.side_file:
                    searcher.submit(self._domains.side_file.close)

    def _kind(self, query: Submission) -> tuple[bool, str]:
        """Whether its domains are InterProScan's, and else the member databases behind them."""
        members = self._samples[query.sample].member_databases
        return query.domains is not None and not members, members

    def _scoring(self, kind: tuple[bool, str]) -> _Scoring:
        if kind not in self._scorings:
            domains = replace(self._domains, interproscan=kind[0], member_databases=kind[1])
            view = BaseView(self._content, self._reference, threads=self._threads, domains=domains)
            view.hit_search = self.search

            @lru_cache(_METHODS_HELD)
            def method_for(taxon: str) -> Method:
                settings = replace(self._settings, taxon=taxon, member_databases=kind[1])
                return declared(settings.method).load()(view, settings)

            self._scorings[kind] = _Scoring(view, Sources(view), method_for)
        return self._scorings[kind]

    def _batches(self, queries: Iterable[Submission], size: int) -> Iterator[_Batch]:
        for kind, alike in groupby(queries, self._kind):
            scoring = self._scoring(kind)
            for batch in batched(alike, size):
                drawn = {
                    name: proteins
                    for name in self.taxa.newly_met(each.sample for each in batch)
                    if _taxon_teller(scoring)
                    and (proteins := self.taxa.read_or_draw(name, scoring.view))
                }
                yield _Batch(scoring, batch, drawn)

    def _evidence(self, batch: _Batch) -> _Evidence:
        sources, wanted = batch.scoring.sources, declared(self._settings.method).sources
        # Whatever the method reads, a run keeps its hits.
        names = sources.names if wanted is None else {HOMOLOGY, *wanted}
        self.search.next_batch(_to_search(batch.submissions))
        if batch.drawn:
            self.search.keep(_to_search(query for each in batch.drawn.values() for query in each))
        drawn = {name: sources.queries(each, sources.names) for name, each in batch.drawn.items()}
        return _Evidence(batch, sources.queries(batch.submissions, names), drawn)

    def _outcomes(self, evidence: _Evidence) -> list[Outcome]:
        scoring, submissions, _ = evidence.batch
        view = scoring.view
        for name, drawn in evidence.drawn.items():
            if teller := _taxon_teller(scoring):
                self.taxa.infer(name, teller.common_kingdom(self._counting(drawn, view)))
        queries = self._counting(evidence.queries, view)
        scored = self._scores(scoring, submissions, queries)
        calls = placed_calls(view, queries, scored, threshold(self._settings))
        scanned = view.domains.scan(query.sequence for query in queries if not query.problem)
        results = []
        for submission, query, scores, called in zip(
            submissions, queries, scored, calls, strict=True
        ):
            if scores.scores and not called:
                scores = replace(scores, reason=BELOW_THRESHOLD)
            domains = scanned.get(query.sequence, ())
            outcome = Outcome(submission, called, scores, BestHit(), scanned=domains)
            results.append(scoring.sources.store(query, outcome))
        return with_hit_names(results, view)

    def _counting(self, queries: list[Query], view: BaseView) -> list[Query]:
        return without_same_hits(queries, view) if self._settings.ignore_same else queries

    def _scores(
        self, scoring: _Scoring, submissions: list[Submission], queries: list[Query]
    ) -> list[ClassScores]:
        by_taxon = defaultdict(list)
        for place, each in enumerate(submissions):
            if not queries[place].problem:
                by_taxon[self.taxa.by_sample[each.sample]].append(place)
        scored = [ClassScores(reason=query.problem) for query in queries]
        cutoffs = Cutoffs(scoring.view, self._settings)
        for taxon, places in by_taxon.items():
            usable = [queries[place] for place in places]
            found = cutoffs.apply(usable, scoring.method_for(taxon).predict(usable))
            for place, scores in zip(places, found, strict=True):
                scored[place] = scores
        return scored


def _taxon_teller(scoring: _Scoring) -> InfersTaxon | None:
    """None if no call would depend on the taxon."""
    method = scoring.method_for("")
    return method if isinstance(method, InfersTaxon) and method.depends_on_taxon else None


def _to_search(queries: Iterable[Submission]) -> list[str]:
    return [each.sequence for each in queries if each.hits is None]
