"""What the search needs to know about the sequences that it searches."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from ..records import digest_of


class Targets(Protocol):
    @property
    def digest(self) -> str:
        """A content hash of all pairs of accession and sequence. It is read on every run."""

    def members(self) -> Iterable[tuple[str, bytes]]:
        """Each accession with the `digest_of` its sequence, in any order."""

    def sequences(self, digests: Sequence[bytes]) -> Iterable[tuple[bytes, str]]:
        """Each of these digests with its sequence, in any order."""


class SequenceTargets:
    """Targets held in memory, given as a mapping from accession to sequence."""

    def __init__(self, sequences: Mapping[str, str]) -> None:
        self._members = sorted((name, digest_of(text)) for name, text in sequences.items())
        self._sequences = {digest: sequences[name] for name, digest in self._members}
        content = hashlib.sha256()
        for name, digest in self._members:
            content.update(digest_of(name) + digest)
        self.digest = content.hexdigest()

    def members(self) -> Iterable[tuple[str, bytes]]:
        return iter(self._members)

    def sequences(self, digests: Sequence[bytes]) -> Iterable[tuple[bytes, str]]:
        return ((digest, self._sequences[digest]) for digest in digests)
