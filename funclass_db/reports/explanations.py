"""Explanations in compressed blocks, which the page unpacks when a row is opened."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..classify.explain import Explanation, Track
from ..formats.output.tables import columns_and_rows
from ..support.batching import batched
from .page import packed

BLOCK = 250
"""Explanations in a block. More compress better, but a sample with little room would get none."""


def blocks_within(
    explanations: Iterable[Explanation], room: int
) -> Iterator[tuple[Sequence[Explanation], str]]:
    """The first explanations, and their block, for as many blocks as fit in `room` bytes."""
    for batch in batched(explanations, BLOCK):
        block = packed(_by_column(batch))
        if (room := room - len(block)) < 0:
            return
        yield batch, block


def _by_column(explanations: Sequence[Explanation]) -> dict[str, object]:
    """Tables of one kind are joined and stored by column, which compresses far better.

    Each protein's `parts` say which rows are its own: pairs of kind and number of rows.
    Its tracks come first, as a table with no title.
    """
    kinds: dict[tuple[str, tuple[str, ...]], tuple[int, list[Sequence[Any]]]] = {}
    parts = []
    for explanation in explanations:
        own = []
        tracks = list(map(_track_record, explanation.tracks))
        for title, records in [("", tracks), *explanation.tables.items()]:
            columns, rows = columns_and_rows(records)
            kind, joined = kinds.setdefault((title, tuple(columns)), (len(kinds), []))
            joined += rows
            own.append((kind, len(records)))
        parts.append(own)
    return {
        "summaries": [each.summary for each in explanations],
        "lengths": [each.length for each in explanations],
        "parts": parts,
        "kinds": [
            (title, columns, _without_repeats(list(zip(*joined, strict=True))))
            for (title, columns), (_, joined) in kinds.items()
        ],
    }


def _track_record(track: Track) -> Mapping[str, object]:
    kind, key, name, regions, score = track
    return {
        "id": key,
        "name": name,
        "kind": kind,
        "score": score,
        "regions": [*map(tuple, regions)],
    }


def _without_repeats(columns: Sequence[Sequence[Any]]) -> Sequence[Sequence[Any]]:
    """A column that follows from the first, as a class's name does from its id, is cut down to
    one value for each distinct key.
    """
    if not columns or not all(isinstance(key, str) for key in columns[0]):
        return columns
    keys, *others = columns
    shortened = [keys]
    for values in others:
        by_key = dict(zip(keys, values, strict=True))
        follows = [by_key[key] for key in keys] == list(values)
        shortened.append(list(by_key.values()) if follows else values)
    return shortened
