"""The domains of queries and of known proteins, in terms that can be compared.

An entry's InterPro ids come from all member databases, and a query's from one library. So a known
protein that is posed as a query keeps only the ids that the query's sources could have given. It
is scanned for the rest: with the signatures that have no InterPro entry or, if it has no InterPro
id at all, with the whole library.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from ..formats.domains.conventions import member_database
from ..formats.entries.identifiers import INTERPRO_ID
from ..records import Entry
from ..results import Domain, mapped
from ..store import signatures
from ..store.connection import Store
from ..store.content import Content
from ..store.reference import Reference
from ..support.batching import batched
from .domain_scan import BATCH, DomainScan

if TYPE_CHECKING:
    from ..profiles.library import Library
    from ..support.cache import Arrays

Ids = tuple[str, ...]


@dataclass(frozen=True)
class DomainSources:
    """Where a run's queries get their domains from."""

    library: "Library | None" = None
    interproscan: bool = False
    member_databases: str = ""
    """Those behind a table of HMMER's, as in `Settings`."""
    side_file: Store | None = None
    """It takes the queries' scans. The database is then not written to."""


class DomainVocabulary:
    def __init__(
        self, content: Content, reference: Reference, sources: DomainSources, threads: int | None
    ) -> None:
        self._content, self._reference, self._threads = content, reference, threads
        self._sources, self.library = sources, sources.library
        self._is_narrow = (
            bool(self.library or sources.member_databases) and not sources.interproscan
        )
        narrowed = f" {sources.member_databases}" if self._is_narrow else ""
        self.digest = f"{self.library.digest if self.library else ''}{narrowed}"

    def scan(
        self, sequences: Iterable[str], task: str = "Scanning"
    ) -> dict[str, tuple[Domain, ...]]:
        """The domains of each query's sequence. Empty without a library."""
        if not self.library:
            return {}
        found = self._of_queries.find(sequences, task)
        return {sequence: mapped(each, self.interpro_of) for sequence, each in found.items()}

    def completed(self, entry: Entry) -> Entry:
        """With what the scan adds to it, if it is an instance."""
        added = self.library and self._of_instances.get(_key(entry))
        return replace(entry, interpro=tuple(sorted({*entry.interpro, *added}))) if added else entry

    def posed(self, entries: Sequence[Entry]) -> list[Ids]:
        """The ids that known proteins would have as queries."""
        ids = [set(self.completed(each).interpro) for each in entries]
        if self.library:
            instances = self._content.instances({each.accession for each in entries})
            trained = {(key, each.private) for key, each in instances.items()}
            others = [n for n, e in enumerate(entries) if (e.accession, e.private) not in trained]
            for place, added in zip(others, self._added([entries[n] for n in others]), strict=True):
                ids[place].update(added)
        return [tuple(sorted(filter(self._can_be_found, each))) for each in ids]

    def _can_be_found(self, domain: str) -> bool:
        return not self._is_narrow or domain in self._findable or not INTERPRO_ID.fullmatch(domain)

    @cached_property
    def interpro_of(self) -> Mapping[str, str]:
        """For the library's signatures."""
        wanted = self.library.signatures if self.library else ()
        return signatures.interpro_of(self._reference.store, self._reference.number, wanted)

    @cached_property
    def _findable(self) -> frozenset[str]:
        found = set(self.interpro_of.values())
        if members := set(self._sources.member_databases.split(",")) - {""}:
            mapping = signatures.interpro_of(self._reference.store, self._reference.number)
            found.update(i for each, i in mapping.items() if member_database(each) in members)
        return frozenset(found)

    def _added(self, entries: Sequence[Entry]) -> list[Ids]:
        """What each known protein's own InterPro ids cannot say."""
        annotated = [any(map(INTERPRO_ID.fullmatch, each.interpro)) for each in entries]
        found = {
            kind: scan.find(
                (e.sequence for e, own in zip(entries, annotated, strict=True) if own == kind),
                "Scanning the base",
            )
            for kind, scan in self._of_known.items()
        }
        return [
            tuple(each.id for each in mapped(found[own].get(entry.sequence, ()), self.interpro_of))
            for entry, own in zip(entries, annotated, strict=True)
        ]

    @cached_property
    def _of_instances(self) -> dict[str, list[str]]:
        """Cached as a whole, so that the shards on a read-only database scan the base only once."""
        import numpy as np

        from ..support import cache

        def build() -> "Arrays":
            pairs: list[tuple[str, str]] = []
            for page in batched(self._content.instances(), BATCH):
                entries = list(self._content.entries(page).values())
                for entry, added in zip(entries, self._added(entries), strict=True):
                    pairs += [(_key(entry), each) for each in added]
            text = "\0".join(part for pair in pairs for part in pair)
            return {"pairs": np.frombuffer(text.encode(), np.uint8)}

        assert self.library
        key = f"{self._content.version.instances_digest} {self.library.digest} {self.interpro_of}"
        parts = cache.arrays("instance-domains", key, build)["pairs"].tobytes().decode().split("\0")
        found: dict[str, list[str]] = {}
        for instance, domain in zip(parts[::2], parts[1::2], strict=False):
            found.setdefault(instance, []).append(domain)
        return found

    @cached_property
    def _of_queries(self) -> DomainScan:
        if not (side := self._sources.side_file):
            return self._of_known[False]
        assert self.library
        stores = [side, self._content.store]
        return DomainScan(self.library, self.library.signatures, stores, side, self._threads)

    @cached_property
    def _of_known(self) -> dict[bool, DomainScan]:
        """By whether a protein has InterPro ids."""
        library, store = self.library, self._content.store
        assert library
        target = None if store.read_only or self._sources.side_file else store
        whole = DomainScan(library, library.signatures, [store], target, self._threads)
        if not self.interpro_of:
            return {False: whole, True: whole}
        rest = library.signatures - self.interpro_of.keys()
        return {False: whole, True: DomainScan(library, rest, [store], target, self._threads)}


def _key(entry: Entry) -> str:
    return f"{entry.private:d}{entry.accession}"
