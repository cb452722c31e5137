"""Values that many rows share are stored once and found again by content.

Call the `intern_` functions in the transaction that stores the rows which refer to the values:
between transactions, gc may free any value that nothing refers to.
"""

from collections.abc import Callable, Collection, Hashable, Iterable
from typing import TypeVar

from ..records import digest_of
from ..wording import function_gist
from .connection import Row, Store

Value = TypeVar("Value", bound=Hashable)
Terms = tuple[str, ...]
EVIDENCE_SEPARATOR = "\x1e"
"""Joins a GO term to its evidence code, so that a list of either kind is a tuple of strings."""


def intern_values(
    store: Store,
    table: str,
    columns: str,
    values: Iterable[Value],
    as_text: Callable[[Value], str],
    as_row: Callable[[Value], Row],
) -> tuple[dict[Value, int], list[Value]]:
    """The id of each value that is not empty, and the values that were new."""
    by_digest = {digest_of(as_text(value)): value for value in dict.fromkeys(values) if value}
    stored = store.rows_in(f"SELECT digest, id FROM {table} WHERE digest IN ({{}})", by_digest)
    ids = {by_digest.pop(digest): number for digest, number in stored}
    rows = []
    for number, (digest, value) in enumerate(by_digest.items(), store.next_id(table)):
        ids[value] = number
        rows.append((number, digest, *as_row(value)))
    store.insert(table, f"id, digest{columns}", rows)
    return ids, list(by_digest.values())


def intern_sequences(store: Store, sequences: Iterable[str]) -> dict[str, int]:
    columns = ", length, residues"
    return intern_values(store, "sequence", columns, sequences, str, lambda s: (len(s), s))[0]


def intern_names(store: Store, names: Iterable[str]) -> dict[str, int]:
    return intern_values(store, "phrase", ", text", names, "name {}".format, lambda n: (n,))[0]


def intern_functions(store: Store, comments: Iterable[str]) -> dict[str, int]:
    def as_row(comment: str) -> Row:
        return comment, gist_key(comment)

    return intern_values(store, "phrase", ", text, gist", comments, "function {}".format, as_row)[0]


def gist_key(comment: str) -> bytes | None:
    return digest_of(gist) if (gist := function_gist(comment)) else None


def intern_term_lists(store: Store, lists: Iterable[Terms]) -> dict[Terms, int]:
    ids, new = intern_values(store, "term_list", "", lists, "\x1f".join, lambda _: ())
    parts = {each: each.partition(EVIDENCE_SEPARATOR) for each in sorted(set().union(*new))}
    term_ids = _intern_terms(store, {text for text, _, _ in parts.values()})
    member = {each: (term_ids[text], evidence) for each, (text, _, evidence) in parts.items()}
    rows = [(number, *member[each]) for terms in new for number in [ids[terms]] for each in terms]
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
             group_concat(iif(m.evidence = '', t.text, t.text || char(30) || m.evidence), char(31))
           FROM term_list_member m JOIN term t ON t.id = m.term_id
           WHERE m.term_list_id IN ({}) GROUP BY m.term_list_id""",
        set(ids) - {None},
    )
    return {None: (), **{number: tuple(sorted(text.split("\x1f"))) for number, text in rows}}
