"""What runs on a Dask worker: each task in a process of its own, under the usual limits.

A worker with other code than the client's, or without the solver's library, hands the task back.
"""

import pickle
import threading
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import cloudpickle

from nashcheck.solvers.registry import Solver
from nashcheck.solvers.run.record import MISSING_LIBRARY
from nashcheck.support.version import code_version

from .local import Pool, Task
from .pool import Workers

# A Dask worker ends its solver processes after this long without a run, as its client may be dead.
_IDLE_SECONDS = 60.0

_pools: defaultdict[str, Pool] = defaultdict(Pool)
_timers: dict[str, threading.Timer] = {}
_lock = threading.Lock()


class Reply(NamedTuple):
    worker: str  # its address
    result: bytes | None  # pickled; None if the task was not begun
    unfit: str | None = None  # why another worker should do it


@dataclass(frozen=True)
class _Watched:
    """A task that also tells whether its run lacked a library."""

    task: Task

    @property
    def solver(self) -> Solver:
        return self.task.solver

    def perform(self, workers: Workers, sharers: int) -> tuple[Any, str | None]:
        workers.missing_library = None
        return self.task.perform(workers, sharers), workers.missing_library


def perform(client: str, code: str, payload: bytes) -> Reply:
    from distributed import get_worker
    from distributed.comm import get_address_host

    worker = get_worker()
    if code != code_version():
        return Reply(worker.address, None, f"nashcheck is {code_version()}, and not {code}")
    try:
        task, library, sharers = pickle.loads(payload)
    except ImportError as error:
        return Reply(worker.address, None, f"{MISSING_LIBRARY}: {error}")
    # A study knows its runs by the client's version of the library, if the client has it.
    if library and task.solver.version not in (library, None):
        return Reply(worker.address, None, f"there is {task.solver.version}, and not {library}")
    host = get_address_host(worker.address)
    with _lock:
        pool = _pools[client]
    try:
        threads = max(sharers.get(host, 1), worker.state.nthreads)
        result, missing_library = pool.perform(_Watched(task), threads)
    finally:
        timer = threading.Timer(_IDLE_SECONDS, pool.end_idle)
        timer.daemon = True
        with _lock:
            if client in _timers:
                _timers[client].cancel()
            _timers[client] = timer
        timer.start()
    return Reply(worker.address, cloudpickle.dumps(result), missing_library)


def end_runs(client: str) -> None:
    with _lock:
        pool = _pools[client]
    pool.close()
