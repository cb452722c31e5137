"""What only some queries have, to rows and back: a place on a contig, and abundances."""

from collections.abc import Collection, Mapping
from itertools import groupby
from operator import itemgetter

from ..records import GeneLocation
from ..results import Submission
from .connection import Store

_GENE = 'query_id, contig, start, "end", strand, lacks_start, lacks_stop'


def insert_genes(store: Store, queries: Mapping[int, Submission]) -> None:
    """Inside `writing`. The queries are given by their ids."""
    store.insert(
        "gene", _GENE, [(n, *each.location) for n, each in queries.items() if each.location]
    )


def load_genes(store: Store, queries: Collection[int]) -> dict[int, GeneLocation]:
    rows = store.rows_in(f"SELECT {_GENE} FROM gene WHERE query_id IN ({{}})", queries)
    return {
        number: GeneLocation._make((*place, bool(lacks_start), bool(lacks_stop)))
        for number, *place, lacks_start, lacks_stop in rows
    }


def insert_abundances(store: Store, run: int, queries: Mapping[int, Submission]) -> None:
    """Inside `writing`. The queries are given by their ids."""
    cells = [(number, *cell) for number, each in queries.items() for cell in each.abundances]
    sql = "SELECT name, id FROM abundance_column WHERE run_id = ? AND name IN ({})"
    columns: dict[str, int] = dict(store.rows_in(sql, {name for _, name, _ in cells}, run))
    rows = [(number, columns[name], value) for number, name, value in cells]
    store.insert("abundance", "query_id, column_id, value", rows)


def load_abundances(
    store: Store, queries: Collection[int]
) -> dict[int, tuple[tuple[str, float], ...]]:
    rows = store.rows_in(
        """SELECT a.query_id, c.name, a.value FROM abundance a
           CROSS JOIN abundance_column c ON c.id = a.column_id
           WHERE a.query_id IN ({}) ORDER BY a.query_id""",
        queries,
    )
    return {
        number: tuple(sorted((name, value) for _, name, value in own))
        for number, own in groupby(rows, itemgetter(0))
    }
