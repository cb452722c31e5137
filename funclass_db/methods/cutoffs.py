"""A lab's fixed rules: no class without a hit in it of so much identity and coverage."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..evidence.base_view import BaseView
from ..evidence.homology import without_same_hits
from ..records import ClassScores, Cutoff, Hit, Query
from ..settings import Settings
from .protocol import BELOW_CUTOFFS
from .transfer import LabelledHit, labelled_hits

_SHOWN = 5


class Cutoffs:
    """A class takes the run's rule, else its own or its nearest ancestor's, else the base's."""

    def __init__(self, view: BaseView, settings: Settings) -> None:
        self._view, self._settings, self._kept = view, settings, view.content.cutoffs
        self._of_run = Cutoff(settings.min_identity, settings.min_coverage)
        self._rules: dict[str, Cutoff] = {}

    def apply(self, queries: Sequence[Query], found: list[ClassScores]) -> list[ClassScores]:
        if not self._kept and self._of_run == Cutoff():
            return found
        hits = labelled_hits(self._view, self._hits(queries))
        return [self._within(*each) for each in zip(found, hits, strict=True)]

    def _hits(self, queries: Sequence[Query]) -> list[tuple[Hit, ...]]:
        """A cached entry comes without hits, so it is searched for."""
        found = self._view.search([q.sequence if q.entry and not q.hits else "" for q in queries])
        queries = [q.with_hits(q.hits or hits) for q, hits in zip(queries, found, strict=True)]
        if self._settings.ignore_same:
            queries = without_same_hits(queries, self._view)
        return [each.hits for each in queries]

    def _within(self, scored: ClassScores, hits: Sequence[LabelledHit]) -> ClassScores:
        scheme = self._view.scheme
        passed = {each for each in scored.scores if self._rule(each) == Cutoff()}
        for hit, instance in hits:
            reached = scheme.closure(instance.classes).intersection(scored.scores)
            passed.update(each for each in reached if _passes(hit, self._rule(each)))
        # A class with a looser rule than its parent's takes the parent along.
        allowed = scheme.closure(passed)
        if not (failed := [each for each in scored.scores if each not in allowed]):
            return scored
        scores = {each: score for each, score in scored.scores.items() if each in allowed}
        table = self._table(scheme.most_specific(failed), scored.scores)
        evidence = {**scored.evidence, "Ruled out by cut-offs": table}
        return replace(
            scored,
            scores=scores,
            reason=scored.reason if scores else BELOW_CUTOFFS,
            evidence=evidence,
        )

    def _table(self, failed: Sequence[str], scores: Mapping[str, float]) -> list[dict[str, object]]:
        return [
            {"class": each, "confidence": scores[each]}
            | {f"least {name}": value for name, value in self._rule(each)._asdict().items()}
            for each in sorted(failed, key=lambda each: -scores[each])[:_SHOWN]
        ]

    def _rule(self, class_id: str) -> Cutoff:
        if class_id not in self._rules:
            scheme = self._view.scheme
            above = sorted(scheme.lineage(class_id), key=lambda c: (-scheme.depth(c), c))
            rules = [self._of_run, *(self._kept[c] for c in (*above, "") if c in self._kept)]
            self._rules[class_id] = Cutoff(
                *(
                    next((v for v in each if v is not None), None)
                    for each in zip(*rules, strict=True)
                )
            )
        return self._rules[class_id]


def _passes(hit: Hit, rule: Cutoff) -> bool:
    coverage = hit.subject_coverage or 0
    return hit.identity >= (rule.identity or 0) and coverage >= (rule.coverage or 0)
