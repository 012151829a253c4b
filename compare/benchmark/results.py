"""What a benchmark measured, and the ratios that follow from it."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Any

from nashcheck.solvers.run.record import TIME_LIMIT
from nashcheck.solvers.run.settings import Settings
from nashcheck.support.document.cells import seconds_cell
from nashcheck.support.document.model import Cell, CellValue, Table
from nashcheck.support.records import as_json

from ..report.run_table import gap, memory, run_table, seconds
from ..results.game_runs import GameRuns
from ..results.repeats import Repeats


@dataclass(frozen=True)
class Timing(Repeats):
    """The repeats of one solver, on one count of threads."""

    threads: int | None  # None for a solver without that option
    # Loading the game, and the first run from the start of a new process to its checked answer.
    cold_seconds: float | None = None


@dataclass(frozen=True)
class Timings:
    """The times of one game's runs."""

    game: GameRuns
    settings: Settings
    timings: tuple[Timing, ...]
    load_seconds: float
    # `nashcheck solve` on this game, as a new process; None if it missed the target.
    command_seconds: float | None
    # The machine's load average, sampled after each run.
    system_load: float

    def ratio(self, timing: Timing, what: str) -> float | None:
        """Median seconds over those of the first solver, on as many threads where it has them.

        For a timing that the time limit stopped, the true ratio is more than this.
        """
        first = [each for each in self.timings if each.solver == self.timings[0].solver]
        base = next((each for each in first if each.threads == timing.threads), first[0])
        if not base.solved or not (timing.solved or timing.worst.reason == TIME_LIMIT):
            return None
        own, other = timing.times(what), base.times(what)
        return median(own) / median(other) if own and other and median(other) > 0 else None

    def table(self) -> Table:
        columns: dict[str, Callable[[Timing], CellValue]] = {
            "threads": lambda timing: timing.threads or None,
            "runs": lambda timing: len(timing.counted),
            "gap": gap,
            "build s": seconds("build"),
            "solve s": seconds("solve", "-"),
            "ratio": lambda timing: self._ratio_cell(timing, "solve"),
            "CPU s": seconds("cpu", "-"),
            "CPU ratio": lambda timing: self._ratio_cell(timing, "cpu"),
            "check s": seconds("check"),
            "MB": memory,
            "cold s": lambda timing: _cold_cell(timing.cold_seconds),
        }
        return run_table(self.timings, columns)

    def _ratio_cell(self, timing: Timing, what: str) -> Cell | None:
        if (times := self.ratio(timing, what)) is None:
            return None
        text = f"{times:,.0f}" if times >= 10 else f"{times:.2g}"
        return Cell(text if timing.solved else f"> {text}", times)

    def to_json(self) -> dict[str, Any]:
        timings = [
            as_json(each)
            | {"ratio": self.ratio(each, "solve"), "cpu_ratio": self.ratio(each, "cpu")}
            for each in self.timings
        ]
        return {
            "game": self.game.game,
            **self.game.judgement.to_json(),
            "settings": as_json(self.settings),
            "timings": timings,
            "load_seconds": self.load_seconds,
            "command_seconds": self.command_seconds,
            "system_load": self.system_load,
            "notes": list(self.game.notes),
        }


def _cold_cell(seconds: float | None) -> Cell | None:
    return seconds_cell([seconds]) if seconds else None
