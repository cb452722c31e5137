"""The reference as one snapshot has it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

from ..errors import StoreError
from ..records import Entry, digest_of
from ..support.batching import batched
from . import snapshots
from .connection import Store
from .entries import load_entries
from .interning import Terms, term_lists
from .sqlite_file import Row

PAGE = 50_000
Field = Literal["ec", "go", "locations"]


class Revision(NamedTuple):
    """A stored entry, as much of it as training needs."""

    id: int
    digest: bytes


class Annotated(NamedTuple):
    """One field of an entry, for labelling it from its own annotation."""

    accession: str
    revision: Revision
    organism: int | None
    name: str
    has_function: bool
    terms: Terms


def in_snapshot(number: int, alias: str = "e") -> str:
    """An SQL condition. The `+` keeps SQLite from choosing these unselective indexes."""
    return f"(+{alias}.since <= {number} AND coalesce({alias}.until, {number} + 1) > {number})"


class Reference:
    def __init__(self, store: Store, number: int | None = None) -> None:
        self.store = store
        self.info = snapshots.find(
            store, snapshots.newest_number(store) if number is None else number
        )
        if self.info.pruned:
            raise StoreError(f"snapshot {number} is gone: no run used it, so gc freed it")
        self.number, self.digest = self.info.snapshot, self.info.digest
        self.residues = self.info.residues
        self.holds = in_snapshot(self.number)
        """The SQL condition that the entry `e` is in this snapshot."""

    def is_gone(self) -> bool:
        """Whether gc has let go of this snapshot since; only a job or a run holds on to one."""
        return snapshots.is_pruned(self.store, self.number)

    def pages(self, columns: str, joins: str = "") -> Iterator[list[Row]]:
        """Columns of every entry `e`, read in pages so that no writer waits long."""
        for start in range(0, self.store.next_id("entry"), PAGE):
            yield self.store.rows(
                f"SELECT {columns} FROM entry e {joins}"
                f" WHERE e.id >= ? AND e.id < ? AND {self.holds}",
                start,
                start + PAGE,
            )

    def revisions(self, accessions: Collection[str]) -> dict[str, Revision]:
        rows = self.store.rows_in(
            f"SELECT accession, id, digest FROM entry e WHERE {self.holds} AND accession IN ({{}})",
            accessions,
        )
        return {accession: Revision(number, digest) for accession, number, digest in rows}

    def entries(self, accessions: Collection[str]) -> dict[str, Entry]:
        ids = [revision.id for revision in self.revisions(accessions).values()]
        return {entry.accession: entry for entry in load_entries(self.store, ids).values()}

    def lengths(self, accessions: Collection[str]) -> dict[str, int]:
        return dict(
            self.store.rows_in(
                f"""SELECT e.accession, s.length
                    FROM entry e JOIN sequence s ON s.id = e.sequence_id
                    WHERE {self.holds} AND e.accession IN ({{}})""",
                accessions,
            )
        )

    def titles(self, accessions: Collection[str]) -> dict[str, tuple[str, str]]:
        """Each entry's name and organism."""
        rows = self.store.rows_in(
            f"""SELECT e.accession, coalesce(n.text, ''), coalesce(o.name, '') FROM entry e
                LEFT JOIN phrase n ON n.id = e.name_id LEFT JOIN organism o ON o.id = e.organism_id
                WHERE {self.holds} AND e.accession IN ({{}})""",
            accessions,
        )
        return {accession: (name, organism) for accession, name, organism in rows}

    def identical(self, sequences: Collection[str]) -> dict[str, list[str]]:
        """The accessions that have exactly each sequence."""
        by_digest = {digest_of(each): each for each in sequences}
        found = defaultdict(list)
        for digest, accession in self.store.rows_in(
            f"""SELECT s.digest, e.accession FROM sequence s JOIN entry e ON e.sequence_id = s.id
                WHERE {self.holds} AND s.digest IN ({{}}) ORDER BY e.accession""",
            by_digest,
        ):
            found[by_digest[digest]].append(accession)
        return dict(found)

    def meanings(self, keys: Collection[str], *, genes: bool = True) -> dict[str, list[str]]:
        """The accessions that each key may mean, by the most exact kind of name that fits.

        In order: accession, entry name, secondary accession, ordered locus, gene name.
        """
        own = f"SELECT e.%s, e.accession FROM entry e WHERE {self.holds} AND e.%s IN ({{}})"
        alias = f"""SELECT upper(a.text), e.accession FROM alias a JOIN entry e ON e.id = a.entry_id
                    WHERE a.kind = '%s' AND {self.holds} AND a.text COLLATE NOCASE IN ({{}})"""
        found = {key: [key] for key in self.revisions(keys)}
        kinds = ("secondary", "locus", "gene") if genes else ("secondary",)
        queries = [own % (column, column) for column in ("accession", "entry_name")]
        for sql in queries + [alias % kind for kind in kinds]:
            left = [key for key in keys if key not in found]
            fits = defaultdict(set)
            for text, accession in self.store.rows_in(sql, {key.upper() for key in left}):
                fits[text].add(accession)
            found |= {key: sorted(fits[key.upper()]) for key in left if key.upper() in fits}
        return found

    def names(self) -> Iterator[str]:
        """The name of each entry that has one."""
        for page in self.pages("n.text", "JOIN phrase n ON n.id = e.name_id"):
            yield from (name for (name,) in page)

    def annotated(self, field: Field) -> Iterator[Annotated]:
        for page in self.pages(
            "e.accession, e.id, e.digest, e.organism_id, coalesce(n.text, ''),"
            f" e.function_id IS NOT NULL, e.{field}_id",
            "LEFT JOIN phrase n ON n.id = e.name_id",
        ):
            lists = term_lists(self.store, {terms for _, _, _, _, _, _, terms in page})
            for accession, number, digest, organism, name, has_function, terms in page:
                revision = Revision(number, digest)
                yield Annotated(accession, revision, organism, name, has_function, lists[terms])

    def interpro2go(self) -> dict[str, tuple[str, ...]]:
        terms = defaultdict(list)
        for interpro, go in self.store.rows(
            f"SELECT interpro, go FROM mapping e WHERE {self.holds} ORDER BY 1, 2"
        ):
            terms[interpro].append(go)
        return {interpro: tuple(each) for interpro, each in terms.items()}

    @cached_property
    def targets(self) -> "StoredTargets":
        def members() -> Iterator[Row]:
            joins = "JOIN sequence s ON s.id = e.sequence_id"
            return chain.from_iterable(self.pages("e.accession, s.digest", joins))

        return StoredTargets(self.store, self.info.sequences_digest, members)


class StoredTargets:
    """Stored sequences, as the search asks for them. `members` gives accessions and digests."""

    def __init__(
        self, store: Store, digest: str, members: Callable[[], Iterable[tuple[str, bytes]]]
    ) -> None:
        self._store, self.digest, self.members = store, digest, members

    def sequences(self, digests: Sequence[bytes]) -> Iterator[tuple[bytes, str]]:
        sql = "SELECT digest, residues FROM sequence WHERE digest IN ({})"
        for batch in batched(digests, PAGE):
            yield from self._store.rows_in(sql, batch)
