"""The repeats of one solver on one game, and the figures that stand for them all."""

from collections.abc import Sequence
from dataclasses import dataclass

from nashcheck.solvers.run.record import INTERRUPTED, Run


def badness(run: Run) -> tuple[bool, bool, float]:
    """A failed claim is worst, then a missed target, then the wider gap."""
    return bool(run.failed_claims), not run.finished, run.gap or 0


@dataclass(frozen=True)
class Repeats:
    solver: str
    runs: Sequence[Run]

    @property
    def counted(self) -> Sequence[Run]:
        """A repeat that Ctrl-C cut short says nothing against the others."""
        whole = [run for run in self.runs if run.reason != INTERRUPTED or run.failed_claims]
        return whole or self.runs

    @property
    def worst(self) -> Run:
        return max(self.counted, key=badness)

    @property
    def solved(self) -> bool:
        return all(run.status == "solved" for run in self.counted)

    def times(self, what: str) -> list[float]:
        """Wall time of the phase "build", "solve" or "check"; or for "cpu", CPU time of solving."""
        each = (run.cpu_seconds if what == "cpu" else run.seconds[what] for run in self.counted)
        return [seconds for seconds in each if seconds is not None]
