"""Finding past predictions. They are read in pages, so a slow reader blocks nobody."""

from collections import Counter
from collections.abc import Collection, Iterator

from ..records import digest_of
from ..results import Prediction, RunInfo
from .calls import HIT_SHARES
from .connection import Store
from .runs import stored_queries
from .views import JOIN_HIT_NAME

PAGE = 2000


def predictions(
    store: Store,
    run: RunInfo,
    *,
    query: str | None = None,
    sequence: str | None = None,
    class_rows: Collection[int] | None = None,
    confidence: tuple[float, float] | None = None,
) -> Iterator[Prediction]:
    """One run's predictions in input order. `class_rows` are ids in `scheme_class`."""
    wanted = "1"
    if class_rows is not None:
        wanted += f" AND +p.scheme_class_id IN ({','.join(map(str, class_rows))})"
    if confidence:
        wanted += " AND p.confidence BETWEEN ? AND ?"
    context = run.number, run.base, run.version, run.finished or ""
    for ids in _query_pages(store, run.number, query, sequence, class_rows):
        rows = store.rows_in(
            f"""SELECT q.name, coalesce(c.key, ''), coalesce(c.name, ''), p.confidence, q.reason,
                  {HIT_SHARES}, coalesce(c.branch, ''),
                  p.start, p."end", p.partial, q.description, coalesce(hit_name.text, '')
                FROM query q LEFT JOIN prediction p ON p.query_id = q.id
                LEFT JOIN scheme_class c ON c.id = p.scheme_class_id {JOIN_HIT_NAME}
                WHERE +q.run_id = ? AND {wanted} AND q.id IN ({{}}) ORDER BY q.id, p.rank""",
            ids,
            run.number,
            *(confidence or ()),
        )
        for *called, start, end, partial, description, hit_name in rows:
            place = start, end, None if partial is None else bool(partial)
            yield Prediction._make((*called, *context, *place, description, hit_name))


def _query_pages(
    store: Store, run: int, query: str | None, sequence: str | None, classes: Collection[int] | None
) -> Iterator[list[int]]:
    """Ids of the queries worth reading, through the most selective index. Ids follow positions."""
    if query is not None or sequence is not None:
        tests: dict[str, object] = {}
        if query is not None:
            tests["name = ?"] = query
        if sequence is not None:
            tests["sequence_id = (SELECT id FROM sequence WHERE digest = ?)"] = digest_of(sequence)
        sql = f"SELECT id FROM query WHERE +run_id = ? AND {' AND '.join(tests)}"
        yield [number for (number,) in store.rows(sql, run, *tests.values())]
    elif classes is not None:
        edge = "SELECT id FROM query WHERE run_id = ? ORDER BY position"
        done, last = (store.value(f"{edge} {way} LIMIT 1", run) or 0 for way in ("ASC", "DESC"))
        done -= 1
        sql = f"""SELECT query_id FROM prediction INDEXED BY prediction_scheme_class_id
                  WHERE scheme_class_id IN ({",".join(map(str, classes)) or 0})
                  AND query_id > ? AND query_id <= ? ORDER BY query_id LIMIT {PAGE}"""
        while rows := store.rows(sql, done, last):
            yield [number for (number,) in rows]
            (done,) = rows[-1]
    else:
        done = 0
        sql = (
            f"SELECT id FROM query WHERE run_id = ? AND position > ? ORDER BY position LIMIT {PAGE}"
        )
        while rows := store.rows(sql, run, done):
            yield [number for (number,) in rows]
            done += len(rows)


def calls_of(store: Store, run: int, names: Collection[str]) -> dict[str, tuple[str, ...]]:
    """The called classes, sorted, of those of the queries that the run has."""
    found: dict[str, tuple[str, ...]] = {}
    for name, class_id in store.rows_in(
        """SELECT q.name, c.key FROM query q INDEXED BY query_name_run_id
           LEFT JOIN prediction p ON p.query_id = q.id
           LEFT JOIN scheme_class c ON c.id = p.scheme_class_id
           WHERE q.run_id = ? AND q.name IN ({}) ORDER BY q.name, c.key""",
        names,
        run,
    ):
        found[name] = (*found.get(name, ()), class_id) if class_id else ()
    return found


def query_names(store: Store, run: int) -> Iterator[list[str]]:
    """Pages of a run's query names, in input order."""
    for ids in _query_pages(store, run, None, None, None):
        yield [name for (name,) in store.rows_in("SELECT name FROM query WHERE id IN ({})", ids)]


def class_counts(store: Store, run: int) -> Counter[tuple[str, ...]]:
    """Each set of classes called in a run, with its number of queries."""
    counts: Counter[tuple[str, ...]] = Counter()
    for start in range(0, stored_queries(store, run), 50 * PAGE):
        for classes, count in store.rows(
            """SELECT classes, count(*) FROM (
                 SELECT group_concat(c.key, char(31)) AS classes FROM query q
                 JOIN prediction p ON p.query_id = q.id
                 JOIN scheme_class c ON c.id = p.scheme_class_id
                 WHERE q.run_id = ? AND q.position > ? AND q.position <= ? GROUP BY q.position)
               GROUP BY classes""",
            run,
            start,
            start + 50 * PAGE,
        ):
            counts[tuple(classes.split("\x1f"))] += count
    return counts
