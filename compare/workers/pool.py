"""Runs jobs in worker processes under their limits. Whatever befalls a run becomes its row."""

from collections.abc import Callable
from dataclasses import replace
from typing import Self

from nashcheck.solvers import Solution
from nashcheck.solvers.loading import Unloaded
from nashcheck.solvers.registry import Solver
from nashcheck.solvers.run.record import INTERRUPTED, MISSING_LIBRARY, Run
from nashcheck.support.ctrl_c import first_ctrl_c_calls
from nashcheck.support.errors import InputError

from .handle import Worker
from .job import Job
from .memory import resident_mb
from .watch import GRACE_SECONDS, Watch

# Takes a line that tells how the work is going.
Show = Callable[[str], None]

# An idle worker's memory would count in the next run's peak. So it is replaced if it holds
# this much more than when it was leanest, or this much in all.
_MOST_LEFTOVER_MB = 50
_MOST_RESTING_MB = 400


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
            return Solution(job.game, job.new_run().ended("skipped", reason))
        memory_limit = job.settings.memory_bytes() / 2**20
        job = replace(job, settings=replace(job.settings, memory_limit=memory_limit))
        with first_ctrl_c_calls(self.interrupt):
            self._close_the_unfit()
            worker = self._idle.pop(job.solver.family, None) or Worker()
            watch = Watch(worker, job, memory_limit, self._warn)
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
        return Solution(job.game, job.new_run().ended("skipped", INTERRUPTED))

    def _close_the_unfit(self) -> None:
        """Before a run, and not after it, so that the last run waits for no worker to tidy up."""
        for family, worker in list(self._idle.items()):
            if not _is_fit_for_reuse(worker):
                self._idle.pop(family).close()


def _is_fit_for_reuse(worker: Worker) -> bool:
    if worker.is_tidying and worker.receive(timeout=GRACE_SECONDS)[0] != "idle":
        return False
    worker.is_tidying = False
    held = resident_mb(worker.pid)
    worker.resting_mb = min(worker.resting_mb or held, held)
    return worker.alive and held <= min(worker.resting_mb + _MOST_LEFTOVER_MB, _MOST_RESTING_MB)
