"""How libraries of profiles name their models, and which matches count without a bit score."""

import re
from collections.abc import Collection
from typing import NamedTuple

_CAZY_FAMILY = re.compile(r"(?:AA|CBM|CE|GH|GT|PL)[0-9]+(?![0-9A-Za-z])")


class Limits(NamedTuple):
    evalue: float
    """The largest independent E-value of a domain."""
    coverage: float
    """The least share of the profile."""

    def admit(self, evalue: float, first: int, last: int, length: int) -> bool:
        """For an alignment to these positions of a profile. dbCAN counts one short, as here."""
        return evalue <= self.evalue and (last - first) / length >= self.coverage


DEFAULT_LIMITS = Limits(1e-5, 0)
DBCAN_LIMITS = Limits(1e-15, 0.35)


def is_dbcan(names: Collection[str]) -> bool:
    """Whether most of these models are named for CAZy families."""
    return 2 * sum(bool(_CAZY_FAMILY.match(each)) for each in names) > len(names)


def signature_of(name: str, accession: str) -> str:
    """
    >>> signature_of("Pkinase", "PF00069.28"), signature_of("GH5_e12.hmm|GH5:23|3.2.1.4:2", "")
    ('PF00069', 'GH5_e12')
    """
    if accession and not _CAZY_FAMILY.match(name):  # dbCAN's GT2 models keep Pfam's accessions
        return re.sub(r"\.[0-9]+$", "", accession) if accession.count(".") == 1 else accession
    return name.partition("|")[0].removesuffix(".hmm") or name


def member_database(signature: str) -> str:
    """The letters that the accessions of one of InterPro's member databases begin with."""
    return re.split("[^A-Za-z]", signature, maxsplit=1)[0]
