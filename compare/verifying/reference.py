"""Our own solving, against which a claim is held."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from nashcheck.games.game import Game
from nashcheck.solvers import Solution
from nashcheck.solvers.run.record import Run
from nashcheck.solvers.run.settings import Settings

from ..workers.job import Job
from ..workers.pool import Workers

# A run is cut short once its bounds settle the claim, but never before this many seconds.
_PATIENCE_SECONDS = 3.0


@dataclass
class Reference:
    game: Game
    solver: Any
    settings: Settings
    workers: Workers

    def solve(
        self, settles: Callable[[Run], bool], keep_profile: bool = False, **changes: Any
    ) -> Solution:
        """A run with these changes to the settings, cut short once its figures settle the claim."""

        def is_enough(run: Run, seconds: float) -> bool:
            return seconds > _PATIENCE_SECONDS and run.gap is not None and settles(run)

        job = Job(self.game, self.solver, replace(self.settings, **changes), keep_profile)
        return self.workers.run(job, is_enough)


def ending(run: Run) -> str:
    """Why a run settled nothing."""
    return f"{run.solver} {run.status}" + (f": {run.reason}" if run.reason else "")
