"""What was called of a query, or why nothing was, in a biologist's words."""

from collections.abc import Mapping
from typing import NamedTuple

from ..methods.protocol import (
    BELOW_CUTOFFS,
    BELOW_THRESHOLD,
    LOWEST_SCORE,
    NO_HIT,
    NO_SIMILAR_INSTANCE,
)
from ..records import Hit, Instance
from ..results import Outcome
from ..scheme import Scheme, full_title

_NEAR_NEGATIVE = "its closest known relative has no class either"


class Relative(NamedTuple):
    """The best significant hit that is an instance, or else the best significant hit."""

    hit: Hit
    name: str
    instance: Instance | None

    def __str__(self) -> str:
        facts = filter(None, [self.name, f"{self.hit.identity:.0%} identical"])
        return f"{self.hit.subject} ({', '.join(facts)})"


def summary(outcome: Outcome, scheme: Scheme, at_least: float, relative: Relative | None) -> str:
    reason, scores = outcome.verdict.reason, outcome.verdict.scores
    if outcome.calls:
        called = "; ".join(f"{call.class_id} ({call.confidence:.2f})" for call in outcome.calls)
        return f"Called {called}. Grounds: {reason}."
    if outcome.submission.problem:
        return f"Stopped at the input: {reason}."
    if reason == BELOW_CUTOFFS:
        return "Stopped at the cut-offs: no hit has the identity and coverage asked for."
    is_negative = relative and relative.instance and not relative.instance.classes
    negative = f"{_NEAR_NEGATIVE}. That is {relative}." if is_negative else ""
    if reason == BELOW_THRESHOLD:
        also = f" {negative[:1].upper()}{negative[1:]}".rstrip()
        return f"Stopped at the threshold: {_shortfall(scores, scheme, at_least)}.{also}"
    if negative and reason in (NO_HIT, NO_SIMILAR_INSTANCE, _NEAR_NEGATIVE):
        return f"Stopped at the base: {negative}"
    if reason in (NO_HIT, NO_SIMILAR_INSTANCE):
        return _lack_of_relatives(outcome, relative)
    return f"Stopped at the {'base' if reason == _NEAR_NEGATIVE else 'method'}: {reason}."


def _shortfall(scores: Mapping[str, float], scheme: Scheme, at_least: float) -> str:
    """The root of an ontology is never called, so its confidence is beside the point."""
    callable_ = [each for each in scores if scheme[each].parents or not scheme[each].branch]
    if not callable_:
        return f"no class {'below the roots of the ontology ' * bool(scores)}reaches {LOWEST_SCORE}"
    best = min(callable_, key=lambda each: (-scores[each], -scheme.depth(each), each))
    title = full_title(best, scheme[best].name)
    return f"its likeliest class, {title}, has {scores[best]:g}, and a call needs {at_least:g}"


def _lack_of_relatives(outcome: Outcome, relative: Relative | None) -> str:
    if relative and relative.instance:
        return (
            f"Stopped at the base: its closest relative there, {relative}, is too little to go by."
        )
    if relative:
        return f"Stopped at the base: it resembles {relative}, but no relative gives it a class."
    other = "other " * bool(outcome.ignored)
    if outcome.verdict.reason == NO_SIMILAR_INSTANCE:
        return f"Stopped at the base: no {other}protein with a class is clearly like it."
    return f"Stopped at the search: no {other}known protein is clearly related to it."
