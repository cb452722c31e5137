"""The 2003 method's similarity, and its nearest instances through indexed look-ups."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ...evidence.base_view import BaseView
from ...records import Entry, Instance
from ...store import candidates
from ...store.candidates import Profile
from ...store.interning import gist_key
from ...support.annotation_text import description, telling_keywords

NEAR = 0.9
"""Instances within this share of the best similarity have a say."""
_KEYWORDS_ALONE = 0.5
_LEAST_JACCARD = 0.54
"""Keywords alone matter from here: 0.9 of the lowest similarity that gives a class, 0.3."""

Question = tuple[Profile, frozenset[str]]
"""An entry's profile, and the accessions of the instances to ignore."""


class Neighbour(NamedTuple):
    similarity: float
    instance: Instance
    profile: Profile


def profile_of(entry: Entry, words: Collection[str]) -> Profile:
    return Profile(
        description(entry.name, words), gist_key(entry.function), telling_keywords(entry.keywords)
    )


def similarity(a: Profile, b: Profile) -> float:
    shared = len(a.keywords & b.keywords)
    jaccard = shared / (len(a.keywords) + len(b.keywords) - shared) if shared else 0
    same_name = bool(a.description) and a.description == b.description
    same_function = a.function is not None and a.function == b.function
    fixed, weight = ((0, 0.5), (0.5, 0.5), (0.6, 0.4))[same_name + same_function]
    return round(fixed + weight * jaccard, 9)  # so that thresholds fall where the paper puts them


class Neighbours:
    """Serves one batch of questions. Negative and inactive instances take no part."""

    def __init__(self, view: BaseView) -> None:
        self._view, self._content = view, view.content
        self._instances: defaultdict[Profile, set[Instance]] = defaultdict(set)
        self._scored: defaultdict[Profile, dict[Profile, float]] = defaultdict(dict)

    def nearest(self, questions: Collection[Question]) -> dict[Question, list[Neighbour]]:
        """The instances within 0.9 of the best, best first, wherever the best is above 0.3."""
        self._match_texts({profile for profile, _ in questions})
        near = {question: self._near(question) for question in questions}
        # A strong match of name or FUNCTION puts what keywords alone can reach out of the running.
        still_open = [q for q, n in near.items() if not n or NEAR * n[0].similarity < 0.5 + 1e-9]
        self._match_keywords({profile for profile, _ in still_open})
        return near | {question: self._near(question) for question in still_open}

    def similar(
        self, questions: Collection[Question], above: float
    ) -> dict[Question, list[Neighbour]]:
        """All instances above a similarity of 0.3 or more, best first."""
        profiles = {profile for profile, _ in questions}
        self._match_texts(profiles)
        if above < _KEYWORDS_ALONE:
            self._match_keywords(profiles)
        return {question: self._from(question, above + 1e-9) for question in questions}

    def _near(self, question: Question) -> list[Neighbour]:
        profile, ignored = question
        best = max(
            (
                score
                for other, score in self._scored[profile].items()
                if not ignored
                or any(each.accession not in ignored for each in self._instances[other])
            ),
            default=1,
        )
        return self._from(question, round(NEAR * best, 9) - 2e-9)

    def _from(self, question: Question, lowest: float) -> list[Neighbour]:
        profile, ignored = question
        found = [
            Neighbour(score, instance, other)
            for other, score in self._scored[profile].items()
            if score >= lowest
            for instance in self._instances[other]
            if instance.accession not in ignored
        ]
        return sorted(found, key=lambda each: (-each.similarity, each.instance.accession))

    def _match_texts(self, profiles: set[Profile]) -> None:
        names = {each.description for each in profiles if each.description}
        functions = {each.function for each in profiles if each.function}
        by_text: defaultdict[object, list[Profile]] = defaultdict(list)
        for other in self._admit(
            candidates.with_description(self._content, names)
            | candidates.with_function(self._content, functions)
        ):
            for text in filter(None, (other.description, other.function)):
                by_text[text].append(other)
        for profile in profiles:
            self._score(profile, by_text[profile.description] + by_text[profile.function])

    def _match_keywords(self, profiles: set[Profile]) -> None:
        keyword_sets = {profile.keywords for profile in profiles}
        spread = candidates.keyword_spread(self._content, set[str]().union(*keyword_sets))
        # An instance that lacks all of these has too few of the others left to be near.
        rarest = {
            keywords: sorted(keywords, key=lambda keyword: (spread.get(keyword, 0), keyword))[
                : len(keywords) - math.ceil(_LEAST_JACCARD * len(keywords) - 1e-9) + 1
            ]
            for keywords in keyword_sets
        }
        wanted = set[str]().union(*rarest.values())
        with_set = defaultdict(list)
        for other in self._admit(candidates.with_keyword(self._content, wanted)):
            with_set[other.keywords].append(other)
        sets_with = defaultdict(list)
        for others in with_set:
            for keyword in others & wanted:
                sets_with[keyword].append(others)
        close = {
            keywords: [
                other
                for others in set[frozenset[str]]().union(*(sets_with[each] for each in rare))
                if (shared := len(keywords & others))
                >= _LEAST_JACCARD * (len(keywords) + len(others) - shared) - 1e-9
                for other in with_set[others]
            ]
            for keywords, rare in rarest.items()
        }
        for profile in profiles:
            self._score(profile, close[profile.keywords])

    def _admit(self, found: candidates.Candidates) -> set[Profile]:
        profiles = set()
        for stored, profile in found.items():
            instance = self._view.seen(stored)
            if instance and instance.classes and instance.active:
                self._instances[profile].add(instance)
                profiles.add(profile)
        return profiles

    def _score(self, profile: Profile, others: Iterable[Profile]) -> None:
        self._scored[profile].update((other, similarity(profile, other)) for other in others)
