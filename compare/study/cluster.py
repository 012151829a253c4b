"""Doing a study's runs on a Dask cluster.

A run travels with its loaded game, and with a user's solver by value, so workers need no files.
There it runs in a process of its own, under the same limits as anywhere.
"""

import contextlib
import itertools
import json
import pickle
import secrets
import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from typing import Any

import cloudpickle

from nashcheck.games.errors import InputError
from nashcheck.solvers import Solution
from nashcheck.solvers.run.record import Run

from ..results.result import Result
from .local import Pool
from .task import Task

_CONNECT_SECONDS = 10
_POLL_SECONDS = 1.0
# A Dask worker ends its solver processes after this long without a run, as the study may be dead.
_IDLE_SECONDS = 60.0


def on_cluster(
    tasks: Sequence[Task], address: str, on_notice: Callable[[str], None]
) -> Generator[Result, None, None]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: install nashcheck with its `cluster` extra"
        ) from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    study = secrets.token_hex(8)
    try:
        yield from _Dispatcher(client, study, on_notice).results(tasks)
    except (OSError, RuntimeError, distributed.CancelledError) as error:
        raise InputError(
            f"lost the Dask scheduler at {address} ({error}); the finished runs are stored"
        ) from None
    finally:
        with contextlib.suppress(Exception):
            client.run(_end_study, study, callback_timeout=_CONNECT_SECONDS)
        with contextlib.suppress(Exception):
            client.close(timeout=_CONNECT_SECONDS)


class _Dispatcher:
    """Keeps the cluster fed with a few runs for each thread. Dask redoes a lost worker's runs."""

    def __init__(self, client: Any, study: str, on_notice: Callable[[str], None]) -> None:
        self._client, self._study, self._on_notice = client, study, on_notice
        # The most threads seen at once on each host: how many runs may have shared it.
        self._sharers: Counter[str] = Counter()
        self._numbers = itertools.count()
        self._news = threading.Event()

    def results(self, tasks: Sequence[Task]) -> Generator[Result, None, None]:
        waiting = deque(tasks)
        sent: dict[Any, Task] = {}
        threads = None
        while waiting or sent:
            before, threads = threads, self._count_threads()
            if threads == 0 and before != 0:
                self._on_notice("the cluster has no workers; waiting for one to join")
            while waiting and len(sent) < 2 * threads + 2:
                task = waiting.popleft()
                sent[self._submit(task)] = task
            self._news.wait(_POLL_SECONDS)
            self._news.clear()
            for future in [future for future in sent if future.done()]:
                if result := self._collect(future, sent[future]):
                    yield result
                    del sent[future]

    def _count_threads(self) -> int:
        from distributed.comm import get_address_host

        if self._client.status != "running":
            raise ConnectionError("the connection closed")
        threads: Counter[str] = Counter()
        for worker, count in self._client.nthreads().items():
            threads[get_address_host(worker)] += count
        self._sharers |= threads
        return threads.total()

    def _submit(self, task: Task) -> Any:
        key = f"nashcheck-{self._study}-{next(self._numbers)}"
        payload = cloudpickle.dumps((task, dict(self._sharers)))
        future = self._client.submit(_perform, self._study, payload, key=key)
        future.add_done_callback(lambda _: self._news.set())
        return future

    def _collect(self, future: Any, task: Task) -> Result | None:
        """None where the answer was lost with its worker, and is being made again."""
        from distributed import KilledWorker

        error = future.exception() if future.status == "error" else None
        if isinstance(error, KilledWorker):
            reason = "the worker was killed by something outside, each time that Dask tried"
            run = Run(task.job.solver.name, status="failed", reason=reason)
            lost = task.result(Solution(task.job.game, run), alone=False)
            return replace(lost, machine={}, versions={})
        if error is not None:
            raise InputError(
                f"the cluster could not run {task.job.solver.name} on {task.game}: {error!r}. Its "
                "scheduler and workers need this nashcheck, and whatever your solver imports."
            )
        try:
            host, text = future.result(timeout=_CONNECT_SECONDS)
        except TimeoutError:
            return None
        self._count_threads()
        result = Result.from_json(json.loads(text))
        return replace(result, alone=result.alone and self._sharers[host] == 1)


# What follows runs on a Dask worker.

_pools: defaultdict[str, Pool] = defaultdict(Pool)
_timers: dict[str, threading.Timer] = {}
_lock = threading.Lock()


def _perform(study: str, payload: bytes) -> tuple[str, str]:
    from distributed import get_worker
    from distributed.comm import get_address_host

    task, sharers = pickle.loads(payload)
    worker = get_worker()
    host = get_address_host(worker.address)
    with _lock:
        pool = _pools[study]
    try:
        result = pool.perform(task, max(sharers.get(host, 1), worker.state.nthreads))
    finally:
        timer = threading.Timer(_IDLE_SECONDS, pool.end_idle)
        timer.daemon = True
        with _lock:
            if study in _timers:
                _timers[study].cancel()
            _timers[study] = timer
        timer.start()
    return host, json.dumps(result.to_json())


def _end_study(study: str) -> None:
    with _lock:
        pool = _pools[study]
    pool.close()
