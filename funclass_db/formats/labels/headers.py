"""FASTA whose headers or file names say the classes."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...progress import log
from ...records import Cutoff, LabelRow, PathLike, SequenceRecord
from ...scheme import PATH_SEPARATOR
from ...text import printable
from ..files.source import Origin, Source, open_source
from ..schemes.id_systems import CAZY_FAMILY, TC_NUMBER
from ..sequences.fasta import fasta_records
from .cells import level_reader
from .label_set import LabelledSequence
from .layout import chosen_column

FILE = "file"
"""The column that every FASTA file has: its name."""
FASTA_ENDING = re.compile(r"(?i)\.(?:fasta|fa|faa|fas|fna|ffn|fsa|pep|aa)(?:\.(?:gz|bz2|xz|zst))?$")


class Convention(NamedTuple):
    """How a database writes its headers.

    The groups `id` and `name` give the protein; without them, the header's first word and the
    rest do. Every other group is a column, and `levels` are those read unless the user chooses.
    """

    database: str
    levels: tuple[str, ...]
    pattern: str
    advice: str = ""
    fallbacks: tuple[str, ...] = ()
    """Columns to try in turn, when some file has nothing in `levels`."""
    cutoff: Cutoff | None = None
    """Where the database's own program has one rule for all its genes."""


_LONGEST_HEADER = 50_000
_FAMILY = CAZY_FAMILY.pattern
_NO_FUNCTION = r"(?i:(?:(?:conserved|hypothetical|predicted|putative|uncharacteri[sz]ed) )+protein)"
_CUT_OFFS = (
    "Resistance genes have housekeeping relatives, which get calls too. To call only close "
    "matches: funclass cutoffs BASE --min-identity 0.8 --min-coverage 0.6"
)

_EXPORT = Convention(
    "a base's export",
    ("class",),
    r"(?:^\S++(?P<name>.*?))? \[class=(?P<class>.*?)\](?= \[class=|$)",
)
CONVENTIONS = (
    _EXPORT,
    Convention(
        "TCDB",
        ("TC",),
        rf"^gnl\|TC-DB\|(?P<id>[^|\s]+) *\| *(?P<TC>{TC_NUMBER.pattern})\S*(?P<name>.*)",
    ),
    Convention(
        "VFDB",
        ("category", "factor"),
        r"^(?P<id>VFG\d+)\S*(?P<name>(?: \((?P<gene>\S+)\))?.*) \[(?P<factor>[^\[]+?) "
        r"\([A-Z]+\d+\)(?: [-\N{EN DASH}] (?P<category>[^\[]+) \(VFC\d+\))?\]",
    ),
    Convention(
        "CARD",
        ("gene",),
        r"^gb\|[^|\s]*\|(?P<ARO>ARO:\d+)\|(?P<name>(?P<gene>.+?))(?: \[.*)?$",
        _CUT_OFFS,
    ),
    Convention(
        "AMRFinderPlus",
        ("family",),
        # A protein marked `mutation` is the susceptible form, so it has no class.
        r"^(?:\d+\|)?(?P<id>[^|\s]+)\|\d+\|\d+\|"
        r"(?:[^|]*\|[^|]*\|mutation|(?P<allele>[^|]*)\|(?P<family>[^|]*)\|[^|]*)"
        r"\|\d\|[^|]*\|[^|]*\|(?P<name>.*)",
        _CUT_OFFS,
    ),
    Convention(
        "Prokka",
        ("EC",),
        r"^\S+ (?P<EC>[^~]*)~~~(?P<gene>[^~]*)~~~"
        rf"(?P<name>{_NO_FUNCTION}|(?P<product>.*?))(?:~~~(?P<COG>.*))?$",
        fallbacks=("COG", "product"),
    ),
    Convention(
        "CAZy",
        ("CAZy",),
        # JGI's proteins are named by a number and a file, before or after their families.
        rf"^(?=(?:{_FAMILY}\|)*+(?P<id>[^|\s]+(?:\|[^|\s]+\.fasta)?))(?=\S*\|)(?:\S*?\|)??"
        rf"(?P<CAZy>{_FAMILY}(?:\|{_FAMILY})*)(?![^|\s])(?P<EC>(?:\|[1-7]\.[^|\s]+)*)",
    ),
    Convention(
        "ResFinder",
        (FILE, "gene"),
        r"^(?P<gene>\S+?)_\d+_(?:[A-Z][A-Z_]*\d{5}|\d{8})",
        cutoff=Cutoff(identity=0.8, coverage=0.6),
    ),
)
_FILE_NAMES = Convention("a class for each file", (FILE,), "^")
_UNKNOWN = (
    "its headers are in no known form. Give a table of labels with it, --class-pattern to find "
    f"the classes in them, or --column {FILE} to make it one class"
)


def fasta_labels(
    paths: Sequence[PathLike], columns: Sequence[str], class_pattern: str | None
) -> Iterator[LabelledSequence]:
    """`columns` chooses among the groups of the headers' pattern, and the file's name."""
    given = None if class_pattern is None else _users_convention(class_pattern)
    files = [_read(path, given, by_name=bool(columns or paths[1:])) for path in paths]
    first = files[0]
    if first.convention.advice:
        log.info(first.convention.advice)
    if not columns:
        if other := next((each for each in files if each.convention != first.convention), None):
            raise other.origin.error(
                f"its headers are unlike those of {first.origin.name}. Give the files of one "
                f"database, or --column {FILE} to make each a class"
            )
        columns = _default_levels(files)
        _tell(first.convention, columns, f"{len(files)} files" if files[1:] else first.origin.name)
    return chain.from_iterable(_labelled(each, columns) for each in files)


