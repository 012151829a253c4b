"""The figures of one solver's run on one game."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import zip_longest
from typing import Annotated, Any, Final, Literal, NamedTuple, Self

import msgspec

from nashcheck.referee import Bounds
from nashcheck.support.document.display import Displayed
from nashcheck.support.migrations import migrate_run
from nashcheck.support.numbers import checked_number
from nashcheck.support.records import StoredRecord, as_json
from nashcheck.support.version import code_version

from .settings import Settings

# A stored number: neither infinite nor NaN.
Finite = Annotated[float, msgspec.Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
Count = Annotated[int, msgspec.Meta(ge=0)]
Status = Literal["solved", "spent", "stopped", "skipped", "failed"]
# How a run's worker process was lost. "killed" is by something outside, and so no solver's fault.
Death = Literal["killed", "crashed", "hung"]

PHASES: Final = ("build", "solve", "check")  # those that a run is timed in

TIME_LIMIT = "time limit"
MEMORY_LIMIT = "memory limit"
ITERATION_LIMIT = "iteration limit"
INTERRUPTED = "interrupted"
PRECISION = "precision"
MISSING_LIBRARY = "a library is missing"  # then a colon, and which
STILL_RUNNING = "still running"  # the reason that a checkpoint gives
FALSE_CLAIM = "the referee refuted a claim"


class Point(NamedTuple):
    """One measured answer on the curve of gap against time."""

    seconds: Finite  # of building and solving
    lower: Finite
    upper: Finite


class Measured(NamedTuple):
    """A point of the curve, with all that it can be plotted against."""

    seconds: float
    lower: float
    upper: float
    iteration: int | None
    nodes_touched: int | None
    cpu_seconds: float | None

    @property
    def gap(self) -> float:
        return self.upper - self.lower


@dataclass(frozen=True)
class FailedClaim:
    """Something that a solver said of its answer, and the referee found untrue."""

    claim: Literal["value", "optimal", "exploitability"]
    said: Finite | None
    measured: Finite
    tolerance: Finite

    def __str__(self) -> str:
        if self.claim == "optimal":
            return (
                f"claimed to be optimal, but its gap is {self.measured:.3g} "
                f"(tolerance {self.tolerance:.2g})"
            )
        if self.said is None:
            return f"claimed something that is no finite number as the {self.claim}"
        return (
            f"claimed the {self.claim} {self.said:.10g}, but the referee measures "
            f"{self.measured:.10g}: off by {abs(self.said - self.measured):.3g} "
            f"(tolerance {self.tolerance:.2g})"
        )


@dataclass(frozen=True)
class Run(StoredRecord, Displayed):
    """All values are the first player's. What is unknown is `None`."""

    solver: str
    version: str | None = None
    status: Status = "stopped"
    reason: str | None = None
    value: Finite | None = None
    claimed: Finite | None = None
    lower: Finite | None = None
    upper: Finite | None = None
    gap: Finite | None = None
    exploitability: Finite | None = None
    exact: Fraction | None = None
    iterations: int | None = None
    seconds: Mapping[str, Finite | None] = field(default_factory=lambda: dict.fromkeys(PHASES))
    peak_memory_mb: Finite | None = None
    cpu_seconds: Finite | None = None  # of solving, on all cores
    optimal: bool = False  # the solver's own word
    refine: str | None = None  # the refinement that the strategies really have
    note: str | None = None
    failed_claims: tuple[FailedClaim, ...] = ()
    curve: tuple[Point, ...] = ()
    # The widest that the solver set for its own claims, as a share of the largest payoff.
    tolerance: Finite | None = None
    # The solver's count at each point of the curve; None where it gave none.
    curve_iterations: tuple[int | None, ...] = ()
    last_gap: Finite | None = None  # of the last answer, where `gap` is that of the best
    budget: int | None = None  # the iterations to spend, where the run had no target
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**31)] | None = None
    source: str | None = None  # the solver as it was written, where `solver` is a label
    backend: str | None = None  # the one that gave the answer, where `auto` chose it
    method: str | None = None  # a verdict counts the runs of one method as one opinion
    target: Finite | None = None  # the gap that was asked for
    code: str = field(default_factory=code_version)  # the nashcheck that made the run
    nodes_touched: Count | None = None  # by the answer whose `iterations` these are
    nodes_budget: Count | None = None  # as `budget`, in nodes touched
    sampled: bool | None = None  # whether an iteration visits only a sample of the tree
    curve_nodes_touched: tuple[Count | None, ...] = ()
    curve_cpu_seconds: tuple[Finite | None, ...] = ()
    death: Death | None = None

    @property
    def finished(self) -> bool:
        """Whether it did all that was asked: it met its target, or spent its budget."""
        return self.status in ("solved", "spent")

    @property
    def budget_only(self) -> bool:
        """Whether it had a budget and no target."""
        return bool(self.budget or self.nodes_budget)

    @property
    def total_seconds(self) -> float:
        return sum(seconds or 0 for seconds in self.seconds.values())

    def points(self) -> list[Measured]:
        columns = self.curve_iterations, self.curve_nodes_touched, self.curve_cpu_seconds
        return [Measured(*point, *more) for point, *more in zip_longest(self.curve, *columns)]

    def with_points(self, points: Sequence[Measured]) -> Self:
        return replace(
            self,
            curve=tuple(Point(each.seconds, each.lower, each.upper) for each in points),
            curve_iterations=tuple(each.iteration for each in points),
            curve_nodes_touched=tuple(each.nodes_touched for each in points),
            curve_cpu_seconds=tuple(each.cpu_seconds for each in points),
        )

    def with_settings(self, settings: Settings) -> Self:
        """This run, with its seed, and its target or else its budget."""
        run = replace(self, seed=settings.seed)
        if settings.budget_only:
            return replace(run, budget=settings.iterations, nodes_budget=settings.nodes_touched)
        return replace(run, target=float(settings.gap))

    def with_bounds(self, bounds: Bounds) -> Self:
        """This run, with the referee's figures."""
        figures = ("value", "lower", "upper", "gap", "exploitability", "exact")
        return replace(self, **{name: getattr(bounds, name) for name in figures})

    def with_note(self, remark: str) -> Self:
        return replace(self, note="; ".join(filter(None, (self.note, remark))))

    def after(self, earlier: "Run") -> Self:
        """This run, as the second part of one that began as `earlier`."""
        before = sum(earlier.seconds[phase] or 0 for phase in ("build", "solve"))
        cpu = earlier.cpu_seconds or 0
        later = [
            each._replace(seconds=before + each.seconds, cpu_seconds=cpu + (each.cpu_seconds or 0))
            for each in self.points()
        ]
        # A run that resumes may measure its last answer again.
        again = earlier.curve_iterations[-1:] == self.curve_iterations[:1]
        kept = slice(-1 if again else None)
        failed = {each.claim: each for each in (*self.failed_claims, *earlier.failed_claims)}
        return replace(
            self.with_points([*earlier.points()[kept], *later]),
            seconds={p: (earlier.seconds[p] or 0) + (self.seconds[p] or 0) for p in PHASES},
            cpu_seconds=cpu + (self.cpu_seconds or 0),
            failed_claims=tuple(failed.values()),
            tolerance=max(earlier.tolerance or 0, self.tolerance or 0) or None,
        )

    def ended(self, status: Status, reason: str | None = None) -> Self:
        """This run, at its end. With a false claim it is neither `solved` nor `spent`."""
        run = replace(self, status=status, reason=reason)
        if run.finished and run.failed_claims:
            return replace(run, status="failed", reason=FALSE_CLAIM)
        return run

    def died(self, death: Death, reason: str) -> Self:
        """This run, as it stood when its worker was lost."""
        return replace(self, status="failed", reason=reason, death=death)

    def ended_under_budget(self, used_up: bool, only_late: bool, usual_gap: float) -> Self:
        """With no target given, a solver that ends before its budget is held to `usual_gap`."""
        if self.exact is not None:
            return self.ended("solved")
        if only_late:
            return self.ended("stopped", "it gave no answer within the budget")
        if used_up:
            return self.ended("spent")
        if self.gap is not None and self.gap <= usual_gap:
            return self.ended("solved")
        return self.ended("stopped", "the solver ended short of its budget")

    def to_json(self) -> dict[str, Any]:
        return as_json(self)

    migrated = staticmethod(migrate_run)

    def check(self) -> None:
        known = [figure is not None for figure in (self.value, self.lower, self.upper, self.gap)]
        if (self.finished or any(known)) and not all(known):
            raise ValueError("it lacks its value, a bound or its gap")
        if self.exact is not None:
            checked_number(self.exact, "the exact value")
        if not self.seconds.keys() >= set(PHASES):
            raise ValueError(f"its seconds must cover {', '.join(PHASES)}")
        for name in ("curve_iterations", "curve_nodes_touched", "curve_cpu_seconds"):
            if len(getattr(self, name)) not in (0, len(self.curve)):
                raise ValueError(f"its {name} must be as long as its curve")
