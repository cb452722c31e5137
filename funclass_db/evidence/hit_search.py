"""A version's two searches: the reference, and the instances that this leaves out."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ..records import Hit, SearchResult, digest_of
from ..settings import LISTED_SEQUENCES, SEARCH_REVISION
from ..store.content import Content, UncachedInstance
from ..store.hits import Hits, stored_hits
from ..store.reference import Reference, StoredTargets

if TYPE_CHECKING:
    from ..search import Searcher

SPARSE_SHARE = 0.5
"""A base with less of the reference than this is searched apart, where a list of hits is full."""
TINY_SHARE = 0.1
"""And with less than this always, since a search of so few finds more remote homologues."""
MAX_ADDED_EVALUE = 0.01
"""Among the instances alone. Any weaker, and every query would get a chance hit to one."""


class HitSearch:
    """Searches only what no run has searched before, and opens no index until it must."""

    def __init__(
        self, content: Content, reference: Reference, sensitive: bool, threads: int | None
    ) -> None:
        self._content, self._reference = content, reference
        self._sensitive, self._threads = sensitive, threads
        self._remembered: dict[str, SearchResult] = {}
        self._remembers_all = False
        self._settings = f"{SEARCH_REVISION} {sensitive}"
        self.digest = f"{reference.digest} {self._settings}"

    @cached_property
    def search_key(self) -> bytes:
        """Names the search of the reference: under one key, a sequence has one list of hits."""
        return digest_of(f"{self._reference.targets.digest} {self._settings}")

    @cached_property
    def own_search_key(self) -> bytes:
        cached = f" {self._content.version.instances_digest}" if self._is_sparse else ""
        return digest_of(f"{self.search_key.hex()} {self._own_digest}{cached}")

    def remember(self) -> None:
        """From now on, keep every result in memory."""
        self._remembers_all = True

    def substitute(self, hits: Mapping[str, tuple[Hit, ...]]) -> None:
        """From now on, these sequences have these hits in the reference."""
        found = zip(hits, self.find(list(hits)), strict=True)
        replaced = {each: old._replace(hits=hits[each]) for each, old in found}
        self._remembered |= replaced

    def find(self, sequences: Sequence[str]) -> list[SearchResult]:
        known = self._remembered if self._remembers_all else dict(self._remembered)
        new = [each for each in dict.fromkeys(sequences) if each and each not in known]
        store = self._reference.store
        hits = stored_hits(store, self.search_key, new)
        if self._reference.residues and (left := [each for each in new if each not in hits]):
            hits.update(zip(left, self._searcher.search(left), strict=True))
        own_hits = {}
        if self._own or self._is_sparse:
            own_hits = stored_hits(store, self.own_search_key, new)
            own_hits |= self._among_instances([s for s in new if s not in own_hits], hits)
        known.update(
            (each, SearchResult(hits.get(each, ()), own_hits.get(each, ()))) for each in new
        )
        return [known.get(each, SearchResult()) for each in sequences]

    def _among_instances(self, sequences: list[str], listed: Mapping[str, Hits]) -> dict[str, Hits]:
        """The hits to instances that the search of the reference could not list."""
        found: dict[str, Hits] = dict.fromkeys(sequences, ())
        if self._own and sequences:
            for each, hits in zip(sequences, self._own_searcher.search(sequences), strict=True):
                found[each] += tuple(h._replace(private=self._own[h.subject].private) for h in hits)
        full = 0 if self._cached_share < TINY_SHARE else LISTED_SEQUENCES
        again = [each for each in sequences if len(listed.get(each, ())) >= full]
        if self._is_sparse and again:
            for each, hits in zip(again, self._cached_searcher.search(again), strict=True):
                known = {hit.subject for hit in listed.get(each, ())}
                new = (hit for hit in hits if hit.subject not in known)
                found[each] += tuple(hit for hit in new if hit.evalue <= MAX_ADDED_EVALUE)
        return found

    @property
    def _is_sparse(self) -> bool:
        return 0 < self._cached_share < SPARSE_SHARE

    @cached_property
    def _cached_share(self) -> float:
        """The share of the reference's entries that are instances."""
        cached = self._content.version.instances - len(self._own)
        return cached / max(self._reference.info.entries, 1)

    @cached_property
    def _cached_searcher(self) -> "Searcher":
        digests = self._content.sequence_digests()
        members = [(key, digest) for key, digest in digests if key not in self._own]
        return self.searcher_among(members)

    def searcher_among(self, members: list[tuple[str, bytes]]) -> "Searcher":
        """`members` are accessions with the digests of stored sequences."""
        digest = digest_of("\n".join(f"{key} {digest.hex()}" for key, digest in members)).hex()
        targets = StoredTargets(self._content.store, digest, lambda: members)
        return self._searcher_of(targets, 0)

    @cached_property
    def _own(self) -> dict[str, UncachedInstance]:
        return self._content.outside(self._reference)

    @cached_property
    def _own_digest(self) -> str:
        lines = [
            f"{key} {own.sequence_digest.hex()} {own.private}" for key, own in self._own.items()
        ]
        return digest_of("\n".join(lines)).hex()

    @cached_property
    def _searcher(self) -> "Searcher":
        return self._searcher_of(self._reference.targets, 0)

    @cached_property
    def _own_searcher(self) -> "Searcher":
        members = [(key, own.sequence_digest) for key, own in self._own.items()]
        targets = StoredTargets(self._content.store, self._own_digest, lambda: members)
        return self._searcher_of(targets, self._reference.residues)

    def _searcher_of(self, targets: StoredTargets, extra_residues: int) -> "Searcher":
        from ..search import Searcher  # loads NumPy, which stored hits do without

        return Searcher(
            targets, sensitive=self._sensitive, threads=self._threads, extra_residues=extra_residues
        )
