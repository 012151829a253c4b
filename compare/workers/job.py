"""One run for a worker to do."""

from dataclasses import dataclass

from nashcheck.games.game import Game
from nashcheck.solvers.registry import Solver
from nashcheck.solvers.run.record import Run
from nashcheck.solvers.run.settings import Settings
from nashcheck.support.files import Output


@dataclass(frozen=True)
class Job:
    game: Game
    solver: Solver
    settings: Settings
    # Bring the strategies back. Without this only the figures return.
    keep_profile: bool = False
    # A file that gets the best solution so far, as the run goes and at its end.
    save: Output | None = None
    # A saved solution to start from.
    resume: str | None = None

    def new_run(self) -> Run:
        """Its record, before the worker has told of anything."""
        return self.solver.new_run().with_settings(self.settings)
