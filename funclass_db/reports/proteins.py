"""A run's proteins as a report lists them, with their explanations in compressed blocks."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

from .. import progress
from ..classify.explain import Explanation
from ..run import Run
from ..support.batching import batched
from .page import packed

BLOCK = 1000
"""Explanations that the page unpacks at once."""


class Listing(NamedTuple):
    rows: list[tuple[object, ...]]
    """Name, description, calls (pairs of class number and confidence), reason, hit, identity."""
    blocks: list[str]
    explained: int


def listing(run: Run, class_numbers: Mapping[str, int], most: int, room: int) -> Listing:
    """The first `most` proteins, and explanations for as many of them as fit in `room` bytes."""
    listed = min(most, run.info.queries)
    blocks: list[str] = []
    descriptions: list[str] = []
    for batch in batched(islice(run.explanations(), listed), BLOCK):
        block = packed(_by_column(batch))
        if (room := room - len(block)) < 0:
            break
        blocks.append(block)
        descriptions += (each.description for each in batch)
        progress.report(f"Reporting on run {run.number}", len(descriptions), listed)
    explained = len(descriptions)
    if explained < listed:
        rest = islice(run.outcomes(), explained, listed)
        descriptions += (each.submission.description for each in rest)
    return Listing(list(_rows(run, descriptions, class_numbers)), blocks, explained)


def _rows(
    run: Run, descriptions: Sequence[str], class_numbers: Mapping[str, int]
) -> Iterator[tuple[object, ...]]:
    by_query = groupby(run, key=lambda each: each.query)
    for description, (name, group) in zip(descriptions, by_query, strict=False):
        first, *_ = predictions = list(group)
        calls = [(class_numbers[p.class_id], p.confidence) for p in predictions if p.class_id]
        identity = first.identity and round(first.identity, 2)
        yield name, description, calls, first.reason, first.best_hit, identity


def _by_column(explanations: Sequence[Explanation]) -> dict[str, object]:
    """Tables of one kind are joined and stored by column, which compresses far better.

    Each protein's `parts` say which rows are its own: pairs of kind and number of rows.
    """
    kinds: dict[tuple[str, tuple[str, ...]], tuple[int, list[Mapping[str, Any]]]] = {}
    parts = []
    for explanation in explanations:
        own = []
        for title, records in explanation.tables.items():
            kind, joined = kinds.setdefault((title, columns_of(records)), (len(kinds), []))
            joined += records
            own.append((kind, len(records)))
        parts.append(own)
    return {
        "summaries": [each.summary for each in explanations],
        "parts": parts,
        "kinds": [
            (title, columns, _without_repeats([[r.get(c) for r in joined] for c in columns]))
            for (title, columns), (_, joined) in kinds.items()
        ],
    }


def _without_repeats(columns: list[list[Any]]) -> list[list[Any]]:
    """A column that follows from the first, as a class's name does from its id, is cut down to
    one value for each distinct key.
    """
    if not columns or not all(isinstance(key, str) for key in columns[0]):
        return columns
    keys, *others = columns
    shortened = [keys]
    for values in others:
        by_key = dict(zip(keys, values, strict=True))
        follows = [by_key[key] for key in keys] == values
        shortened.append(list(by_key.values()) if follows else values)
    return shortened


def columns_of(records: Sequence[Mapping[str, Any]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(column for record in records for column in record))
