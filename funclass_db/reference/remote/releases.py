"""The current release of Swiss-Prot, GO, ENZYME, InterPro or Pfam."""

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree import ElementTree

import httpx

from ...errors import FetchError, InputError
from ...formats.domains import interpro2go, interpro_xml
from ...formats.files.source import Source, open_source
from ...formats.schemes import enzyme, obo
from ...progress import log
from .client import address, connected, failure, get
from .files import md5_of, transfer
from .partial import Partial
from .result import Download

Resource = Literal["swissprot", "go", "ec", "interpro2go", "interpro"]

_SWISSPROT = "uniprot_sprot.dat.gz"
_PFAM = "Pfam-A.hmm.gz"


class _Files(NamedTuple):
    """A resource that is published with no checksum, and names its release in its text."""

    variable: str
    names: tuple[str, ...]
    fits: Callable[[Source], bool]
    release_of: Callable[[Source], str]


_UNSIGNED = {
    "go": _Files("FUNCLASS_GO_URL", ("go-basic.obo",), obo.is_obo, obo.release_of),
    "ec": _Files(
        "FUNCLASS_ENZYME_URL", ("enzclass.txt", "enzyme.dat"), enzyme.is_enzyme, enzyme.release_of
    ),
    "interpro2go": _Files(
        "FUNCLASS_INTERPRO_URL",
        ("interpro2go",),
        interpro2go.is_interpro2go,
        interpro2go.release_of,
    ),
    "interpro": _Files(
        "FUNCLASS_INTERPRO_URL",
        ("interpro.xml.gz",),
        interpro_xml.is_interpro_xml,
        interpro_xml.release_of,
    ),
}


def download(resource: Resource, folder: Path) -> Download:
    """Fetch a resource's files into the folder, going on from any that are there in part."""
    if resource != "swissprot" and resource not in _UNSIGNED:
        raise FetchError(f"'{resource}' is not one of swissprot, {', '.join(_UNSIGNED)}")
    with connected(folder) as client:
        if resource == "swissprot":
            return _swissprot(client, folder)
        files = _UNSIGNED[resource]
        releases = [_unsigned(client, files, folder / name) for name in files.names]
        return Download(tuple(folder / name for name in files.names), releases[-1])


def _unsigned(client: httpx.Client, files: _Files, target: Path) -> str:
    url, partial = address(files.variable, target.name), Partial(target)
    transfer(client, url, partial)
    release = None
    with suppress(InputError), open_source(partial.path) as source:
        release = files.release_of(source) if files.fits(source) else None
    if release is None:
        partial.discard()
        raise failure(url, f"what the server sent is not {target.name}")
    partial.finish()
    return release


def download_pfam(target: Path) -> Download:
    """Pfam's profiles. They replace the `target` only when they are whole, and if they differ."""
    with connected(target.parent) as client:
        return _signed(client, address("FUNCLASS_PFAM_URL", _PFAM), target, _published_pfam)


def _swissprot(client: httpx.Client, folder: Path) -> Download:
    url = address("FUNCLASS_SWISSPROT_URL", _SWISSPROT)
    return _signed(client, url, folder / _SWISSPROT, _published_swissprot)


def _signed(
    client: httpx.Client,
    url: str,
    target: Path,
    published: Callable[[httpx.Client], tuple[str, str]],
) -> Download:
    """`published` gives the release and the file's MD5."""
    partial = Partial(target)
    for _ in range(2):  # A new release can appear between the checksum and the file.
        release, md5 = published(client)
        if md5 and target.exists() and md5_of(target) == md5:
            return Download((target,), release)
        transfer(client, url, partial)
        if not md5 or md5_of(partial.path) == md5:
            return Download((partial.finish(),), release)
        partial.discard()
    raise failure(url, "the file does not match its published MD5 checksum")


def _published_pfam(client: httpx.Client) -> tuple[str, str]:
    url = address("FUNCLASS_PFAM_URL", "md5_checksums")
    md5 = re.search(rb"(?m)^([0-9a-f]{32})\s+(?:\*|\./)?Pfam-A\.hmm\.gz\s*$", get(client, url)[1])
    if not md5:
        raise failure(url, f"it gives no MD5 checksum for {_PFAM}")
    url = address("FUNCLASS_PFAM_URL", "Pfam.version.gz")
    _, body = get(client, url, also=[httpx.codes.NOT_FOUND])
    with suppress(zlib.error):
        body = zlib.decompressobj(wbits=31).decompress(body, 1000)
    release = re.match(rb"Pfam release\s*:\s*([0-9.]+)", body)
    return release[1].decode() if release else "", md5[1].decode()


def _published_swissprot(client: httpx.Client) -> tuple[str, str]:
    """The release and the flat file's MD5; both empty at a mirror that lists neither."""
    url = address("FUNCLASS_SWISSPROT_URL", "RELEASE.metalink")
    response, body = get(client, url, also=[httpx.codes.NOT_FOUND])
    if not response.is_success:
        log.warning("the server has no RELEASE.metalink, so the checksum cannot be verified")
        return "", ""
    try:
        listing = ElementTree.fromstring(body)
    except (ElementTree.ParseError, LookupError, ValueError):
        raise failure(url, "what the server sent is not a metalink file") from None
    md5 = listing.findtext(
        f".//{{*}}file[@name='{_SWISSPROT}']//{{*}}hash[@type='md5']", ""
    ).strip()
    if not re.fullmatch(r"[0-9A-Fa-f]{32}", md5):
        raise failure(url, f"it gives no MD5 checksum for {_SWISSPROT}")
    return listing.findtext("{*}version", "").strip(), md5.lower()
