"""What one version holds.

A version stores only its change. Its content is, for each accession, the last change along its
line of ancestors.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from ..records import Cutoff, Entry, Instance, digest_of
from .backgrounds import Background, load_background
from .connection import Store
from .cutoffs import load_cutoffs
from .entries import load_entries
from .interning import Terms, term_lists
from .reference import Reference, Revision, in_snapshot
from .schemes import StoredScheme, stored_scheme
from .sqlite_file import Row
from .versions import VersionInfo, line_of
from .words import load_words


class StoredInstance(NamedTuple):
    """An instance with the revision that it pins and its IB3 record."""

    accession: str
    revision: Revision
    classes: Terms
    private: bool = False
    active: bool = True
    successes: int | None = None
    attempts: int | None = None
    """None until compaction has looked at the instance."""

    @property
    def content(self) -> tuple[bytes, Terms, bool]:
        """What predictions can depend on."""
        return self.revision.digest, self.classes, self.active

    @property
    def digest(self) -> bytes:
        return digest_of(f"{self.revision.digest.hex()} {self.active} {self.classes}")


class Change(NamedTuple):
    accession: str
    before: StoredInstance | None
    after: StoredInstance | None


class UncachedInstance(NamedTuple):
    sequence_digest: bytes
    length: int
    private: bool


class Content:
    def __init__(self, store: Store, version: VersionInfo) -> None:
        self.store, self.version, self.digest = store, version, version.digest
        self.line = line_of(store, version.id)
        self._line = ",".join(map(str, self.line))
        last = f"""i.entry_id IS NOT NULL AND NOT EXISTS (
                  SELECT 1 FROM instance later WHERE later.accession = i.accession
                  AND later.version_id > i.version_id AND +later.version_id IN ({self._line}))"""
        self.holds = f"+i.version_id IN ({self._line}) AND {last}"
        """The SQL condition that the instance `i`, found through some other index, is live."""
        self.scan = f"i.version_id IN ({self._line}) AND {last}"
        """The same condition, for reading every instance."""

    @cached_property
    def scheme(self) -> StoredScheme:
        return stored_scheme(self.store, self.version.scheme_id)

    @cached_property
    def words(self) -> frozenset[str]:
        return load_words(self.store, self.version.word_set_id)

    @cached_property
    def cutoffs(self) -> dict[str, Cutoff]:
        number = self.version.cutoff_set_id
        return {} if number is None else load_cutoffs(self.store, number)

    @cached_property
    def background(self) -> Background | None:
        number = self.version.background_id
        return None if number is None else load_background(self.store, number)

    def select(self, columns: str, accessions: Collection[str] | None = None) -> list[Row]:
        """The accession, then columns of the instance `i` and its entry `e`, by accession."""
        sql = (
            f"SELECT i.accession, {columns} FROM instance i CROSS JOIN entry e ON e.id = i.entry_id"
        )
        if accessions is None:
            return sorted(self.store.rows(f"{sql} WHERE {self.scan}"))
        where = f"{self.holds} AND i.accession IN ({{}})"
        return sorted(self.store.rows_in(f"{sql} WHERE {where}", accessions))

    def instances(self, accessions: Collection[str] | None = None) -> dict[str, Instance]:
        rows = self.select("i.classes_id, e.private, i.active", accessions)
        classes = term_lists(self.store, {labels for _, labels, _, _ in rows})
        return {
            key: Instance(key, classes[labels], own == 1, on == 1) for key, labels, own, on in rows
        }

    def members(self, accessions: Collection[str] | None = None) -> dict[str, StoredInstance]:
        columns = "i.classes_id, e.id, e.digest, e.private, i.active, i.successes, i.attempts"
        rows = self.select(columns, accessions)
        classes = term_lists(self.store, {labels for _, labels, _, _, _, _, _, _ in rows})
        return {
            key: StoredInstance(
                key, Revision(entry, digest), classes[labels], own == 1, on == 1, *record
            )
            for key, labels, entry, digest, own, on, *record in rows
        }

    def entries(self, accessions: Collection[str]) -> dict[str, Entry]:
        rows = self.select("e.id", accessions)
        loaded = load_entries(self.store, [number for _, number in rows])
        return {accession: loaded[number] for accession, number in rows}

    def sequence_digests(self) -> list[tuple[str, bytes]]:
        """Of each instance that has a sequence, by accession."""
        rows = self.select("(SELECT digest FROM sequence WHERE id = e.sequence_id)")
        return [(accession, digest) for accession, digest in rows if digest]

    def outside(self, reference: Reference) -> dict[str, UncachedInstance]:
        """The instances that a search of the reference cannot find: own, foreign or retired."""
        rows = self.store.rows(
            f"""SELECT i.accession, s.digest, s.length, e.private
                FROM entry e CROSS JOIN instance i ON i.entry_id = e.id
                JOIN sequence s ON s.id = e.sequence_id
                WHERE e.id IN (SELECT id FROM entry WHERE since IS NULL
                               UNION ALL SELECT id FROM entry WHERE since > ?1
                               UNION ALL SELECT id FROM entry WHERE until <= ?1)
                AND {self.holds} AND (e.private OR NOT EXISTS (
                  SELECT 1 FROM entry cached WHERE cached.accession = e.accession
                  AND +cached.sequence_id IS NOT NULL
                  AND {in_snapshot(reference.number, "cached")}))""",
            reference.number,
        )
        return {
            key: UncachedInstance(digest, length, own == 1)
            for key, digest, length, own in sorted(rows)
        }

    def identical(self, sequences: Collection[str]) -> dict[str, list[Instance]]:
        by_digest = {digest_of(each): each for each in sequences}
        rows = self.store.rows_in(
            f"""SELECT i.accession, i.classes_id, e.private, i.active, s.digest FROM sequence s
                CROSS JOIN entry e ON e.sequence_id = s.id
                CROSS JOIN instance i ON i.entry_id = e.id
                WHERE {self.holds} AND s.digest IN ({{}}) ORDER BY i.accession""",
            by_digest,
        )
        classes = term_lists(self.store, {labels for _, labels, _, _, _ in rows})
        found = defaultdict(list)
        for key, labels, own, on, digest in rows:
            found[by_digest[digest]].append(Instance(key, classes[labels], own == 1, on == 1))
        return dict(found)

    def label_counts(self) -> Counter[Terms]:
        """How many instances have each set of classes."""
        rows = self.store.rows(
            f"SELECT i.classes_id, count(*) FROM instance i WHERE {self.scan} GROUP BY 1"
        )
        classes = term_lists(self.store, [number for number, _ in rows])
        return Counter({classes[number]: count for number, count in rows})

    def members_in(self, class_ids: Collection[str]) -> dict[str, StoredInstance]:
        """The instances labelled with any of exactly these classes."""
        rows = self.store.rows_in(
            f"""SELECT i.accession FROM term t CROSS JOIN term_list_member m ON m.term_id = t.id
                CROSS JOIN instance i ON i.classes_id = m.term_list_id
                WHERE {self.holds} AND t.text IN ({{}})""",
            class_ids,
        )
        return self.members({accession for (accession,) in rows})

    def changes_to(self, other: "Content") -> list[Change]:
        """What differs in the other. Only what their lines do not share needs reading."""
        apart = set(self.line) ^ set(other.line)
        sql = "SELECT accession FROM instance WHERE version_id IN ({})"
        touched = {accession for (accession,) in self.store.rows_in(sql, apart)}
        before, after = self.members(touched), other.members(touched)
        changes = (Change(key, before.get(key), after.get(key)) for key in sorted(touched))
        return [change for change in changes if change.before != change.after]
