"""The referee: bounds on a game's value from any pair of strategies, by best response.

It works from the game's definition and imports nothing of the sequence form, so a fault in
compiling shows up as a failed claim.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ..definition import Number
from ..public.strategy import PublicStrategy
from ..strategy import Profile, Strategy
from ..support.numbers import float_above, float_below, to_fraction
from . import public, tree

_UNIT_ROUNDOFF = float(np.finfo(np.float64).eps) / 2


@dataclass(frozen=True)
class Bounds:
    """`lower <= value <= upper`, and the game's true value lies between `lower` and `upper`."""

    lower: float
    upper: float
    value: float
    # By how much each bound was widened to cover rounding; 0 if measured in fractions.
    rounding: float = 0.0
    # The two bounds as fractions, if measured so.
    fractions: tuple[Fraction, Fraction] | None = None

    @property
    def exact(self) -> Fraction | None:
        """The game's value, if the bounds meet in rational arithmetic."""
        if self.fractions and self.fractions[0] == self.fractions[1]:
            return self.fractions[0]
        return None

    @property
    def gap(self) -> float:
        lower, upper = self.fractions or (Fraction(self.lower), Fraction(self.upper))
        return float_above(upper - lower)

    @property
    def exploitability(self) -> float:
        return self.gap / 2


def guarantee(strategy: Strategy, exact: bool = False) -> Number:
    """The first player's payoff when `strategy` meets a best response.

    A `Fraction` if `exact`. Otherwise a float, widened by `rounding_error` so that it is a true
    bound: from below for the first player's strategy, from above for the second's.
    """
    reached = _rules(strategy).against_best_response(strategy, exact)
    if exact:
        return to_fraction(reached)
    widening = Fraction(rounding_error(strategy))
    if strategy.player == 0:
        return float_below(Fraction(reached) - widening)
    return float_above(Fraction(reached) + widening)


def rounding_error(strategy: Strategy) -> float:
    """A bound on the rounding error of a best response in floats.

    The result is a sum of chances times payoffs. If no term passes through more than `k`
    roundings, the sum is off by at most `k u / (1 - k u)` times the largest payoff's size.
    """
    roundings = _rules(strategy).most_roundings(strategy) * _UNIT_ROUNDOFF
    underflow = float(np.finfo(np.float64).tiny)
    return roundings / (1 - roundings) * max(map(abs, strategy.game.payoff_range)) + underflow


def expected_payoff(profile: Profile, exact: bool = False) -> Number:
    """The first player's payoff when the two strategies meet."""
    payoff = _rules(profile[0]).expected_payoff(*profile, exact)
    return to_fraction(payoff) if exact else float(payoff)


def measure(profile: Profile, exact: bool = False) -> Bounds:
    """Judge a profile. Raises `PolicyError` unless each mix is a probability distribution."""
    lower, upper = (guarantee(strategy, exact) for strategy in profile)
    value = lower if lower == upper else expected_payoff(profile, exact)
    if exact:
        fractions = (Fraction(lower), Fraction(upper))
        return Bounds(float_below(lower), float_above(upper), float(value), fractions=fractions)
    value = min(max(value, lower), upper)
    return Bounds(float(lower), float(upper), float(value), max(map(rounding_error, profile)))


def check_mixes(profile: Profile) -> None:
    """Raises `PolicyError` unless each mix is a probability distribution."""
    for strategy in profile:
        _rules(strategy).mixes_of(strategy, strategy.exact)


def _rules(strategy: Strategy) -> Any:
    return public if isinstance(strategy, PublicStrategy) else tree
