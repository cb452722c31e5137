"""Finding past predictions. They are read in pages, so a slow reader blocks nobody."""

from collections.abc import Collection, Iterator

from ..records import digest_of
from ..results import Prediction, RunInfo, Sample
from .calls import HIT_SHARES
from .connection import Store
from .samples import positions
from .views import JOIN_HIT_NAME

PAGE = 2000
_CONTEXT = Prediction._fields.index("run")
_PARTIAL = _CONTEXT + 2
"""In a row as it is read, which lacks what all the predictions of a run share."""


def predictions(
    store: Store,
    run: RunInfo,
    sample: Sample | None = None,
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
    within = positions(store, run.number, sample)
    for ids in _query_pages(store, run.number, within, query, sequence, class_rows):
        rows = store.rows_in(
            f"""SELECT q.name, coalesce(c.key, ''), coalesce(c.name, ''), p.confidence, q.reason,
                  {HIT_SHARES}, coalesce(c.branch, ''),
                  p.start, p."end", p.partial, q.description, coalesce(hit_name.text, ''),
                  m.name, coalesce(g.contig, ''), g.start, g."end", g.strand
                FROM query q CROSS JOIN sample m ON m.id = q.sample_id
                LEFT JOIN gene g ON g.query_id = q.id LEFT JOIN prediction p ON p.query_id = q.id
                LEFT JOIN scheme_class c ON c.id = p.scheme_class_id {JOIN_HIT_NAME}
                WHERE +q.run_id = ? AND {wanted} AND q.id IN ({{}}) ORDER BY q.id, p.rank""",
            ids,
            run.number,
            *(confidence or ()),
        )
        for row in rows:
            partial = None if row[_PARTIAL] is None else bool(row[_PARTIAL])
            place = *row[_CONTEXT:_PARTIAL], partial
            yield Prediction._make((*row[:_CONTEXT], *context, *place, *row[_PARTIAL + 1 :]))


def _query_pages(
    store: Store,
    run: int,
    within: range,
    query: str | None = None,
    sequence: str | None = None,
    classes: Collection[int] | None = None,
) -> Iterator[list[int]]:
    """Ids of the queries worth reading, through the most selective index. Ids follow positions."""
    if query is not None or sequence is not None:
        tests: dict[str, object] = {"+position > ?": within.start, "+position <= ?": within.stop}
        if query is not None:
            tests["name = ?"] = query
        if sequence is not None:
            tests["sequence_id = (SELECT id FROM sequence WHERE digest = ?)"] = digest_of(sequence)
        sql = f"SELECT id FROM query WHERE +run_id = ? AND {' AND '.join(tests)}"
        yield [number for (number,) in store.rows(sql, run, *tests.values())]
    elif classes is not None:
        edge = "SELECT id FROM query WHERE run_id = ? AND position = ?"
        done, last = (store.value(edge, run, at) or 0 for at in (within.start + 1, within.stop))
        done -= 1
        sql = f"""SELECT query_id FROM prediction INDEXED BY prediction_scheme_class_id
                  WHERE scheme_class_id IN ({",".join(map(str, classes)) or 0})
                  AND query_id > ? AND query_id <= ? ORDER BY query_id LIMIT {PAGE}"""
        while rows := store.rows(sql, done, last):
            yield [number for (number,) in rows]
            (done,) = rows[-1]
    else:
        sql = """SELECT id FROM query WHERE run_id = ? AND position > ? AND position <= ?
                 ORDER BY position"""
        for done in within[::PAGE]:
            yield [
                number for (number,) in store.rows(sql, run, done, min(done + PAGE, within.stop))
            ]


def calls_of(
    store: Store, run: int, sample: Sample | None, names: Collection[str]
) -> dict[str, tuple[str, ...]]:
    """The called classes, sorted, of those of the queries that the run or its `sample` has."""
    found: dict[str, tuple[str, ...]] = {}
    within = positions(store, run, sample)
    # The whole key of the index, or ids that repeat would be read once for every sample.
    own = "AND q.sample_id = (SELECT sample_id FROM query WHERE run_id = ?1 AND position = ?2)"
    for name, class_id in store.rows_in(
        f"""SELECT q.name, c.key FROM query q INDEXED BY query_name_run_id_sample_id
            LEFT JOIN prediction p ON p.query_id = q.id
            LEFT JOIN scheme_class c ON c.id = p.scheme_class_id
            WHERE q.run_id = ?1 {own if sample else ""} AND q.name IN ({{}})
            ORDER BY q.name, c.key""",
        names,
        *((run, within.stop) if sample else (run,)),
    ):
        found[name] = (*found.get(name, ()), class_id) if class_id else ()
    return found


def query_names(store: Store, run: int, sample: Sample | None) -> Iterator[list[str]]:
    """Pages of query names, in input order."""
    for ids in _query_pages(store, run, positions(store, run, sample)):
        yield [name for (name,) in store.rows_in("SELECT name FROM query WHERE id IN ({})", ids)]
