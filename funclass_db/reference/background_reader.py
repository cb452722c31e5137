"""Entry files as packed batches. A second process reads a large one while this one writes.

It is a plain subprocess: `multiprocessing` would fork a threaded caller, or run its script again.
"""

import logging
import marshal
import os
import signal
import subprocess
import sys
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

from .. import progress
from ..errors import InputError
from ..formats.entries.reader import read_entries
from ..records import PathLike
from ..store.packing import Packed
from ..support.batching import batched
from ..support.memory import few_collections

WORTH_A_PROCESS_BYTES = 8_000_000


def packed_batches(path: PathLike, size: int) -> Generator[Packed, None, None]:
    is_large = Path(path).is_file() and Path(path).stat().st_size > WORTH_A_PROCESS_BYTES
    yield from _from_process(path, size) if is_large and sys.executable else _packed(path, size)


def _packed(path: PathLike, size: int) -> Iterator[Packed]:
    return (Packed().add(batch) for batch in batched(read_entries(path), size))


def _from_process(path: PathLike, size: int) -> Iterator[Packed]:
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, os.fspath(path), str(size)],
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    ) as reader:
        assert reader.stdout
        try:
            while True:
                kind, *content = marshal.loads(marshal.load(reader.stdout))
                if kind == "end":
                    return
                if kind == "error":
                    raise InputError(*content)
                if kind == "remark":
                    progress.log.log(content[0], "%s", content[1])
                elif kind == "progress":
                    progress.report(*content)
                else:
                    yield Packed(**content[0])
        except EOFError:
            raise InputError("the process that was reading it was stopped", path) from None
        finally:
            reader.kill()


def _send(*message: Any) -> None:
    # As one bytes object, which is read in one piece: `marshal.load` reads item by item.
    marshal.dump(marshal.dumps(message), sys.stdout.buffer)
    sys.stdout.buffer.flush()


class _Remarks(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _send("remark", record.levelno, record.getMessage())


def _serve(path: str, size: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the writer ends us
    progress.log.addHandler(_Remarks())
    progress.log.setLevel(logging.INFO)
    try:
        with few_collections(), progress.listening(lambda *state: _send("progress", *state)):
            for batch in _packed(path, size):
                _send("batch", vars(batch))
        _send("end")
    except InputError as error:
        _send("error", error.cause, path, error.line)
    except BrokenPipeError:
        os._exit(0)


if __name__ == "__main__":
    _serve(sys.argv[1], int(sys.argv[2]))
