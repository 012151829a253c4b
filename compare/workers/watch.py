"""Follows one job in its worker, and holds it to its limits of time and memory."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from nashcheck.games.formats.packing import unpack_strategy
from nashcheck.solvers import Solution
from nashcheck.solvers.run.record import INTERRUPTED, MEMORY_LIMIT, TIME_LIMIT, Run
from nashcheck.solvers.run.state import Headway
from nashcheck.support.document.digits import gap_text, interval_text
from nashcheck.support.errors import InputError, WriteError

from .handle import Worker
from .job import Job
from .memory import resident_mb

_POLL_SECONDS = 0.05
# How long a run may go on after its limit, or after being asked to stop, before it is killed.
GRACE_SECONDS, _COMPILING_SECONDS = 2.0, 60.0
# A worker that is silent this long while it loads or finishes has hung.
_SETUP_SECONDS = 600.0
_DOING = {
    "setup": "preparing",
    "build": "building",
    "solve": "solving",
    "check": "checking",
    "finish": "finishing",
}


class Watch:
    """Call `step` until it has a `solution`."""

    def __init__(
        self, worker: Worker, job: Job, memory_limit: float, warn: Callable[[str], None]
    ) -> None:
        self._warn: Callable[[str], None] | None = warn
        self._worker, self._job, self._memory_limit = worker, job, memory_limit
        self.run = job.new_run()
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
            return self._abandon(self.run.died(*self._worker.cause_of_death()))
        if time.monotonic() - self._sampled >= _POLL_SECONDS:
            self._enforce_limits(interrupted)

    def _enforce_limits(self, interrupted: bool) -> None:
        now = self._sampled = time.monotonic()
        self._peak_mb = max(self._peak_mb, resident_mb(self._worker.pid))
        if self._peak_mb > self._memory_limit:
            self._abandon(self.run.ended("stopped", MEMORY_LIMIT))
        elif self._phase in ("setup", "finish") and now - self._heard > _SETUP_SECONDS:
            reason = f"the worker hung for {_SETUP_SECONDS:g} s outside the solver"
            self._abandon(self.run.died("hung", reason))
        elif self._phase == "finish":
            return
        elif self._stopping:
            if now - self._stopping[1] > self._grace_seconds():
                self._abandon(self.run.ended("stopped", self._stopping[0]))
        elif interrupted or self.seconds > self._allowed_seconds():
            self._stopping = (INTERRUPTED if interrupted else TIME_LIMIT, now)
            self._worker.ask_to_stop()

    def _grace_seconds(self) -> float:
        """A method that tells of its headway has yet to answer, and perhaps to compile for that."""
        if self._headway is None:
            return GRACE_SECONDS
        return _COMPILING_SECONDS + 3 * self._headway.seconds_to_stop

    def _allowed_seconds(self) -> float:
        """An answer that came in time may still be measured, for as long again."""
        limit = self._job.settings.time_limit or math.inf
        return limit + max(GRACE_SECONDS, limit if self._phase == "check" else 0)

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

    def _abandon(self, ended: Run) -> None:
        """The worker is lost, and the figures that the referee measured before that stand."""
        seconds = dict(ended.seconds)
        seconds["solve"] = (seconds["solve"] or 0) + self.seconds - self._used_at_progress
        peak = round(self._peak_mb, 1) or None
        run = replace(ended, seconds=seconds, peak_memory_mb=peak)
        self.solution = Solution(self._job.game, run)
