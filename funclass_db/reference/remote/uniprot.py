"""Chosen entries from UniProt's REST service, saved as a flat file."""

import gzip
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import httpx
import orjson

from ... import progress
from ...errors import FetchError, InputError
from ...formats.entries.flat import Chunk, parse_chunk
from ...formats.entries.identifiers import ACCESSION, subject_keys
from ...records import Entry, digest_of
from ...support.batching import batched
from .client import address, connected, failure, get
from .partial import Partial
from .result import Download

PAGE_SIZE = 500
_MOST_OR_TERMS = 100
_MOST_ASKED_SINGLY = 10
_MOST_FAILURES_IN_A_ROW = 3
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
        search.run()
        return Download(
            file.finish(),
            file.release,
            {old: tuple(sorted(new)) for old, new in sorted(search.merged.items())},
            tuple(sorted(search.deleted)),
            malformed,
            tuple(search.unexplained()),
            tuple(sorted(search.not_downloaded)),
            search.failure,
        )

    return _into_one_file(folder, ",".join(wanted), fill, resume=False)


class _EntrySearch:
    """The service silently leaves out what it lacks, so answers are compared with requests.

    A request that fails for good costs only its own accessions.
    """

    def __init__(self, client: httpx.Client, file: _FlatFile, wanted: list[str]) -> None:
        self.client, self.file, self.wanted = client, file, set(wanted)
        self.fetched: set[str] = set()
        self.merged: dict[str, set[str]] = {}
        self.deleted: set[str] = set()
        self.not_downloaded: set[str] = set()
        self.failure = ""
        self._failures_in_a_row = 0

    def run(self) -> None:
        self._download(self.wanted)
        self._ask(self._by_secondary, self.unexplained(), _MOST_OR_TERMS)
        if len(self.unexplained()) > _MOST_ASKED_SINGLY:
            self._ask(self._inactive_among, self.unexplained(), _MOST_OR_TERMS)
        if len(self.unexplained()) <= _MOST_ASKED_SINGLY:
            self._ask(self._inactive_one, self.unexplained(), 1)
        self._download(set[str]().union(*self.merged.values()) - self.fetched)

    def unexplained(self) -> list[str]:
        explained = self.fetched | self.merged.keys() | self.deleted | self.not_downloaded
        return sorted(self.wanted - explained)

    def _download(self, accessions: set[str]) -> None:
        failed = self._ask(self._by_primary, sorted(accessions), PAGE_SIZE)
        self.not_downloaded |= failed - self.fetched

    def _ask(
        self, request: Callable[[list[str]], None], accessions: list[str], size: int
    ) -> set[str]:
        """Make the request for each batch. Returns the accessions that got no answer."""
        failed: set[str] = set()
        for batch in batched(accessions, size):
            if self._failures_in_a_row == _MOST_FAILURES_IN_A_ROW:  # The service is down.
                failed.update(batch)
                continue
            try:
                request(batch)
                self._failures_in_a_row = 0
            except FetchError as error:
                self.failure = str(error)
                self._failures_in_a_row += 1
                failed.update(batch)
        return failed

    def _by_primary(self, batch: list[str]) -> None:
        for page in _pages(self.client, "accessions", _first_page(accessions=",".join(batch))):
            self.file.add(page)
            self.fetched.update(entry.accession for entry in page.entries)
            progress.report(_TASK, len(self.fetched), max(len(self.wanted), len(self.fetched)))

    def _by_secondary(self, batch: list[str]) -> None:
        query = " OR ".join(f"sec_acc:{each}" for each in batch)
        for page in _pages(self.client, "search", _first_page(query=query)):
            for entry in page.entries:
                for old in set(batch).intersection(entry.secondary_accessions):
                    self.merged.setdefault(old, set()).add(entry.accession)

    def _inactive_among(self, batch: list[str]) -> None:
        query = " OR ".join(f"accession:{each}" for each in batch)
        parameters = {"query": query, "format": "json", "fields": "accession", "size": PAGE_SIZE}
        url = _url("search", urlencode(parameters))
        with _expecting_entries(url):
            for record in orjson.loads(get(self.client, url)[1])["results"]:
                if record["primaryAccession"] in batch:
                    self._note_inactive(record["primaryAccession"], record)

    def _inactive_one(self, batch: list[str]) -> None:
        """For a merged entry, a redirect leads to its successor."""
        url = _url(batch[0], "format=json")
        response, body = get(self.client, url, also=[httpx.codes.NOT_FOUND])
        if response.is_success:
            with _expecting_entries(url):
                self._note_inactive(batch[0], orjson.loads(body))

    def _note_inactive(self, accession: str, record: Any) -> None:
        reason = record.get("inactiveReason", {})
        named = {record["primaryAccession"], *reason.get("mergeDemergeTo", ())}
        if successors := set(filter(ACCESSION.fullmatch, named)) - {accession}:
            self.merged[accession] = successors
        elif reason.get("inactiveReasonType") == "DELETED":
            self.deleted.add(accession)


@contextmanager
def _expecting_entries(url: str) -> Iterator[None]:
    try:
        yield
    except (AttributeError, KeyError, TypeError, ValueError):
        raise failure(url, "what the server sent is not a UniProt entry") from None
