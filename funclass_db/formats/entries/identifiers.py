"""How proteins are named."""

import re

ACCESSION = re.compile(r"[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2}")
INTERPRO_ID = re.compile(r"IPR[0-9]{6}")
GO_ID = re.compile(r"GO:[0-9]{7}")

_DECORATED = re.compile(
    rf"(?:UniRef\d+_|UniProt(?:KB)?(?:/[\w-]+)?:|SP:|TR:|AFDB:AF-|AF-)?({ACCESSION.pattern})"
    r"(?:-\d+)?(?:\.\d+)?(?:[-:]PRO_\d+|-F\d+.*)?",
    re.IGNORECASE | re.ASCII,
)
_SHORTENED = re.compile(r"(?:UniRef[0-9]+_|consensus_)(.+)|([A-Z]+_?[0-9]{5,})\.[0-9]+")
_ENTRY_NAME = re.compile(r"([A-Z0-9]{1,10}_[A-Z0-9]{1,5})(?:\.\d+)?", re.IGNORECASE | re.ASCII)


def subject_keys(subject: str) -> tuple[str, ...]:
    """The accessions or entry names that a hit id or a label key may mean, most exact first.

    >>> subject_keys("sp|P12345.2|AATM_RABIT")
    ('sp|P12345.2|AATM_RABIT', 'P12345', 'AATM_RABIT')
    """
    parts = subject.split("|")
    accessions = [found[1].upper() for part in parts if (found := _DECORATED.fullmatch(part))]
    names = [
        found[1].upper()
        for part in parts
        if (found := _ENTRY_NAME.fullmatch(part)) and part != "BL_ORD_ID"
    ]
    local = parts[1:2] if parts[0] == "lcl" else []
    return tuple(dict.fromkeys([subject, *local, *accessions, *names]))


def short_names(name: str) -> list[str]:
    """What an aligner may make of a sequence's id.

    >>> short_names("tr|X1|NAME"), short_names("WP_000001.2"), short_names("gene1.2")
    (['X1', 'NAME'], ['WP_000001'], [])
    """
    if "|" not in name and not _SHORTENED.fullmatch(name):
        return []
    parts = name.split("|")[1:] or [name]
    cores = [found[1] or found[2] for part in parts if (found := _SHORTENED.fullmatch(part))]
    names = dict.fromkeys([*parts, *cores, *subject_keys(name)])
    return [each for each in names if each not in ("", name)]


def is_accession(text: str) -> bool:
    """Whether the text holds a UniProt accession, in any of the forms that hit ids take."""
    return any(map(_DECORATED.fullmatch, text.split("|")))


def split_names(text: str) -> list[str]:
    """The gene or locus names in a cell."""
    return text.replace(";", " ").replace("/", " ").replace(",", " ").split()
