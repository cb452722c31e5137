"""FASTA whose headers or file names say the classes."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...limits import MAX_NAME_LENGTH
from ...progress import log
from ...records import LabelRow, PathLike, SequenceRecord
from ...scheme import PATH_SEPARATOR
from ...support.files import printable
from ..files.source import Source, open_source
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


_FAMILY = CAZY_FAMILY.pattern
_NO_FUNCTION = r"(?i:(?:(?:conserved|hypothetical|predicted|putative|uncharacteri[sz]ed) )+protein)"
_CUT_OFFS = (
    "Resistance genes have housekeeping relatives, which get calls too. To call only close "
    "matches: funclass cutoffs BASE --min-identity 0.8 --min-coverage 0.6"
)

CONVENTIONS = (
    Convention(
        "TCDB",
        ("TC",),
        rf"^gnl\|TC-DB\|(?P<id>[^|\s]+) *\| *(?P<TC>{TC_NUMBER.pattern})\S*(?P<name>.*)",
    ),
    Convention(
        "VFDB",
        ("category", "factor"),
        r"^(?P<id>VFG\d+)\S*(?P<name>(?: \((?P<gene>\S+)\))?.*) \[(?P<factor>[^\[]+?) "
        r"\([A-Z]+\d+\)(?: - (?P<category>[^\[]+) \(VFC\d+\))?\]",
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
        ("product",),
        r"^\S+ (?P<EC>[^~]*)~~~(?P<gene>[^~]*)~~~"
        rf"(?P<name>{_NO_FUNCTION}|(?P<product>.*?))(?:~~~(?P<COG>.*))?$",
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
        _CUT_OFFS,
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
    first: tuple[Convention, str] | None = None
    for path in paths:
        with open_source(path) as source:
            known = _convention_of(source)
            source.allows_windows_text = bool(known)  # as VFDB needs
            if not (given or known or columns or paths[1:]):
                raise source.error(_UNKNOWN)
            convention = given or known or _FILE_NAMES
            if first is None:
                first = convention, source.name
                _tell(
                    convention, columns, source.name if len(paths) == 1 else f"{len(paths)} files"
                )
            elif convention != first[0] and not columns:
                raise source.error(
                    f"its headers are unlike those of {first[1]}. Give the files of one database, "
                    f"or --column {FILE} to make each a class"
                )
            yield from _labelled(source, convention, columns or convention.levels)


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
    headers = [_tidy(each) for each in found]
    for each in CONVENTIONS:
        if 2 * sum(bool(re.match(each.pattern, header)) for header in headers) > len(headers):
            return each
    return None


def _tidy(header: str) -> str:
    return " ".join(header[:MAX_NAME_LENGTH].split())


def _tell(convention: Convention, columns: Sequence[str], files: str) -> None:
    if convention.advice:
        log.info(convention.advice)
    if columns or convention not in CONVENTIONS:
        return
    others = [
        each for each in _groups(re.compile(convention.pattern)) if each not in convention.levels
    ]
    more = f"; --column can choose {', '.join(others)}" if others else ""
    path = PATH_SEPARATOR.join(convention.levels)
    log.info("%s: read as %s, with '%s' as the classes%s", files, convention.database, path, more)


def _labelled(
    source: Source, convention: Convention, columns: Sequence[str]
) -> Iterator[LabelledSequence]:
    pattern = re.compile(convention.pattern)
    groups = {} if convention is _FILE_NAMES else _groups(pattern)
    titles = [*groups, FILE]
    levels = [titles[chosen_column(each, titles, source)] for each in columns]
    read_levels = level_reader(levels, source)
    file = _file_class(source) if FILE in levels and FILE not in groups else ""
    has_class = False
    for record in fasta_records(source):
        matches = list(pattern.finditer(_tidy(f"{record.name} {record.description}")))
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
        yield LabelledSequence(record, rows, source.name, convention in CONVENTIONS)
    if not has_class:  # or all its proteins would be negatives
        wanted = PATH_SEPARATOR.join(levels)
        cause = f"gives '{wanted}'" if convention in CONVENTIONS else "fits --class-pattern"
        raise source.error(f"no header {cause}")


def _named(record: SequenceRecord, found: re.Match[str]) -> SequenceRecord:
    fields = found.groupdict()
    name = fields.get("name") or record.description
    return record._replace(name=fields.get("id") or record.name, description=name.strip())


def _file_class(source: Source) -> str:
    if not Path(source.name).is_file():
        raise source.error("the file's name is part of each class, so it cannot be a pipe")
    name = Path(source.name).name
    return printable(FASTA_ENDING.sub("", name) if FASTA_ENDING.search(name) else Path(name).stem)
