"""The search of one run, in which no sequence is searched twice, whatever samples have it."""

from collections import ChainMap, deque
from collections.abc import Sequence

from ..evidence.hit_search import HitSearch
from ..records import SearchResult
from ..store.connection import Store
from ..store.content import Content
from ..store.hits import hits_in_run
from ..store.reference import Reference


class RunSearch(HitSearch):
    """It holds only what is searched and not yet stored, so memory stays flat."""

    def __init__(
        self, content: Content, reference: Reference, sensitive: bool, threads: int | None
    ) -> None:
        super().__init__(content, reference, sensitive, threads)
        self.stored_in: tuple[Store, int] | None = None
        """The run, and the file that holds it."""
        self._unstored: deque[dict[str, SearchResult]] = deque(maxlen=2)
        self._drawn: dict[str, SearchResult] = {}

    def next_batch(self, sequences: Sequence[str]) -> None:
        """Search these. By now, all but the batch before them are stored."""
        self._unstored.append(self._searched(sequences))

    def keep(self, sequences: Sequence[str]) -> None:
        """Search these ahead of their batches, in place of those that were kept before."""
        self._drawn = self._searched(sequences)

    def find(self, sequences: Sequence[str]) -> list[SearchResult]:
        held = ChainMap(*reversed(self._unstored.copy()), self._drawn)
        new = [each for each in sequences if each not in held]
        found = dict(zip(new, super().find(new), strict=True)) if new else {}
        return [found[each] if each in found else held[each] for each in sequences]

    def _searched(self, sequences: Sequence[str]) -> dict[str, SearchResult]:
        found = hits_in_run(*self.stored_in, sequences) if self.stored_in else {}
        new = [each for each in sequences if each not in found]
        return found | dict(zip(new, self.find(new), strict=True)) | {"": SearchResult()}
