"""Entry revisions to rows and back."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from ..records import Entry
from . import snapshots
from .connection import Store
from .interning import gist_key, intern_lists, intern_rows, term_lists
from .packing import Packed, entry_digest, go_pairs, split_lineage
from .sqlite_file import Row


class Organism(NamedTuple):
    name: str
    taxon_id: int | None
    lineage: tuple[str, ...]


class _EntryColumns(NamedTuple):
    """One item for each entry. Organisms and lists are given by their ids."""

    id: Sequence[int]
    accession: Sequence[str]
    entry_name: Sequence[str]
    name: Sequence[str]
    organism: Sequence[int | None]
    function: Sequence[str]
    sequence: Sequence[str]
    private: Sequence[int]
    keywords: Sequence[int | None]
    locations: Sequence[int | None]
    ec: Sequence[int | None]
    interpro: Sequence[int | None]
    go: Sequence[int | None]


def insert_entries(
    store: Store, packed: Packed, accessions: Sequence[str], since: int | None
) -> range:
    """Store these entries as new revisions, inside `writing`, and return their ids."""
    entries = [packed.entries[accession] for accession in accessions]
    used = set[bytes | None]().union(*(values for _, _, _, _, values, _, _ in entries))

    def needed(rows: dict[bytes, Any]) -> dict[bytes, Any]:
        return {digest: row for digest, row in rows.items() if digest in used}

    names = intern_rows(store, "phrase", ", text", needed(packed.names))[0]
    functions = intern_rows(store, "phrase", ", text, gist", needed(packed.functions), _with_gist)[
        0
    ]
    phrase = (names | functions).get
    organism = intern_rows(
        store, "organism", ", name, taxon_id, lineage", needed(packed.organisms)
    )[0].get
    sequence = intern_rows(store, "sequence", ", length, residues", needed(packed.sequences))[0].get
    terms = intern_lists(store, needed(packed.lists)).get
    ids = range(first := store.next_id("entry"), first + len(entries))
    rows, aliases = [], []
    for number, accession, entry in zip(ids, accessions, entries, strict=True):
        digest, _, private, entry_name, values, others, _ = entry
        name, function, species, residues, keywords, locations, ec, interpro, go = values
        rows.append((
            number, accession, digest, private, since, entry_name,
            phrase(name), phrase(function), organism(species), sequence(residues),
            terms(keywords), terms(locations), terms(ec), terms(interpro), terms(go),
        ))  # fmt: skip
        aliases += [(number, kind, text) for kind, text in others]
    store.insert(
        "entry",
        "id, accession, digest, private, since, entry_name, name_id, function_id, organism_id,"
        " sequence_id, keywords_id, locations_id, ec_id, interpro_id, go_id",
        rows,
    )
    store.insert("alias", "entry_id, kind, text", aliases)
    return ids


def _with_gist(row: Row) -> Row:
    (text,) = row
    return text, gist_key(text)


def ensure_entries(store: Store, entries: Sequence[Entry]) -> dict[bytes, int]:
    """The ids of these revisions by digest, inside `writing`. New ones join no snapshot."""
    wanted = {entry_digest(entry): entry for entry in entries}
    stored = store.rows_in(
        "SELECT digest, id FROM entry WHERE coalesce(since, 0) <= ? AND accession IN ({})",
        {entry.accession for entry in entries},
        snapshots.newest_number(store),
    )
    ids = {digest: number for digest, number in stored if digest in wanted}
    if new := {digest: entry for digest, entry in wanted.items() if digest not in ids}:
        accessions = [entry.accession for entry in new.values()]
        ids.update(
            zip(
                new,
                insert_entries(store, Packed().add(new.values()), accessions, None),
                strict=True,
            )
        )
    return ids


def load_entries(store: Store, ids: Collection[int]) -> dict[int, Entry]:
    rows = store.rows_in(
        """SELECT e.id, e.accession, e.entry_name, coalesce(n.text, ''), e.organism_id,
             coalesce(f.text, ''), coalesce(s.residues, ''), e.private,
             e.keywords_id, e.locations_id, e.ec_id, e.interpro_id, e.go_id
           FROM entry e
           LEFT JOIN phrase n ON n.id = e.name_id
           LEFT JOIN phrase f ON f.id = e.function_id
           LEFT JOIN sequence s ON s.id = e.sequence_id
           WHERE e.id IN ({})""",
        ids,
    )
    if not rows:
        return {}
    used = _EntryColumns._make(zip(*rows, strict=True))
    lists = term_lists(store, {*used.keywords, *used.locations, *used.ec, *used.interpro, *used.go})
    go = {number: go_pairs(lists[number]) for number in set(used.go)}
    organisms = load_organisms(store, set(used.organism))
    aliases: defaultdict[tuple[int, str], tuple[str, ...]] = defaultdict(tuple)
    for number, kind, text in store.rows_in(
        "SELECT entry_id, kind, text FROM alias WHERE entry_id IN ({}) ORDER BY 1, 2, 3", ids
    ):
        aliases[number, kind] += (text,)
    return {
        number: Entry(
            accession,
            entry_name,
            name,
            *organisms[organism],
            function=function,
            keywords=lists[keywords],
            locations=lists[locations],
            ec=lists[ec],
            interpro=lists[interpro],
            go=go[go_id],
            sequence=sequence,
            secondary_accessions=aliases[number, "secondary"],
            loci=aliases[number, "locus"],
            genes=aliases[number, "gene"],
            private=bool(private),
        )
        for (
            number, accession, entry_name, name, organism, function, sequence, private,
            keywords, locations, ec, interpro, go_id,
        ) in rows
    }  # fmt: skip


def load_organisms(store: Store, ids: Collection[int | None]) -> dict[int | None, Organism]:
    """The id None is the unknown organism."""
    rows = store.rows_in(
        "SELECT id, name, taxon_id, lineage FROM organism WHERE id IN ({})", set(ids) - {None}
    )
    return {None: Organism("", None, ())} | {
        number: Organism(name, taxon, split_lineage(lineage))
        for number, name, taxon, lineage in rows
    }
