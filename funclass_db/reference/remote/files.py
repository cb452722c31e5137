"""One large file, resumed where it broke off."""

import hashlib
import re
from pathlib import Path

import httpx

from ... import progress
from .client import TransientError, check_status, retrying
from .partial import Partial


def md5_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


def transfer(client: httpx.Client, url: str, partial: Partial) -> None:
    """Complete the partial file. Bytes are only ever added to bytes of the same version."""
    retrying(url, lambda: _attempt(client, url, partial), partial.size)


def _version(response: httpx.Response) -> str:
    """What If-Range accepts as naming this version of the file; a weak ETag will not do."""
    etag = response.headers.get("ETag", "")
    version = etag if etag.startswith('"') else response.headers.get("Last-Modified", "")
    return str(version) if version.isascii() else ""


def _attempt(client: httpx.Client, url: str, partial: Partial) -> None:
    notes = partial.notes()
    origin = hashlib.sha256(url.encode()).hexdigest()  # The address may hold a password.
    done = partial.size() if notes.get("origin") == origin and notes.get("version") else 0
    headers = {"Accept-Encoding": "identity"}  # Ranges count the bytes as they are sent.
    if done:
        headers |= {"Range": f"bytes={done}-", "If-Range": notes["version"]}
    with client.stream("GET", url, headers=headers) as response:
        check_status(response, also=[httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE])
        if response.status_code == httpx.codes.OK:
            partial.discard()
            partial.note(origin=origin, version=_version(response))
            done, length = 0, response.headers.get("Content-Length", "")
            total = int(length) if length.isdecimal() else None
        else:
            span = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", response.headers.get("Content-Range", ""))
            # Not every server heeds If-Range.
            if not span or int(span[1]) != done or _version(response) != notes.get("version"):
                partial.discard()
                raise TransientError("the server cannot resume this download")
            total = int(span[2])
        with partial.path.open("ab") as file:
            for block in response.iter_raw():
                done += file.write(block)
                progress.report(f"Downloading {partial.target.name}", done, total)
    if total is not None and done < total:
        raise TransientError("the download was cut off")
