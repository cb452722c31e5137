"""Stored hits. Runs share the hits of a sequence for as long as the search is the same."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from ..records import Hit, SearchResult, digest_of
from .connection import Store

Hits = tuple[Hit, ...]
_COLUMNS = ", ".join(Hit._fields)


def load_hit_lists(store: Store, ids: Collection[int | None]) -> dict[int | None, Hits]:
    rows = store.rows_in(
        f"SELECT hit_list_id, {_COLUMNS} FROM hit WHERE hit_list_id IN ({{}}) ORDER BY 1, rank",
        set(ids) - {None},
    )
    lists: dict[int | None, Hits] = dict.fromkeys(ids, ())
    for number, hits in groupby(rows, itemgetter(0)):
        lists[number] = tuple([Hit._make((*hit, own == 1)) for _, *hit, own in hits])
    return lists


def stored_hits(store: Store, search: bytes, sequences: Collection[str]) -> dict[str, Hits]:
    """The hits of those sequences that were searched before."""
    by_digest = {digest_of(each): each for each in sequences}
    with store.consistent():  # or gc could empty a list between the two reads
        found = store.rows_in(
            """SELECT s.digest, l.id FROM sequence s CROSS JOIN hit_list l ON l.sequence_id = s.id
               WHERE l.search = ? AND s.digest IN ({})""",
            by_digest,
            search,
        )
        lists = load_hit_lists(store, [number for _, number in found])
    return {by_digest[digest]: lists[number] for digest, number in found}


def hits_in_run(store: Store, run: int, sequences: Collection[str]) -> dict[str, SearchResult]:
    """The results of those sequences that this run has searched and stored."""
    by_digest = {digest_of(each): each for each in sequences}
    found = store.rows_in(
        """SELECT s.digest, q.hits_id, q.own_hits_id FROM sequence s CROSS JOIN query q ON q.id = (
             SELECT id FROM query WHERE sequence_id = s.id AND +run_id = ? AND searched
             ORDER BY id DESC LIMIT 1)
           WHERE s.digest IN ({})""",
        by_digest,
        run,
    )
    lists = load_hit_lists(store, {number for _, *numbers in found for number in numbers})
    return {by_digest[key]: SearchResult(lists[hits], lists[own]) for key, hits, own in found}


def save_searched(store: Store, search: bytes, hits: Mapping[int, Hits]) -> dict[int, int]:
    """The list id for each sequence id, inside `writing`."""
    sql = "SELECT sequence_id, id FROM hit_list WHERE search = ? AND sequence_id IN ({})"
    ids: dict[int, int] = dict(store.rows_in(sql, hits, search))
    new = [sequence for sequence in hits if sequence not in ids]
    saved = _save(store, [(search, sequence, hits[sequence]) for sequence in new])
    return ids | dict(zip(new, saved, strict=True))


def save_given(store: Store, lists: Sequence[Hits]) -> range:
    return _save(store, [(None, None, hits) for hits in lists])


def _save(store: Store, lists: Sequence[tuple[bytes | None, int | None, Hits]]) -> range:
    first = store.next_id("hit_list")
    numbered = list(enumerate(lists, first))
    store.insert(
        "hit_list",
        "id, search, sequence_id",
        [(number, search, sequence) for number, (search, sequence, _) in numbered],
    )
    rows = [
        (number, rank, *hit[:-1], int(hit.private))
        for number, (_, _, hits) in numbered
        for rank, hit in enumerate(hits, 1)
    ]
    store.insert("hit", f"hit_list_id, rank, {_COLUMNS}", rows)
    return range(first, first + len(lists))
