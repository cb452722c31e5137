"""What a download gave."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Download:
    """Whole files, ready to import. The other fields are about accessions that were asked for."""

    paths: tuple[Path, ...]
    """Empty when no entry was found."""
    release: str = ""
    merged: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each accession that was merged or split, with the entries fetched in its place."""
    deleted: tuple[str, ...] = ()
    malformed: tuple[str, ...] = ()
    not_found: tuple[str, ...] = ()
    not_downloaded: tuple[str, ...] = ()
    """Those whose request failed for good."""
    failure: str = ""
    """Why the last request to fail did so, if any did."""
