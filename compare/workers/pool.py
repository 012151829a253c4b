"""Runs jobs in worker processes under their limits. Whatever befalls a run becomes its row."""

import contextlib
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, Self

from nashcheck.games.formats.packing import unpack_strategy
from nashcheck.solvers import Solution
from nashcheck.solvers.loading import Unloaded
from nashcheck.solvers.run.record import INTERRUPTED, MEMORY_LIMIT, TIME_LIMIT, Run, Status

from .handle import Worker
from .job import Job, Progress
from .memory import resident_mb

OnProgress = Callable[[Progress], None]

_POLL_SECONDS = 0.05
# How long a run may go on after its limit, or after being asked to stop, before it is killed.
_GRACE_SECONDS = 2.0
# A worker that is silent this long while it loads or finishes has hung.
_SETUP_SECONDS = 600.0
# An idle worker's memory would count in the next run's peak. So it is replaced if it holds
# this much more than when it was leanest, or this much in all.
_MOST_LEFTOVER_MB = 50
_MOST_RESTING_MB = 400


class Workers:
    """One reused process for each solver family. Use it in a `with` block, from one thread."""

    def __init__(self) -> None:
        self._idle: dict[str, Worker] = {}
        # Set by Ctrl-C. The run under way returns its best so far; callers should start no more.
        self.interrupted = False
        # Why the last job's `save` file could not be written, if it could not.
        self.save_error: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        while self._idle:
            self._idle.popitem()[1].close()

    def run(self, job: Job, on_progress: OnProgress = lambda progress: None) -> Solution:
        if isinstance(job.game, Unloaded):
            return job.game.solution(job.solver)
        memory_limit = job.settings.memory_bytes() / 2**20
        job = replace(job, settings=replace(job.settings, memory_limit=memory_limit))
        with self._noting_ctrl_c():
            worker = self._idle.pop(job.solver.family, None)
            if worker and not worker.alive:
                worker.close()
                worker = None
            worker = worker or Worker()
            watch = _Watch(worker, job, memory_limit)
            try:
                worker.start(job)
                while watch.solution is None:
                    watch.step(self.interrupted)
                    on_progress(watch.progress)
                if watch.ended_cleanly and _is_fit_for_reuse(worker):
                    self._idle[job.solver.family] = worker
            finally:
                if self._idle.get(job.solver.family) is not worker:
                    worker.close()
        self.save_error = watch.save_error
        return watch.solution

    def run_or_skip(self, job: Job, on_progress: OnProgress) -> Solution:
        """After Ctrl-C a job is not started, and its row says so."""
        if not self.interrupted:
            return self.run(job, on_progress)
        return Solution(job.game, Run(job.solver.name, job.solver.version, "skipped", INTERRUPTED))

    @contextlib.contextmanager
    def _noting_ctrl_c(self) -> Iterator[None]:
        """The first Ctrl-C only sets a flag. A second one raises as usual."""
        if threading.current_thread() is not threading.main_thread():
            yield
            return

        def note(*_: object) -> None:
            if self.interrupted:
                raise KeyboardInterrupt
            self.interrupted = True

        previous = signal.signal(signal.SIGINT, note)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, previous)


def _is_fit_for_reuse(worker: Worker) -> bool:
    if worker.receive(timeout=_GRACE_SECONDS)[0] != "idle":
        return False
    held = resident_mb(worker.pid)
    worker.resting_mb = min(worker.resting_mb or held, held)
    return held <= min(worker.resting_mb + _MOST_LEFTOVER_MB, _MOST_RESTING_MB)


class _Watch:
    """Follows one job until it has a solution."""

    def __init__(self, worker: Worker, job: Job, memory_limit: float) -> None:
        self._worker, self._job, self._memory_limit = worker, job, memory_limit
        self._run = Run(job.solver.name, job.solver.version)
        self._phase, self._used, self._heard = "setup", 0.0, time.monotonic()
        self._peak_mb, self._sampled = 0.0, 0.0
        self._stopping: tuple[str, float] | None = None  # why, and since when
        self.solution: Solution | None = None
        self.save_error: str | None = None
        self.ended_cleanly = False

    @property
    def _seconds(self) -> float:
        counting = self._phase not in ("setup", "finish")
        return self._used + (time.monotonic() - self._heard) * counting

    @property
    def progress(self) -> Progress:
        return Progress(self._job, self._phase, self._seconds, self._run)

    def step(self, interrupted: bool) -> None:
        kind, content = self._worker.receive(_POLL_SECONDS)
        if kind == "phase":
            self._phase, self._used = content[0], max(self._used, content[1])
            self._heard = time.monotonic()
        elif kind == "progress":
            self._run = content
        elif kind == "saved":
            self.save_error = content
        elif kind == "done":
            return self._finish(*content)
        elif kind == "gone":
            return self._abandon("failed", self._worker.cause_of_death())
        if time.monotonic() - self._sampled >= _POLL_SECONDS:
            self._enforce_limits(interrupted)

    def _enforce_limits(self, interrupted: bool) -> None:
        now = self._sampled = time.monotonic()
        self._peak_mb = max(self._peak_mb, resident_mb(self._worker.pid))
        if self._peak_mb > self._memory_limit:
            self._abandon("stopped", MEMORY_LIMIT)
        elif self._phase in ("setup", "finish") and now - self._heard > _SETUP_SECONDS:
            self._abandon("failed", f"the worker hung for {_SETUP_SECONDS:g} s outside the solver")
        elif self._phase == "finish":
            return
        elif self._stopping:
            if now - self._stopping[1] > _GRACE_SECONDS:
                self._abandon("stopped", self._stopping[0])
        elif interrupted or self._seconds > self._allowed_seconds():
            self._stopping = (INTERRUPTED if interrupted else TIME_LIMIT, now)
            self._worker.ask_to_stop()

    def _allowed_seconds(self) -> float:
        """An answer that came in time may still be measured, for as long again."""
        limit = self._job.settings.time_limit or math.inf
        return limit + max(_GRACE_SECONDS, limit if self._phase == "check" else 0)

    def _finish(self, run: Run, packed: list[dict[str, Any]] | None) -> None:
        if self._stopping and run.reason == INTERRUPTED:
            run = replace(run, reason=self._stopping[0])
        run = replace(run, peak_memory_mb=round(max(self._peak_mb, run.peak_memory_mb or 0), 1))
        game = self._job.game
        profile = None
        if packed:
            profile = (unpack_strategy(game, 0, packed[0]), unpack_strategy(game, 1, packed[1]))
        self.solution = Solution(game, run, profile)
        self.ended_cleanly = not self._stopping and run.reason != MEMORY_LIMIT

    def _abandon(self, status: Status, reason: str) -> None:
        """The worker is lost, and the figures that the referee measured before that stand."""
        seconds = dict(self._run.seconds)
        seconds["solve"] = self._seconds - (seconds["build"] or 0) - (seconds["check"] or 0)
        peak = round(self._peak_mb, 1) or None
        run = replace(self._run, status=status, reason=reason, seconds=seconds, peak_memory_mb=peak)
        self.solution = Solution(self._job.game, run)
