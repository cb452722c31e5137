"""Run whole commands, and report their wall time and peak memory."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | int | Path]
FUNCLASS = Path(sys.executable).with_name("funclass")


class Usage(NamedTuple):
    seconds: float
    peak_bytes: int
    """The largest resident size of any one process, mapped files included."""
    cpu_seconds: float = 0


# A child's peak starts at its parent's size, so a small process in between does the measuring.
_MEASURER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=sys.stderr)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_maxrss, used.ru_utime + used.ru_stime)
sys.exit(code)
"""


def run(command: Command, environment: Mapping[str, str] | None = None, repeats: int = 1) -> Usage:
    """The fastest of some runs. What the command prints is shown only if it fails."""
    variables = {**os.environ, **(environment or {})}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
    arguments = list(map(str, command))
    usages = []
    for _ in range(repeats):
        done = subprocess.run(
            [sys.executable, "-c", _MEASURER, *arguments],
            env=variables,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise SystemExit(f"{' '.join(arguments)} failed:\n{done.stderr[-2000:]}")
        seconds, peak, cpu = done.stdout.split()
        peak_bytes = int(peak) * (1 if sys.platform == "darwin" else 1024)
        usages.append(Usage(float(seconds), peak_bytes, float(cpu)))
    return min(usages)


def size_of(folder: Path, pattern: str = "*") -> int:
    return sum(path.stat().st_size for path in folder.glob(pattern) if path.is_file())
