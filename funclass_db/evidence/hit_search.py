"""A version's two searches: the reference, and the instances that the reference lacks."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ..records import Hit, SearchResult, digest_of
from ..settings import SEARCH_REVISION
from ..store.content import Content, UncachedInstance
from ..store.hits import stored_hits
from ..store.reference import Reference, StoredTargets

if TYPE_CHECKING:
    from ..search import Searcher


class HitSearch:
    """Searches only what no run has searched before, and opens no index until it must."""

    def __init__(
        self, content: Content, reference: Reference, sensitive: bool, threads: int | None
    ) -> None:
        self._content, self._reference = content, reference
        self._sensitive, self._threads = sensitive, threads
        self._remembered: dict[str, SearchResult] | None = None
        self._settings = f"{SEARCH_REVISION} {sensitive}"
        self.digest = f"{reference.digest} {self._settings}"

    @cached_property
    def search_key(self) -> bytes:
        """Names the search of the reference: under one key, a sequence has one list of hits."""
        return digest_of(f"{self._reference.targets.digest} {self._settings}")

    @cached_property
    def own_search_key(self) -> bytes:
        return digest_of(f"{self.search_key.hex()} {self._own_digest}")

    def remember(self) -> None:
        """From now on, keep every result in memory."""
        if self._remembered is None:
            self._remembered = {}

    def substitute(self, hits: Mapping[str, tuple[Hit, ...]]) -> None:
        """From now on, these sequences have these hits in the reference."""
        found = zip(hits, self.find(list(hits)), strict=True)
        replaced = {each: old._replace(hits=hits[each]) for each, old in found}
        self._remembered = (self._remembered or {}) | replaced

    def find(self, sequences: Sequence[str]) -> list[SearchResult]:
        known = {} if self._remembered is None else self._remembered
        new = [each for each in dict.fromkeys(sequences) if each and each not in known]
        store = self._reference.store
        hits = stored_hits(store, self.search_key, new)
        if self._reference.residues and (left := [each for each in new if each not in hits]):
            hits.update(zip(left, self._searcher.search(left), strict=True))
        own_hits = stored_hits(store, self.own_search_key, new) if self._own else {}
        if self._own and (left := [each for each in new if each not in own_hits]):
            for each, found in zip(left, self._own_searcher.search(left), strict=True):
                own_hits[each] = tuple(
                    hit._replace(private=self._own[hit.subject].private) for hit in found
                )
        known.update(
            (each, SearchResult(hits.get(each, ()), own_hits.get(each, ()))) for each in new
        )
        return [known.get(each, SearchResult()) for each in sequences]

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
