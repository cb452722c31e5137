"""Entry revisions to rows and back."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from ..records import Entry, digest_of
from .connection import Store
from .interning import (
    EVIDENCE_SEPARATOR,
    Terms,
    intern_functions,
    intern_names,
    intern_sequences,
    intern_term_lists,
    intern_values,
    term_lists,
)

LINEAGE_SEPARATOR = "; "
_Organism = tuple[str, int | None, tuple[str, ...]]


def entry_digest(entry: Entry) -> bytes:
    """Names a revision by all its content."""
    e, join = entry, "\x1f".join
    return digest_of(
        f"{e.accession}\n{e.entry_name}\n{e.name}\n{e.organism}\n{e.taxon_id}\n{join(e.lineage)}\n"
        f"{e.function}\n{join(e.keywords)}\n{join(e.locations)}\n{join(e.ec)}\n{join(e.interpro)}\n"
        f"{join(map(join, e.go))}\n{e.sequence}\n{join(e.secondary_accessions)}\n{join(e.loci)}\n"
        f"{join(e.genes)}\n{e.private}"
    )


def insert_entries(
    store: Store, entries: Sequence[Entry], digests: Sequence[bytes], since: int | None
) -> range:
    """Store new revisions, inside `writing`, and return their ids."""
    names = intern_names(store, [e.name for e in entries]).get
    functions = intern_functions(store, [e.function for e in entries]).get
    sequences = intern_sequences(store, [e.sequence for e in entries]).get
    organisms = _intern_organisms(store, [_organism(e) for e in entries]).get
    listed = [(e.keywords, e.locations, e.ec, e.interpro, _go_terms(e)) for e in entries]
    lists = intern_term_lists(store, [terms for each in listed for terms in each]).get
    first = store.next_id("entry")
    ids = range(first, first + len(entries))
    store.insert(
        "entry",
        "id, accession, digest, private, since, entry_name, name_id, function_id, organism_id,"
        " sequence_id, keywords_id, locations_id, ec_id, interpro_id, go_id",
        [
            (
                number,
                e.accession,
                digest,
                int(e.private),
                since,
                e.entry_name,
                names(e.name),
                functions(e.function),
                organisms(_organism(e)),
                sequences(e.sequence),
                *map(lists, terms),
            )
            for number, e, digest, terms in zip(ids, entries, digests, listed, strict=True)
        ],
    )
    aliases = [
        (number, kind, text)
        for number, e in zip(ids, entries, strict=True)
        for kind, texts in (
            ("gene", e.genes),
            ("locus", e.loci),
            ("secondary", e.secondary_accessions),
        )
        for text in texts
    ]
    store.insert("alias", "entry_id, kind, text", aliases)
    return ids


def ensure_entries(store: Store, entries: Sequence[Entry]) -> dict[bytes, int]:
    """The ids of these revisions by digest, inside `writing`. New ones join no snapshot."""
    wanted = {entry_digest(entry): entry for entry in entries}
    stored = store.rows_in(
        "SELECT digest, id FROM entry WHERE accession IN ({}) AND coalesce(since, 0) <="
        " (SELECT max(id) FROM snapshot WHERE created IS NOT NULL)",
        {entry.accession for entry in entries},
    )
    ids = {digest: number for digest, number in stored if digest in wanted}
    new = {digest: entry for digest, entry in wanted.items() if digest not in ids}
    return ids | dict(zip(new, insert_entries(store, [*new.values()], [*new], None), strict=True))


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
    lists = term_lists(store, {number for row in rows for number in row[8:]})
    go = {number: go_pairs(lists[number]) for number in {row[12] for row in rows}}
    organisms = load_organisms(store, {row[4] for row in rows})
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


def load_organisms(store: Store, ids: Collection[int | None]) -> dict[int | None, _Organism]:
    """Name, taxon id and lineage. The id None is the unknown organism."""
    rows = store.rows_in(
        "SELECT id, name, taxon_id, lineage FROM organism WHERE id IN ({})", set(ids) - {None}
    )
    return {None: ("", None, ())} | {
        number: (name, taxon, tuple(lineage.split(LINEAGE_SEPARATOR)) if lineage else ())
        for number, name, taxon, lineage in rows
    }


def go_pairs(terms: Terms) -> tuple[tuple[str, str], ...]:
    return tuple(each.partition(EVIDENCE_SEPARATOR)[::2] for each in terms)


def _go_terms(entry: Entry) -> Terms:
    return tuple([f"{term}{EVIDENCE_SEPARATOR}{code}" if code else term for term, code in entry.go])


def _organism(entry: Entry) -> _Organism | None:
    known = entry.organism or entry.taxon_id or entry.lineage
    return (entry.organism, entry.taxon_id, entry.lineage) if known else None


def _intern_organisms(
    store: Store, organisms: list[_Organism | None]
) -> dict[_Organism | None, int]:
    def as_row(organism: _Organism | None) -> tuple[str, int | None, str]:
        assert organism
        return organism[0], organism[1], LINEAGE_SEPARATOR.join(organism[2])

    return intern_values(store, "organism", ", name, taxon_id, lineage", organisms, repr, as_row)[0]
