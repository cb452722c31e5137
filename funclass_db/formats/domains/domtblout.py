"""HMMER's table of domains: `--domtblout`, from hmmsearch or hmmscan."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ...limits import MAX_SEQUENCE_LENGTH
from ...records import PathLike
from ...results import Domain
from ..files.source import Source, open_source
from .conventions import DBCAN_LIMITS, DEFAULT_LIMITS, Limits, is_dbcan, signature_of

_COLUMNS = 22
_START = re.compile(
    r"#\s+--- full sequence ---+ -+ this domain"
    r"|(?:#.*\n\s*)*+(?:\S+[ \t]+\S+[ \t]+[0-9]+[ \t]+){2}(?:[-+.0-9eE]+[ \t]+){15}[.0-9]+\s"
)
_PER_SEQUENCE = re.compile(r"#\s+--- full sequence ---+ -+ best 1 domain")
_PROGRAM = re.compile(r"# Program:\s+(\S+)")
_OWN_THRESHOLDS = re.compile(r"# Option settings:.*\s(?:--cut_(?:ga|tc|nc)|-T|--domT|--domE)[\s=]")


class _Side(NamedTuple):
    name: str
    accession: str
    length: int


class _Row(NamedTuple):
    target: _Side
    query: _Side
    evalue: float
    profile_start: int
    profile_end: int
    start: int
    end: int

    def sides(self, is_scan: bool) -> tuple[_Side, _Side]:
        """The profile and the protein."""
        return (self.target, self.query) if is_scan else (self.query, self.target)

    def fits(self, is_scan: bool) -> bool:
        profile, protein = self.sides(is_scan)
        return self.profile_end <= profile.length and self.end <= protein.length


def is_domtblout(source: Source) -> bool:
    if _PER_SEQUENCE.match(source.head):
        raise source.error("HMMER's --tblout has no coordinates; search with --domtblout")
    return bool(_START.match(source.head))


def read_domtblout(path: PathLike) -> Iterator[tuple[str, tuple[Domain, ...]]]:
    """Each protein with its domains. Scattered rows, as hmmsearch writes them, repeat a protein.

    HMMER says only at the end how it was run, so this reads twice: a pipe needs `rereadable`.
    """
    with open_source(path) as source:
        is_scan, limits = _survey(source)
    with open_source(path) as source:
        rows = (row for line, text in source.lines() if (row := _row(text, line, source)))
        for protein, group in groupby((_domain(r, is_scan, limits) for r in rows), itemgetter(0)):
            yield protein, tuple(domain for _, domain in group if domain)


def _domain(row: _Row, is_scan: bool, limits: Limits | None) -> tuple[str, Domain | None]:
    profile, protein = row.sides(is_scan)
    if limits and not limits.admit(row.evalue, row.profile_start, row.profile_end, profile.length):
        return protein.name, None
    signature = signature_of(profile.name, profile.accession)
    name = profile.name if profile.accession and profile.name != signature else ""
    return protein.name, Domain(row.start, row.end, signature, name, row.evalue)


def _survey(source: Source) -> tuple[bool, Limits | None]:
    """Whether the targets are the profiles, and the limits to apply unless HMMER was given some."""
    possible, stated, thresholded = {True, False}, set[bool](), list[bool]()
    with_accession, names = set[bool](), {True: set[str](), False: set[str]()}
    rows = 0
    for line, text in source.lines():
        if program := _PROGRAM.match(text):
            if program[1] not in ("hmmscan", "hmmsearch"):
                raise source.error(f"this is from {program[1]}, not hmmsearch or hmmscan", line)
            stated.add(program[1] == "hmmscan")
        elif text.startswith("# Option settings:"):
            thresholded.append(bool(_OWN_THRESHOLDS.match(text)))
        elif row := _row(text, line, source):
            rows += 1
            possible = {each for each in possible if row.fits(each)}
            for each in possible:
                profile, _ = row.sides(each)
                with_accession.update([each] if profile.accession else [])
                if len(names[each]) < 1000:
                    names[each].add(profile.name)
    possible &= stated or possible
    if len(possible) == 2 and len(with_accession) == 1:
        possible = with_accession
    if rows and (len(possible) != 1 or len(stated) > 1):
        raise source.error(
            "cannot tell the profiles from the proteins; give the output of either hmmsearch or"
            " hmmscan, with its closing comments"
        )
    is_scan = True in possible
    if thresholded and all(thresholded):
        return is_scan, None
    return is_scan, DBCAN_LIMITS if is_dbcan(names[is_scan]) else DEFAULT_LIMITS


def _row(text: str, line: int, source: Source) -> _Row | None:
    cells = text.split(maxsplit=_COLUMNS)
    if not cells or cells[0].startswith("#"):
        return None
    if len(cells) < _COLUMNS:
        cause = f"HMMER's --domtblout has {_COLUMNS + 1} columns, but this row has {len(cells)}"
        raise source.error(cause, line)
    try:
        target, query = (
            _Side(name, "" if accession == "-" else accession, int(length))
            for name, accession, length in (cells[:3], cells[3:6])
        )
        row = _Row._make([target, query, float(cells[12]), *map(int, cells[15:19])])
        in_order = 0 < row.profile_start <= row.profile_end and 0 < row.start <= row.end
        if in_order and row.end <= MAX_SEQUENCE_LENGTH and row.evalue >= 0:
            return row
    except ValueError:
        pass
    raise source.error("expected lengths, an E-value and positions, as --domtblout has them", line)
