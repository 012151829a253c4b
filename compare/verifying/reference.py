"""Our own solving, against which a claim is held."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from nashcheck.games.game import Game
from nashcheck.solvers import Solution
from nashcheck.solvers.run.record import Run
from nashcheck.solvers.run.settings import Settings

from ..workers.job import Job, Progress
from ..workers.pool import OnProgress, Workers

# A run is cut short once its bounds settle the claim, but never before this many seconds.
_PATIENCE_SECONDS = 3.0


@dataclass
class Reference:
    game: Game
    solver: Any
    settings: Settings
    workers: Workers
    on_progress: OnProgress

    def solve(
        self, settles: Callable[[Run], bool], keep_profile: bool = False, **changes: Any
    ) -> Solution:
        """A run with these changes to the settings, cut short once its figures settle the claim."""
        settled = False

        def watch(progress: Progress) -> None:
            nonlocal settled
            self.on_progress(progress)
            late = progress.seconds > _PATIENCE_SECONDS and progress.run.gap is not None
            if late and not settled and settles(progress.run):
                settled = self.workers.interrupted = True

        job = Job(self.game, self.solver, replace(self.settings, **changes), keep_profile)
        solution = self.workers.run(job, watch)
        self.workers.interrupted &= not settled
        return solution


def ending(run: Run) -> str:
    """Why a run settled nothing."""
    return f"{run.solver} {run.status}" + (f": {run.reason}" if run.reason else "")
