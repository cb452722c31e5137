"""From queries to class scores: sort them by kind, gather evidence, calibrate, explain."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from ...evidence.annotation import is_annotated
from ...evidence.base_view import BaseView
from ...evidence.homology import without_same_hits
from ...evidence.sources import source_files
from ...records import ANNOTATION, HOMOLOGY, ClassScores, Query, digest_of
from ...settings import Settings
from ...store.bulk import lineage_down_to
from ...support import cache
from ...support.batching import batched
from ..calling import threshold
from ..protocol import NO_HIT, NO_SIMILAR_INSTANCE
from .arrays import Flags
from .calibration import BATCH, calibrated_network
from .cases import Case, Kind, apart_from_themselves, found_in_sequence, has_evidence, is_described
from .collector import Collector
from .duplicates import duplicates_of, with_duplicates
from .lineage import foreign_classes
from .sampling import MAX_INDEXED, sample
from .scoring import scores_from


class Weighted:
    revision: ClassVar[int] = 1

    def __init__(self, view: BaseView, settings: Settings) -> None:
        self._view, self._settings = view, settings
        self._networks: dict[Kind, cache.Arrays] = {}
        taxon, store = settings.taxon, view.content.store
        self._lineage = lineage_down_to(store, taxon) if taxon else ()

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
            for batch in batched(places, BATCH):
                found = self._score_batch(kind, [cases[place] for place in batch])
                for place, scored in zip(batch, found, strict=True):
                    all_scored[place] = scored
        if not self._settings.ignore_same:
            for place, duplicates in enumerate(duplicates_of(queries, self._view)):
                if duplicates:
                    all_scored[place] = with_duplicates(
                        all_scored[place], duplicates, self._view.scheme
                    )
        return all_scored

    def _score_batch(self, kind: Kind, cases: Sequence[Case]) -> list[ClassScores]:
        unknown = [ClassScores(reason=NO_SIMILAR_INSTANCE)] * len(cases)
        if not self._collector.base.size.any():
            return unknown
        evidence = self._collector.gather(kind, cases, self._lineage)
        if not len(evidence.pairs):
            return unknown
        if kind not in self._networks:
            self._networks[kind] = calibrated_network(self._collector, kind)
        of_enzymes = self._view.scheme.notation == "ec"
        return scores_from(
            evidence, self._networks[kind], self._ruled_out, of_enzymes, threshold(self._settings)
        )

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
        files += source_files()
        code = digest_of("".join(path.read_text("utf-8") for path in files)).hex()
        return Collector(self._view, f"{self.revision} {code} {self._view.digest}")

    @cached_property
    def _ruled_out(self) -> Flags:
        return foreign_classes(self._view.scheme, self._collector.base, self._lineage)


def _with_entry_fields(query: Query) -> Query:
    if not query.entry:
        return query
    domains = tuple(sorted({*query.entry.interpro, *(query.domains or ())}))
    entry = replace(query.entry, interpro=domains)
    return replace(
        query.with_evidence(ANNOTATION, entry), sequence=query.sequence or entry.sequence
    )
