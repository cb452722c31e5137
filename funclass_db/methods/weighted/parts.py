"""What a hit to one part of a fused instance says, and where it puts a class in the query."""

from collections.abc import Mapping, Sequence

from ...evidence.homology import significant
from ...records import Hit, Region
from ...scheme import Scheme
from ...support.ranges import common_part, mostly_overlap
from .cases import Case
from .fused_instances import MOSTLY, FusedInstances, Layout, SingleClassHit
from .hit_labels import MIN_DOMAIN, Part

WHOLE = 0.75
"""A hit that covers less of a stretch than this may have missed one of its domains."""
ATTEMPTS = 3
"""How many of a group of like instances are asked where their classes lie."""

Places = Mapping[str, tuple[Region, ...]]


def parts_hit(fused: FusedInstances, cases: Sequence[Case]) -> list[dict[Hit, Part]]:
    """For each query, its hits that stand for less than their whole instance."""
    waiting = [(at, group) for at, case in enumerate(cases) for group in _groups(fused, case)]
    singles = {at: fused.single_class_hits(cases[at].query.hits) for at in dict(waiting)}
    found: list[dict[Hit, Part | None]] = [{} for _ in cases]
    for attempt in range(ATTEMPTS):
        fused.find_homologues(group[attempt].subject for _, group in waiting)
        unsure = []
        for at, group in waiting:
            part = _part(fused, group[attempt], cases[at], singles[at])
            is_settled = not (part and part.unsure)
            if is_settled or not attempt:
                found[at].update(dict.fromkeys(group, part))
            if not is_settled and len(group) > attempt + 1:
                unsure.append((at, group))
        waiting = unsure
    return [{hit: part for hit, part in each.items() if part} for each in found]


def _groups(fused: FusedInstances, case: Case) -> list[list[Hit]]:
    """Instances with the same classes that match the same range are alike there."""
    alone, groups = [], list[list[Hit]]()
    for hit in fused.hits_of(case):
        if hit.subject in fused.given:
            alone.append([hit])
        elif max(hit.subject_start - 1, hit.subject_length - hit.subject_end) >= MIN_DOMAIN:
            for group in groups:
                same = fused.classes[group[0].subject] == fused.classes[hit.subject]
                if same and _same_range(group[0], hit):
                    group.append(hit)
                    break
            else:
                groups.append([hit])
    return alone + groups


def _part(
    fused: FusedInstances, hit: Hit, case: Case, singles: Sequence[SingleClassHit]
) -> Part | None:
    aligned, length = _in_subject(hit), max(hit.subject_length, hit.subject_end)
    # What else this range of the query matches is like this stretch of the instance too.
    further = [
        (_mapped(_in_query(each.hit), _in_query(hit), aligned), each.class_id)
        for each in singles
        if each.instance not in case.banned and _same_range(each.hit, hit)
    ]
    layout = fused.layout(hit, case, further)
    matched = [
        (c, r) for c, each in layout.placed.items() for r in each if mostly_overlap(r, aligned)
    ]
    sure, stretches = {c for c, _ in matched}, [aligned, *(region for _, region in matched)]
    free = layout.free or [Region(1, length)]
    touched = [each for each in free if mostly_overlap(each, aligned)]
    unsure = layout.unplaced if touched else frozenset()
    if unsure and _holds_the_unplaced(layout, free, touched, aligned):
        sure, unsure, stretches = sure | unsure, frozenset(), stretches + touched
    if len(sure) == len(fused.classes[hit.subject]) and hit.subject not in fused.given:
        return None
    extent = Region(min(r.start for r in stretches), max(r.end for r in stretches))
    coverage = aligned.length / (extent.length if sure else length)
    return Part(tuple(sorted(sure)), tuple(sorted(unsure)), coverage)


def _holds_the_unplaced(
    layout: Layout, free: list[Region], touched: list[Region], aligned: Region
) -> bool:
    """Whether the hit covers nearly all the room that they have, or lies in the last one's."""
    room = sum(each.length for each in free)
    if sum(map(aligned.overlap, free)) >= WHOLE * room:
        return True
    is_last = len(layout.unplaced) == 1 and bool(layout.placed and layout.free)
    return is_last and 2 * sum(each.length for each in touched) > room


def narrowed(
    fused: FusedInstances, cases: Sequence[Case], places: Sequence[Places], scheme: Scheme
) -> list[Places]:
    """The regions of each query's classes, cut to what matches their part of a fused instance."""
    guides = [
        _guides(fused, case, each, scheme) if each else {}
        for case, each in zip(cases, places, strict=True)
    ]
    fused.find_homologues(hit.subject for each in guides for hit, _ in each.values())
    return [
        {
            class_id: tuple(
                piece
                for region in regions
                for piece in _pieces(fused, case, region, guide.get((class_id, region)))
            )
            for class_id, regions in each.items()
        }
        if guide
        else each
        for case, each, guide in zip(cases, places, guides, strict=True)
    ]


def _guides(
    fused: FusedInstances, case: Case, places: Places, scheme: Scheme
) -> dict[tuple[str, Region], tuple[Hit, list[str]]]:
    """For a class and a region, the best fused instance there, with its classes below that one."""
    guides: dict[tuple[str, Region], tuple[Hit, list[str]]] = {}
    for hit in significant(fused.hits_of(case)):
        for class_id, regions in places.items():
            if below := [
                each for each in fused.classes[hit.subject] if class_id in scheme.lineage(each)
            ]:
                for region in (each for each in regions if mostly_overlap(each, _in_query(hit))):
                    guides.setdefault((class_id, region), (hit, below))
    return guides


def _pieces(
    fused: FusedInstances, case: Case, region: Region, guide: tuple[Hit, list[str]] | None
) -> list[Region]:
    if guide is None:
        return [region]
    hit, classes = guide
    placed, unplaced, free = fused.layout(hit, case)
    if len(unplaced) == 1 and free:
        placed |= {min(unplaced): [max(free, key=lambda each: each.length)]}
    if not placed.keys() >= set(classes):
        return [region]
    mapped = [_mapped(r, _in_subject(hit), _in_query(hit)) for c in classes for r in placed[c]]
    inside = [common_part(each, region) for each in mapped if mostly_overlap(each, region)]
    return list(dict.fromkeys(inside)) or [region]


def _in_query(hit: Hit) -> Region:
    return Region(*sorted((hit.query_start, hit.query_end)))


def _in_subject(hit: Hit) -> Region:
    return Region(*sorted((hit.subject_start, hit.subject_end)))


def _same_range(one: Hit, other: Hit) -> bool:
    first, second = _in_query(one), _in_query(other)
    return first.overlap(second) >= MOSTLY * max(first.length, second.length)


def _mapped(region: Region, source: Region, target: Region) -> Region:
    """Across an alignment, as if its gaps were spread evenly."""
    scale = target.length / source.length
    return Region(*(target.start + round((each - source.start) * scale) for each in region))
