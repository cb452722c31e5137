"""From a method's scores to the classes that are called."""

from collections.abc import Mapping

from ..results import Call
from ..scheme import Scheme
from ..settings import THRESHOLDS, Settings
from .registry import declared


def threshold(settings: Settings) -> float:
    if settings.min_confidence is not None:
        return settings.min_confidence
    return 0 if declared(settings.method).own_levels else THRESHOLDS[settings.accuracy]


def calls(scores: Mapping[str, float], scheme: Scheme, at_least: float) -> tuple[Call, ...]:
    """The most specific classes that reach the threshold, the most confident first, then by id."""
    reached = scheme.most_specific(each for each, score in scores.items() if score >= at_least)
    classes = [scheme[each] for each in sorted(reached, key=lambda each: -scores[each])]
    return tuple(
        Call(each.id, each.name, each.branch, scores[each.id])
        for each in classes
        if each.parents or not each.branch  # the root of an ontology branch says nothing
    )
