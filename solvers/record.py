"""The figures of one solver's run on one game."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from fractions import Fraction
from typing import Any, Literal, NamedTuple, Self

from nashcheck.games.numbers import fraction_from_text, fraction_text

Status = Literal["solved", "stopped", "skipped", "failed"]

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
    seconds: Mapping[str, float | None] = field(
        default_factory=lambda: {"build": None, "solve": None, "check": None}
    )
    peak_memory_mb: float | None = None
    cpu_seconds: float | None = None  # of solving, on all cores
    optimal: bool = False  # the solver's own word
    refine: str | None = None  # the refinement that the strategies really have
    note: str | None = None
    failed_claims: tuple[FailedClaim, ...] = ()
    curve: tuple[Point, ...] = ()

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
        return cls(**values)
