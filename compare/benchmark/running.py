"""A benchmark is a comparison whose solvers are tuned first, and whose runs are timed."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import psutil

from nashcheck.games import load_game
from nashcheck.games.game import Game
from nashcheck.solvers import Solution
from nashcheck.solvers.registry import Solver, load_solver
from nashcheck.solvers.run.settings import Settings
from nashcheck.support.errors import TooLargeError
from nashcheck.support.machine import usable_cores
from nashcheck.support.reaper import scratch_folder

from ..running import Plan
from ..verdict import Verdict, worst
from ..workers.job import Job
from ..workers.machine import machine, versions
from ..workers.pool import Workers
from .results import Timing, Timings
from .suite import RANDOM_MATRIX, Case, write_random_matrix
from .variants import on_threads, with_best_rule

# A solver is not repeated once its runs have taken this long: slow peers would take hours.
REPEATS_SECONDS = 30.0


@dataclass(frozen=True)
class _TimedPlan(Plan):
    """For one game."""

    load_seconds: float = 0.0
    twin: Game | None = None  # OpenSpiel's own version of the game, on which `openspiel` runs
    # By the solver's name and threads. The first run of each is cold, in a new process.
    timings: dict[tuple[str, Any], Timing] = field(default_factory=dict)
    system_loads: list[float] = field(default_factory=list)

    def wants_more(self, so_far: Sequence[Solution], workers: Workers) -> bool:
        solved = all(each.status == "solved" for each in so_far)
        seconds = sum(each.run.total_seconds for each in so_far)
        return solved and seconds < REPEATS_SECONDS and not workers.interrupted

    def run_one(self, job: Job, workers: Workers) -> Solution:
        key = name, threads = job.solver.name, job.solver.options.get("threads")
        if self.twin and job.solver.family == "openspiel":
            job = replace(job, game=self.twin)
        if key not in self.timings:
            workers.close()
        started = time.perf_counter()
        solution = super().run_one(job, workers)
        seconds = self.load_seconds + time.perf_counter() - started
        self.system_loads.append(psutil.getloadavg()[0])
        cold_seconds = seconds if solution.status == "solved" else None
        so_far = self.timings.get(key) or Timing(name, [], threads, cold_seconds)
        self.timings[key] = replace(so_far, runs=[*so_far.runs, solution.run])
        return solution


@dataclass(frozen=True)
class _LoadedCase:
    source: str
    plan: Plan
    load_seconds: float


@dataclass
class Benchmark:
    """`settings` holds the fields of `Settings` that are to overrule each case's own."""

    cases: Sequence[Case]
    settings: Mapping[str, Any]
    repeat: int
    threads: Sequence[int]  # if empty: one thread, and every core
    results: list[Timings] = field(default_factory=list, init=False)
    # Its `show` also hears of the steps between the runs.
    workers: Workers = field(default_factory=Workers, init=False)

    @property
    def interrupted(self) -> bool:
        return self.workers.interrupted

    @property
    def verdict(self) -> Verdict:
        verdict = worst(result.game.verdict for result in self.results)
        return worst([verdict, "inconclusive"]) if self.interrupted else verdict

    def to_json(self, command: str) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "games": [result.to_json() for result in self.results],
            "interrupted": self.interrupted,
            "command": command,
            "machine": machine(),
            "versions": versions(),
        }

    def run(self) -> Iterator[Timings]:
        """Each game's figures as it ends. All input is checked before anything is installed."""
        with scratch_folder() as folder, self.workers:
            cases = [self._load(case, folder) for case in self.cases]
            while cases and not self.interrupted:
                try:
                    self.results.append(self._measure(cases.pop(0)))
                    yield self.results[-1]
                except KeyboardInterrupt:
                    self.workers.interrupt()

    def _load(self, case: Case, folder: Path) -> _LoadedCase:
        self.workers.show(f"loading {case.game}")
        settings = Settings(**{"gap": case.gap, "time_limit": case.time_limit, **self.settings})
        solvers = [load_solver(name) for name in case.solvers]
        made = case.game == RANDOM_MATRIX and not Path(case.game).exists()
        source = str(write_random_matrix(folder, settings.seed)) if made else case.game
        started = time.perf_counter()
        plan = Plan.of(source, solvers, settings, self.repeat)
        if made:
            plan.games[0].name = case.game
        return _LoadedCase(source, plan, time.perf_counter() - started)

    def _measure(self, case: _LoadedCase) -> Timings:
        (game,) = case.plan.games
        settings, given = case.plan.settings.for_game(game), case.plan.solvers_for(game)
        solvers = [each for one in given for each in self._variants(Job(game, one, settings))]
        on_twin = [each.name for each in given if each.family == "openspiel"]
        twin = self._twin(game, settings) if on_twin else None
        tuned = vars(replace(case.plan, solvers=solvers))
        plan = _TimedPlan(**tuned, load_seconds=case.load_seconds, twin=twin)
        runs = plan.run_on(game, self.workers)
        self.workers.close()
        notes = [f"{name} ran on its own {twin.name}" for name in on_twin if twin]
        return Timings(
            replace(runs, notes=(*runs.notes, *notes)),
            settings,
            tuple(plan.timings.values()),
            case.load_seconds,
            None if self.interrupted else self._command_seconds(case.source, settings),
            statistics.fmean(plan.system_loads),
        )

    def _variants(self, job: Job) -> list[Solver]:
        if self.interrupted or self.workers.install(job.solver):
            return [job.solver]  # which will be one skipped row
        counts = sorted(set(self.threads or (1, usable_cores())))
        return on_threads(with_best_rule(job, self.workers), counts)

    def _twin(self, game: Game, settings: Settings) -> Game | None:
        if game.openspiel_twin is None or game.locks or game.size.nodes > settings.max_nodes:
            return None
        name = f"openspiel:{game.openspiel_twin}"
        self.workers.show(f"loading {name}")
        try:
            theirs = load_game(name, max_nodes=settings.max_nodes)
        except TooLargeError:  # OpenSpiel rolls die by die, so its tree may be far larger
            return None
        return theirs if theirs.openspiel else None

    def _command_seconds(self, source: str, settings: Settings) -> float | None:
        self.workers.show(f"timing nashcheck solve {source}")
        command = [sys.executable, "-P", "-m", "nashcheck.cli", "solve"]
        for name in ("gap", "time_limit", "memory_limit", "seed", "max_nodes"):
            if (value := getattr(settings, name)) is not None:
                command.append(f"--{name.replace('_', '-')}={value}")
        started = time.perf_counter()
        try:
            ended = subprocess.run(
                [*command, "--", source], stdin=subprocess.DEVNULL, capture_output=True
            )
        except KeyboardInterrupt:
            self.workers.interrupt()
            return None
        return time.perf_counter() - started if ended.returncode == 0 else None
