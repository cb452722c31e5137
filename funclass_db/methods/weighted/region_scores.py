"""Which classes are judged by region, and a query's scores from those of its regions."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from ...evidence.base_view import BaseView
from ...records import ClassScores, Region
from ...scheme import Scheme
from .base_arrays import BaseArrays
from .cases import Case
from .fused_instances import FusedInstances
from .parts import narrowed
from .regions import region_cases
from .scope import Scope

_FUNCTION = "molecular_function"
_GO_BRANCHES = frozenset({_FUNCTION, "biological_process", "cellular_component"})


def regional_classes(view: BaseView, base: BaseArrays, scope: Scope) -> frozenset[str]:
    """An activity or a family lies in a domain. A location or a pathway has the whole protein.

    Where the scheme does not say which it holds, classes of unrelated proteins are taken to be of
    the second kind.
    """
    branch_of = dict(zip(base.class_ids, base.branch_of.tolist(), strict=True))
    one_of_each = {branch: each for each, branch in branch_of.items()}
    names = {branch: view.scheme[each].branch for branch, each in one_of_each.items()}
    if _GO_BRANCHES.intersection(names.values()):
        return frozenset(each for each, branch in branch_of.items() if names[branch] == _FUNCTION)
    is_regional = view.scheme.notation == "ec" or bool(view.content.regions)
    is_regional |= view.label_source != "location" and scope.holds_families(base)
    return frozenset(branch_of if is_regional else ())


def scores_by_region(
    cases: Sequence[Case],
    score: Callable[[Sequence[Case]], list[ClassScores]],
    fused: FusedInstances,
    regional: Collection[str] | None,
    threshold: float,
    scheme: Scheme,
) -> list[ClassScores]:
    """`regional` is None if every class is."""
    posed = region_cases(fused, cases)
    scored = score([each.case for each in posed])
    by_query = [
        [(each.region, scores) for each, scores in group]
        for _, group in groupby(zip(posed, scored, strict=True), lambda pair: pair[0].query)
    ]
    cut = [at for at, each in enumerate(by_query) if len(each) > 1]
    wholes = (
        {} if regional is None else dict(zip(cut, score([cases[at] for at in cut]), strict=True))
    )
    results = []
    for at, found in enumerate(by_query):
        joined = _joined(found) if len(found) > 1 else found[0][1]
        if regional is not None and at in wholes:
            joined = _with_whole(joined, wholes[at], regional)
        reached = (c for c, each in joined.scores.items() if each >= threshold)
        called = scheme.most_specific(c for c in reached if regional is None or c in regional)
        results.append(replace(joined, regions={c: _places(c, found, threshold) for c in called}))
    places = narrowed(fused, cases, [each.regions for each in results], scheme)
    return [replace(each, regions=new) for each, new in zip(results, places, strict=True)]


def _places(
    class_id: str, found: Sequence[tuple[Region, ClassScores]], threshold: float
) -> tuple[Region, ...]:
    ranked = sorted((-each.scores.get(class_id, -1), region) for region, each in found)
    return tuple(region for score, region in ranked if -score >= threshold)


def _joined(found: Sequence[tuple[Region, ClassScores]]) -> ClassScores:
    """Each class has the score of its best region."""
    scores: dict[str, float] = {}
    tables: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    for region, each in found:
        scores |= {c: score for c, score in each.scores.items() if score > scores.get(c, 0)}
        for title, rows in each.evidence.items():
            tables[title] += [row | {"residues": f"{region.start}-{region.end}"} for row in rows]
    _, surest = max(found, key=lambda pair: max(pair[1].scores.values(), default=0))
    return ClassScores(scores, surest.reason, dict(tables))


def _with_whole(joined: ClassScores, whole: ClassScores, regional: Collection[str]) -> ClassScores:
    """The classes that are not regional are as the whole protein has them."""
    scores = {c: score for c, score in joined.scores.items() if c in regional}
    scores |= {c: score for c, score in whole.scores.items() if c not in regional}
    tables = {
        title: [row for row in joined.evidence.get(title, ()) if row["class"] in regional]
        + [
            row | {"residues": "all"}
            for row in whole.evidence.get(title, ())
            if row["class"] not in regional
        ]
        for title in {**whole.evidence, **joined.evidence}
    }
    reason = whole.reason if whole.scores else joined.reason
    return ClassScores(scores, reason, {title: rows for title, rows in tables.items() if rows})
