"""A user's file, pipe or standard input, opened as decompressed text of bounded pieces."""

import codecs
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO, Any, TypeVar, cast

from xopen import xopen

from ... import progress
from ...errors import InputError
from ...limits import MAX_LINE_LENGTH, MAX_RECORD_SIZE
from ...records import PathLike

_Record = TypeVar("_Record")

BLOCK_SIZE = 1 << 18
STREAMING_ERROR = b"Error encountered when streaming data"
"""What UniProt appends, under a status of 200, when an answer breaks off."""
_NOT_TEXT = "this is not UTF-8 text; save it as UTF-8, or a table as xlsx"
_WINDOWS = "funclass_db.cp1252"


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WINDOWS, _as_windows_text)


class _Copy(str):
    """The user's name for an input that has been saved at `location`."""

    location: Path


def name_of(path: PathLike) -> str:
    """What messages call the input."""
    return "standard input" if path == "-" else os.fspath(path)


def _open_bytes(path: PathLike) -> AbstractContextManager[IO[bytes]]:
    if path == "-":
        return nullcontext(sys.stdin.buffer)
    try:
        return (path.location if isinstance(path, _Copy) else Path(path)).open("rb")
    except IsADirectoryError:
        raise InputError("this is a folder, not a file", path) from None
    except FileNotFoundError:
        raise InputError("there is no such file", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None


@contextmanager
def rereadable(path: PathLike) -> Iterator[PathLike]:
    """A path that the readers can open many times; a pipe is saved to a temporary file first.

    What is yielded for a pipe prints as the user's name for it, and only the readers can open it.
    """
    if isinstance(path, _Copy) or (path != "-" and Path(path).is_file()):
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="funclass-") as folder:
        copy = _Copy(name_of(path))
        copy.location = Path(folder, "input")
        try:
            with _open_bytes(path) as stream, copy.location.open("wb") as saved:
                shutil.copyfileobj(stream, saved)
        except OSError as error:
            raise InputError(f"cannot be saved in {folder}: {error.strerror}", copy) from None
        yield copy


class _Counted(io.RawIOBase):
    """Counts the bytes read. It has no name, so xopen goes by content, not by extension."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream, self.done = stream, 0
        self.total: int | None = None
        if stream.seekable():
            start = stream.tell()
            self.total = stream.seek(0, os.SEEK_END) - start
            stream.seek(start)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = cast(io.BufferedIOBase, self.stream).readinto(buffer)
        self.done += count
        return count


class Origin:
    """Where data comes from, as messages name it."""

    def __init__(self, name: str) -> None:
        self.name = name

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.name, line)


class Source(Origin):
    """An open input. Look at `head` freely; then read it once, by one of the methods."""

    def __init__(self, stream: IO[bytes], counted: _Counted, name: str) -> None:
        super().__init__(name)
        self.ends_mid_line = False
        """True once a last line without a line break has been read."""
        self.allows_windows_text = False
        """Set it, before reading, for a database whose makers ship bytes that are not UTF-8."""
        self._stream, self._counted = stream, counted
        self._line, self._tail = 1, b""
        self.first_bytes = self._read()

    def at_least_one(self, records: Iterator[_Record], otherwise: str) -> Iterator[_Record]:
        """The records, or an error if there are none."""
        for first in records:
            return chain([first], records)
        raise self.error(otherwise)

    def _read(self) -> bytes:
        try:
            return self._stream.read(BLOCK_SIZE)
        except EOFError:
            raise self.error("the file is cut off; download or copy it again") from None
        except Exception as error:  # Each decompressor that xopen may pick has its own class.
            raise self.error(f"the file is damaged ({error})") from None

    @property
    def is_workbook(self) -> bool:
        return self.first_bytes.startswith(b"PK\x03\x04")

    @cached_property
    def head(self) -> str:
        """The start of the text, less leading space, for telling formats apart."""
        if self.is_workbook:
            return ""
        text = self.first_bytes.decode("utf-8-sig", "replace")
        return io.IncrementalNewlineDecoder(None, translate=True).decode(text, True).lstrip()

    def byte_blocks(self) -> Iterator[bytes]:
        task = f"Reading {Path(self.name).name}"
        yield self.first_bytes
        while block := self._read():
            progress.report(task, self._counted.done, self._counted.total)
            yield block

    def refuse_streaming_error(self, block: bytes, line: int) -> None:
        """For each block in turn, with the line on which it starts."""
        at = block.find(STREAMING_ERROR)
        if at >= 0 or STREAMING_ERROR in self._tail + block[: len(STREAMING_ERROR)]:
            cause = "the download from UniProt broke off here; download it again"
            raise self.error(cause, line + block.count(b"\n", 0, max(at, 0)))
        self._tail = block[-len(STREAMING_ERROR) :]

    def text_blocks(self) -> Iterator[str]:
        """The text, with every kind of line break as a newline."""
        utf8 = codecs.getincrementaldecoder("utf-8")(
            _WINDOWS if self.allows_windows_text else "strict"
        )
        decoder = io.IncrementalNewlineDecoder(utf8, translate=True)
        for block in chain(self.byte_blocks(), [b""]):
            self.refuse_streaming_error(block, self._line)
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeDecodeError as error:
                raise self.error(
                    _NOT_TEXT, self._line + block.count(b"\n", 0, error.start)
                ) from None
            if "\0" in text:
                raise self.error(_NOT_TEXT, self._line + text.count("\n", 0, text.index("\0")))
            self._line += text.count("\n")
            # Joined files hold byte-order marks in the middle too.
            yield text.replace("\ufeff", "")

    def chunks(
        self, boundary: str, keep: int, limit: int = MAX_RECORD_SIZE, too_long: str = ""
    ) -> Iterator[tuple[int, str]]:
        """Runs of whole records, each run with its first line's number.

        A run ends `keep` characters into a `boundary`, or at the end of the file.
        """
        line, rest = 1, ""
        for block in self.text_blocks():
            searched = max(len(rest) - len(boundary) + 1, 0)
            rest += block
            found = rest.rfind(boundary, searched)
            if (rest.find(boundary, searched) if found >= 0 else len(rest)) > limit:
                raise self.error(too_long or f"this record is over {limit:,} characters long", line)
            if found >= 0:
                chunk, rest = rest[: found + keep], rest[found + keep :]
                yield line, chunk
                line = self._line - rest.count("\n")
        if rest:
            self.ends_mid_line = not rest.endswith("\n")
            yield line, rest

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number and without its line break."""
        too_long = f"this line is over {MAX_LINE_LENGTH:,} characters long"
        for first, chunk in self.chunks("\n", 1, MAX_LINE_LENGTH, too_long):
            yield from enumerate(chunk.removesuffix("\n").split("\n"), first)


@contextmanager
def open_source(path: PathLike) -> Iterator[Source]:
    """Open a file, or standard input for `-`, whether compressed or not."""
    with _open_bytes(path) as raw:
        counted = _Counted(raw)
        with xopen(io.BufferedReader(counted), "rb", threads=0) as stream:
            source = Source(stream, counted, name_of(path))
            if not source.is_workbook:
                if not source.head:
                    raise source.error("the file is empty")
                if b"\0" in source.first_bytes:
                    raise source.error(_NOT_TEXT)
            yield source
