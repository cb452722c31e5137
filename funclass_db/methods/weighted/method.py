"""From queries to class scores: sort them by kind, gather evidence, calibrate, explain."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np

from ...evidence.annotation import is_annotated
from ...evidence.base_view import BaseView
from ...evidence.homology import without_same_hits
from ...evidence.sources import source_files
from ...records import ANNOTATION, HOMOLOGY, ClassScores, Query
from ...settings import NO_TAXON, Settings
from ...support import cache
from ...support.batching import batched
from ..calling import threshold
from ..protocol import NO_HIT, NO_SIMILAR_INSTANCE
from . import network, prior
from .arrays import Flags, Floats
from .calibration import calibrated_network
from .cases import Case, Kind, apart_from_themselves, found_in_sequence, has_evidence, is_described
from .collector import BatchEvidence, Collector
from .duplicates import duplicates_of, with_duplicates
from .hit_table import HitTable
from .region_scores import regional_classes, scores_by_region
from .sampling import BATCH, MAX_INDEXED, sample
from .scope import Scope, scope_of
from .scoring import scores_from
from .signals import SUREST, signals_of
from .taxon_rules import remaining, ruled_out

_OWN_RANKS = 3
"""Of an entry's own lineage. Each distinct one takes a pass over the base."""


class Weighted:
    revision: ClassVar[int] = 2

    def __init__(self, view: BaseView, settings: Settings) -> None:
        self._view, self._settings = view, settings
        self._networks: dict[Kind, cache.Arrays] = {}
        self._foreign: dict[tuple[str, ...], Flags] = {}
        self._lineage = () if settings.taxon in ("", NO_TAXON) else view.lineage_of(settings.taxon)

    @property
    def depends_on_taxon(self) -> bool:
        return self._collector.kingdoms.matter

    def common_kingdom(self, queries: Sequence[Query]) -> str:
        collector, queries = self._collector, [each for each in queries if has_evidence(each)]
        if not (queries and collector.kingdoms.names):
            return ""
        hits = HitTable([Case(each) for each in queries], collector.base)
        by_hits = collector.kingdom_chances(queries, hits, sequence=False)
        chances = collector.kingdom_chances(queries, hits, all(each.sequence for each in queries))
        return collector.kingdoms.agreed(chances, by_hits)

    def predict(self, queries: Sequence[Query]) -> list[ClassScores]:
        queries = self._completed(queries)
        if self._settings.ignore_same:
            cases = apart_from_themselves(queries, self._view, self._collector.base)
        else:
            cases = [Case(query) for query in queries]
        by_kind = defaultdict(list)
        for place, query in enumerate(queries):
            if has_evidence(query):
                by_kind[self._kind(query)].append(place)

        all_scored = [ClassScores(reason=NO_HIT)] * len(queries)
        for kind, places in by_kind.items():
            found = self._score_queries(kind, [cases[place] for place in places])
            for place, scored in zip(places, found, strict=True):
                all_scored[place] = scored
        if not self._settings.ignore_same:
            for place, duplicates in enumerate(duplicates_of(queries, self._view)):
                if duplicates:
                    all_scored[place] = with_duplicates(
                        all_scored[place], duplicates, self._view.scheme
                    )
        return all_scored

    def _score_queries(self, kind: Kind, cases: Sequence[Case]) -> list[ClassScores]:
        def score(posed: Sequence[Case]) -> list[ClassScores]:
            return [s for batch in batched(posed, BATCH) for s in self._score_batch(kind, batch)]

        base = self._collector.base
        if not base.size.any():
            return [ClassScores(reason=NO_SIMILAR_INSTANCE)] * len(cases)
        if not (kind.by_region and self._regional):
            return score(cases)
        regional = None if len(self._regional) == len(base.class_ids) else self._regional
        fused, at_least = self._collector.fused, threshold(self._settings)
        return scores_by_region(cases, score, fused, regional, at_least, self._view.scheme)

    def _score_batch(self, kind: Kind, cases: Sequence[Case]) -> list[ClassScores]:
        collector = self._collector
        evidence = collector.gather(kind, cases, self._lineage)
        if not len(evidence.pairs):
            return [ClassScores(reason=NO_SIMILAR_INSTANCE)] * len(cases)
        if kind not in self._networks:
            self._networks[kind] = calibrated_network(collector, self._scope, kind)
        signals = signals_of(evidence, collector, self._scope.breadth)
        confidence = network.confidence(self._networks[kind], signals.table, signals.start)
        return scores_from(
            evidence,
            np.minimum(confidence, np.minimum(signals.ceiling, SUREST)),
            self._remaining(evidence),
            self._view.scheme.notation,
            threshold(self._settings),
        )

    def _remaining(self, evidence: BatchEvidence) -> Floats | None:
        """By the given taxon, or else by each protein's own record or likely kingdom."""
        pairs = evidence.pairs
        if self._settings.taxon == NO_TAXON:
            return None
        own = (case.query.entry.lineage if case.query.entry else () for case in evidence.cases)
        lineages = [self._lineage or each[:_OWN_RANKS] for each in own]
        known = {each: number for number, each in enumerate(dict.fromkeys(filter(None, lineages)))}
        of_pair = np.array([known.get(each, -1) for each in lineages])[pairs.query]
        share = np.ones(len(pairs))
        if evidence.kingdoms is not None and not all(lineages):
            by_kingdom = [remaining(pairs, each) for each in self._collector.kingdoms.foreign]
            share = (evidence.kingdoms[pairs.query] * np.transpose(by_kingdom)).sum(axis=1)
        for lineage, number in known.items():
            share = np.where(of_pair == number, remaining(pairs, self._ruled_out(lineage)), share)
        return share

    def _kind(self, query: Query) -> Kind:
        if is_described(query):
            searched = self._needs_hits(query)
            return Kind((ANNOTATION, HOMOLOGY) if searched else (ANNOTATION,), searched)
        sources, sequence = found_in_sequence(query), bool(query.sequence)
        searched = sequence or bool(query.hits)
        return Kind((*sources, HOMOLOGY) if searched else tuple(sources), sequence)

    def _completed(self, queries: Sequence[Query]) -> list[Query]:
        """Give each entry its sequence and scanned domains, and hits where it needs them."""
        queries = [_with_entry_fields(query) for query in queries]
        if places := [at for at, q in enumerate(queries) if self._needs_hits(q) and not q.hits]:
            found = self._view.search([queries[at].sequence for at in places])
            searched = [queries[at].with_hits(h) for at, h in zip(places, found, strict=True)]
            # Its hit to itself would only repeat its annotation, with the labels left in.
            for at, query in zip(places, without_same_hits(searched, self._view), strict=True):
                queries[at] = query
        return queries

    def _needs_hits(self, query: Query) -> bool:
        if not (query.entry and query.sequence):
            return False
        return not (is_annotated(query.entry) and self._annotation_suffices)

    @cached_property
    def _annotation_suffices(self) -> bool:
        """Whether all instances are indexed by their annotation, and most have some."""
        base = self._collector.base
        entries = self._view.instance_entries(base.accessions(sample(base, 100))).values()
        annotated = sum(map(is_annotated, entries)) >= len(entries) / 2
        return annotated and base.active_count <= MAX_INDEXED

    @cached_property
    def _collector(self) -> Collector:
        # With the code in the key, nothing that another release fitted is ever used.
        files = sorted(Path(__file__).parent.glob("*.py"))
        files += [prior.PATH, *source_files()]
        code = hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
        return Collector(self._view, f"{self.revision} {code} {self._view.digest}")

    @cached_property
    def _scope(self) -> Scope:
        return scope_of(self._collector)

    @cached_property
    def _regional(self) -> frozenset[str]:
        return regional_classes(self._view, self._collector.base, self._scope)

    def _ruled_out(self, lineage: tuple[str, ...]) -> Flags:
        def build() -> cache.Arrays:
            view, base = self._view, self._collector.base
            return {"classes": ruled_out(view.scheme, base, lineage, view.lineage_of)}

        if lineage not in self._foreign:
            key = f"{self._collector.key} {lineage}"
            self._foreign[lineage] = cache.arrays("foreign", key, build)["classes"]
        return self._foreign[lineage]


def _with_entry_fields(query: Query) -> Query:
    if not query.entry:
        return query
    domains = tuple(sorted({*query.entry.interpro, *(query.domains or ())}))
    entry = replace(query.entry, interpro=domains)
    return replace(
        query.with_evidence(ANNOTATION, entry), sequence=query.sequence or entry.sequence
    )
