"""The figures of one solver's run on one game."""

import math
import reprlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from fractions import Fraction
from typing import Any, Final, Literal, NamedTuple, Self, get_args

from nashcheck.games.referee import Bounds
from nashcheck.games.support.numbers import checked_number, fraction_from_text, fraction_text

Status = Literal["solved", "stopped", "skipped", "failed"]

PHASES: Final = ("build", "solve", "check")  # those that a run is timed in

TIME_LIMIT = "time limit"
MEMORY_LIMIT = "memory limit"
INTERRUPTED = "interrupted"
PRECISION = "precision"


class Point(NamedTuple):
    """One measured answer on the curve of gap against time."""

    seconds: float  # of building and solving
    lower: float
    upper: float


@dataclass(frozen=True)
class FailedClaim:
    """Something that a solver said of its answer, and the referee found untrue."""

    claim: Literal["value", "optimal", "exploitability"]
    said: float | None
    measured: float
    tolerance: float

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
class Run:
    """All values are the first player's. What is unknown is `None`."""

    solver: str
    version: str | None = None
    status: Status = "stopped"
    reason: str | None = None
    value: float | None = None
    claimed: float | None = None
    lower: float | None = None
    upper: float | None = None
    gap: float | None = None
    exploitability: float | None = None
    exact: Fraction | None = None
    iterations: int | None = None
    seconds: Mapping[str, float | None] = field(default_factory=lambda: dict.fromkeys(PHASES))
    peak_memory_mb: float | None = None
    cpu_seconds: float | None = None  # of solving, on all cores
    optimal: bool = False  # the solver's own word
    refine: str | None = None  # the refinement that the strategies really have
    note: str | None = None
    failed_claims: tuple[FailedClaim, ...] = ()
    curve: tuple[Point, ...] = ()

    def with_bounds(self, bounds: Bounds) -> Self:
        """This run, with the referee's figures."""
        figures = ("value", "lower", "upper", "gap", "exploitability", "exact")
        return replace(self, **{name: getattr(bounds, name) for name in figures})

    def to_json(self) -> dict[str, Any]:
        return {
            **{each.name: getattr(self, each.name) for each in fields(self)},
            "exact": None if self.exact is None else fraction_text(self.exact),
            "seconds": dict(self.seconds),
            "failed_claims": [asdict(claim) for claim in self.failed_claims],
            "curve": [list(point) for point in self.curve],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        values = {each.name: data[each.name] for each in fields(cls) if each.name in data}
        if values.get("exact") is not None:
            values["exact"] = fraction_from_text(values["exact"])
        values["failed_claims"] = tuple(FailedClaim(**c) for c in data.get("failed_claims", ()))
        values["curve"] = tuple(Point(*point) for point in data.get("curve", ()))
        return cls(**values)._checked()

    def _checked(self) -> Self:
        """Raises a `ValueError` unless each part is of its kind, as a file may hold anything."""
        bounds = [self.value, self.lower, self.upper, self.gap]
        measured = self.status == "solved" or any(each is not None for each in bounds)
        claims = self.failed_claims
        check_numbers(*bounds * measured, *(number for point in self.curve for number in point))
        check_numbers(*(number for each in claims for number in (each.measured, each.tolerance)))
        optional = [self.claimed, self.iterations, self.peak_memory_mb, self.cpu_seconds]
        optional += [self.exploitability, *(self.seconds[phase] for phase in PHASES)]
        optional += [*self.seconds.values(), *(each.said for each in claims)]
        check_numbers(*(number for number in optional if number is not None))
        if self.exact is not None:
            checked_number(self.exact, "the exact value")
        remarks = (self.version, self.reason, self.refine, self.note)
        check_texts(self.solver, *(text for text in remarks if text is not None))
        if self.status not in get_args(Status):
            raise ValueError(f"its status is {reprlib.repr(self.status)}")
        if not isinstance(self.optimal, bool):
            raise ValueError(f"{reprlib.repr(self.optimal)} stands where true or false belongs")
        return self


def check_numbers(*stored: Any) -> None:
    for number in stored:
        if type(number) not in (int, float) or not math.isfinite(number):
            raise ValueError(f"{reprlib.repr(number)} stands where a number belongs")


def check_texts(*stored: Any) -> None:
    for text in stored:
        if not isinstance(text, str):
            raise ValueError(f"{reprlib.repr(text)} stands where text belongs")
