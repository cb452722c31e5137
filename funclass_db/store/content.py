"""What one version holds.

A version stores only its change. Its content is, for each accession, the last change along its
line of ancestors.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

from ..records import Cutoff, Entry, Instance, Region, digest_of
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

Regions = tuple[tuple[str, Region], ...]
Notes = tuple[tuple[str, str], ...]


class StoredInstance(NamedTuple):
    """An instance with the revision that it pins, its IB3 record, and what curators said of it."""

    accession: str
    revision: Revision
    classes: Terms
    private: bool = False
    active: bool = True
    successes: int | None = None
    attempts: int | None = None
    """None until compaction has looked at the instance."""
    regions: Regions = ()
    """Where its classes, or their ancestors, lie; sorted."""
    notes: Notes = ()
    """By class in the same way. A negative's have the empty class."""
    curated: bool = False
    """A person gave or confirmed its labels, so its entry's annotation does not replace them."""

    @property
    def labels(self) -> tuple[Terms, Regions, Notes]:
        return self.classes, self.regions, self.notes

    @property
    def digest(self) -> bytes:
        text = f"{self.revision.digest.hex()} {self.active} {self.classes}"
        if self.regions or self.notes:
            text += f" {[(key, *region) for key, region in self.regions]} {self.notes}"
        return digest_of(text)


class Change(NamedTuple):
    accession: str
    before: StoredInstance | None
    after: StoredInstance | None
    excluded: bool = False
    """It is no instance afterwards because a curator removed it."""

    @property
    def is_decision(self) -> bool:
        """Whether it changes what a curator has said, which a version's digest does not show."""
        return not (self.before and self.after) or self.before.curated != self.after.curated


class UncachedInstance(NamedTuple):
    sequence_digest: bytes
    length: int
    private: bool


class Content:
    def __init__(self, store: Store, version: VersionInfo) -> None:
        self.store, self.version, self.digest = store, version, version.digest
        self.line = line_of(store, version.id)
        self._line = ",".join(map(str, self.line))
        self._is_last = f"""NOT EXISTS (
            SELECT 1 FROM instance later WHERE later.accession = i.accession
            AND later.version_id > i.version_id AND +later.version_id IN ({self._line}))"""
        last = f"i.entry_id IS NOT NULL AND {self._is_last}"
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
        return self._live(sql, accessions)

    def _live(self, sql: str, accessions: Collection[str] | None) -> list[Row]:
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
        rows = self.select(
            "i.classes_id, e.id, e.digest, e.private, i.active, i.successes, i.attempts, i.curated",
            accessions,
        )
        classes = term_lists(self.store, {row[1] for row in rows})
        regions = self._regions(accessions)
        notes: defaultdict[str, Notes] = defaultdict(tuple)
        for key, class_id, text in self._of_labels("label_note", "d.text", accessions):
            notes[key] += ((class_id, text),)
        return {
            key: StoredInstance(
                key, Revision(entry, digest), classes[labels], own == 1, on == 1, right, tried,
                regions.get(key, ()), notes.get(key, ()), curated == 1,
            )
            for key, labels, entry, digest, own, on, right, tried, curated in rows
        }  # fmt: skip

    @cached_property
    def regions(self) -> Mapping[str, Regions]:
        """Of the instances whose labels have coordinates. A class may be above a label."""
        return self._regions(None)

    def _regions(self, accessions: Collection[str] | None) -> dict[str, Regions]:
        found: dict[str, list[tuple[str, Region]]] = {}
        for key, class_id, *ends in self._of_labels("label_region", 'd.start, d."end"', accessions):
            found.setdefault(key, []).append((class_id, Region(*ends)))
        return {key: tuple(each) for key, each in found.items()}

    def _of_labels(self, table: str, columns: str, accessions: Collection[str] | None) -> list[Row]:
        """The accession, class and columns of the live rows `d` of a table, sorted."""
        select, in_line = f"SELECT d.accession, d.key, {columns}", f"d.version_id IN ({self._line})"
        if not self.store.value(f"SELECT 1 FROM {table} d WHERE {in_line} LIMIT 1"):
            return []
        same = "d.version_id = i.version_id AND d.accession = i.accession"
        sql = f"{select} FROM instance i CROSS JOIN {table} d ON {same}"
        return self._live(sql, accessions)

    def excluded(self, accessions: Collection[str] | None = None) -> set[str]:
        """The proteins that a curator has removed."""
        sql = f"""SELECT i.accession FROM instance i WHERE i.entry_id IS NULL AND i.curated
                  AND +i.version_id IN ({self._line}) AND {self._is_last}"""
        if accessions is None:
            return {key for (key,) in self.store.rows(sql)}
        return {key for (key,) in self.store.rows_in(sql + " AND i.accession IN ({})", accessions)}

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

    def may_differ(self, other: "Content") -> set[str]:
        """The accessions that are touched where the two lines run apart. The rest are the same."""
        apart = set(self.line) ^ set(other.line)
        sql = "SELECT accession FROM instance WHERE version_id IN ({})"
        return {accession for (accession,) in self.store.rows_in(sql, apart)}

    def changes_to(self, other: "Content", accessions: set[str] | None = None) -> list[Change]:
        """What differs in the other, among these proteins or all."""
        touched = self.may_differ(other) if accessions is None else accessions
        before, after = self.members(touched), other.members(touched)
        was_out = self.excluded(touched - before.keys())
        is_out = other.excluded(touched - after.keys())
        return [
            Change(key, before.get(key), after.get(key), key in is_out)
            for key in sorted(touched)
            if (before.get(key), key in was_out) != (after.get(key), key in is_out)
        ]
