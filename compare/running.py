"""`compare`: every solver on every game, one run at a time."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from types import EllipsisType
from typing import Any

from nashcheck.games import InputError
from nashcheck.games.builtin.suites import with_suites_opened
from nashcheck.games.display.units import exploitability_notes, target_notes
from nashcheck.games.game import MAX_NODES, Game
from nashcheck.referee.analysis.mistakes import measure_mistakes
from nashcheck.solvers import Solution
from nashcheck.solvers.backends import default_backends
from nashcheck.solvers.loading import load_for_run
from nashcheck.solvers.registry import Solver, load_solver
from nashcheck.solvers.run.record import INTERRUPTED
from nashcheck.solvers.run.settings import COMPARE_GAP, Refinement, Settings, target_gap
from nashcheck.support.grouping import numbered

from .comparison import Comparison
from .results.game_runs import GameRuns
from .workers.job import Job
from .workers.machine import machine, versions
from .workers.pool import Show, Workers

COMPARE_TIME_LIMIT = 60.0
TOUR = (
    "liars-dice:1v1,sides=3,rule=normal",
    "liars-dice:1v1,sides=4,rule=joker",
    "liars-dice:2v1,sides=2,rule=stairs",
    "kuhn",
)


def compare(
    games: Any = TOUR,
    solvers: Any = None,
    *,
    gap: float | None = None,
    time_limit: float | EllipsisType | None = ...,
    memory_limit: float | None = None,
    seed: int = 0,
    repeat: int = 1,
    exact: bool = False,
    refine: Refinement | None = None,
    mistakes: bool = False,
    max_nodes: int = MAX_NODES,
    iterations: int | None = None,
    seeds: int = 1,
    nodes_touched: int | None = None,
) -> Comparison:
    """Run each solver on each game in a worker process, and cross-check what they claim.

    `games` is a list of whatever `load_game` takes, and `solvers` a list of names or functions.
    By default the target is a gap of 1e-3, within 60 s. For a wide hold'em spot it is 0.1% of the
    pot. With a budget of `iterations` or `nodes_touched` there is neither target nor limit.
    Each solver runs with `seeds` seeds, from `seed` on.
    """
    budget = iterations or nodes_touched
    if time_limit is ...:
        time_limit = None if budget else COMPARE_TIME_LIMIT
    aim = target_gap(gap, budget, COMPARE_GAP)
    settings = Settings(
        aim, time_limit, memory_limit, seed, exact, refine, max_nodes, iterations, nodes_touched
    )
    return Plan.of(games, solvers, settings, repeat, mistakes, seeds).run()


@dataclass(frozen=True)
class Plan:
    games: Sequence[Game]
    solvers: Sequence[Solver] | None  # None for each game's usual ones
    settings: Settings
    repeat: int
    mistakes: bool
    seeds: range

    @classmethod
    def of(
        cls,
        games: Any,
        solvers: Any,
        settings: Settings,
        repeat: int = 1,
        mistakes: bool = False,
        seeds: int = 1,
    ) -> "Plan":
        """Everything is loaded and checked here, before the first run."""
        for what, count in (("repeat", repeat), ("seeds", seeds)):
            if not isinstance(count, int) or count < 1:
                raise InputError(f"{what} must be a whole number, 1 or more, not {count!r}")
        every_seed = range(settings.seed, settings.seed + seeds)
        replace(settings, seed=every_seed[-1])  # which refuses one that is too large
        chosen = None if solvers is None else _distinct(map(load_solver, _listed(solvers)))
        loaded = [load_for_run(game, settings)[0] for game in with_suites_opened(_listed(games))]
        if not loaded or chosen == []:
            raise InputError("a comparison needs at least one game and one solver")
        if len(loaded) == 1:
            settings = settings.for_game(loaded[0])
        return cls(loaded, chosen, settings, repeat, mistakes, every_seed)

    def solvers_for(self, game: Game) -> Sequence[Solver]:
        if self.solvers is not None:
            return self.solvers
        names = default_backends(game, budget=self.settings.has_budget)
        return [load_solver(name) for name in names]

    def run(self, show: Show = lambda text: None) -> Comparison:
        with Workers(show) as workers:
            results = [self.run_on(game, workers) for game in self.games]
        return Comparison(tuple(results), self.settings, workers.interrupted)

    def wants_more(self, so_far: Sequence[Solution], workers: Workers) -> bool:
        """Whether a solver that has had these runs gets its next seed or repeat."""
        return so_far[-1].status != "skipped"

    def run_one(self, job: Job, workers: Workers) -> Solution:
        return workers.run_or_skip(job)

    def _in_rounds(
        self, game: Game, solvers: Sequence[Solver], workers: Workers
    ) -> list[list[Solution]]:
        """Each solver's runs. They take turns, so that a busy spell slows all of them alike."""
        found: list[list[Solution]] = [[] for _ in solvers]
        for seed, _ in itertools.product(self.seeds, range(self.repeat)):
            settings = replace(self.settings.for_game(game), seed=seed)
            for solver, own in zip(solvers, found, strict=True):
                if not own or self.wants_more(own, workers):
                    keep_profile = not own and (self.mistakes or _offers_cross_check(solver))
                    own.append(self.run_one(Job(game, solver, settings, keep_profile), workers))
        return found

    def run_on(self, game: Game, workers: Workers) -> GameRuns:
        settings, solvers = self.settings.for_game(game), self.solvers_for(game)
        found = self._in_rounds(game, solvers, workers)
        firsts = [own[0] for own in found]
        found += self._in_rounds(game, _second_opinions(solvers, firsts), workers)
        solutions = list(itertools.chain.from_iterable(found))
        notes = [*game.notes, *settings.warnings(game), *target_notes(game, settings.gap)]
        for first in firsts:
            notes += [
                f"{first.run.solver} has {each}" for each in exploitability_notes(game, first.gap)
            ]
        profiles = {each.run.solver: each.profile for each in solutions if each.profile}
        mistakes = measure_mistakes(game, profiles) if self.mistakes and profiles else None
        runs = [solution.run for solution in solutions]
        setting = (self.settings, machine(), versions())
        return GameRuns.of_runs(game.name, game.size, runs, *setting, notes, mistakes)


def _offers_cross_check(solver: Solver) -> bool:
    return solver.backend is not None and solver.backend.cross_check is not None


def _second_opinions(solvers: Sequence[Solver], solutions: Sequence[Solution]) -> list[Solver]:
    """The backends that could not hold the game, set to work on the parts that another found."""
    pairs = list(zip(solvers, solutions, strict=True))
    too_small = {
        solver.family: solver
        for solver, found in pairs
        if found.status == "skipped" and found.reason != INTERRUPTED
        if solver.backend and solver.backend.most_sequences
    }
    for solver, found in pairs:
        if too_small and found.profile and solver.backend and solver.backend.cross_check:
            cross_check = solver.backend.load_cross_check()
            return [cross_check.second_opinion(each, found.profile) for each in too_small.values()]
    return []


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _distinct(solvers: Iterable[Solver]) -> list[Solver]:
    """Each solver once, and under a name of its own: two functions may share theirs."""
    seen: Counter[str] = Counter()
    distinct = []
    for solver in {(each.family, each.name, each.source): each for each in solvers}.values():
        seen[solver.name] += 1
        distinct.append(replace(solver, name=numbered(solver.name, seen[solver.name])))
    return distinct
