"""Leases for work that writes in many short transactions.

A job on this host lasts as long as its process. One on another host, whose process cannot be
looked up, lasts as long as it renews its heartbeat. Each batch first checks that its job still
stands, so an owner that was only paused writes nothing more once it has been taken over.
"""

import functools
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from ..errors import StoreError
from ..progress import log
from . import snapshots
from .connection import Store
from .models import JobRow

HEARTBEAT_SECONDS = 15.0
SILENCE_SECONDS = 180.0
_POLL_SECONDS = 0.1
_HEARTBEAT_WAIT_SECONDS = 2
"""Short: while it waits for a reader, who may be the job's own thread, it holds everyone up."""
_CLOCK_DRIFT_SECONDS = 60
"""The reported start of another process moves a little when the clock is set."""

_ended: set[tuple[os.PathLike[str], int]] = set()
"""Jobs of this process whose rows could not be deleted."""


class Job:
    def __init__(self, store: Store, number: int) -> None:
        self.store, self.id = store, number

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One batch of the job's work."""
        with self.store.writing():
            self._renew()
            yield
            self._renew()  # no heartbeat could be written while the batch held the lock

    def _renew(self) -> None:
        if not JobRow.update(heartbeat=time.time()).where(JobRow.id == self.id).execute():
            raise StoreError(
                "this work was silent for so long that another process took it over; nothing"
                " finished is lost, so run the command again if it is still needed"
            )

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        """Renew the job during the block, however long it computes between batches."""

        def beat() -> None:
            with closing(self.store):
                while not ended.wait(HEARTBEAT_SECONDS):
                    # If this fails for good, the next batch says why.
                    with suppress(StoreError), self.store.writing(_HEARTBEAT_WAIT_SECONDS):
                        self._renew()

        ended = threading.Event()
        thread = threading.Thread(target=beat, name="funclass heartbeat", daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()


@contextmanager
def job(store: Store, *, exclusive: bool = False) -> Iterator[Job]:
    """While the block runs, gc spares its unfinished rows and the current snapshot.

    Exclusive jobs (imports and gc) wait for each other, and for nothing else.
    """
    work = Job(store, _start(store, exclusive))
    try:
        with work.heartbeat():
            yield work
    finally:
        _ended.add((store.path, work.id))
        with suppress(StoreError), store.writing():  # a full disk: the next job clears the row
            JobRow.delete_by_id(work.id)
            _ended.discard((store.path, work.id))


def _start(store: Store, exclusive: bool) -> int:
    announced = None
    while True:
        with store.writing():
            _clear_dead_jobs(store)
            other = JobRow.get_or_none(JobRow.exclusive) if exclusive else None
            if not other:
                started = JobRow.create(
                    exclusive=exclusive,
                    host=socket.gethostname(),
                    pid=os.getpid(),
                    process_start=_own_start(os.getpid()),
                    heartbeat=time.time(),
                    snapshot=snapshots.newest_number(store),
                )
                return int(started.id)
        if other.id != announced:
            announced = other.id
            _announce_wait("another import or gc", other)
        time.sleep(_POLL_SECONDS)


def living_owner(store: Store, number: int) -> str | None:
    """Who does this job; None once it is gone.

    A job on another host is watched until it shows a sign of life or has been silent too long.
    """
    first = None
    while True:
        with store.writing():
            _clear_dead_jobs(store)
            found = JobRow.get_or_none(JobRow.id == number)
        if not found:
            return None
        if found.host == socket.gethostname() or (first and found.heartbeat != first.heartbeat):
            return _owner(found)
        if not first:
            first = found
            _announce_wait("the work that holds this run", found)
        time.sleep(_POLL_SECONDS)


def _owner(row: Any) -> str:
    return f"process {row.pid} on {row.host}"


def _announce_wait(what: str, row: Any) -> None:
    message = f"Waiting for {what}, in {_owner(row)}"
    if row.host != socket.gethostname():
        left = row.heartbeat + SILENCE_SECONDS - time.time()
        message += f"; if that stays silent, it is taken over in {left:.0f} seconds"
    log.info("%s", message)


def _clear_dead_jobs(store: Store) -> None:
    """Inside `writing`."""
    for each in list(JobRow.select()):
        if not _is_alive(each) or (store.path, each.id) in _ended:
            each.delete_instance()


def _is_alive(row: Any) -> bool:
    if row.host != socket.gethostname():
        return bool(time.time() - row.heartbeat < SILENCE_SECONDS)
    if row.pid == os.getpid():  # a container that restarts gives out the same pid, within seconds
        return bool(row.process_start == _own_start(row.pid))
    start = _process_start(row.pid)
    return start is not None and abs(start - row.process_start) < _CLOCK_DRIFT_SECONDS


def _process_start(pid: int) -> float | None:
    """With the pid, this names one process for good: pids alone are reused."""
    import psutil

    try:
        process = psutil.Process(pid)
        return None if process.status() == psutil.STATUS_ZOMBIE else float(process.create_time())
    except psutil.NoSuchProcess:
        return None


_own_start = functools.cache(_process_start)
"""Read once, so that it does not drift; by pid, so that a forked child reads its own."""
