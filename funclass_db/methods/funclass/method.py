"""The class of each hit from its nearest instances, and the vote of the hits."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...evidence.base_view import BaseView
from ...evidence.homology import best_of_each_subject
from ...records import ClassScores, Hit, Query
from ...scheme import Scheme
from ...settings import Settings
from ...store.candidates import Profile
from ..protocol import NO_HIT, NO_SIMILAR_INSTANCE
from .neighbours import Neighbour, Neighbours, profile_of

STRICT_EVALUE = 1e-14
LENIENT_EVALUE = 1e-3
SMALLEST_EVALUE = 1e-180
LEAST_SIMILARITY = {"high": 0.5, "medium": 0.3, "low": 0.3}

_SHOWN_HITS = 8
_SHOWN_INSTANCES = 3


class Assignment(NamedTuple):
    """The class of one entry. It is empty when no instance is similar enough."""

    class_id: str
    share: float
    levels_cut: int
    near: Sequence[Neighbour]


class Funclass:
    revision = 2

    def __init__(self, view: BaseView, settings: Settings) -> None:
        self._view, self._settings = view, settings
        self._least = LEAST_SIMILARITY[settings.accuracy]

    def predict(self, queries: Sequence[Query]) -> list[ClassScores]:
        view, words = self._view, self._view.content.words
        voters = [() if query.entry else self._voting_hits(query.hits) for query in queries]
        entries = view.subjects(hit for each in voters for hit in each)
        profiles = {key: profile_of(entry, words) for key, entry in entries.items()}
        subjects = [
            [profile_of(query.entry, words)]
            if query.entry
            else [profiles[hit.subject, hit.private] for hit in each]
            for query, each in zip(queries, voters, strict=True)
        ]
        ignored: Sequence[frozenset[str]] = [frozenset()] * len(queries)
        if self._settings.ignore_same:
            ignored = view.same_instances(queries)
        asked = {(p, same) for each, same in zip(subjects, ignored, strict=True) for p in each}
        assigned = {
            question: self._assign(near)
            for question, near in Neighbours(view).nearest(asked).items()
        }
        return [
            self._of_entry(own[0], assigned[own[0], same])
            if query.entry
            else self._of_hits(query, each, own, [assigned[profile, same] for profile in own])
            for query, each, own, same in zip(queries, voters, subjects, ignored, strict=True)
        ]

    def _voting_hits(self, hits: Sequence[Hit]) -> Sequence[Hit]:
        hits = best_of_each_subject(hits)
        if self._settings.accuracy == "low":
            return hits
        strict = [hit for hit in hits if hit.evalue < STRICT_EVALUE]
        return strict or [hit for hit in hits if hit.evalue < LENIENT_EVALUE]

    def _weight(self, hit: Hit) -> int:
        if self._settings.accuracy == "low":
            return 1
        return -math.floor(math.log10(max(hit.evalue, SMALLEST_EVALUE)) + 1e-9)

    def _assign(self, near: Sequence[Neighbour]) -> Assignment:
        if not near or near[0].similarity <= self._least:
            return Assignment("", 0, 0, near)
        labels = [each.instance.classes for each in near]
        return Assignment(*agreed_class(labels, self._view.scheme), near)

    def _of_entry(self, profile: Profile, found: Assignment) -> ClassScores:
        evidence = {
            "Entry": [{"description": profile.description, **self._outcome(found)}],
            "Near instances": [
                _match(profile, each) for each in found.near[: 3 * _SHOWN_INSTANCES]
            ],
        }
        if not found.class_id:
            return ClassScores({}, NO_SIMILAR_INSTANCE, evidence)
        return ClassScores(self._scores(found.class_id, found.share), "similar instances", evidence)

    def _of_hits(
        self, query: Query, hits: Sequence[Hit], profiles: list[Profile], found: list[Assignment]
    ) -> ClassScores:
        if not hits:
            weak = [{"step": f"no hit has an E-value below {LENIENT_EVALUE}"}]
            return ClassScores({}, NO_HIT, {"Stopped": weak} if query.hits else {})
        votes: Counter[str] = Counter()
        for hit, each in zip(hits, found, strict=True):
            if each.class_id:
                votes[each.class_id] += self._weight(hit)
        ranked = _ranked(votes, self._view.scheme)
        # Hits that voted are the ones worth the room.
        shown = sorted(zip(hits, profiles, found, strict=True), key=lambda row: not row[2].class_id)
        del shown[_SHOWN_HITS:]
        evidence = {
            "Classes of the hits": [
                {"hit": hit.subject, "description": profile.description, **self._outcome(each)}
                | {"votes": self._weight(hit) if each.class_id else 0}
                for hit, profile, each in shown
            ],
            "Instances behind the hits": [
                {"hit": hit.subject, **_match(profile, neighbour)}
                for hit, profile, each in shown
                for neighbour in each.near[:_SHOWN_INSTANCES]
            ],
            "Votes": [{"class": each, "votes": votes[each]} for each in ranked[:_SHOWN_HITS]],
        }
        if not votes:
            return ClassScores({}, NO_SIMILAR_INSTANCE, evidence)
        share = votes[ranked[0]] / votes.total()
        return ClassScores(self._scores(ranked[0], share), "vote of the hits", evidence)

    def _scores(self, class_id: str, confidence: float) -> dict[str, float]:
        return dict.fromkeys(sorted(self._view.scheme.lineage(class_id)), round(confidence, 3))

    def _outcome(self, found: Assignment) -> dict[str, str]:
        if not found.class_id:
            how = f"no instance is more than {self._least} similar"
        else:
            how = f"{found.share:.0%} of {len(found.near)} near instances"
            if found.levels_cut:
                how += f", generalised by {found.levels_cut} level(s)"
        return {"class": found.class_id, "how": how}


def agreed_class(labels: Sequence[Sequence[str]], scheme: Scheme) -> tuple[str, float, int]:
    """The class that half the instances share, its share, and how many levels had to be cut."""
    groups = [(set(classes), count) for classes, count in Counter(map(tuple, labels)).items()]
    deepest = max(scheme.depth(each) for classes, _ in groups for each in classes)
    for level in range(deepest, 0, -1):
        counts: Counter[str] = Counter()
        for classes, count in groups:
            counts.update(dict.fromkeys(classes, count))
        best = _ranked(counts, scheme)[0]
        if 2 * counts[best] >= len(labels) or level == 1:
            break
        for classes, _ in groups:
            cut = {each for each in classes if scheme.depth(each) == level}
            classes -= cut
            classes.update(parent for each in cut for parent in scheme[each].parents)
    return best, counts[best] / len(labels), deepest - level


def _ranked(counts: Counter[str], scheme: Scheme) -> list[str]:
    """Ties go to the deeper class, then to the first id."""
    return sorted(counts, key=lambda each: (-counts[each], -scheme.depth(each), each.casefold()))


def _match(profile: Profile, neighbour: Neighbour) -> dict[str, object]:
    other = neighbour.profile
    same = {
        "name": profile.description and profile.description == other.description,
        "FUNCTION": profile.function and profile.function == other.function,
    }
    return {
        "instance": neighbour.instance.accession,
        "similarity": round(neighbour.similarity, 3),
        "identical": ", ".join(field for field, is_same in same.items() if is_same),
        "shared keywords": ", ".join(sorted(profile.keywords & other.keywords)),
        "classes": "; ".join(neighbour.instance.classes[:_SHOWN_INSTANCES]),
    }
