"""Work spread over the cores, for numerical code that releases Python's lock."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from .. import progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def usable_cores() -> int:
    """A cluster job may use fewer cores than its machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def parallel_map(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int | None, task: str = ""
) -> list[Result]:
    """The results in order. A `task` is reported as it advances."""
    results: list[Result] = []
    with ThreadPoolExecutor(threads or usable_cores()) as pool:
        try:
            for result in pool.map(work, items):
                results.append(result)
                if task:
                    progress.report(task, len(results), len(items))
        finally:
            pool.shutdown(cancel_futures=True)
    return results
