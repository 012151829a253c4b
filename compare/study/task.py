"""One run of a study, and doing it."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from nashcheck.solvers import Solution
from nashcheck.solvers.registry import Solver
from nashcheck.solvers.run.settings import Settings
from nashcheck.support.migrations import settings_in_key

from ..results.opening import Opening
from ..results.result import Result
from ..workers.handle import KILLED
from ..workers.job import Job
from ..workers.local import sharing_memory
from ..workers.machine import machine, versions
from ..workers.pool import Workers
from .shelf import ShelvedGame


@dataclass(frozen=True)
class Task:
    job: Job  # if it keeps its profile, the result stores the opening
    game: str  # the name that results give the game
    repeat: int
    # The solver's library with its version, or a hash of a user's file.
    solver_stamp: str | None

    @property
    def solver(self) -> Solver:
        return self.job.solver

    @cached_property
    def key(self) -> str:
        job = self.job
        parts = [self.game, job.game.fingerprint, job.solver.name, self.solver_stamp, self.repeat]
        if job.solver.source:
            parts.append(job.solver.source)
        settings = settings_in_key(asdict(job.settings))
        text = json.dumps([*parts, settings, job.keep_profile], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:20]

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "size": self.job.game.size,
            "solver": self.job.solver.name,
            "settings": self.job.settings,
            "repeat": self.repeat,
        }

    def perform(self, workers: Workers, sharers: int) -> Result:
        """`sharers` is how many runs this machine may have at once. They divide its memory."""
        job = replace(self.job, settings=sharing_memory(self.job.settings, sharers))
        return self._result(workers.run(job))

    def lost(self) -> Result:
        """The result of a run that no worker of a cluster lived to finish."""
        run = self.job.new_run().died("killed", KILLED)
        return replace(self._result(Solution(self.job.game, run)), machine={}, versions={})

    def _result(self, solution: Solution) -> Result:
        game, settings = self.job.game, self.job.settings
        return Result(
            self.game,
            float(game.size.nodes),
            solution.run,
            settings,
            machine(),
            versions(),
            alone=False,  # until the runner says otherwise
            repeat=self.repeat,
            fingerprint=game.fingerprint,
            key=self.key,
            finished=datetime.now(UTC).isoformat(timespec="seconds"),
            notes=(*game.notes, *settings.warnings(game)),
            opening=Opening.of(solution.profile),
        )


@dataclass(frozen=True)
class PlannedTask:
    """A task whose game is not loaded."""

    shelved: ShelvedGame
    game: str
    solver: Solver
    solver_stamp: str | None
    settings: Settings
    repeat: int
    keep_profile: bool

    def loaded(self) -> Task:
        game = self.shelved.load()
        job = Job(game, self.solver, self.settings.for_game(game), self.keep_profile)
        return Task(job, self.game, self.repeat, self.solver_stamp)

    @cached_property
    def key(self) -> str:
        """To find this, the game is loaded."""
        return self.loaded().key
