"""A run's library of profiles: opened or recalled, and used ahead of the method."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..evidence.base_view import BaseView
from ..evidence.domain_scan import BATCH
from ..records import PathLike
from ..results import Submission
from ..settings import PFAM, Settings
from ..store import domains
from ..store.connection import Store
from ..support.batching import batched

if TYPE_CHECKING:
    from ..profiles.library import Library

NO_PROFILES = "none"


def with_profiles(settings: Settings, location: PathLike | None) -> Settings:
    """The settings that name this library. `opened` adds its digest."""
    if not location or location == NO_PROFILES:
        return replace(settings, profiles="", profiles_digest="")
    named = PFAM if location == PFAM else str(Path(location).absolute())
    return replace(settings, profiles=named, profiles_digest="")


def opened(settings: Settings, store: Store) -> tuple[Settings, "Library | None"]:
    """A library that the settings have the digest of is recalled, and its file may be gone."""
    if not settings.profiles:
        return settings, None
    from ..profiles.library import Library  # loads NumPy

    if digest := settings.profiles_digest:
        known = domains.library_signatures(store, digest)
        return settings, Library(settings.profiles, digest, known)
    library = Library.open(settings.profiles)
    return replace(settings, profiles_digest=library.digest), library


def scan_ahead(view: BaseView, queries: Iterable[Submission], total: int) -> None:
    """In far larger batches than the method takes, which then finds their domains stored."""
    if view.domains.library:
        parts = -(-total // BATCH)
        for number, batch in enumerate(batched(queries, BATCH), 1):
            task = f"Scanning part {number} of {parts}" if parts > 1 else "Scanning"
            view.domains.scan((each.sequence for each in batch if not each.problem), task)
