"""What a benchmark measured, and the ratios that follow from it."""

import statistics
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from nashcheck.solvers.run.record import TIME_LIMIT, Run
from nashcheck.solvers.run.settings import Settings

from ..verdict import Judgement, judge


class Spread(NamedTuple):
    median: float
    least: float
    most: float


def _spread(numbers: Iterable[float | None]) -> Spread | None:
    known = [number for number in numbers if number is not None]
    return Spread(statistics.median(known), min(known), max(known)) if known else None


@dataclass(frozen=True)
class Timing:
    """The repeats of one solver, on one count of threads."""

    solver: str
    threads: int | None  # None for a solver without that option
    runs: tuple[Run, ...]
    # Loading the game, and the first run from the start of a new process to its checked answer.
    cold_seconds: float | None = None

    @property
    def worst(self) -> Run:
        return max(self.runs, key=lambda run: (run.status != "solved", run.gap or 0))

    @property
    def solved(self) -> bool:
        return self.worst.status == "solved"

    def seconds(self, what: str) -> Spread | None:
        """Of "build", "solve" or "check" by the wall clock, or of solving by the "cpu"."""
        return _spread(run.cpu_seconds if what == "cpu" else run.seconds[what] for run in self.runs)

    @property
    def peak_memory_mb(self) -> float | None:
        return max(filter(None, (run.peak_memory_mb for run in self.runs)), default=None)


@dataclass(frozen=True)
class GameBenchmark:
    game: str
    settings: Settings
    timings: tuple[Timing, ...]
    load_seconds: float
    # `nashcheck solve` on this game, as a new process; None if it missed the target.
    command_seconds: float | None
    # The machine's load average, sampled after each run.
    system_load: float
    notes: tuple[str, ...] = ()

    @property
    def judgement(self) -> Judgement:
        return judge([run for timing in self.timings for run in timing.runs])

    def ratio(self, timing: Timing, what: str) -> float | None:
        """Median seconds over those of the first solver, on as many threads where it has them.

        For a timing that the time limit stopped, the true ratio is more than this.
        """
        first = [each for each in self.timings if each.solver == self.timings[0].solver]
        base = next((each for each in first if each.threads == timing.threads), first[0])
        if not base.solved or not (timing.solved or timing.worst.reason == TIME_LIMIT):
            return None
        own, other = timing.seconds(what), base.seconds(what)
        return own.median / other.median if own and other and other.median > 0 else None

    def to_json(self) -> dict[str, Any]:
        judgement = self.judgement
        return {
            "game": self.game,
            "verdict": judgement.verdict,
            "reason": judgement.sentence,
            "lower": judgement.lower,
            "upper": judgement.upper,
            "settings": asdict(self.settings),
            "load_seconds": self.load_seconds,
            "command_seconds": self.command_seconds,
            "system_load": self.system_load,
            "notes": list(self.notes),
            "timings": [
                {
                    "solver": timing.solver,
                    "threads": timing.threads,
                    "cold_seconds": timing.cold_seconds,
                    "ratio": self.ratio(timing, "solve"),
                    "cpu_ratio": self.ratio(timing, "cpu"),
                    "runs": [run.to_json() for run in timing.runs],
                }
                for timing in self.timings
            ],
        }
