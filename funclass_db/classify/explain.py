"""Why a stored prediction is what it is. All of it comes from what the run has pinned."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import NotFoundError
from ..methods.calling import threshold
from ..methods.protocol import (
    BELOW_CUTOFFS,
    BELOW_THRESHOLD,
    LOWEST_SCORE,
    NO_HIT,
    NO_SIMILAR_INSTANCE,
)
from ..records import Hit
from ..results import Call, Outcome, RunInfo
from ..scheme import Scheme
from ..store import outcomes, runs
from ..store.connection import Store
from ..store.reference import Reference
from ..support.batching import batched

SHOWN_HITS = 10
SHOWN_CLASSES = 15


@dataclass(frozen=True)
class Explanation:
    query: str
    description: str
    calls: tuple[Call, ...]
    reason: str
    summary: str
    """One sentence: what was called, or which step stopped the query."""
    tables: Mapping[str, Sequence[Mapping[str, Any]]]
    """The classes' confidence at each level, the hits, and the method's own evidence."""


def explain(store: Store, run: RunInfo, query: str) -> Explanation:
    found = outcomes.outcome(store, run.number, query)
    if found is None:
        raise NotFoundError(
            f"query in run {run.number} named", query, outcomes.names_like(store, run.number, query)
        )
    return next(_explained(store, run, [found]))


def explanations(store: Store, run: RunInfo) -> Iterator[Explanation]:
    return _explained(store, run, outcomes.outcomes(store, run.number, with_hits=True))


def _explained(store: Store, run: RunInfo, stored: Iterable[Outcome]) -> Iterator[Explanation]:
    scheme = runs.scheme_of(store, run)
    reference = None if runs.is_side_file(store) else Reference(store, run.snapshot)
    for batch in batched(stored, outcomes.PAGE):
        hits = [_hits_that_counted(each) for each in batch]
        subjects = {hit.subject for each in hits for hit in each if not hit.private}
        titles = reference.titles(subjects) if reference else {}
        for outcome, shown in zip(batch, hits, strict=True):
            tables = {
                "Confidence at each level": _levels(outcome, scheme),
                "Hits": [_hit_row(hit, titles) for hit in shown],
                "Domains": [{"InterPro": each} for each in outcome.submission.domains or ()],
                **outcome.verdict.evidence,
            }
            yield Explanation(
                outcome.submission.name,
                outcome.submission.description,
                outcome.calls,
                outcome.verdict.reason,
                _summary(outcome, run),
                {title: rows for title, rows in tables.items() if rows},
            )


def _hits_that_counted(outcome: Outcome) -> list[Hit]:
    hits = sorted(outcome.hits + outcome.own_hits, key=lambda hit: -hit.bits)
    return [hit for hit in hits if hit.subject not in outcome.ignored][:SHOWN_HITS]


def _hit_row(hit: Hit, titles: Mapping[str, tuple[str, str]]) -> dict[str, Any]:
    name, organism = (
        ("the base's own protein", "") if hit.private else titles.get(hit.subject, ("", ""))
    )
    return {
        "hit": hit.subject,
        "name": name.partition(" (")[0],
        "organism": organism.partition(" (")[0],
        "E-value": f"{hit.evalue:.1e}",
        "bits": round(hit.bits),
        "identity": round(hit.identity, 2),
        "query coverage": hit.query_coverage and round(hit.query_coverage, 2),
        "hit coverage": hit.subject_coverage and round(hit.subject_coverage, 2),
    }


def _levels(outcome: Outcome, scheme: Scheme) -> list[dict[str, Any]]:
    """The calls, their ancestors, and the likeliest classes that fell short."""
    scores, called = outcome.verdict.scores, {call.class_id for call in outcome.calls}
    reached = scheme.closure(called)
    # In an ontology the ancestors run to dozens; the deepest are the ones that tell something.
    above = sorted(reached - called, key=lambda each: (-scheme.depth(each), each))[:SHOWN_CLASSES]
    short = sorted(scores.keys() - reached, key=lambda each: (-scores[each], each))[:5]
    return [
        {
            "class": each,
            "name": scheme[each].name,
            "level": scheme.depth(each),
            "confidence": scores[each],
            "status": "called"
            if each in called
            else "implied"
            if each in reached
            else "not called",
        }
        for each in sorted(
            {*called, *above, *short}, key=lambda c: (-scores[c], scheme.depth(c), c)
        )
    ]


def _summary(outcome: Outcome, run: RunInfo) -> str:
    reason, scores = outcome.verdict.reason, outcome.verdict.scores
    if outcome.calls:
        called = "; ".join(f"{call.class_id} ({call.confidence:.2f})" for call in outcome.calls)
        return f"Called {called}. Grounds: {reason}."
    if outcome.submission.problem:
        return f"Stopped at the input: {reason}."
    if reason == BELOW_THRESHOLD and scores:
        return (
            f"Stopped at the threshold: no telling class reaches {threshold(run.settings)}"
            f" (the highest confidence is {max(scores.values()):.2f})."
        )
    steps = {
        BELOW_THRESHOLD: f"Stopped at the threshold: no class reaches {LOWEST_SCORE}.",
        BELOW_CUTOFFS: "Stopped at the cut-offs: no hit has the identity and coverage asked for.",
        NO_HIT: "Stopped at the search: no hit is strong enough to use.",
        NO_SIMILAR_INSTANCE: "Stopped at the base: no instance is similar enough.",
    }
    return steps.get(reason, f"Stopped at the method: {reason}.")
