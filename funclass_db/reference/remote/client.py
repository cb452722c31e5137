"""Where the services are, and how their transient failures are retried."""

import os
import re
import time
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import httpx
import orjson
from filelock import FileLock, Timeout

from ...errors import FetchError
from ...formats.files.source import STREAMING_ERROR
from ...limits import MAX_RESPONSE_SIZE
from ...progress import log

ADDRESSES = {
    "FUNCLASS_UNIPROT_URL": "https://rest.uniprot.org",
    "FUNCLASS_SWISSPROT_URL": (
        "https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/complete"
    ),
    "FUNCLASS_GO_URL": "https://purl.obolibrary.org/obo/go",
    "FUNCLASS_ENZYME_URL": "https://ftp.expasy.org/databases/enzyme",
    "FUNCLASS_INTERPRO_URL": "https://ftp.ebi.ac.uk/pub/databases/interpro/releases/latest",
    "FUNCLASS_PFAM_URL": "https://ftp.ebi.ac.uk/pub/databases/Pfam/current_release",
}
ATTEMPTS = 6
_LONGEST_WAIT = 120
_TRANSIENT_STATUSES = (429, 500, 502, 503, 504)
_TRANSIENT_ERRORS = (
    httpx.TimeoutException,
    httpx.NetworkError,
    httpx.RemoteProtocolError,
    httpx.DecodingError,
)

_Result = TypeVar("_Result")


class TransientError(Exception):
    """A failure that another attempt may not meet."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


def address(variable: str, path: str) -> str:
    return f"{(os.environ.get(variable) or ADDRESSES[variable]).rstrip('/')}/{path}"


@contextmanager
def connected(folder: Path) -> Iterator[httpx.Client]:
    """A client, and the sole use of the download folder."""
    headers = {"User-Agent": f"funclass_db/{version('funclass_db')}"}
    lock = FileLock(folder / "download.lock")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            log.info("waiting for another download into %s", folder)
            held = lock.acquire()
        with held, httpx.Client(headers=headers, timeout=60, follow_redirects=True) as client:
            yield client
    except OSError as error:
        raise FetchError(f"cannot download into {folder}: {error.strerror or error}") from None


def failure(url: str, cause: object) -> FetchError:
    """The message leaves out the query string, and any password in a mirror's address."""
    return FetchError(f"cannot fetch {re.sub(r'//[^/]*@', '//', url.partition('?')[0])}: {cause}")


def retrying(url: str, attempt: Callable[[], _Result], gained: Callable[[], int] = int) -> _Result:
    """Call `attempt` until it works. The count of failures starts anew when `gained` rises."""
    failures, most = 0, gained()
    while True:
        try:
            return attempt()
        except (TransientError, *_TRANSIENT_ERRORS) as error:
            failures = 1 if gained() > most else failures + 1
            most = max(most, gained())
            cause = str(error) or type(error).__name__
            if failures == ATTEMPTS:
                raise failure(url, f"{cause} (tried {ATTEMPTS} times)") from None
            asked = error.wait if isinstance(error, TransientError) else 0
            wait = min(max(asked, _first_wait() * 2 ** (failures - 1)), _LONGEST_WAIT)
            log.info("%s; trying again in %g s", cause, wait)
            time.sleep(wait)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise failure(url, error) from None


def _first_wait() -> float:
    text = os.environ.get("FUNCLASS_RETRY_SECONDS") or "1"
    try:
        return float(text)
    except ValueError:
        raise FetchError(f"FUNCLASS_RETRY_SECONDS must be a number, not '{text}'") from None


def check_status(response: httpx.Response, also: Container[int] = ()) -> None:
    if response.is_success or response.status_code in also:
        return
    cause = f"the server answered {response.status_code} {response.reason_phrase}".strip()
    if response.status_code in _TRANSIENT_STATUSES:
        wait = response.headers.get("Retry-After", "")
        raise TransientError(cause, float(wait) if wait.isdecimal() else 0)
    with suppress(LookupError, TypeError, ValueError):  # UniProt says what is wrong with a query.
        cause += ": " + "; ".join(orjson.loads(_body(response))["messages"])[:500]
    raise failure(str(response.url), cause)


def _body(response: httpx.Response) -> bytes:
    body = bytearray()
    for block in response.iter_bytes():
        body += block
        if len(body) > MAX_RESPONSE_SIZE:
            raise failure(str(response.url), f"the answer is over {MAX_RESPONSE_SIZE:,} bytes")
    return bytes(body)


def get(client: httpx.Client, url: str, also: Container[int] = ()) -> tuple[httpx.Response, bytes]:
    """One whole answer of modest size. The statuses in `also` are no failure."""

    def attempt() -> tuple[httpx.Response, bytes]:
        with client.stream("GET", url) as response:
            check_status(response, also)
            if STREAMING_ERROR in (body := _body(response)):
                raise TransientError("the answer broke off")
            return response, body

    return retrying(url, attempt)
