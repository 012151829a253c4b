"""Doing a study's runs on this machine. No port is opened."""

import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from ..results.result import Result
from ..workers.pool import OnProgress, Workers
from .task import Task


def one_at_a_time(tasks: Sequence[Task], on_progress: OnProgress) -> Generator[Result, None, None]:
    with Workers() as workers:
        for task in tasks:
            yield task.perform(workers, on_progress=on_progress)
            if workers.interrupted:
                return


def side_by_side(tasks: Sequence[Task], jobs: int) -> Generator[Result, None, None]:
    pool = Pool()
    with ThreadPoolExecutor(jobs) as threads:
        try:
            for future in as_completed([threads.submit(pool.perform, t, jobs) for t in tasks]):
                yield future.result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            pool.close()


class Pool:
    """Worker processes for several threads at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[Workers] = []
        self._busy: set[Workers] = set()
        self._closed = False

    def perform(self, task: Task, sharers: int) -> Result:
        with self._lock:
            workers = self._idle.pop() if self._idle else Workers()
            workers.interrupted = self._closed
            self._busy.add(workers)
        try:
            return task.perform(workers, sharers)
        finally:
            with self._lock:
                self._busy.remove(workers)
                self._idle.append(workers)
            if self._closed:
                self.end_idle()

    def end_idle(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for workers in idle:
            workers.close()

    def close(self) -> None:
        """Stop the runs under way, and end every process."""
        with self._lock:
            self._closed = True
            for workers in self._busy:
                workers.interrupted = True
        self.end_idle()
