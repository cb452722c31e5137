"""Which cached entry a user's key means."""

import re
from collections.abc import Collection, Sequence

from ..formats.entries.identifiers import is_accession, subject_keys
from ..store.reference import Reference

NOT_CACHED = "not cached"
_LOCUS_OR_ENTRY_NAME = re.compile(r"\d{3}|_")

Keys = tuple[str, ...]


def identify(
    reference: Reference, wanted: Collection[Keys], *, genes: bool = True
) -> dict[Keys, Sequence[str]]:
    """For each protein's keys, the accessions that fit: one, none, or several if it is ambiguous.

    The first key that fits exactly one entry decides.
    """
    exact = reference.revisions({keys[0] for keys in wanted if keys})
    found: dict[Keys, Sequence[str]] = {k: k[:1] for k in wanted if k and k[0] in exact}
    spellings = {keys: _spellings(keys) for keys in wanted if keys not in found}
    fits = reference.meanings({key for each in spellings.values() for key in each}, genes=genes)
    for keys, each in spellings.items():
        options = [fits[key] for key in each if key in fits]
        found[keys] = next((o for o in options if len(o) == 1), options[0] if options else ())
    return found


def _spellings(keys: Keys) -> list[str]:
    spellings = [each for key in keys for each in dict.fromkeys((key, *subject_keys(key)))]
    if len(keys) == 1:
        return spellings
    # A gene symbol among other keys would find another organism's protein when this one is absent.
    return [
        key for key in spellings if is_accession(key) or _LOCUS_OR_ENTRY_NAME.search(key)
    ] or spellings


def why_not(accessions: Sequence[str]) -> str:
    return f"fits several entries: {', '.join(accessions[:5])}" if accessions else NOT_CACHED


def fetch_command(keys: Collection[str]) -> str:
    """How to get missing entries, for a message."""
    accessions = fetchable(keys)
    if accessions and len(accessions) <= 5:
        return f"`funclass fetch {' '.join(accessions)}`"
    return "--fetch or `funclass fetch swissprot`"


def fetchable(keys: Collection[str]) -> list[str]:
    spellings = {each for key in keys for each in subject_keys(key)}
    return sorted(filter(is_accession, spellings))
