"""Leases for work that writes in many short transactions."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..errors import StoreError
from ..progress import log
from . import snapshots
from .connection import Store
from .models import JobRow

SILENCE_SECONDS = 6 * 3600
"""A job on another host, whose process cannot be looked up, is given up after this long."""


class Job:
    def __init__(self, store: Store, number: int) -> None:
        self.store, self.id = store, number

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One batch of the job's work."""
        with self.store.writing():
            mine = JobRow.id == self.id
            if not JobRow.update(heartbeat=time.time()).where(mine).execute():
                raise StoreError("this work was silent for so long that it was given up")
            yield


@contextmanager
def job(store: Store, *, exclusive: bool = False) -> Iterator[Job]:
    """While the block runs, gc spares its unfinished rows and the current snapshot.

    Exclusive jobs (imports and gc) wait for each other, and for nothing else.
    """
    number = _start(store, exclusive)
    if number is None:
        log.info("Waiting for another import or gc to end")
    while number is None:
        time.sleep(0.1)
        number = _start(store, exclusive)
    try:
        yield Job(store, number)
    finally:
        _ended.add((store.path, number))
        with suppress(StoreError), store.writing():  # a full disk: the next job clears the row
            JobRow.delete_by_id(number)
            _ended.discard((store.path, number))


_ended: set[tuple[os.PathLike[str], int]] = set()


def _start(store: Store, exclusive: bool) -> int | None:
    with store.writing():
        clear_dead_jobs(store)
        if exclusive and JobRow.select().where(JobRow.exclusive).exists():
            return None
        started = JobRow.create(
            exclusive=exclusive,
            host=socket.gethostname(),
            pid=os.getpid(),
            process_start=_process_start(os.getpid()),
            heartbeat=time.time(),
            snapshot=snapshots.newest_number(store),
        )
        return int(started.id)


def clear_dead_jobs(store: Store) -> None:
    with store.writing():
        for each in list(JobRow.select()):
            if each.host == socket.gethostname():
                start = _process_start(each.pid)
                # The reported start of a process drifts a little when the clock is set.
                alive = start is not None and abs(start - each.process_start) < 60
            else:
                alive = time.time() - each.heartbeat < SILENCE_SECONDS
            if not alive or (store.path, each.id) in _ended:
                each.delete_instance()


def _process_start(pid: int) -> float | None:
    """With the pid, this names one process for good: pids alone are reused."""
    import psutil

    try:
        process = psutil.Process(pid)
        return None if process.status() == psutil.STATUS_ZOMBIE else float(process.create_time())
    except psutil.NoSuchProcess:
        return None
