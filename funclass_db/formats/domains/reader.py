"""Domains that another program found: InterProScan's output, or HMMER's."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from ...records import PathLike
from ...results import Domain
from ..files.source import open_source, rereadable
from .conventions import member_database
from .domtblout import is_domtblout, read_domtblout
from .interproscan import read_interproscan

NO_MEMBER_DATABASE = "none"


class GivenDomains(NamedTuple):
    proteins: Iterator[tuple[str, tuple[Domain, ...]]]
    is_hmmer: bool
    """Its matches may overlap, and name no InterPro entry."""


@contextmanager
def given_domains(path: PathLike) -> Iterator[GivenDomains]:
    with rereadable(path) as saved:
        with open_source(saved) as source:
            is_hmmer = is_domtblout(source)
        yield GivenDomains((read_domtblout if is_hmmer else read_interproscan)(saved), is_hmmer)


def member_databases(signatures: set[str], interpro_of: Mapping[str, str]) -> str:
    """Those of InterPro's that the signatures are from, as `Settings` records them."""
    mapped = {member_database(each) for each in signatures if each in interpro_of}
    return ",".join(sorted(mapped)) or NO_MEMBER_DATABASE