class _File(NamedTuple):
    origin: Origin
    convention: Convention
    records: list[tuple[SequenceRecord, list[re.Match[str]]]]
    """Each with what the convention's pattern finds in its header."""


def _read(path: PathLike, given: Convention | None, *, by_name: bool) -> _File:
    with open_source(path) as source:
        known = _convention_of(source)
        source.allows_windows_text = bool(known)  # as VFDB needs
        if not (given or known or by_name):
            raise source.error(_UNKNOWN)
        convention = given or known or _FILE_NAMES
        find = re.compile(convention.pattern).finditer
        records = [(each, list(find(_header(each, source)))) for each in fasta_records(source)]
        return _File(Origin(source.name), convention, records)


def _default_levels(files: Sequence[_File]) -> Sequence[str]:
    def is_filled(column: str, file: _File) -> bool:
        return any(found[column] for _, matches in file.records for found in matches)

    levels, fallbacks = files[0].convention.levels, files[0].convention.fallbacks
    for column in (*levels, *fallbacks) if fallbacks else ():
        if all(is_filled(column, each) for each in files):
            return [column]
    return levels


def _users_convention(pattern: str) -> Convention:
    try:
        groups = _groups(re.compile(pattern))
    except (re.error, RecursionError, OverflowError) as error:
        raise InputError(f"--class-pattern is no regular expression: {error}") from None
    return Convention("--class-pattern", tuple(groups), pattern)


def _groups(pattern: re.Pattern[str]) -> dict[str, int]:
    """The columns, by name or else by number. With no group, the whole match is the one."""
    names = {number: name for name, number in pattern.groupindex.items()}
    groups = {names.get(number, str(number)): number for number in range(1, pattern.groups + 1)}
    return {name: at for name, at in groups.items() if name not in ("id", "name")} or {"match": 0}


def _convention_of(source: Source) -> Convention | None:
    found = re.findall(r"(?m)^[ \t]*>\s*(.*)", source.head)[:200]
    headers = [" ".join(each[:_LONGEST_HEADER].split()) for each in found]
    for each in CONVENTIONS:
        if 2 * sum(bool(re.match(each.pattern, header)) for header in headers) > len(headers):
            return each
    return None


def _header(record: SequenceRecord, source: Source) -> str:
    header = " ".join([record.name, *record.description.split()])
    if len(header) > _LONGEST_HEADER:
        raise source.error(f"this header is over {_LONGEST_HEADER:,} characters long", record.line)
    return header


def _tell(convention: Convention, columns: Sequence[str], files: str) -> None:
    if convention not in CONVENTIONS:
        return
    others = [each for each in _groups(re.compile(convention.pattern)) if each not in columns]
    more = f"; --column can choose {', '.join(others)}" if others else ""
    path = PATH_SEPARATOR.join(columns)
    log.info("%s: read as %s, with '%s' as the classes%s", files, convention.database, path, more)


def _labelled(fasta: _File, columns: Sequence[str]) -> Iterator[LabelledSequence]:
    source, convention, records = fasta
    groups = {} if convention is _FILE_NAMES else _groups(re.compile(convention.pattern))
    titles = [*groups, FILE]
    levels = [titles[chosen_column(each, titles, source)] for each in columns]
    read_levels = level_reader(levels, source)
    file = _file_class(source) if FILE in levels and FILE not in groups else ""
    is_release = convention in CONVENTIONS and convention is not _EXPORT
    has_class = False
    for record, matches in records:
        labels = [
            label
            for found in matches
            for label in read_levels(
                [
                    (found[groups[each]] or "").strip() if each in groups else file
                    for each in levels
                ],
                record.line,
            )
        ]
        has_class = has_class or any(labels)
        if matches:
            record = _named(record, matches[0])
        else:
            record = record._replace(problem=f"header does not fit {convention.database}")
        rows = [LabelRow((), label, record.line) for label in dict.fromkeys(labels or [""])]
        yield LabelledSequence(record, rows, source.name, is_release, convention.cutoff)
    if not has_class:  # or all its proteins would be negatives
        wanted = PATH_SEPARATOR.join(levels)
        cause = (
            f"gives '{wanted}'; leave this file out, or choose another --column"
            if convention in CONVENTIONS
            else "fits --class-pattern"
        )
        raise source.error(f"no header {cause}")


def _named(record: SequenceRecord, found: re.Match[str]) -> SequenceRecord:
    fields = found.groupdict()
    name = record.description if fields.get("name") is None else fields["name"]
    return record._replace(name=fields.get("id") or record.name, description=name.strip())


def _file_class(source: Origin) -> str:
    if not Path(source.name).is_file():
        raise source.error("the file's name is part of each class, so it cannot be a pipe")
    name = Path(source.name).name
    return printable(FASTA_ENDING.sub("", name) if FASTA_ENDING.search(name) else Path(name).stem)
