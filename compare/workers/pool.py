"""Runs jobs in worker processes under their limits. Whatever befalls a run becomes its row."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

from nashcheck.games.formats.packing import unpack_strategy
from nashcheck.solvers import Solution
from nashcheck.solvers.loading import Unloaded
from nashcheck.solvers.registry import Solver
from nashcheck.solvers.run.record import (
    INTERRUPTED,
    MEMORY_LIMIT,
    MISSING_LIBRARY,
    TIME_LIMIT,
    Run,
    Status,
)
from nashcheck.solvers.run.state import Headway
from nashcheck.support.ctrl_c import first_ctrl_c_calls
from nashcheck.support.document.digits import gap_text, interval_text
from nashcheck.support.errors import InputError, WriteError

from .handle import Worker
from .job import Job
from .memory import resident_mb

# Takes a line that tells how the work is going.
Show = Callable[[str], None]

_POLL_SECONDS = 0.05
# How long a run may go on after its limit, or after being asked to stop, before it is killed.
_GRACE_SECONDS, _COMPILING_SECONDS = 2.0, 60.0
# A worker that is silent this long while it loads or finishes has hung.
_SETUP_SECONDS = 600.0
# An idle worker's memory would count in the next run's peak. So it is replaced if it holds
# this much more than when it was leanest, or this much in all.
_MOST_LEFTOVER_MB = 50
_MOST_RESTING_MB = 400
_DOING = {
    "setup": "preparing",
    "build": "building",
    "solve": "solving",
    "check": "checking",
    "finish": "finishing",
}


class Workers:
    """One reused process for each solver family. Use it in a `with` block, from one thread."""

    def __init__(self, show: Show = lambda text: None, warn: Show = lambda text: None) -> None:
        """`warn` hears at once of a run's first checkpoint that cannot be written."""
        self.show, self._warn = show, warn
        self._idle: dict[str, Worker] = {}
        # Set by Ctrl-C. The run under way returns its best so far; callers should start no more.
        self.interrupted = False
        # Why the last job's `save` file could not be written, if it could not.
        self.save_error: InputError | None = None
        # Why the last job ended early, if that was for want of a library.
        self.missing_library: str | None = None
        self._not_installed: dict[str, str] = {}  # by family, why; so that none is tried twice

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        while self._idle:
            self._idle.popitem()[1].close()

    def interrupt(self) -> None:
        self.interrupted = True

    def run(
        self, job: Job, is_enough: Callable[[Run, float], bool] = lambda run, seconds: False
    ) -> Solution:
        """The run is cut short, as if by Ctrl-C, once its best figures so far are enough."""
        if isinstance(job.game, Unloaded):
            return job.game.solution(job.solver)
        if reason := self.install(job.solver):
            self.missing_library = None if self.interrupted else reason
            return Solution(job.game, job.solver.new_run().ended("skipped", reason))
        memory_limit = job.settings.memory_bytes() / 2**20
        job = replace(job, settings=replace(job.settings, memory_limit=memory_limit))
        with first_ctrl_c_calls(self.interrupt):
            self._close_the_unfit()
            worker = self._idle.pop(job.solver.family, None) or Worker()
            watch = _Watch(worker, job, memory_limit, self._warn)
            try:
                worker.start(job)
                while watch.solution is None:
                    watch.step(self.interrupted or is_enough(watch.run, watch.seconds))
                    self.show(watch.progress_text())
                if watch.ended_cleanly:
                    worker.is_tidying = True
                    self._idle[job.solver.family] = worker
            finally:
                if self._idle.get(job.solver.family) is not worker:
                    worker.close()
        self.save_error, reason = watch.save_error, watch.solution.reason or ""
        self.missing_library = reason if reason.startswith(MISSING_LIBRARY) else None
        return watch.solution

    def install(self, solver: Solver) -> str | None:
        """Here, as it may take longer than a worker may be silent. Returns why it failed."""
        if solver.environment and solver.family not in self._not_installed:
            self.show(f"installing {solver.family}, which may take minutes the first time")
            try:
                solver.environment.python()
            except ImportError as error:
                self._not_installed[solver.family] = f"{MISSING_LIBRARY}: {error}"
            except KeyboardInterrupt:
                self.interrupt()
                return INTERRUPTED
        return self._not_installed.get(solver.family)

    def run_or_skip(self, job: Job) -> Solution:
        """After Ctrl-C a job is not started, and its row says so."""
        if not self.interrupted:
            return self.run(job)
        return Solution(job.game, job.solver.new_run().ended("skipped", INTERRUPTED))

    def _close_the_unfit(self) -> None:
        """Before a run, and not after it, so that the last run waits for no worker to tidy up."""
        for family, worker in list(self._idle.items()):
            if not _is_fit_for_reuse(worker):
                self._idle.pop(family).close()


