"""Stamps for stored rows: a hash of a set that is cheap to update, and the time."""

from datetime import UTC, datetime

_MODULUS = 1 << 128


class SetHash:
    """The sum of the members' digests, so neither order nor history shows in it."""

    def __init__(self, start: str = "0") -> None:
        self._sum = int(start, 16)

    def add(self, digest: bytes) -> None:
        self._sum += int.from_bytes(digest)

    def remove(self, digest: bytes) -> None:
        self._sum -= int.from_bytes(digest)

    def hex(self) -> str:
        return f"{self._sum % _MODULUS:032x}"


def now() -> str:
    """UTC, spelled as SQLite's date functions read it."""
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S")
