"""Chosen entries from UniProt's REST service, saved as a flat file."""

import gzip
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import httpx
import orjson

from ... import progress
from ...errors import FetchError, InputError
from ...formats.entries.flat import Chunk, parse_chunk
from ...formats.entries.identifiers import ACCESSION, subject_keys
from ...records import Entry, digest_of
from .client import address, connected, failure, get
from .partial import Partial
from .result import Download

PAGE_SIZE = 500
_MOST_OR_TERMS = 100
_TASK = "Downloading entries"
_NEXT = re.compile(r'<[^>?]*\?([^>]*)>\s*;\s*rel="next"')


class _Page(NamedTuple):
    text: bytes
    entries: list[Entry]
    release: str
    total: int | None
    following: str
    """The query string of the next page; empty on the last."""


class _NewReleaseError(Exception):
    """UniProt changed release between two pages."""


def _url(path: str, query: str) -> str:
    return address("FUNCLASS_UNIPROT_URL", f"uniprotkb/{path}?{query}")


def _first_page(**parameters: str) -> str:
    return urlencode({**parameters, "format": "txt", "size": PAGE_SIZE})


def _pages(client: httpx.Client, path: str, query: str) -> Iterator[_Page]:
    """Only the query string of a link is followed, so a mirror is never left for its origin."""
    seen = set()
    while query:
        url = _url(path, query)
        if query in seen:
            raise failure(url, "the server's pages go round in a circle")
        seen.add(query)
        response, body = get(client, url)
        try:
            entries = parse_chunk(Chunk(body.decode(), "", 1))
        except (InputError, UnicodeDecodeError):
            raise failure(url, "what the server sent is not whole UniProt entries") from None
        link = _NEXT.search(response.headers.get("Link", ""))
        query, total = link[1] if link else "", response.headers.get("X-Total-Results", "")
        release = response.headers.get("X-UniProt-Release", "")
        yield _Page(body, entries, release, int(total) if total.isdecimal() else None, query)


class _FlatFile:
    """Pages of one release, appended to a partial file that can be cut back to a whole page."""

    def __init__(self, partial: Partial, *, resume: bool) -> None:
        notes = partial.notes()
        if not (resume and 0 < notes.get("size", 0) <= partial.size() and notes.get("following")):
            partial.discard()
            notes = {}
        self.partial = partial
        self.size: int = notes.get("size", 0)
        self.count: int = notes.get("count", 0)
        self.release: str = notes.get("release", "")
        self.following: str = notes.get("following", "")

    def add(self, page: _Page) -> None:
        if self.release and page.release != self.release:
            raise _NewReleaseError
        self.release, self.count = page.release, self.count + len(page.entries)
        with self.partial.path.open("ab") as file:
            file.truncate(self.size)
            self.size += file.write(gzip.compress(page.text, compresslevel=3))
        self.partial.note(
            size=self.size, count=self.count, release=self.release, following=page.following
        )

    def finish(self) -> tuple[Path, ...]:
        paths = (self.partial.finish(),) if self.count else ()
        self.partial.discard()
        return paths


def _into_one_file(
    folder: Path, request: str, fill: Callable[[httpx.Client, _FlatFile], Download], *, resume: bool
) -> Download:
    name = f"uniprot_{digest_of(_url('', request)).hex()[:12]}.dat.gz"
    with connected(folder) as client:
        for may_resume in (resume, False):
            with suppress(_NewReleaseError):
                return fill(client, _FlatFile(Partial(folder / name), resume=may_resume))
    raise FetchError("UniProt is changing to a new release; try again later")


def download_query(text: str, folder: Path) -> Download:
    """The entries that a UniProt query finds, such as `organism_id:83333 AND reviewed:true`."""
    if not text.strip():
        raise FetchError("the query is empty, and would ask for all of UniProt")

    def fill(client: httpx.Client, file: _FlatFile) -> Download:
        resumed_at = file.count
        try:
            for page in _pages(client, "search", file.following or _first_page(query=text)):
                file.add(page)
                progress.report(_TASK, file.count, page.total)
        except FetchError:
            if file.count == resumed_at:  # The saved cursor may have expired.
                file.partial.discard()
            raise
        return Download(file.finish(), file.release)

    return _into_one_file(folder, text, fill, resume=True)


def download_entries(accessions: Sequence[str], folder: Path) -> Download:
    """The entries with these accessions, or the ones that have taken their place."""
    meant = {
        given: next(filter(ACCESSION.fullmatch, subject_keys(given.strip())), "")
        for given in accessions
    }
    wanted = sorted(set(meant.values()) - {""})
    # One malformed id would fail its whole request, so none is sent.
    malformed = tuple(given for given, accession in meant.items() if not accession)

    def fill(client: httpx.Client, file: _FlatFile) -> Download:
        search = _EntrySearch(client, file, wanted)
        search.by_primary(wanted)
        search.by_secondary(search.unexplained())
        deleted = tuple(
            each for each in search.unexplained() if search.inactive_reason(each) == "DELETED"
        )
        search.by_primary(sorted(set().union(*search.merged.values()) - search.fetched))
        merged = {old: tuple(sorted(new)) for old, new in sorted(search.merged.items())}
        not_found = tuple(sorted(set(search.unexplained()) - set(deleted)))
        return Download(file.finish(), file.release, merged, deleted, malformed, not_found)

    return _into_one_file(folder, ",".join(wanted), fill, resume=False)


class _EntrySearch:
    """The service silently leaves out what it lacks, so answers are compared with requests."""

    def __init__(self, client: httpx.Client, file: _FlatFile, wanted: list[str]) -> None:
        self.client, self.file, self.wanted = client, file, set(wanted)
        self.fetched: set[str] = set()
        self.merged: dict[str, set[str]] = {}

    def unexplained(self) -> list[str]:
        return sorted(self.wanted - self.fetched - self.merged.keys())

    def by_primary(self, accessions: list[str]) -> None:
        for start in range(0, len(accessions), PAGE_SIZE):
            batch = ",".join(accessions[start : start + PAGE_SIZE])
            for page in _pages(self.client, "accessions", _first_page(accessions=batch)):
                self.file.add(page)
                self.fetched.update(entry.accession for entry in page.entries)
                progress.report(_TASK, len(self.fetched), max(len(self.wanted), len(self.fetched)))

    def by_secondary(self, accessions: list[str]) -> None:
        for start in range(0, len(accessions), _MOST_OR_TERMS):
            batch = accessions[start : start + _MOST_OR_TERMS]
            query = " OR ".join(f"sec_acc:{each}" for each in batch)
            for page in _pages(self.client, "search", _first_page(query=query)):
                for entry in page.entries:
                    for old in set(batch).intersection(entry.secondary_accessions):
                        self.merged.setdefault(old, set()).add(entry.accession)

    def inactive_reason(self, accession: str) -> str:
        """UniProt's word for why an accession is inactive, if it is. Successors are noted."""
        url = _url(accession, "format=json")
        response, body = get(self.client, url, also=[httpx.codes.NOT_FOUND])
        if not response.is_success:
            return ""
        try:
            record = orjson.loads(body)  # For a merged entry, a redirect has led to its successor.
            reason = record.get("inactiveReason", {})
            successors = {record["primaryAccession"], *reason.get("mergeDemergeTo", ())}
            successors = set(filter(ACCESSION.fullmatch, successors)) - {accession}
        except (AttributeError, KeyError, TypeError, ValueError):
            raise failure(url, "what the server sent is not a UniProt entry") from None
        if successors:
            self.merged[accession] = successors
        return str(reason.get("inactiveReasonType", ""))
