"""Files that appear whole or not at all."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..errors import InputError
from ..records import PathLike
from ..text import printable

COMPRESSED = r"(?:\.(?:gz|bgz|bz2|xz|zst))?"
_EXTENSIONS = re.compile(rf"(?<=.)(?:\.[a-z][a-z0-9]{{1,6}})??{COMPRESSED}$", re.IGNORECASE)
_SQLITE = b"SQLite format 3\0"


@contextmanager
def whole_file(
    path: PathLike, *, never: tuple[PathLike | None, ...] = (), like: Path | None = None
) -> Iterator[Path]:
    """Give a draft to write, which becomes `path` if the block ends well.

    `never` lists the files, such as inputs, that must not be overwritten; nor is any database.
    The file gets the permissions of `like`, or keeps those that it had.
    """
    check_output(path, never=never)
    if Path(path).exists() and not Path(path).is_file():
        yield Path(path)  # a device or a pipe cannot be replaced, only written
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{os.urandom(6).hex()}.{target.name}")
    try:
        draft.touch()
        if model := like or (target if target.exists() else None):
            draft.chmod(model.stat().st_mode | stat.S_IWUSR)  # what was private stays private
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", path) from error
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def text_file(
    output: PathLike | TextIO, *, never: tuple[PathLike | None, ...] = ()
) -> Iterator[TextIO]:
    """`whole_file` for text. A stream that is open already passes through."""
    if not isinstance(output, str | os.PathLike):
        yield output
        return
    with (
        whole_file(output, never=never) as draft,
        draft.open("w", encoding="utf-8", newline="") as out,
    ):
        yield out


def as_path(given: object) -> PathLike | None:
    """For arguments that are either a file's name or the data itself."""
    return given if isinstance(given, str | os.PathLike) else None


def stored_path(name: str) -> str:
    """The path that was made `printable`."""
    if Path(name).exists():
        return name
    return re.sub(r"\\x([89a-f][0-9a-f])", lambda byte: chr(0xDC00 + int(byte[1], 16)), name)


def file_names(*paths: PathLike) -> str:
    """For the record of where something came from."""
    return printable(", ".join(Path(path).name for path in paths))


def stem(name: str) -> str:
    """A file's name without the extensions of its format and its compression.

    >>> stem("bin.12.fa.gz"), stem("bin.12"), stem("GCF_01.2_ASM1v2")
    ('bin.12', 'bin.12', 'GCF_01.2_ASM1v2')
    """
    return printable(_EXTENSIONS.sub("", name))


def check_output(path: PathLike, *, never: tuple[PathLike | None, ...] = ()) -> None:
    """Refuse an output that is bound to fail or do harm, before any work is done for it."""
    target = Path(path)
    if target.is_dir():
        raise InputError("is a folder, not a file to write", path)
    if not target.parent.is_dir():
        raise InputError("cannot be written: its folder does not exist", path)
    if not target.is_file():
        return
    if any(other and Path(other).exists() and target.samefile(other) for other in never):
        raise InputError("is an input or the database, and will not be overwritten", path)
    if is_sqlite(target):
        raise InputError("is a database, and will not be overwritten", path)


def is_sqlite(path: PathLike) -> bool:
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE
