"""The usual baselines: classes handed on from the hits that are instances."""

from collections import defaultdict
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from ..evidence.base_view import BaseView
from ..evidence.homology import significant, vote_weight
from ..records import ClassScores, Hit, Instance, Query
from ..scheme import Scheme
from ..settings import Settings
from .protocol import LOWEST_SCORE, NO_HIT, NO_SIMILAR_INSTANCE

_SHOWN = 8


class LabelledHit(NamedTuple):
    hit: Hit
    instance: Instance


def labelled_hits(view: BaseView, lists: Sequence[Sequence[Hit]]) -> list[list[LabelledHit]]:
    """Of each list, the significant hits to active instances that have a class."""
    instances = view.instances({hit.subject for hits in lists for hit in hits})
    return [
        [
            LabelledHit(hit, each)
            for hit in significant(hits)
            if (each := instances.get(hit.subject))
            and each.active
            and each.classes
            and each.private == hit.private
        ]
        for hits in lists
    ]


class Vote:
    """A class gets its share of the hits' votes, after Zhang and Freddolino (2024).

    In an ontology each branch votes apart, among the hits that have a term in it.
    """

    revision: ClassVar[int] = 2
    _grounds: ClassVar[str] = "vote of the labelled hits"

    def __init__(self, view: BaseView, settings: Settings) -> None:
        self._view = view
        self._split: dict[tuple[str, ...], dict[str, list[str]]] = {}

    def predict(self, queries: Sequence[Query]) -> list[ClassScores]:
        found = labelled_hits(self._view, [query.hits for query in queries])
        return [self._scored(query, voters) for query, voters in zip(queries, found, strict=True)]

    def _votes(self, voters: list[LabelledHit]) -> list[tuple[LabelledHit, float]]:
        """The hits that count in one branch, each with the confidence that it adds."""
        total = sum(vote_weight(each.hit) for each in voters)
        return [(each, vote_weight(each.hit) / total) for each in voters] if total > 0 else []

    def _scored(self, query: Query, voters: list[LabelledHit]) -> ClassScores:
        by_branch = defaultdict(list)
        for each in voters:
            for branch in self._by_branch(each.instance.classes):
                by_branch[branch].append(each)
        sums: defaultdict[str, float] = defaultdict(float)
        table = []
        for branch, members in sorted(by_branch.items()):
            votes = sorted(self._votes(members), key=lambda vote: -vote[1])
            for each, share in votes:
                for class_id in self._by_branch(each.instance.classes)[branch]:
                    sums[class_id] += share
            shown = votes[: max(_SHOWN // len(by_branch), 1)]
            table += [_row(each, share, branch, self._view.scheme) for each, share in shown]
        scores = {each: round(sums[each], 3) for each in sorted(sums) if sums[each] >= LOWEST_SCORE}
        if not scores:
            return ClassScores(reason=NO_SIMILAR_INSTANCE if significant(query.hits) else NO_HIT)
        return ClassScores(scores, self._grounds, {"Labelled hits": table})

    def _by_branch(self, classes: tuple[str, ...]) -> dict[str, list[str]]:
        if classes not in self._split:
            scheme, split = self._view.scheme, defaultdict(list)
            for class_id in scheme.closure(classes):
                split[scheme[class_id].branch].append(class_id)
            self._split[classes] = dict(split)
        return self._split[classes]


class BestHit(Vote):
    """The classes of the best labelled hit. Confidence rises with its identity from 0.5 to 1."""

    revision = 2
    _grounds = "best labelled hit"

    def _votes(self, voters: list[LabelledHit]) -> list[tuple[LabelledHit, float]]:
        best = min(voters, key=lambda each: (-each.hit.bits, each.hit.subject))
        return [(best, (1 + best.hit.identity) / 2)]


def _row(voter: LabelledHit, share: float, branch: str, scheme: Scheme) -> dict[str, object]:
    classes = [each for each in voter.instance.classes if scheme[each].branch == branch]
    return {
        "instance": voter.instance.accession,
        "bits": round(voter.hit.bits),
        "identity": round(voter.hit.identity, 2),
        "confidence added": round(share, 3),
        "classes": "; ".join(classes[:_SHOWN]),
    }
