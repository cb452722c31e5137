"""Seeded draws that depend on each protein's name alone, never on order or company."""

from collections.abc import Iterable

from ..records import digest_of


def seeded_hash(name: str, seed: object) -> int:
    """A fair number below 2 ** 56. Different seeds give unrelated draws."""
    return int.from_bytes(digest_of(f"{seed} {name}")[:7])


def shuffled(names: Iterable[str], seed: object) -> list[str]:
    return sorted(names, key=lambda name: (seeded_hash(name, seed), name))
