"""Values that many rows share are stored once and found again by content.

Call the `intern_` functions in the transaction that stores the rows which refer to the values:
between transactions, gc may free any value that nothing refers to.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import count

from ..records import digest_of
from ..support.annotation_text import function_gist
from .connection import Store
from .sqlite_file import Row

Terms = tuple[str, ...]
EVIDENCE_SEPARATOR = "\x1e"
"""Joins a GO term to its evidence code, so that a list of either kind is a tuple of strings."""


def intern_rows(
    store: Store,
    table: str,
    columns: str,
    rows: Mapping[bytes, Row],
    completed: Callable[[Row], Row] = tuple,
) -> tuple[dict[bytes, int], list[bytes]]:
    """The id of each row by its digest, and the new digests, whose rows get `completed`."""
    sql = f"SELECT digest, id FROM {table} WHERE digest IN ({{}})"
    ids: dict[bytes, int] = dict(store.rows_in(sql, rows))
    new = [digest for digest in rows if digest not in ids]
    ids.update(zip(new, count(store.next_id(table))))
    store.insert(
        table, f"id, digest{columns}", [(ids[key], key, *completed(rows[key])) for key in new]
    )
    return ids, new


def intern_sequences(store: Store, sequences: Iterable[str]) -> dict[str, int]:
    rows = {digest_of(each): (len(each), each) for each in sequences if each}
    ids, _ = intern_rows(store, "sequence", ", length, residues", rows)
    return {each: ids[digest] for digest, (_, each) in rows.items()}


def gist_key(comment: str) -> bytes | None:
    return digest_of(gist) if (gist := function_gist(comment)) else None


def list_digest(terms: Terms) -> bytes:
    return digest_of("\x1f".join(terms))


def intern_term_lists(store: Store, lists: Iterable[Terms]) -> dict[Terms, int]:
    by_digest = {list_digest(terms): terms for terms in dict.fromkeys(lists) if terms}
    return {by_digest[digest]: number for digest, number in intern_lists(store, by_digest).items()}


def intern_lists(store: Store, lists: Mapping[bytes, Terms]) -> dict[bytes, int]:
    ids, new = intern_rows(store, "term_list", "", dict.fromkeys(lists, ()))
    items = set[str]().union(*(lists[digest] for digest in new))
    parts = {each: each.partition(EVIDENCE_SEPARATOR) for each in items}
    term_ids = _intern_terms(store, {text for text, _, _ in parts.values()})
    member = {each: (term_ids[text], evidence) for each, (text, _, evidence) in parts.items()}
    rows = [own + member[each] for key in new for own in [(ids[key],)] for each in lists[key]]
    store.insert("term_list_member", "term_list_id, term_id, evidence", rows)
    return ids


def _intern_terms(store: Store, texts: set[str]) -> dict[str, int]:
    ids: dict[str, int] = dict(store.rows_in("SELECT text, id FROM term WHERE text IN ({})", texts))
    new = list(enumerate(sorted(texts - ids.keys()), store.next_id("term")))
    store.insert("term", "id, text", new)
    return ids | {text: number for number, text in new}


def term_lists(store: Store, ids: Collection[int | None]) -> dict[int | None, Terms]:
    """The sorted terms of each list. The id None is the empty list."""
    rows = store.rows_in(
        """SELECT m.term_list_id,
             group_concat(CASE m.evidence WHEN '' THEN t.text
                          ELSE t.text || char(30) || m.evidence END, char(31))
           FROM term_list_member m JOIN term t ON t.id = m.term_id
           WHERE m.term_list_id IN ({}) GROUP BY m.term_list_id""",
        set(ids) - {None},
    )
    return {None: (), **{number: tuple(sorted(text.split("\x1f"))) for number, text in rows}}
