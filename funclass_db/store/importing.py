"""Writing the next snapshot of the reference, in batches that show only at the end."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

from ..errors import StoreError
from ..records import digest_of
from ..support.batching import batched
from .connection import Store
from .digests import SetHash, now
from .entries import insert_entries, load_entries
from .jobs import Job, job
from .models import SnapshotRow
from .packing import SEQUENCE_VALUE, Packed, PackedEntry, updated
from .reference import Reference, in_snapshot
from .sweeping import drop_unfinished_snapshot, sweep_values

BATCH = 20_000


@dataclass
class ImportCounts:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    retired: int = 0
    mappings: int = 0
    signatures: int = 0


class _Current(NamedTuple):
    id: int
    digest: bytes
    sequence_digest: bytes
    length: int


@contextmanager
def next_snapshot(store: Store, source: str, release: str) -> Iterator["SnapshotDraft"]:
    """Changes made in the block become one snapshot, or none if they fail or cancel out."""
    with job(store, exclusive=True) as work, store.large_cache():
        drop_unfinished_snapshot(work)
        draft = SnapshotDraft(work, source, release)
        try:
            yield draft
        except Exception:
            with suppress(StoreError):  # on a full disk, the next import or gc does it
                draft.discard()
            raise
        draft.publish()


class SnapshotDraft:
    def __init__(self, work: Job, source: str, release: str) -> None:
        self._work, self._store = work, work.store
        self._last = Reference(self._store).info
        self._number = self._last.snapshot + 1
        self._holds = in_snapshot(self._number)
        self._source, self._release = source, release
        self._content = SetHash(self._last.digest)
        self._sequences = SetHash(self._last.sequences_digest)
        self._entries, self._residues = self._last.entries, self._last.residues
        self._begun = False
        self._last_steps: list[Callable[[], None]] = []
        self.counts = ImportCounts()

    def add(self, packed: Packed) -> None:
        """Up to `BATCH` entries. What an entry's source cannot say stays as it is."""
        stored = self._current(packed.entries)
        partial = [
            old.id for key, old in stored.items() if PackedEntry(*packed.entries[key]).missing
        ]
        old = load_entries(self._store, partial).values()
        packed.add([updated(each, packed.unpacked(each.accession)) for each in old])
        new = []
        for accession, (digest, length, _, _, values, _, _) in packed.entries.items():
            if accession in stored and stored[accession].digest == digest:
                del stored[accession]
                self.counts.unchanged += 1
                continue
            new.append(accession)
            self._content.add(digest)
            if length:
                self._sequences.add(_target_digest(accession, values[SEQUENCE_VALUE]))
                self._residues += length
        self._entries += len(new)
        self.counts.changed += len(stored)
        self.counts.added += len(new) - len(stored)
        if new:
            with self._store.without_foreign_key_checks(), self._writing():
                self._remove(stored)
                insert_entries(self._store, packed, new, self._number)

    def retire_reviewed_except(self, kept: Collection[str]) -> None:
        """Retire the Swiss-Prot entries that a full release no longer has."""
        for page in Reference(self._store).pages("e.accession, e.entry_name"):
            # An unreviewed entry is named after its accession, and a lab's own has no entry name.
            dropped = [a for a, name in page if name and not name.startswith(a) and a not in kept]
            if stored := self._current(dropped):
                with self._writing():
                    self._remove(stored)
                self.counts.retired += len(stored)

    def set_interpro2go(self, pairs: set[tuple[str, str]]) -> None:
        self.counts.mappings = len(pairs)
        self._replace_pairs("mapping", "interpro, go", pairs)

    def set_signatures(self, pairs: set[tuple[str, str]]) -> None:
        self.counts.signatures = len(pairs)
        self._replace_pairs("signature", "interpro, accession", pairs)

    def _replace_pairs(self, table: str, columns: str, pairs: set[tuple[str, str]]) -> None:
        """A mapping file is a whole release of the mapping, so it replaces the last."""
        rows = self._store.rows(f"SELECT {columns}, id FROM {table} e WHERE {self._holds}")
        stored = {(interpro, other): number for interpro, other, number in rows}
        gone, new = stored.keys() - pairs, sorted(pairs - stored.keys())
        if not (gone or new):
            return
        for pair in gone:
            self._content.remove(digest_of(" ".join(pair)))
        for pair in new:
            self._content.add(digest_of(" ".join(pair)))
        with self._writing():
            ids = [stored[pair] for pair in gone]
            sql = f"UPDATE {table} SET until = ? WHERE id IN ({{}})"
            self._store.rows_in(sql, ids, self._number)
            self._store.insert(table, f"{columns}, since", [(*p, self._number) for p in new])

    def also(self, write: Callable[[], None]) -> None:
        """Make another write part of the step that shows the import."""
        self._last_steps.append(write)

    def publish(self) -> None:
        is_new = self._content.hex() != self._last.digest
        if not is_new:
            self.counts.unchanged += self.counts.changed
            self.counts.changed = 0
            self.discard()
        with self._work.writing():
            for write in self._last_steps:
                write()
            if is_new:
                SnapshotRow.update(
                    digest=self._content.hex(),
                    sequences_digest=self._sequences.hex(),
                    entries=self._entries,
                    residues=self._residues,
                    created=now(),
                ).where(SnapshotRow.id == self._number).execute()

    def discard(self) -> None:
        if self._begun:
            drop_unfinished_snapshot(self._work)
            sweep_values(self._work)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._work.writing():
            if not self._begun:
                SnapshotRow.create(
                    id=self._number,
                    digest="",
                    sequences_digest="",
                    entries=0,
                    residues=0,
                    source=self._source,
                    release=self._release,
                )
                self._begun = True
            yield

    def _current(self, accessions: Collection[str]) -> dict[str, _Current]:
        rows = self._store.rows_in(
            f"""SELECT e.accession, e.id, e.digest, s.digest, s.length
                FROM entry e LEFT JOIN sequence s ON s.id = e.sequence_id
                WHERE {self._holds} AND e.accession IN ({{}})""",
            accessions,
        )
        return {accession: _Current._make(rest) for accession, *rest in rows}

    def _remove(self, stored: dict[str, _Current]) -> None:
        for accession, (_, digest, sequence_digest, length) in stored.items():
            self._content.remove(digest)
            if length:
                self._sequences.remove(_target_digest(accession, sequence_digest))
                self._residues -= length
        self._entries -= len(stored)
        for ids in batched((each.id for each in stored.values()), BATCH):
            self._store.rows_in("UPDATE entry SET until = ? WHERE id IN ({})", ids, self._number)


def _target_digest(accession: str, sequence_digest: bytes) -> bytes:
    """Of an accession with its sequence, which is all that the search sees of an entry."""
    return digest_of(f"{accession} {sequence_digest.hex()}")
