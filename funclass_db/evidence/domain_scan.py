"""A library's domains in any sequences, each of which is scanned only once."""

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from ..records import digest_of
from ..store.connection import Store
from ..store.domains import Domains, Scan, save_library, save_scans, stored_scans
from ..support.batching import batched

if TYPE_CHECKING:
    from ..profiles.library import Library

BATCH = 5000
"""Enough sequences that loading the profiles for them costs next to nothing."""


class DomainScan:
    """With the profiles that have these `signatures`.

    It looks in the `stores`, and keeps what it finds in `target` or, without one, in memory.
    """

    def __init__(
        self,
        library: "Library",
        signatures: Collection[str],
        stores: Sequence[Store],
        target: Store | None,
        threads: int | None,
    ) -> None:
        self._library, self._signatures, self._threads = library, signatures, threads
        self._stores, self._target = stores, target
        self._remembered: dict[str, Domains] = {}
        is_whole = len(signatures) == len(library.signatures)
        self._key = Scan(library.digest, b"" if is_whole else digest_of(f"{sorted(signatures)}"))

    def find(self, sequences: Iterable[str], task: str = "Scanning") -> dict[str, Domains]:
        wanted = set(sequences) - {""}
        if not self._signatures:
            return dict.fromkeys(wanted, ())
        known = {each: self._remembered[each] for each in wanted if each in self._remembered}
        for store in self._stores:
            known |= stored_scans(store, self._key, wanted - known.keys())
        for batch in batched(sorted(wanted - known.keys()), BATCH):
            known |= self._scanned(batch, task)
        return known

    def _scanned(self, sequences: list[str], task: str) -> dict[str, Domains]:
        from ..profiles.scan import scan  # loads HMMER, which stored domains do without

        library, target = self._library, self._target
        domains = scan(library.models, self._signatures, sequences, self._threads, task)
        found = dict(zip(sequences, domains, strict=True))
        if target is None:
            self._remembered |= found
        else:
            with target.writing():
                save_library(target, library.digest, library.signatures)
                save_scans(target, self._key, found)
        return found
