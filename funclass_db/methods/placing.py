"""Each call with its place in the query, and the hit that supports it."""

from collections.abc import Mapping, Sequence

from ..evidence.base_view import BaseView
from ..evidence.homology import as_best_hit, is_fragment, is_whole_match, length_of, significant
from ..records import ClassScores, Hit, Instance, Query, Region
from ..results import Call
from ..support.ranges import common_part, mostly_overlap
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
        """A class that was judged on a region lies where its best hit there does."""
        support, length = self._support(call.class_id, query.hits), length_of(query)
        supported = {
            region: there
            for region in scores.regions.get(call.class_id, ())
            if (
                there := [
                    h for h in support if h.query_region and mostly_overlap(h.query_region, region)
                ]
            )
        }
        regions = [common_part(r, hits[0].query_region or r) for r, hits in supported.items()]
        call = call._replace(regions=tuple(regions or [Region(1, length)] * bool(length)))
        support = next(iter(supported.values()), support)
        if not support:
            return call
        is_partial = is_fragment(query, support[0]) and not any(map(is_whole_match, support))
        return call._replace(partial=is_partial, best_hit=as_best_hit(support[0]))

    def _support(self, class_id: str, hits: Sequence[Hit]) -> list[Hit]:
        """The hits in the class, or else those that are no instances and so do not deny it."""
        in_class = [hit for hit in hits if class_id in (self._classes(hit) or ())]
        return in_class or [hit for hit in significant(hits) if self._classes(hit) is None]

    def _classes(self, hit: Hit) -> frozenset[str] | None:
        instance = self._instances.get(hit.subject)
        if instance is None or instance.private != hit.private:
            return None
        if instance.classes not in self._closures:
            self._closures[instance.classes] = frozenset(self._scheme.closure(instance.classes))
        return self._closures[instance.classes]
