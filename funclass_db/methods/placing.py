"""Each call with its place in the query, and the hit that supports it."""

from collections.abc import Iterable, Iterator, Sequence

from ..evidence.base_view import BaseView
from ..evidence.homology import SIGNIFICANT, as_best_hit, is_fragment, is_whole_match, length_of
from ..records import ClassScores, Hit, Instance, Query, Region
from ..results import Call
from ..support.ranges import common_part, mostly_overlap
from .calling import calls

_FIRST_HITS = 2
"""Most calls are supported by one of these, so the other hits are looked up only when needed."""


def placed_calls(
    view: BaseView, queries: Sequence[Query], scored: Sequence[ClassScores], at_least: float
) -> list[tuple[Call, ...]]:
    called = [calls(each.scores, view.scheme, at_least) for each in scored]
    placer, waiting = _Placer(view), [at for at, found in enumerate(called) if found]
    for count in (_FIRST_HITS, None):
        placer.look_up(hit for at in waiting for hit in queries[at].hits[:count])
        tried, waiting = waiting, []
        for at in tried:
            try:
                called[at] = tuple(placer.placed(c, queries[at], scored[at]) for c in called[at])
            except _NotLookedUpError:
                waiting.append(at)
    return called


class _NotLookedUpError(Exception):
    pass


class _Placer:
    def __init__(self, view: BaseView) -> None:
        self._view = view
        self._instances: dict[str, Instance | None] = {}
        self._closures: dict[tuple[str, ...], frozenset[str]] = {}

    def look_up(self, hits: Iterable[Hit]) -> None:
        new = {hit.subject for hit in hits} - self._instances.keys()
        self._instances |= dict.fromkeys(new) | self._view.instances(new)

    def placed(self, call: Call, query: Query, scores: ClassScores) -> Call:
        """A class that was judged on a region lies where its best hit there does."""
        best_in = {
            region: hit
            for region in scores.regions.get(call.class_id, ())
            if (hit := next(self._support(call, query, region), None))
        }
        regions = [common_part(r, hit.query_region or r) for r, hit in best_in.items()]
        if not regions and (length := length_of(query)):
            regions = [Region(1, length)]
        call, surest = call._replace(regions=tuple(regions)), next(iter(best_in), None)
        best = best_in[surest] if surest else next(self._support(call, query), None)
        if best is None:
            return call
        is_partial = is_fragment(query, best) and not any(
            map(is_whole_match, self._support(call, query, surest))
        )
        return call._replace(partial=is_partial, best_hit=as_best_hit(best))

    def _support(self, call: Call, query: Query, region: Region | None = None) -> Iterator[Hit]:
        """The hits in the class, or else those that are no instances and so do not deny it."""

        def is_there(hit: Hit) -> bool:
            return not region or bool((at := hit.query_region) and mostly_overlap(at, region))

        is_hit = False
        for hit in query.hits:
            if call.class_id in (self._classes(hit) or ()):
                is_hit = True
                if is_there(hit):
                    yield hit
        for hit in () if is_hit else query.hits:
            if hit.evalue < SIGNIFICANT and self._classes(hit) is None and is_there(hit):
                yield hit

    def _classes(self, hit: Hit) -> frozenset[str] | None:
        if hit.subject not in self._instances:
            raise _NotLookedUpError
        instance = self._instances[hit.subject]
        if instance is None or instance.private != hit.private:
            return None
        if instance.classes not in self._closures:
            self._closures[instance.classes] = self._view.scheme.closure(instance.classes)
        return self._closures[instance.classes]
