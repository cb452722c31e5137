"""The command line, one group of commands a module. Commands only parse and print."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

from ..errors import FunclassError
from . import (
    bases,
    classes,
    classify,
    cluster,
    demo,
    evaluate,
    history,
    reference,
    report,
    review,
    runs,
    train,
    upkeep,
    words,
)
from .app import app
from .terminal import say

__all__ = ["app", "main"]

_GROUPS = (
    reference,
    bases,
    train,
    history,
    classes,
    words,
    classify,
    runs,
    review,
    report,
    evaluate,
    cluster,
    upkeep,
    demo,
)


def main(arguments: Sequence[str] | None = None) -> None:
    """Exits with 0, with 1 after an expected failure, or with 2 after a mistake in usage."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # Our own threads use the cores; a second pool in BLAS only slows start-up and small solves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # or Python spends a tenth of a short command tidying up to exit
    try:
        try:
            app(arguments, prog_name="funclass")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # nothing more to flush
        sys.exit(128 + getattr(signal, "SIGPIPE", 0))
    except (FunclassError, OSError) as error:
        say(f"Error: {error}", style="red", always=True)
        sys.exit(1)
