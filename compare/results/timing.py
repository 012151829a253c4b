"""The statistics of speed. Runs are ranked only within one machine and one target."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from nashcheck.solvers.run.record import INTERRUPTED
from nashcheck.support.grouping import grouped

from .result import Result
from .result_set import ResultSet

# Added to every time before the geometric mean, so that the noise of tiny runs does not rule it.
SHIFT_SECONDS = 0.1
# Shorter times count as this, in ratios and on logarithmic axes.
FINEST_SECONDS = 1e-4


def shifted_geometric_mean(seconds: Sequence[float]) -> float:
    return statistics.geometric_mean([each + SHIFT_SECONDS for each in seconds]) - SHIFT_SECONDS


@dataclass(frozen=True)
class Race:
    """Runs to one target under the same conditions."""

    # Empty where there is nothing to tell: all runs of the report were alone on one machine.
    conditions: str
    target: str
    limits: str
    results: Sequence[Result]

    @cached_property
    def repeats(self) -> dict[tuple[str, str], list[Result]]:
        return grouped(self.results, lambda result: (result.game, result.run.solver))

    @cached_property
    def solvers(self) -> list[str]:
        return list(dict.fromkeys(solver for _, solver in self.repeats))

    @cached_property
    def games(self) -> list[str]:
        return list(dict.fromkeys(game for game, _ in self.repeats))

    @cached_property
    def common_games(self) -> list[str]:
        """Those that every solver was given here. No other game counts in a ranking."""
        return [g for g in self.games if all((g, s) in self.repeats for s in self.solvers)]

    def time_to_target(self, game: str, solver: str) -> float:
        """The median of the repeats, in which a failure takes for ever."""
        return statistics.median(
            result.seconds if result.run.status == "solved" else math.inf
            for result in self.repeats[game, solver]
        )

    def mean(self, solver: str) -> float:
        """Each failure is charged its time limit, or without one the longest time of any run."""
        longest = max(result.seconds for result in self.results)
        return shifted_geometric_mean(
            [
                statistics.median(
                    r.seconds if r.run.status == "solved" else r.settings.time_limit or longest
                    for r in self.repeats[game, solver]
                )
                for game in self.common_games
            ]
        )

    def ratios(self) -> dict[str, list[float]]:
        """For a performance profile (Dolan and Moré, 2002): each time over the game's best."""
        ratios: dict[str, list[float]] = {solver: [] for solver in self.solvers}
        for game in self.common_games:
            times = [max(self.time_to_target(game, s), FINEST_SECONDS) for s in self.solvers]
            for solver, time in zip(self.solvers, times, strict=True):
                ratios[solver].append(time / min(times) if time < math.inf else math.inf)
        return ratios


def target_text(result: Result) -> str:
    settings = result.settings
    parts = []
    if not settings.budget_only:
        parts.append(f"a gap of {settings.gap:g}")
    if settings.exact:
        parts.append("a proof")
    if settings.iterations:
        parts.append(f"a budget of {settings.iterations} iterations")
    if settings.nodes_touched:
        parts.append(f"a budget of {settings.nodes_touched:,} nodes touched")
    if settings.refine:
        parts.append(f"{settings.refine} strategies")
    return " and ".join(parts)


def limits_text(result: Result) -> str:
    time, memory = result.settings.time_limit, result.settings.memory_limit
    parts = (f"{time:g} s" if time else "", f"{memory:g} MB" if memory else "")
    return " and ".join(filter(None, parts)) or "no limit"


def races(result_set: ResultSet) -> list[Race]:
    """A run that Ctrl-C cut short has lost no race."""
    whole = (result for result in result_set.results if result.run.reason != INTERRUPTED)
    timed = [result for result in whole if not result.settings.budget_only]
    several = len(set(map(result_set.conditions, timed))) > 1

    def race_of(result: Result) -> tuple[str, str, str]:
        conditions = result_set.conditions(result) if several or not result.alone else ""
        return conditions, target_text(result), limits_text(result)

    return [Race(*key, results) for key, results in grouped(timed, race_of).items()]
