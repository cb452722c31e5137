"""Stored domains. All runs share those that a library finds in a sequence."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ..records import digest_of
from ..results import Domain
from .connection import Store
from .interning import Terms, intern_sequences, intern_term_lists, term_lists
from .models import ProfileLibraryRow

Domains = tuple[Domain, ...]
_COLUMNS = ", ".join(f'"{each}"' for each in Domain._fields)


class Scan(NamedTuple):
    """Under one of these, a sequence has one list of domains."""

    library: str
    """Its digest."""
    part: bytes = b""
    """The digest of the signatures that were used, unless all were."""


def _library_id(store: Store, digest: str) -> int | None:
    row = ProfileLibraryRow
    found: int | None = store.scalar(row.select(row.id).where(row.digest == digest))
    return found


def save_library(store: Store, digest: str, signatures: Collection[str]) -> int:
    """Its id. Call it inside the `writing` that stores what refers to it, or gc could free it."""
    if known := _library_id(store, digest):
        return known
    [terms] = intern_term_lists(store, [tuple(sorted(signatures))]).values()
    return int(ProfileLibraryRow.create(digest=digest, signatures=terms).id)


def library_signatures(store: Store, digest: str) -> Terms:
    row = ProfileLibraryRow
    terms = store.scalar(row.select(row.signatures).where(row.digest == digest))
    return term_lists(store, [terms])[terms]


def load_domain_lists(store: Store, ids: Collection[int | None]) -> dict[int | None, Domains]:
    rows = store.rows_in(
        f"""SELECT domain_list_id, {_COLUMNS} FROM domain WHERE domain_list_id IN ({{}})
            ORDER BY 1, rank""",
        set(ids) - {None},
    )
    lists: dict[int | None, Domains] = dict.fromkeys(ids, ())
    for number, domains in groupby(rows, itemgetter(0)):
        lists[number] = tuple(Domain._make(each[1:]) for each in domains)
    return lists


def _list_ids(store: Store, scan: Scan, sequences: Collection[str]) -> dict[str, int]:
    by_digest = {digest_of(each): each for each in sequences}
    found = store.rows_in(
        """SELECT s.digest, l.id FROM sequence s CROSS JOIN domain_list l ON l.sequence_id = s.id
           WHERE +l.library_id = ? AND l.part = ? AND s.digest IN ({})""",
        by_digest,
        _library_id(store, scan.library),
        scan.part,
    )
    return {by_digest[digest]: number for digest, number in found}


def stored_scans(store: Store, scan: Scan, sequences: Collection[str]) -> dict[str, Domains]:
    """The domains of those sequences that were scanned before."""
    with store.consistent():  # or gc could empty a list between the two reads
        ids = _list_ids(store, scan, sequences)
        lists = load_domain_lists(store, ids.values())
    return {sequence: lists[number] for sequence, number in ids.items()}


def save_scans(store: Store, scan: Scan, found: Mapping[str, Domains]) -> None:
    """Inside `writing`. InterPro ids are left out, as they depend on the snapshot."""
    new = sorted(found.keys() - _list_ids(store, scan, found).keys())
    sequences, library = intern_sequences(store, new), _library_id(store, scan.library)
    unmapped = [tuple(each._replace(interpro="") for each in found[s]) for s in new]
    _save(store, [(sequences[each], library, scan.part) for each in new], unmapped)


def save_given_domains(store: Store, lists: Sequence[Domains]) -> range:
    return _save(store, [(None, None, b"")] * len(lists), lists)


def _save(store: Store, keys: Sequence[tuple[object, ...]], lists: Sequence[Domains]) -> range:
    ids = range(first := store.next_id("domain_list"), first + len(lists))
    numbered = [(number, *key) for number, key in zip(ids, keys, strict=True)]
    store.insert("domain_list", "id, sequence_id, library_id, part", numbered)
    rows = [
        (number, rank, *domain)
        for number, domains in zip(ids, lists, strict=True)
        for rank, domain in enumerate(domains, 1)
    ]
    store.insert("domain", f"domain_list_id, rank, {_COLUMNS}", rows)
    return ids
