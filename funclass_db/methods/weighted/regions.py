"""Cut a query where its hits part ways, so that classes compete only where their hits overlap."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ...evidence.homology import SIGNIFICANT, length_of
from ...records import Hit, Region
from ...support.ranges import mostly_overlap
from .cases import Case
from .fused_instances import FusedInstances
from .parts import parts_hit

MAX_SHARED = 0.3
"""A hit marks a region of its own if better hits cover no more than this share of it."""
SHORTEST = 20
"""Fewer residues than this match nothing but by chance."""


class RegionCase(NamedTuple):
    query: int
    """The place of the case that it was cut from."""
    region: Region
    case: Case


def region_cases(fused: FusedInstances, cases: Sequence[Case]) -> list[RegionCase]:
    """Each query's regions as cases of their own. Most queries are one region."""
    found = []
    for place, (case, parts) in enumerate(zip(cases, parts_hit(fused, cases), strict=True)):
        regions = _regions(case.query.hits, length_of(case.query))
        for region in regions:
            of_subject = {  # reversed, so that a subject's best alignment wins
                hit.subject: parts[hit]
                for hit in (reversed(case.query.hits) if parts else ())
                if hit in parts and mostly_overlap(region, Region(hit.query_start, hit.query_end))
            }
            posed = case._replace(parts=of_subject)
            if len(regions) > 1:
                query = case.query.with_hits(_within(case.query.hits, region))
                posed = posed._replace(query=query, is_cut=True)
            found.append(RegionCase(place, region, posed))
    return found


def _regions(hits: Sequence[Hit], length: int) -> list[Region]:
    """They cover the query, and meet half way between the best hits of neighbouring ranges."""
    marked: list[Region] = []
    for hit in hits:
        if hit.evalue < SIGNIFICANT and (aligned := hit.query_region):
            holds_one = any(aligned.overlap(each) == each.length for each in marked)
            if sum(map(aligned.overlap, marked)) <= MAX_SHARED * aligned.length and not holds_one:
                marked.append(aligned)
                if length - sum(each.length for each in marked) < SHORTEST:
                    break
    ends = [(left.end + right.start) // 2 for left, right in pairwise(sorted(marked))]
    return [Region(before + 1, end) for before, end in pairwise([0, *ends, length])]


def _within(hits: Sequence[Hit], region: Region) -> tuple[Hit, ...]:
    """The hits as if the region were the whole query. One that reaches beyond it is cut to size."""
    kept = []
    for hit in hits:
        aligned, subject = hit.query_region, hit.subject_region
        if aligned and subject and mostly_overlap(aligned, region):
            share = aligned.overlap(region) / aligned.length
            lost = int(subject.length * (1 - share))
            cut = hit._replace(
                bits=hit.bits * share,
                length=round(hit.length * share),
                query_start=1,
                query_end=aligned.overlap(region),
                query_length=region.length,
                subject_start=subject.start,
                subject_end=subject.end - lost,
                subject_length=max(hit.subject_length - lost, 0),
            )
            kept.append(cut)
    return tuple(sorted(kept, key=lambda hit: -hit.bits))
