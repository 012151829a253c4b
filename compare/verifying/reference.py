"""Our own solving, against which a claim is held."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

from nashcheck.games.game import Game
from nashcheck.solvers import Solution
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.record import Run
from nashcheck.solvers.run.settings import Settings

from ..workers.job import Job, Progress
from ..workers.pool import OnProgress, Workers

# A run is cut short once its bounds settle the claim, but never before this many seconds.
_PATIENCE_SECONDS = 3.0


class Reference:
    def __init__(self, game: Game, solver: Any, settings: Settings, on_progress: OnProgress):
        self.game, self.settings = game, settings
        self._solver, self._on_progress = load_solver(solver), on_progress
        self._workers = Workers()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._workers.close()

    def solve(
        self, settles: Callable[[Run], bool], keep_profile: bool = False, **changes: Any
    ) -> Solution:
        """A run with these changes to the settings, cut short once its figures settle the claim."""
        settled = False

        def watch(progress: Progress) -> None:
            nonlocal settled
            self._on_progress(progress)
            late = progress.seconds > _PATIENCE_SECONDS and progress.run.gap is not None
            if late and not settled and settles(progress.run):
                settled = self._workers.interrupted = True

        job = Job(self.game, self._solver, replace(self.settings, **changes), keep_profile)
        solution = self._workers.run(job, watch)
        self._workers.interrupted &= not settled
        return solution


def ending(run: Run) -> str:
    """Why a run settled nothing."""
    return f"{run.solver} {run.status}" + (f": {run.reason}" if run.reason else "")
