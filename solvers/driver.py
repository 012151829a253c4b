"""Runs one solver in this process, with the referee measuring each answer."""

import math
import warnings
from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from typing import Any

from nashcheck.games.errors import PolicyError, TooLargeError
from nashcheck.games.game import MAX_NODES, Game
from nashcheck.games.referee import measure
from nashcheck.games.strategy import Profile
from nashcheck.games.support.python_source import describe_exception

from .claims import bounds_of, failed_claims, finite, own_tolerance, profile_of
from .interface import Answer, GaveUp, Problem
from .loading import Unloaded, load_for_run
from .registry import Solver, load_solver
from .run.clock import Clock, Phase
from .run.record import INTERRUPTED, MEMORY_LIMIT, PHASES, PRECISION, TIME_LIMIT, Point, Run, Status
from .run.settings import CLAIM_TOLERANCE, SOLVE_GAP, Refinement, Settings
from .stored.solution import Solution

_MOST_POINTS = 200


class Driver:
    """One run. `on_progress` gets the best solution so far after each measured answer."""

    def __init__(
        self,
        game: Game,
        solver: Solver,
        settings: Settings,
        resume: Profile | None = None,
        on_progress: Callable[[Solution], None] = lambda solution: None,
        on_phase: Callable[[Phase, float], None] = lambda phase, used: None,
    ) -> None:
        self._solver, self._settings, self._on_progress = solver, settings, on_progress
        self._best = Solution(game, Run(solver.name, solver.version))
        memory = settings.memory_bytes()
        self._clock = Clock(settings.time_limit or math.inf, on_phase)
        self._problem = Problem(
            game, settings.seed, memory, settings.max_nodes, resume, self._clock
        )
        # What made the run fail or be skipped.
        self.error: BaseException | None = None

    def run(self) -> Solution:
        """Never raises for the solver's sake: whatever happens becomes a status and a reason."""
        try:
            self._solve()
            self._finish()
        except KeyboardInterrupt:
            return self._ended("stopped", INTERRUPTED)
        except MemoryError:
            return self._ended("stopped", MEMORY_LIMIT)
        except GaveUp as stop:
            return self._ended("stopped", str(stop))
        except (Exception, SystemExit) as error:
            self.error = error
            unable: Status = "stopped" if self._best.profile else "skipped"
            if isinstance(error, TooLargeError):
                return self._ended(unable, str(error))
            if isinstance(error, ImportError):
                return self._ended(unable, f"a library is missing: {error}")
            if isinstance(error, PolicyError):
                return self._ended("failed", f"its answer was rejected: {error}")
            return self._ended("failed", describe_exception(error))
        return self._ended("solved", None)

    def _solve(self) -> None:
        problem, target = self._problem, self._settings.gap
        if problem.resume:
            self._judge(Answer(problem.resume, note="as resumed"))
        if not self._on_target():
            answers = self._solver.function(
                problem, gap=target, time_limit=self._clock.left, **self._solver.options
            )
            self._follow(answers if isinstance(answers, Iterable) else [answers])
        if self._on_target():
            return
        run = self._best.run
        if run.optimal and (run.gap or 0) <= CLAIM_TOLERANCE * problem.game.payoff_scale:
            if not self._settings.exact:
                raise GaveUp(PRECISION)
        elif self._clock.left <= 0.02 * (self._settings.time_limit or 0):
            raise GaveUp(TIME_LIMIT)
        elif self._best.profile is None:
            raise PolicyError("the solver ended without giving one")
        else:
            raise GaveUp("the solver ended short of the target")

    def _follow(self, answers: Iterable[Answer]) -> None:
        try:
            for answer in answers:
                self._judge(answer)
                if self._on_target() or self._clock.left == 0:
                    break
        finally:
            if isinstance(answers, Generator):
                answers.close()

    def _finish(self) -> None:
        """Refine and prove, where asked. Both give new strategies, which the referee measures."""
        settings, problem = self._settings, self._problem
        if refinement := self._solver.refine or settings.refine:
            with self._clock.phase("setup"):
                from .refine import refine
            self._replace(refine(problem, self._best.strategies, refinement, settings.gap))
            if not self._on_target():
                raise GaveUp("the refined strategies miss the target")
            self._best = replace(self._best, run=replace(self._best.run, refine=refinement))
        if settings.exact and self._best.exact is None:
            with self._clock.phase("setup"):
                from .proof import prove
            self._replace(prove(problem, self._best.strategies))
            if self._best.exact is None:
                raise GaveUp("no proof: the exact bounds do not meet")

    def _on_target(self) -> bool:
        return self._best.gap is not None and self._best.gap <= self._settings.gap

    def _judge(self, answer: Answer) -> None:
        spent = self._clock.seconds("build") + self._clock.seconds("solve")
        with self._clock.phase("check"):
            profile = profile_of(self._problem, answer)
            bounds = bounds_of(profile, self._settings.gap)
        best, run = self._best, self._best.run
        failed = {claim.claim: claim for claim in run.failed_claims}
        for claim in failed_claims(answer, bounds, self._problem.game.payoff_scale):
            failed.setdefault(claim.claim, claim)
        curve = run.curve[::2] if len(run.curve) >= _MOST_POINTS else run.curve
        run = replace(
            run,
            failed_claims=tuple(failed.values()),
            tolerance=max(run.tolerance or 0, own_tolerance(answer) or 0) or None,
            curve=(*curve, Point(spent, bounds.lower, bounds.upper)),
        )
        if run.gap is None or bounds.gap <= run.gap:
            run = replace(
                run.with_bounds(bounds),
                claimed=finite(answer.claimed),
                optimal=bool(answer.optimal),
                iterations=None if answer.iterations is None else int(answer.iterations),
                note=None if answer.note is None else str(answer.note),
            )
            best = replace(best, profile=profile)
        self._best = replace(best, run=run)
        with self._clock.phase("setup"):
            self._on_progress(self._ended("stopped", "still running"))

    def _replace(self, profile: Profile) -> None:
        with self._clock.phase("check"):
            exact = all(strategy.exact for strategy in profile)
            bounds = measure(profile, exact) if exact else bounds_of(profile, self._settings.gap)
        run = replace(self._best.run.with_bounds(bounds), refine=None)
        self._best = Solution(self._best.game, run, profile)

    def _ended(self, status: Status, reason: str | None) -> Solution:
        seconds = {str(phase): self._clock.seconds(phase) for phase in PHASES}
        run = replace(self._best.run, status=status, reason=reason, seconds=seconds)
        return replace(self._best, run=replace(run, cpu_seconds=self._clock.cpu_seconds))


def solve(
    game: Any,
    solver: Any = "auto",
    *,
    gap: float = SOLVE_GAP,
    time_limit: float | None = None,
    exact: bool = False,
    refine: Refinement | None = None,
    memory_limit: float | None = None,
    seed: int = 0,
    max_nodes: int = MAX_NODES,
) -> Solution:
    """Solve a game in this process. `game` is anything that `load_game` takes.

    At the time limit or on Ctrl-C it returns the best strategies so far, with status "stopped".
    """
    settings = Settings(gap, time_limit, memory_limit, seed, exact, refine, max_nodes)
    loaded, settings = load_for_run(game, settings)
    if isinstance(loaded, Unloaded):
        return loaded.solution(load_solver(solver))
    for warning in settings.warnings(loaded):
        warnings.warn(warning, stacklevel=2)
    driver = Driver(loaded, load_solver(solver), settings)
    solution = driver.run()
    if driver.error is not None and solution.status != "stopped":
        raise driver.error
    return solution
