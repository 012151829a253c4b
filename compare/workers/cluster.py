"""Doing tasks on a Dask cluster.

A task travels with its loaded game, and with a user's solver by value, so workers need no files.
One that a worker hands back goes to the others.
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

from nashcheck.support.errors import InputError
from nashcheck.support.version import code_version

from . import cluster_worker
from .cluster_worker import Reply
from .local import AnyTask, Task

_CONNECT_SECONDS = 10
_POLL_SECONDS = 1.0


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
        self._live: set[str] = set()  # the workers' addresses
        self._unfit: defaultdict[str, set[str]] = defaultdict(set)  # workers, by solver
        self._told: set[str] = set()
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
        """The result is None where a task's worker was killed, each time that Dask tried."""
        from distributed import CancelledError

        try:
            yield from self._results(iter(tasks))
        except (OSError, RuntimeError, CancelledError) as error:
            raise InputError(
                f"lost the Dask scheduler at {self._address} ({error}); finished runs are stored"
            ) from None

    def _results(self, waiting: Iterator[AnyTask]) -> Iterator[tuple[AnyTask, Any]]:
        sent: dict[Any, tuple[AnyTask, set[str]]] = {}  # each with the workers it is kept to
        threads = None
        while True:
            before, threads = threads, self._count_threads()
            if threads == 0 and before != 0:
                self._on_notice("the cluster has no workers; waiting for one to join")
            self.width = max(1, threads)
            most_sent = 2 * threads + 2 if self._queued else self.width
            sent.update(map(self._submit, itertools.islice(waiting, max(0, most_sent - len(sent)))))
            if not sent or (self.stopped and not threads):
                return
            if self.stopped:
                self._end_runs()
            self._news.wait(_POLL_SECONDS)
            self._news.clear()
            for future, (task, allowed) in list(sent.items()):
                if future.done():
                    try:
                        reply = self._collect(future)
                    except TimeoutError:  # It was lost with its worker, and is being made again.
                        continue
                    del sent[future]
                    if reply and self._can_go_elsewhere(task, reply):
                        sent.update([self._submit(task)])
                    else:
                        yield task, reply and self._result(task, reply)
                elif allowed and allowed.isdisjoint(self._live):
                    del sent[future]
                    future.cancel()
                    sent.update([self._submit(task)])

    def _can_go_elsewhere(self, task: Task, reply: Reply) -> bool:
        if reply.unfit is None:
            return False
        self._unfit[task.solver.name].add(reply.worker)
        if not self._live - self._unfit[task.solver.name]:
            return False
        if reply.unfit not in self._told:
            self._told.add(reply.unfit)
            self._on_notice(f"trying other workers than {reply.worker}, where {reply.unfit}")
        return True

    def _result(self, task: Task, reply: Reply) -> Any:
        if reply.result is None:
            raise InputError(
                f"no worker of the cluster can run {task.solver.name}: on {reply.worker}, "
                f"{reply.unfit}. Install the same everywhere; finished runs are stored"
            )
        return pickle.loads(reply.result)

    def _end_runs(self) -> None:
        with contextlib.suppress(Exception):
            self._client.run(cluster_worker.end_runs, self._name, callback_timeout=_CONNECT_SECONDS)

    def _count_threads(self) -> int:
        from distributed.comm import get_address_host

        if self._client.status != "running":
            raise ConnectionError("the connection closed")
        threads: Counter[str] = Counter()
        for worker, count in (by_worker := self._client.nthreads()).items():
            threads[get_address_host(worker)] += count
        self._live = set(by_worker)
        self._sharers |= threads
        return threads.total()

    def _submit(self, task: AnyTask) -> tuple[Any, tuple[AnyTask, set[str]]]:
        key = f"nashcheck-{self._name}-{next(self._numbers)}"
        payload = cloudpickle.dumps((task, task.solver.version, dict(self._sharers)))
        unfit = self._unfit[task.solver.name]
        allowed = self._live - unfit if unfit else set()
        with warnings.catch_warnings():
            # Dask advises `scatter` for a large task, but could not redo one that was sent so.
            warnings.filterwarnings("ignore", "Sending large graph")
            future = self._client.submit(
                cluster_worker.perform,
                self._name,
                code_version(),
                payload,
                key=key,
                workers=allowed or None,
            )
        future.add_done_callback(lambda _: self._news.set())
        return future, (task, allowed)

    def _collect(self, future: Any) -> Reply | None:
        from distributed import KilledWorker
        from distributed.comm import get_address_host

        error = future.exception() if future.status == "error" else None
        if isinstance(error, KilledWorker):
            return None
        if error is not None:
            raise InputError(
                f"the cluster could not do a run: {error!r}. Its scheduler and workers need this "
                "nashcheck, and whatever your solver imports."
            )
        reply = future.result(timeout=_CONNECT_SECONDS)
        self._count_threads()
        self.last_ran_alone = self._sharers[get_address_host(reply.worker)] == 1
        return reply
