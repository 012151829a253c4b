"""Doing tasks on a Dask cluster.

A task travels with its loaded game, and with a user's solver by value, so workers need no files.
There it runs in a process of its own, under the same limits as anywhere.
"""

import contextlib
import itertools
import pickle
import secrets
import threading
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

import cloudpickle

from nashcheck.games.errors import InputError

from .local import AnyTask, Pool, Task

KILLED = "the worker was killed by something outside, each time that Dask tried"
_CONNECT_SECONDS = 10
_POLL_SECONDS = 1.0
# A Dask worker ends its solver processes after this long without a run, as its client may be dead.
_IDLE_SECONDS = 60.0


class Cluster:
    """Like `SideBySide`. Dask redoes the tasks of a lost worker.

    With `queued`, a few tasks wait for each thread, which suits many small ones.
    """

    def __init__(
        self, address: str, on_notice: Callable[[str], None], queued: bool = False
    ) -> None:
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
        self._client, self._address = client, address
        self._on_notice, self._queued, self._name = on_notice, queued, secrets.token_hex(8)
        # The most threads seen at once on each host: how many runs may have shared it.
        self._sharers: Counter[str] = Counter()
        self._numbers = itertools.count()
        self._news = threading.Event()
        self.width, self.stopped, self.last_ran_alone = 1, False, False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._end_runs()
        with contextlib.suppress(Exception):
            self._client.close(timeout=_CONNECT_SECONDS)

    def results(self, tasks: Iterable[AnyTask]) -> Iterator[tuple[AnyTask, Any]]:
        """The result is None where a task's worker was `KILLED`."""
        from distributed import CancelledError

        try:
            yield from self._results(iter(tasks))
        except (OSError, RuntimeError, CancelledError) as error:
            raise InputError(
                f"lost the Dask scheduler at {self._address} ({error}); finished runs are stored"
            ) from None

    def _results(self, waiting: Iterator[AnyTask]) -> Iterator[tuple[AnyTask, Any]]:
        sent: dict[Any, AnyTask] = {}
        threads = None
        while True:
            before, threads = threads, self._count_threads()
            if threads == 0 and before != 0:
                self._on_notice("the cluster has no workers; waiting for one to join")
            self.width = max(1, threads)
            room = (2 * threads + 2 if self._queued else self.width) - len(sent)
            sent |= {self._submit(task): task for task in itertools.islice(waiting, max(0, room))}
            if not sent or (self.stopped and not threads):
                return
            if self.stopped:
                self._end_runs()
            self._news.wait(_POLL_SECONDS)
            self._news.clear()
            for future in [future for future in sent if future.done()]:
                try:
                    result = self._collect(future)
                except TimeoutError:  # It was lost with its worker, and is being made again.
                    continue
                yield sent.pop(future), result

    def _end_runs(self) -> None:
        with contextlib.suppress(Exception):
            self._client.run(_end_runs, self._name, callback_timeout=_CONNECT_SECONDS)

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
        key = f"nashcheck-{self._name}-{next(self._numbers)}"
        payload = cloudpickle.dumps((task, dict(self._sharers)))
        with warnings.catch_warnings():
            # Dask advises `scatter` for a large task, but could not redo one that was sent so.
            warnings.filterwarnings("ignore", "Sending large graph")
            future = self._client.submit(_perform, self._name, payload, key=key)
        future.add_done_callback(lambda _: self._news.set())
        return future

    def _collect(self, future: Any) -> Any:
        from distributed import KilledWorker

        error = future.exception() if future.status == "error" else None
        if isinstance(error, KilledWorker):
            return None
        if error is not None:
            raise InputError(
                f"the cluster could not do a run: {error!r}. Its scheduler and workers need this "
                "nashcheck, and whatever your solver imports."
            )
        host, answer = future.result(timeout=_CONNECT_SECONDS)
        self._count_threads()
        self.last_ran_alone = self._sharers[host] == 1
        return pickle.loads(answer)


# What follows runs on a Dask worker.

_pools: defaultdict[str, Pool] = defaultdict(Pool)
_timers: dict[str, threading.Timer] = {}
_lock = threading.Lock()


def _perform(client: str, payload: bytes) -> tuple[str, bytes]:
    from distributed import get_worker
    from distributed.comm import get_address_host

    task, sharers = pickle.loads(payload)
    worker = get_worker()
    host = get_address_host(worker.address)
    with _lock:
        pool = _pools[client]
    try:
        threads = max(sharers.get(host, 1), worker.state.nthreads)
        result = pool.perform(task, threads)
    finally:
        timer = threading.Timer(_IDLE_SECONDS, pool.end_idle)
        timer.daemon = True
        with _lock:
            if client in _timers:
                _timers[client].cancel()
            _timers[client] = timer
        timer.start()
    return host, cloudpickle.dumps(result)


def _end_runs(client: str) -> None:
    with _lock:
        pool = _pools[client]
    pool.close()
