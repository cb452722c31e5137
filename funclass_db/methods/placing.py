"""Each call with its place in the query, and the hit that supports it."""

from collections.abc import Mapping, Sequence

from ..evidence.base_view import BaseView
from ..evidence.homology import as_best_hit, is_fragment, significant
from ..records import ClassScores, Hit, Instance, Query, Region
from ..results import Call
from .calling import calls


def placed_calls(
    view: BaseView, queries: Sequence[Query], scored: Sequence[ClassScores], at_least: float
) -> list[tuple[Call, ...]]:
    called = [calls(each.scores, view.scheme, at_least) for each in scored]
    hits = (
        hit for query, found in zip(queries, called, strict=True) if found for hit in query.hits
    )
    placer = _Placer(view, view.instances({hit.subject for hit in hits}))
    return [
        tuple(placer.placed(call, query, scores) for call in found)
        for query, scores, found in zip(queries, scored, called, strict=True)
    ]


class _Placer:
    def __init__(self, view: BaseView, instances: Mapping[str, Instance]) -> None:
        self._scheme, self._instances = view.scheme, instances
        self._closures: dict[tuple[str, ...], frozenset[str]] = {}

    def placed(self, call: Call, query: Query, scores: ClassScores) -> Call:
        length = len(query.sequence) or max((hit.query_length for hit in query.hits), default=0)
        regions = scores.regions.get(call.class_id, (Region(1, length),) if length else ())
        there = [hit for hit in query.hits if not regions or _reaches(hit, regions[0])]
        hit = self._support(call.class_id, there)
        if hit is None:
            return call._replace(regions=regions)
        return call._replace(regions=regions, partial=is_fragment(hit), best_hit=as_best_hit(hit))

    def _support(self, class_id: str, hits: Sequence[Hit]) -> Hit | None:
        """The best hit in the class, or else the best that is no instance and so cannot deny it."""
        for hit in hits:
            if class_id in (self._classes(hit) or ()):
                return hit
        return next((hit for hit in significant(hits) if self._classes(hit) is None), None)

    def _classes(self, hit: Hit) -> frozenset[str] | None:
        instance = self._instances.get(hit.subject)
        if instance is None or instance.private != hit.private:
            return None
        if instance.classes not in self._closures:
            self._closures[instance.classes] = frozenset(self._scheme.closure(instance.classes))
        return self._closures[instance.classes]


def _reaches(hit: Hit, region: Region) -> bool:
    aligned = hit.query_region
    return aligned is None or 2 * region.overlap(aligned) >= min(region.length, aligned.length)
