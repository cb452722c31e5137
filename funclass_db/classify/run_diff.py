"""How the calls of two runs differ."""

from collections.abc import Iterator
from typing import NamedTuple

from ..results import Sample, qualified
from ..store import outcomes, predictions
from ..store.connection import Store

Change = tuple[str, str, tuple[str, ...], tuple[str, ...]]
"""A query, what became of it, and its classes before and after."""


class Side(NamedTuple):
    store: Store
    run: int
    samples: list[Sample]

    def ids_are_unique(self) -> bool:
        return not (self.samples[1:] and outcomes.names_repeat(self.store, self.run))


def changed_calls(ours: Side, theirs: Side) -> Iterator[Change]:
    """Queries are matched by id; where an id repeats in either run, by sample too."""
    if ours.ids_are_unique() and theirs.ids_are_unique():
        parts = (each.samples[0] if len(each.samples) == 1 else None for each in (ours, theirs))
        yield from _between(ours, theirs, *parts)
        return
    before, after = ({each.name: each for each in side.samples} for side in (ours, theirs))
    for name in before | after:
        if name in before and name in after:
            changes = _between(ours, theirs, before[name], after[name])
        else:
            changes = (
                _only_in(ours, before[name])
                if name in before
                else _only_in(theirs, after[name], is_second=True)
            )
        yield from ((qualified(name, each[0]), *each[1:]) for each in changes)


def _between(
    ours: Side, theirs: Side, one: Sample | None, other: Sample | None
) -> Iterator[Change]:
    first, second = (ours.store, ours.run, one), (theirs.store, theirs.run, other)
    for names in predictions.query_names(*first):
        before, after = (predictions.calls_of(*side, names) for side in (first, second))
        for name in names:
            old, new = before[name], after.get(name)
            if new is None:
                yield name, f"only in run {ours.run}", old, ()
            elif old != new:
                yield name, "changed" if old and new else "lost" if old else "gained", old, new
    for names in predictions.query_names(*second):
        before = predictions.calls_of(*first, names)
        extra = [name for name in names if name not in before]
        after = predictions.calls_of(*second, extra)
        yield from ((name, f"only in run {theirs.run}", (), after[name]) for name in extra)


def _only_in(side: Side, sample: Sample, *, is_second: bool = False) -> Iterator[Change]:
    for names in predictions.query_names(side.store, side.run, sample):
        calls = predictions.calls_of(side.store, side.run, sample, names)
        for name in names:
            before, after = ((), calls[name]) if is_second else (calls[name], ())
            yield name, f"only in run {side.run}", before, after
