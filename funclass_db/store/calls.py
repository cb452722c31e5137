"""A query's calls, each with its regions and its hit, to rows and back."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ..records import Region
from ..results import BestHit, Call, Outcome
from .connection import Store
from .sqlite_file import Row
from .views import HIT_COLUMNS, JOIN_HIT_NAME, OF_CALL

HIT_SHARES = ", ".join(OF_CALL[column] for column in HIT_COLUMNS[:-1])


def hit_cells(of: Call | Outcome, names: Mapping[str, int]) -> Row:
    return *of.best_hit, names.get(of.hit_name)


def insert_calls(
    store: Store,
    outcomes: Mapping[int, Outcome],
    classes: Mapping[str, int],
    names: Mapping[str, int],
) -> None:
    """Inside `writing`. Queries, classes and hits' names are given with their ids."""
    rows: list[Row] = []
    further: list[Row] = []
    for query, outcome in outcomes.items():
        for rank, call in enumerate(outcome.calls, 1):
            first, *others = call.regions or [(None, None)]
            same = call.best_hit == outcome.best_hit
            hit = (None,) * len(HIT_COLUMNS) if same else hit_cells(call, names)
            called = query, rank, classes[call.class_id], call.confidence
            rows.append((*called, *first, call.partial, *hit))
            further += [(query, rank, place, *each) for place, each in enumerate(others, 2)]
    columns = 'query_id, rank, scheme_class_id, confidence, start, "end", partial'
    store.insert("prediction", ", ".join([columns, *HIT_COLUMNS]), rows)
    store.insert("further_region", 'query_id, rank, place, start, "end"', further)


def load_calls(store: Store, queries: Sequence[int]) -> dict[int, list[Call]]:
    further = defaultdict(list)
    for query, rank, start, end in store.rows_in(
        """SELECT query_id, rank, start, "end" FROM further_region
           WHERE query_id IN ({}) ORDER BY query_id, rank, place""",
        queries,
    ):
        further[query, rank].append(Region(start, end))
    calls = defaultdict(list)
    for query, rank, key, name, branch, confidence, start, end, partial, *hit in store.rows_in(
        f"""SELECT p.query_id, p.rank, c.key, c.name, c.branch, p.confidence, p.start, p."end",
              p.partial, {HIT_SHARES}, coalesce(hit_name.text, '')
            FROM prediction p JOIN query q ON q.id = p.query_id
            JOIN scheme_class c ON c.id = p.scheme_class_id {JOIN_HIT_NAME}
            WHERE p.query_id IN ({{}}) ORDER BY p.query_id, p.rank""",
        queries,
    ):
        regions = (Region(start, end), *further.get((query, rank), ())) if start else ()
        calls[query].append(
            Call(key, name, branch, confidence, regions, bool(partial), BestHit(*hit[:-1]), hit[-1])
        )
    return calls
