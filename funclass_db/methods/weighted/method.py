"""From queries to verdicts: gather evidence, turn it into signals, calibrate, explain."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np

from ... import cache
from ...records import Query, Verdict, digest_of
from ...settings import Settings
from ..calling import threshold
from ..knowledge import Knowledge
from ..protocol import LOWEST_SCORE, NO_HIT, NO_SIMILAR_INSTANCE
from . import enzymes, network
from .calibration import BATCH, calibrated_network
from .cases import Case, Kind, apart_from_themselves
from .evidence import Evidence, Gatherer
from .explanation import explanations
from .features import is_annotated
from .homology import usable
from .sampling import MAX_LIBRARY, sample
from .signals import SIGNIFICANT, signals_of
from .twins import twins_of, with_twins


class Weighted:
    revision: ClassVar[int] = 1

    def __init__(self, knowledge: Knowledge, settings: Settings) -> None:
        self._knowledge, self._settings = knowledge, settings
        self._networks: dict[Kind, cache.Arrays] = {}

    @cached_property
    def _gatherer(self) -> Gatherer:
        # With the code in the key, nothing fitted by another release is ever used.
        code = "".join(
            path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))
        )
        key = f"{self.revision} {digest_of(code).hex()} {self._knowledge.digest}"
        return Gatherer(self._knowledge, key, self._settings.taxon)

    def predict(self, queries: Sequence[Query]) -> list[Verdict]:
        queries = self._completed(queries)
        if self._settings.ignore_same:
            cases = apart_from_themselves(queries, self._knowledge, self._gatherer.roster)
        else:
            cases = [Case(query) for query in queries]
        by_kind = defaultdict(list)
        for place, query in enumerate(queries):
            if kind := self._kind(query):
                by_kind[kind].append(place)

        verdicts = [Verdict(reason=NO_HIT)] * len(queries)
        for kind, places in by_kind.items():
            for start in range(0, len(places), BATCH):
                batch = places[start : start + BATCH]
                evidence = self._gatherer.gather(kind, [cases[place] for place in batch])
                for place, verdict in zip(batch, self._verdicts(evidence), strict=True):
                    verdicts[place] = verdict
        if not self._settings.ignore_same:
            for place, twins in enumerate(twins_of(queries, self._knowledge)):
                if twins:
                    verdicts[place] = with_twins(verdicts[place], twins, self._knowledge.scheme)
        return verdicts

    def _kind(self, query: Query) -> Kind | None:
        """None when there is no evidence at all."""
        sequence = bool(query.sequence)
        if query.entry and (query.entry.name or is_annotated(query.entry)):
            searched = self._needs_hits(query)
            return Kind("entry", searched, searched)
        if query.domains:
            return Kind("domains", sequence or bool(query.hits), sequence)
        return Kind("", True, sequence) if usable(query.hits) else None

    def _completed(self, queries: Sequence[Query]) -> list[Query]:
        """Give each entry its sequence and scanned domains, and hits where it needs them."""
        queries = [_with_entry_fields(query) for query in queries]
        places = [
            at for at, query in enumerate(queries) if self._needs_hits(query) and not query.hits
        ]
        if places:
            found = self._knowledge.search([queries[at].sequence for at in places])
            searched = [replace(queries[at], hits=h) for at, h in zip(places, found, strict=True)]
            # Its hit to itself would only repeat its annotation, with the labels left in.
            for at, query in zip(places, self._knowledge.without_same_hits(searched), strict=True):
                queries[at] = query
        return queries

    def _needs_hits(self, query: Query) -> bool:
        if not (query.entry and query.sequence):
            return False
        return not (is_annotated(query.entry) and self._annotation_suffices)

    @cached_property
    def _annotation_suffices(self) -> bool:
        """Whether all instances are indexed by their annotation, and most have some."""
        roster = self._gatherer.roster
        entries = self._knowledge.instance_entries(roster.accessions(sample(roster, 100))).values()
        annotated = sum(map(is_annotated, entries)) >= 0.8 * len(entries)
        return annotated and np.count_nonzero(roster.active) <= MAX_LIBRARY

    def _verdicts(self, evidence: Evidence) -> list[Verdict]:
        kind, pairs, lineages = evidence.kind, evidence.pairs, self._gatherer.lineages
        if not len(pairs):
            return [Verdict(reason=NO_SIMILAR_INSTANCE)] * pairs.queries
        if kind not in self._networks:
            self._networks[kind] = calibrated_network(self._gatherer, kind)
        signals = signals_of(evidence, lineages)
        scores = network.confidence(self._networks[kind], signals.table, signals.cautious)
        scores = np.minimum(scores * signals.at_home, signals.ceiling)
        scores[lineages.ruled_out[pairs.class_number]] = 0
        fused = np.zeros(len(pairs), bool)
        if self._knowledge.scheme.notation == "ec" and kind.hits and kind.annotation != "entry":
            fused = enzymes.rests_on_fusions(evidence) & (scores > enzymes.DOUBTFUL)
            scores[fused] = enzymes.DOUBTFUL
            if not kind.annotation:
                scores = np.minimum(scores, enzymes.ceiling(evidence))
        scores = pairs.capped_by_parents(scores).round(3)
        scores[scores < LOWEST_SCORE] = 0

        tables = explanations(evidence, scores, threshold(self._settings))
        flags = {
            "matches part of a protein with several activities": set(pairs.query[fused].tolist()),
        }
        kept = np.flatnonzero(scores)
        class_ids = pairs.roster.class_ids
        names = [class_ids[each] for each in pairs.class_number[kept].tolist()]
        values = scores[kept].tolist()
        starts = pairs.query[kept].searchsorted(np.arange(pairs.queries + 1)).tolist()
        verdicts = []
        for query in range(pairs.queries):
            span = slice(starts[query], starts[query + 1])
            if found := dict(zip(names[span], values[span], strict=True)):
                notes = [flag for flag, flagged in flags.items() if query in flagged]
                if not self._networks[kind]:
                    notes.append("too few instances to calibrate")
                reason = "; ".join([_basis(evidence, query), *notes])
                verdicts.append(Verdict(found, reason, tables[query]))
            else:
                verdicts.append(Verdict(reason=NO_SIMILAR_INSTANCE))
        return verdicts


def _with_entry_fields(query: Query) -> Query:
    if not query.entry:
        return query
    domains = tuple(sorted({*query.entry.interpro, *(query.domains or ())}))
    entry = replace(query.entry, interpro=domains)
    return replace(query, entry=entry, sequence=query.sequence or entry.sequence)


def _basis(evidence: Evidence, query: int) -> str:
    sources = {"entry": ["annotation"], "domains": ["domains"], "": []}[evidence.kind.annotation]
    if np.isfinite(evalue := evidence.homology.best_evalue[query]):
        sources.append("homologues" if evalue <= SIGNIFICANT else "weak hits")
    return " and ".join(sources)
