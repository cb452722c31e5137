"""How much of a run has each set of calls. A record that is no usable protein does not count."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from ..results import Sample
from .connection import Store
from .samples import positions

Tally = dict[tuple[str, ...], float]
"""By the classes called; the empty set is that of the proteins without a call."""

_PAGE = 50_000
# The LIMIT keeps SQLite from looking the calls up again for each of a protein's abundances.
_PROTEINS = """(SELECT q.id, q.sample_id,
                  (SELECT group_concat(c.key, char(31)) FROM prediction p
                   JOIN scheme_class c ON c.id = p.scheme_class_id WHERE p.query_id = q.id) AS calls
                FROM query q WHERE q.run_id = ? AND q.position > ? AND q.position <= ?
                AND q.problem = '' LIMIT -1)"""
_BY_SAMPLE = f"""SELECT (SELECT name FROM sample WHERE id = sample_id), calls, count(*)
                 FROM {_PROTEINS} GROUP BY sample_id, calls"""
_BY_COLUMN = f"""SELECT (SELECT name FROM abundance_column WHERE id = column_id), calls, {{}}
                 FROM {_PROTEINS} q CROSS JOIN abundance a ON a.query_id = q.id
                 GROUP BY column_id, calls"""


def proteins(store: Store, run: int, sample: Sample | None) -> Counter[tuple[str, ...]]:
    """In all the samples together."""
    counts = Counter[tuple[str, ...]]()
    for each in proteins_by_sample(store, run, sample).values():
        counts.update(each)
    return counts


def proteins_by_sample(store: Store, run: int, sample: Sample | None) -> dict[str, Tally]:
    return _tallies(_rows(store, _BY_SAMPLE, run, sample))


def proteins_by_column(store: Store, run: int, sample: Sample | None) -> dict[str, Tally]:
    """Those with an abundance above 0."""
    return _tallies(_rows(store, _BY_COLUMN.format("count(*)"), run, sample))


def abundances_by_column(store: Store, run: int, sample: Sample | None) -> dict[str, Tally]:
    return _tallies(_rows(store, _BY_COLUMN.format("sum(a.value)"), run, sample))


def _rows(store: Store, sql: str, run: int, sample: Sample | None) -> Iterator[tuple[Any, ...]]:
    wanted = positions(store, run, sample)
    for done in wanted[::_PAGE]:
        yield from store.rows(sql, run, done, min(done + _PAGE, wanted.stop))


def _tallies(rows: Iterator[tuple[Any, ...]]) -> dict[str, Tally]:
    tallies: defaultdict[str, Tally] = defaultdict(dict)
    sets: dict[str | None, tuple[str, ...]] = {None: ()}
    for name, calls, amount in rows:
        if calls not in sets:
            sets[calls] = tuple(sorted(calls.split("\x1f")))
        tally, classes = tallies[name], sets[calls]
        tally[classes] = tally.get(classes, 0) + amount
    return dict(tallies)