def _is_fit_for_reuse(worker: Worker) -> bool:
    if worker.is_tidying and worker.receive(timeout=_GRACE_SECONDS)[0] != "idle":
        return False
    worker.is_tidying = False
    held = resident_mb(worker.pid)
    worker.resting_mb = min(worker.resting_mb or held, held)
    return worker.alive and held <= min(worker.resting_mb + _MOST_LEFTOVER_MB, _MOST_RESTING_MB)


class _Watch:
    """Follows one job until it has a solution."""

    def __init__(self, worker: Worker, job: Job, memory_limit: float, warn: Show) -> None:
        self._warn: Show | None = warn
        self._worker, self._job, self._memory_limit = worker, job, memory_limit
        self.run = job.solver.new_run()
        self._used_at_progress = 0.0
        self._headway: Headway | None = None
        self._phase, self._used, self._heard = "setup", 0.0, time.monotonic()
        self._peak_mb, self._sampled = 0.0, 0.0
        self._stopping: tuple[str, float] | None = None  # why, and since when
        self.solution: Solution | None = None
        self.save_error: InputError | None = None
        self.ended_cleanly = False

    @property
    def seconds(self) -> float:
        if self._phase in ("setup", "finish"):
            return self._used
        return self._used + (time.monotonic() - self._heard)

    def progress_text(self) -> str:
        run, who = self.run, f"{self._job.solver.name} on {self._job.game.name}"
        text = f"{who}: {_DOING[self._phase]}, {self.seconds:.0f} s"
        if self._headway:
            text += f", {self._headway.iterations:,} iterations"
            if self._stopping:
                return f"{text}; stopping with a last answer, unless Ctrl-C comes again"
            if self._headway.own_gap is not None:
                return f"{text}, gap {gap_text(self._headway.own_gap)} by its own count"
        if run.lower is not None and run.upper is not None and run.gap is not None:
            bounds = interval_text(run.lower, run.upper)
            return f"{text}, value in {bounds}, gap {gap_text(run.gap)}"
        if self._phase == "setup":
            # The run's clock stands still meanwhile, and a first use compiles for half a minute.
            return f"{who}: loading its library, or compiling it on first use"
        return text

    def step(self, interrupted: bool) -> None:
        kind, content = self._worker.receive(_POLL_SECONDS)
        if kind == "phase":
            self._phase, self._used = content[0], max(self._used, content[1])
            self._heard = time.monotonic()
        elif kind == "progress":
            self.run, self._used_at_progress = content, self._used
        elif kind == "headway":
            self._headway = content
        elif kind == "saved":
            self.save_error = content
            if self._warn and isinstance(content, WriteError) and self._phase != "finish":
                self._warn(f"the run goes on, and will try again to save: {content}")
                self._warn = None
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
            if now - self._stopping[1] > self._grace_seconds():
                self._abandon("stopped", self._stopping[0])
        elif interrupted or self.seconds > self._allowed_seconds():
            self._stopping = (INTERRUPTED if interrupted else TIME_LIMIT, now)
            self._worker.ask_to_stop()

    def _grace_seconds(self) -> float:
        """A method that tells of its headway has yet to answer, and perhaps to compile for that."""
        if self._headway is None:
            return _GRACE_SECONDS
        return _COMPILING_SECONDS + 3 * self._headway.seconds_to_stop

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
        seconds = dict(self.run.seconds)
        seconds["solve"] = (seconds["solve"] or 0) + self.seconds - self._used_at_progress
        peak = round(self._peak_mb, 1) or None
        run = replace(self.run, status=status, reason=reason, seconds=seconds, peak_memory_mb=peak)
        self.solution = Solution(self._job.game, run)
