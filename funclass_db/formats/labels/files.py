"""The files of a database, told apart by content."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...progress import log
from ...records import PathLike
from ..files.source import open_source
from ..files.tables import columns_titled, head_rows
from ..schemes.reader import is_scheme
from ..sequences.fasta import fasta_records, is_fasta
from .headers import FASTA_ENDING


class Files(NamedTuple):
    fasta: list[PathLike]
    tables: list[PathLike]
    schemes: list[PathLike]


def sort_files(paths: Sequence[PathLike]) -> Files:
    """This reads from each, so pass a pipe through `source.rereadable` first."""
    files = Files([], [], [])
    for path in paths:
        if Path(path).is_dir():
            files.fasta.extend(_fasta_in(Path(path)))
            continue
        with open_source(path) as source:
            kind = files.schemes if paths[1:] and is_scheme(source) else files.tables
            (files.fasta if is_fasta(source) else kind).append(path)
    whole = [path for path in files.fasta if FASTA_ENDING.sub("", Path(path).name) == "all"]
    if len(whole) == 1 and len(files.fasta) > 2 and _repeats(whole[0], files.fasta):
        log.info("%s: skipped, as it repeats the other files", whole[0])
        files.fasta.remove(whole[0])
    return files


def is_card_index(path: PathLike) -> bool:
    with open_source(path) as source:
        titles = ("aroaccession", "amrgenefamily")
        return any(len(columns_titled(cells, titles)) == 2 for cells in head_rows(source)[:1])


def _fasta_in(folder: Path) -> list[Path]:
    try:
        visible = sorted(each for each in folder.iterdir() if not each.name.startswith("."))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", folder) from None
    if not (found := [each for each in visible if each.is_file() and _is_fasta_file(each)]):
        raise InputError("the folder holds no FASTA file", folder)
    if others := len(visible) - len(found):
        log.info("%s: skipped %d files or folders that are not FASTA", folder, others)
    return found


def _is_fasta_file(path: Path) -> bool:
    """One that is named as FASTA must be readable; another may be an index, or anything."""
    is_named = bool(FASTA_ENDING.search(path.name))
    try:
        with open_source(path) as source:
            if is_named and not is_fasta(source):
                raise source.error("this is not FASTA, whose records start with a '>' line")
            return is_fasta(source)
    except InputError:
        if is_named:
            raise
        return False


def _repeats(whole: PathLike, paths: Sequence[PathLike]) -> bool:
    """As ResFinder's `all.fsa` does."""
    return _ids(whole) <= {each for path in paths if path != whole for each in _ids(path)}


def _ids(path: PathLike) -> set[str]:
    with open_source(path) as source:
        return {record.name for record in fasta_records(source)}
