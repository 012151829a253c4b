"""What `verify` finds."""

from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any, Literal

from nashcheck.games.analysis.action_values import Loss
from nashcheck.games.support.numbers import fraction_text

Verdict = Literal["holds", "refuted", "inconclusive"]
Opponent = Literal["optimal play", "best response"]


@dataclass(frozen=True)
class Weakness(Loss):
    against: Opponent


@dataclass(frozen=True)
class StrategyReport:
    player: int
    # The first player's payoff against a best response: at least this, or at most for player 1.
    guarantee: float
    # How many infosets the policy leaves out, and how they are played.
    missing: int
    missing_play: Literal["uniform", "default"]
    weaknesses: tuple[Weakness, ...] = ()


@dataclass(frozen=True)
class Verification:
    """`lower` and `upper` are the referee's bounds on the value; None where nothing is known."""

    game: str
    verdict: Verdict
    reason: str
    lower: float | None = None
    upper: float | None = None
    gap: float | None = None
    exact: Fraction | None = None
    strategies: tuple[StrategyReport, ...] = ()
    notes: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "exact": None if self.exact is None else fraction_text(self.exact)}
