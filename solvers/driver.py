"""Runs one solver in this process, with the referee measuring each answer."""

import inspect
import math
import warnings
from collections.abc import Callable, Generator, Iterable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from nashcheck.games.game import MAX_NODES, Game
from nashcheck.games.strategy import Profile
from nashcheck.referee import Bounds, measure, warm_up
from nashcheck.support.ctrl_c import ctrl_c_deferred
from nashcheck.support.errors import PolicyError, TooLargeError
from nashcheck.support.python_source import describe_exception

from .backends import method_of
from .claims import bounds_of, failed_claims, finite, own_tolerance, profile_of
from .interface import Answer, Delegated, GaveUp, Problem, SolverFailed
from .loading import Unloaded, load_for_run
from .registry import Solver, load_solver
from .run.clock import Clock, Phase
from .run.record import (
    INTERRUPTED,
    ITERATION_LIMIT,
    MEMORY_LIMIT,
    MISSING_LIBRARY,
    PHASES,
    PRECISION,
    STILL_RUNNING,
    TIME_LIMIT,
    Measured,
    Run,
    Status,
)
from .run.settings import (
    BUDGET_GAP,
    CLAIM_TOLERANCE,
    SOLVE_GAP,
    DefaultGap,
    Refinement,
    Settings,
    target_gap,
)
from .run.state import Handover, Headway, State, UnfitStateError
from .stored.resuming import CheckpointTimer, Resumed
from .stored.solution import Solution
from .within_budget import WithinBudget

_MOST_POINTS = 200
_MOST_COUNTED = 2**63 - 1  # other programs read no larger whole number
# With no target, a refinement may widen the gap that the budget reached by this factor, or to this.
_REFINING_FACTOR, _REFINING_GAP = 1.05, DefaultGap(1e-6)


