"""Arrays that are slow to compute and can always be computed again, kept between runs.

An item is one file: a checksummed header, then its arrays. It appears by an atomic rename and
is never written again, so readers need no lock. Its modification time is set to a stamp that
the header records, which makes any later write visible without reading the contents. Its
access time says when it was last used.
"""

import functools
import hashlib
import json
import mmap
import os
import struct
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import progress
from ..errors import InputError

Arrays = Mapping[str, NDArray[Any]]

MAX_BYTES = 8 << 30
MAX_IDLE_SECONDS = 90 * 86_400
ALWAYS_CHECKED_BYTES = 16 << 20
LONGEST_BUILD_SECONDS = 1800
"""After this long, a lock is no longer awaited and a partial file counts as abandoned."""

_SUFFIX = ".funclass"
_MAGIC = b"FCARRAY1"
_PREFIX = struct.Struct("<8sII")  # magic, header length, header checksum
_ALIGNMENT = 64


def folder() -> Path:
    if chosen := os.environ.get("FUNCLASS_CACHE"):
        return Path(chosen).expanduser()
    import platformdirs

    try:
        return platformdirs.user_cache_path("funclass_db", appauthor=False)
    except RuntimeError:
        raise InputError("there is no home folder for the cache; set FUNCLASS_CACHE") from None


def arrays(
    kind: str,
    key: str,
    build: Callable[[], Arrays],
    usable: Callable[[Arrays], bool] = lambda _: True,
) -> Arrays:
    """The read-only arrays stored under `kind` and `key`, built first if need be.

    `key` must cover everything that the arrays depend on. A stored item that `usable` rejects
    is replaced. Arrays that cannot be stored are returned from memory.
    """
    path = _path(kind, key)
    if (found := _use(path)) is not None and usable(found):
        return found
    with _build_lock(path):
        if (found := _use(path)) is not None and usable(found):
            return found
        built = {name: np.asarray(array, order="C").view() for name, array in build().items()}
        for array in built.values():
            array.flags.writeable = False
        try:
            _evict(room=sum(array.nbytes for array in built.values()))
            _write(path, built)
        except OSError as error:
            _warn_unwritable(path.parent, error.strerror)
            return built
        return _use(path) or built


def find(kind: str, key: str) -> Arrays | None:
    """The stored item, if it is there and sound."""
    return _use(_path(kind, key))


def stored(kind: str) -> Iterator[Arrays]:
    """Every sound item of a kind. Looking does not count as using."""
    for path in _files(f"{kind}-{'?' * 32}{_SUFFIX}"):
        with suppress(OSError, ValueError):
            yield _read(path)[0]


def verify() -> list[str]:
    """Checksum every item and remove the damaged ones. Returns a sentence on each of those."""
    problems = []
    for path in _files(f"*{_SUFFIX}"):
        try:
            _read(path, thorough=True)
        except ValueError:
            outcome = "was removed" if _remove(path) else "cannot be removed"
            problems.append(f"the cache file {path} is damaged and {outcome}")
        except OSError:
            continue  # evicted meanwhile, or another user's
    return problems


@functools.cache  # once, and not for each item
def _warn_unwritable(folder: Path, cause: str | None) -> None:
    message = "cannot write to the cache in %s (%s); set FUNCLASS_CACHE to another folder"
    progress.log.warning(message, folder, cause)


def _path(kind: str, key: str) -> Path:
    return folder() / f"{kind}-{hashlib.sha256(key.encode()).hexdigest()[:32]}{_SUFFIX}"


def _files(pattern: str) -> list[Path]:
    try:
        return sorted(folder().glob(pattern))
    except OSError:
        return []


def _remove(path: Path) -> bool:
    """Processes that have the file mapped keep its contents, or the system refuses."""
    try:
        path.unlink(missing_ok=True)
    except OSError:
        return False
    return True


def _use(path: Path) -> Arrays | None:
    try:
        found, stamp = _read(path)
    except OSError:
        return None
    except ValueError:
        if _remove(path):
            progress.log.warning("the cache file %s was damaged and is being rebuilt", path)
        return None
    with suppress(OSError):
        os.utime(path, (time.time(), stamp))
    return found


def _read(path: Path, thorough: bool = False) -> tuple[Arrays, int]:
    """Map an item and return it with its stamp. Raises ValueError if it is damaged."""
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        if status.st_size < _PREFIX.size:
            raise ValueError("cut off")
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    magic, length, checksum = _PREFIX.unpack_from(content)
    text = content[_PREFIX.size : _PREFIX.size + length]
    if magic != _MAGIC or zlib.crc32(text) != checksum:
        raise ValueError("bad header")
    header = json.loads(bytes(text))
    body = content[_PREFIX.size + length :]
    if len(body) != header["size"]:
        raise ValueError("wrong size")
    touched = status.st_mtime != header["stamp"]
    checked = thorough or touched or len(body) <= ALWAYS_CHECKED_BYTES
    if checked and zlib.crc32(body) != header["checksum"]:
        raise ValueError("wrong checksum")
    found = {
        name: np.ndarray(shape, np.lib.format.descr_to_dtype(dtype), body, offset)
        for name, dtype, shape, offset in header["arrays"]
    }
    return found, header["stamp"]


def _write(path: Path, built: Arrays) -> None:
    layout = []
    pieces: list[memoryview] = []
    size = checksum = 0
    for name, array in built.items():
        layout.append((name, np.lib.format.dtype_to_descr(array.dtype), array.shape, size))
        # Viewing as bytes refuses arrays of Python objects.
        data = array.reshape(-1).view(np.uint8).data
        for piece in (data, memoryview(bytes(-len(data) % _ALIGNMENT))):
            pieces.append(piece)
            size += len(piece)
            checksum = zlib.crc32(piece, checksum)
    # Past, so that no later write can share it; even, for disks that count in two seconds.
    stamp = int(time.time()) // 2 * 2 - 60
    header = {"arrays": layout, "size": size, "checksum": checksum, "stamp": stamp}
    text = json.dumps(header).encode()
    text += b" " * (-(_PREFIX.size + len(text)) % _ALIGNMENT)
    partial = path.with_name(f"{path.name}.{os.urandom(8).hex()}.partial")
    try:
        with partial.open("xb") as file:
            file.write(_PREFIX.pack(_MAGIC, len(text), zlib.crc32(text)) + text)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # without its stamp, an item is checksummed on each load
            os.utime(partial, (time.time(), stamp))
        partial.replace(path)
    finally:
        _remove(partial)


@contextmanager
def _build_lock(path: Path) -> Iterator[None]:
    """The lock only saves repeated work, so a disk that cannot give one is no obstacle."""
    import filelock

    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(filelock.FileLock(f"{path}.lock", timeout=LONGEST_BUILD_SECONDS))
            for abandoned in _files(f"{path.name}.*.partial"):
                _remove(abandoned)
        yield


def _evict(room: int) -> None:
    """Remove leftovers, idle items, and the least recently used until `room` bytes fit."""
    now = time.time()
    items = []
    for path in _files(f"*{_SUFFIX}*"):
        with suppress(OSError):
            status = path.stat()
            if path.suffix == _SUFFIX:
                items.append((status.st_atime, status.st_size, path))
            elif (
                path.suffix in (".partial", ".lock")
                and now - status.st_mtime > LONGEST_BUILD_SECONDS
            ):
                _remove(path)
    total = room + sum(size for _, size, _ in items)
    for used, size, path in sorted(items):
        if (total > MAX_BYTES or now - used > MAX_IDLE_SECONDS) and _remove(path):
            total -= size
