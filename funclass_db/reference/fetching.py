"""Downloads into the cache. Only accessions and UniProt queries ever leave the machine."""

import tempfile
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import FetchError, InputError, NotFoundError
from ..formats.entries.identifiers import is_accession
from ..profiles.files import pfam_path
from ..progress import log
from ..store.connection import Store
from ..store.reference import Reference
from ..support import cache
from . import remote
from .identifiers import fetchable
from .importing import ImportReport, import_files

RESOURCES = ("swissprot", "go", "ec", "interpro2go", "pfam")
_LISTED = 10


def fetch(store: Store, what: Sequence[str], query: str | None) -> list[ImportReport]:
    resources: list[Any] = [each.lower() for each in what if each.lower() in RESOURCES]
    accessions = [each.upper() for each in what if each.lower() not in RESOURCES]
    if odd := [each for each in accessions if not is_accession(each)]:
        raise NotFoundError("resource or UniProt accession", odd[0].lower(), RESOURCES)
    if not (what or query):
        raise InputError(f"name what to fetch: {', '.join(RESOURCES)}, accessions, or --query")
    store.require_writable()
    folder = cache.folder() / "downloads"  # a lasting one, so that a cut-off download can go on
    reports = []
    for resource in resources:
        if resource == "pfam":
            reports += _fetch_pfam(store, folder)
        else:
            got = remote.download(resource, folder)
            reports += _take_in(store, got, full=resource == "swissprot")
    if accessions:
        reports += _fetch_entries(store, accessions)
    if query:
        reports += _take_in(store, remote.download_query(query, folder))
    if not reports:
        raise InputError("UniProt has no such entry")
    return reports


def fetch_missing(store: Store, keys: Collection[str]) -> Reference:
    """Get those of the keys that are accessions, and return the reference that has them."""
    if accessions := fetchable(keys):
        _fetch_entries(store, accessions)
    return Reference(store)


def _fetch_pfam(store: Store, folder: Path) -> list[ImportReport]:
    """The profiles stay a file in the cache; their InterPro entries join the reference."""
    pfam = f"Pfam {remote.download_pfam(pfam_path()).release}".strip()
    interpro = remote.download("interpro", folder)
    reports = _take_in(store, replace(interpro, release=f"{pfam}, InterPro {interpro.release}"))
    log.info("%s is ready for `--profiles pfam`", pfam)
    return reports


def _fetch_entries(store: Store, accessions: Sequence[str]) -> list[ImportReport]:
    with tempfile.TemporaryDirectory(prefix="funclass-") as folder:
        return _take_in(store, remote.download_entries(accessions, Path(folder)))


def _take_in(store: Store, got: remote.Download, *, full: bool = False) -> list[ImportReport]:
    if got.merged:
        changes = [f"{old} is now {' and '.join(new)}" for old, new in got.merged.items()]
        log.info("At UniProt, %s", _some_of(changes))
    for what, keys in (("deleted", got.deleted), ("not found", got.not_found)):
        if keys:
            log.warning("At UniProt, %s: %s", what, _some_of(keys))
    reports = [import_files(store, got.paths, full, got.release)] if got.paths else []
    for path in got.paths:
        path.unlink(missing_ok=True)
    if got.not_downloaded:
        count = sum(each.added + each.changed + each.unchanged for each in reports)
        kept = f". The {count:,} entries that did arrive are cached" if count else ""
        raise FetchError(f"{got.failure}. Not downloaded: {_some_of(got.not_downloaded)}{kept}")
    if got.failure and got.not_found:
        if not reports:
            raise FetchError(got.failure)
        log.warning("Some of those not found may have been merged or deleted: %s", got.failure)
    return reports


def _some_of(items: Sequence[str]) -> str:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more