class Driver:
    """One run. `on_progress` gets its figures after each measured answer.

    `on_checkpoint` gets the best solution so far and the solver's state, whenever saving is due.
    """

    def __init__(
        self,
        game: Game,
        solver: Solver,
        settings: Settings,
        resume: Resumed | None = None,
        on_progress: Callable[[Run], None] = lambda run: None,
        on_phase: Callable[[Phase, float], None] = lambda phase, used: None,
        on_checkpoint: Callable[[Solution, State | None], None] | None = None,
        on_headway: Callable[[Headway], None] = lambda headway: None,
    ) -> None:
        self._solver, self._settings = solver, settings
        self._on_progress, self._on_checkpoint = on_progress, on_checkpoint
        self._best = Solution(game, solver.new_run().with_settings(settings))
        self._clock = Clock(settings.time_limit or math.inf, on_phase)
        self._remarks: list[str] = []  # for the run's note
        self._handover = Handover(
            options=",".join(f"{key}={value}" for key, value in sorted(solver.options.items())),
            on_refusal=self._remarks.append,
            on_headway=on_headway,
        )
        # Only where they are needed, as a circle of references would keep the game's forms alive.
        if resume and resume.state:
            self._handover.saved, self._handover.on_resume = resume.state, self._go_on_from
        if on_checkpoint:
            self._handover.on_pause = self._checkpoint_if_due
            self._handover.awaits_answer = resume is None
        self._problem = Problem(
            game,
            settings.seed,
            settings.memory_bytes(),
            settings.max_nodes,
            resume.profile if resume else None,
            self._clock,
            handover=self._handover,
            budget=settings.budget_on(game),
        )
        self._earlier: Run | None = None  # the part of the run that came before it was resumed
        self._timer = CheckpointTimer()
        self._spent = False  # whether the solver has used up its budget
        self._only_late = False  # whether its first answer came after the budget
        # What made the run fail or be skipped.
        self.error: BaseException | None = None

    def state(self) -> State | None:
        """The solver's, if it has one that is whole. It holds only until the solver goes on."""
        state = self._handover.current() if self._handover.current else None
        return replace(state, run=self._so_far().run) if state and state.arrays else None

    def run(self) -> Solution:
        """Never raises for the solver's sake: whatever happens becomes a status and a reason."""
        try:
            self._solve()
            self._refine_and_prove()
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
                return self._ended(unable, f"{MISSING_LIBRARY}: {error}")
            if isinstance(error, SolverFailed):
                return self._ended("failed", str(error))
            if isinstance(error, PolicyError):
                return self._ended("failed", f"its answer was rejected: {error}")
            return self._ended("failed", describe_exception(error))
        if self._settings.budget_only:
            usual = BUDGET_GAP.for_game(self._problem.game)
            whole = self._whole()
            run = whole.run.ended_under_budget(self._spent, self._only_late, usual)
            return replace(whole, run=run)
        return self._ended("solved", None)

    def _solve(self) -> None:
        problem, settings = self._problem, self._settings
        if problem.resume:
            self._judge(Answer(problem.resume, note="as resumed"))
        if self._on_target():
            return
        try:
            self._follow(self._answers())
        except UnfitStateError:
            self._handover.saved = None
            self._remarks.append("started afresh, as the saved state is damaged")
            self._follow(self._answers())
        if self._on_target() or (self._spent and settings.budget_only):
            return
        run = self._best.run
        if run.optimal and (run.gap or 0) <= CLAIM_TOLERANCE * problem.game.payoff_scale:
            if not (settings.exact or settings.budget_only):
                raise GaveUp(PRECISION)
        elif self._spent:
            raise GaveUp(ITERATION_LIMIT)
        elif self._clock.left <= 0.02 * (settings.time_limit or 0):
            raise GaveUp(TIME_LIMIT)
        elif self._best.profile is None:
            raise PolicyError("the solver ended without giving one")
        elif not settings.budget_only:
            raise GaveUp("the solver ended short of the target")

    def _answers(self) -> Iterable[Answer]:
        solver, target = self._solver, self._settings.gap
        if solver.backend:
            solver.backend.check_form(solver.family, self._problem.game)

        def call(gap: float) -> Any:
            left = self._clock.left
            return solver.function(self._problem, gap=gap, time_limit=left, **solver.options)

        # A function that answers only at its end cannot be stopped, and never meets a gap of 0.
        yields = inspect.isgeneratorfunction(solver.function)
        unstoppable = self._settings.budget_only and not yields
        answers = call(BUDGET_GAP.for_game(self._problem.game) if unstoppable else target)
        if unstoppable and isinstance(answers, Generator):  # it only wraps one that yields
            answers = call(target)
        return answers if isinstance(answers, Iterable) else [answers]

    def _follow(self, answers: Iterable[Answer]) -> None:
        """Measures the answers, up to the target, the budget or the time limit."""
        budget = self._problem.budget
        chosen = WithinBudget(answers, budget) if budget else None
        try:
            for answer in chosen or answers:
                with ctrl_c_deferred() if _is_compact(answer) else nullcontext():
                    self._judge(answer)
                if self._on_target() or self._clock.left == 0:
                    break
                # The last answer is saved at the end, a moment later.
                if not (chosen and chosen.spent):
                    self._timer.note_answer()
                    self._checkpoint_if_due()
        finally:
            if isinstance(answers, Generator):
                answers.close()
            if not self._on_checkpoint:
                self._handover.current = None  # which frees the solver's tables
        if chosen and chosen.remark:
            self._remarks.append(chosen.remark)
        self._spent = bool(chosen and chosen.spent)
        self._only_late = bool(chosen and chosen.only_late)

    def _refine_and_prove(self) -> None:
        """Where asked. Their strategies are taken only if the referee finds them good."""
        settings, problem, target = self._settings, self._problem, self._settings.gap
        if settings.budget_only:
            widened = _REFINING_FACTOR * (self._best.gap or 0)
            target = max(_REFINING_GAP.for_game(problem.game), widened)
        refinement = self._solver.refine or settings.refine
        if refinement or settings.exact:
            self._timer.note_answer()
            self._checkpoint_if_due()
            self._handover.current = None
        if refinement:
            with self._clock.phase("setup"):
                from .refine import refine
            refined = self._with_profile(refine(problem, self._best.strategies, refinement, target))
            if (refined.gap or 0) > target:
                raise GaveUp("the refined strategies miss the target")
            self._best = replace(refined, run=replace(refined.run, refine=refinement))
        if settings.exact and self._best.exact is None:
            with self._clock.phase("setup"):
                from .proof import prove
            proved = self._with_profile(prove(problem, self._best.strategies))
            if proved.exact is None:
                raise GaveUp("no proof: the exact bounds do not meet")
            self._best = proved
            if refinement:
                raise GaveUp(
                    f"the value is proved, but the strategies are not refined: {refinement} spends "
                    "some of the gap, and a proof leaves none. quasi-perfect gives both"
                )

    def _on_target(self) -> bool:
        gap = self._best.gap
        return gap is not None and gap <= self._settings.gap and not self._settings.budget_only

    def _measure(self, profile: Profile) -> Bounds:
        return bounds_of(profile, math.inf if self._settings.budget_only else self._settings.gap)

    def _judge(self, answer: Answer) -> None:
        spent = self._clock.seconds("build") + self._clock.seconds("solve")
        cpu_seconds = self._clock.cpu_seconds
        with self._clock.phase("check"):
            profile = profile_of(self._problem, answer)
            with self._clock.phase("setup"):
                warm_up(profile)
            bounds = self._measure(profile)
        best, run = self._best, self._best.run
        failed = {claim.claim: claim for claim in run.failed_claims}
        for claim in failed_claims(answer, bounds, self._problem.game.payoff_scale):
            failed.setdefault(claim.claim, claim)
        kept = slice(None, None, 2 if len(run.curve) >= _MOST_POINTS else 1)
        count, nodes, sampled = self._counts(answer)
        point = Measured(spent, bounds.lower, bounds.upper, count, nodes, cpu_seconds)
        run = replace(
            run.with_points([*run.points()[kept], point]),
            failed_claims=tuple(failed.values()),
            tolerance=max(run.tolerance or 0, own_tolerance(answer) or 0) or None,
            last_gap=bounds.gap,
            sampled=run.sampled or sampled,
        )
        if self._problem.budget:
            run = replace(run, iterations=count, nodes_touched=nodes)
        if run.gap is None or bounds.gap <= run.gap:
            backend = answer.backend if isinstance(answer, Delegated) else None
            run = replace(
                run.with_bounds(bounds),
                claimed=finite(answer.claimed),
                optimal=bool(answer.optimal),
                iterations=count,
                nodes_touched=nodes,
                note=None if answer.note is None else str(answer.note),
                backend=backend,
                method=method_of(backend) if backend else self._solver.new_run().method,
            )
            best = replace(best, profile=profile)
        self._best = replace(best, run=run)
        with self._clock.phase("setup"):
            self._on_progress(self._so_far().run)

    def _counts(self, answer: Answer) -> tuple[int | None, int | None, bool]:
        """Its iterations and nodes touched, where they are known, and whether it samples."""
        tree_nodes = self._problem.game.size.nodes
        work = answer.work(tree_nodes)
        nodes = work.nodes_touched if work else answer.nodes_touched
        if nodes is not None and not 0 <= (nodes := int(nodes)) <= _MOST_COUNTED:
            nodes = None
        # A solver that knows its own gap has seen all of the tree that matters.
        sampled = bool(work and work.is_sampled(tree_nodes) and answer.exploitability is None)
        return work.iterations if work else None, nodes, sampled

    def _go_on_from(self, state: State) -> None:
        """The solver has taken up a saved state, so this is the rest of the run that left it."""
        self._earlier = state.run
        run = replace(self._best.run.with_points([]), iterations=state.iterations)
        self._best = replace(self._best, run=run)

    def _checkpoint_if_due(self) -> None:
        if not (self._on_checkpoint and self._best.profile and self._timer.is_due):
            return
        with self._clock.phase("setup"), self._timer.saving() as has_new_answer:
            if (state := self.state()) or has_new_answer:
                self._on_checkpoint(self._so_far(), state)

    def _with_profile(self, profile: Profile) -> Solution:
        """The run so far, with these strategies and the referee's figures for them."""
        with self._clock.phase("check"):
            exact = all(strategy.exact for strategy in profile)
            bounds = measure(profile, exact) if exact else self._measure(profile)
        run = replace(self._best.run.with_bounds(bounds), refine=None)
        return Solution(self._best.game, run, profile)

    def _so_far(self) -> Solution:
        return self._ended("stopped", STILL_RUNNING)

    def _ended(self, status: Status, reason: str | None) -> Solution:
        whole = self._whole()
        return replace(whole, run=whole.run.ended(status, reason))

    def _whole(self) -> Solution:
        """The best solution, with the run's times, its remarks and any earlier part of it."""
        seconds = {str(phase): self._clock.seconds(phase) for phase in PHASES}
        run = replace(self._best.run, seconds=seconds, cpu_seconds=self._clock.cpu_seconds)
        for remark in self._remarks:
            run = run.with_note(remark)
        return replace(self._best, run=run.after(self._earlier) if self._earlier else run)


def _is_compact(answer: Any) -> bool:
    """Such answers are few and dear, so Ctrl-C waits until one is measured."""
    profile = getattr(answer, "profile", None)
    return isinstance(profile, tuple) and any(getattr(s, "compact_arrays", None) for s in profile)


def solve(
    game: Any,
    solver: Any = "auto",
    *,
    gap: float | None = None,
    time_limit: float | None = None,
    exact: bool = False,
    refine: Refinement | None = None,
    memory_limit: float | None = None,
    seed: int = 0,
    max_nodes: int = MAX_NODES,
    iterations: int | None = None,
    nodes_touched: int | None = None,
) -> Solution:
    """Solve a game in this process. `game` is anything that `load_game` takes.

    At the time limit or on Ctrl-C it returns the best strategies so far, with status "stopped".
    `gap` is by default 1e-6, less where the payoffs are tiny, or 0.1% of a wide hold'em spot's pot.
    With a budget of `iterations` or `nodes_touched`, there is no target by default.
    """
    aim = target_gap(gap, iterations or nodes_touched, SOLVE_GAP)
    settings = Settings(
        aim, time_limit, memory_limit, seed, exact, refine, max_nodes, iterations, nodes_touched
    )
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
