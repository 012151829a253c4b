"""The referee: bounds on a game's value from any pair of strategies, by best response.

It works from the game's definition and imports nothing of the sequence form, so a fault in
compiling shows up as a failed claim.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ..definition import Number
from ..public.strategy import PublicStrategy
from ..strategy import Profile, Strategy
from ..support.numbers import float_above, float_below, to_fraction
from . import few_hands, public, tree, whole

_UNIT_ROUNDOFF = Fraction(1, 2**53)
# Where heavy hands block each other, floats may be off by much of the largest payoff. Past the
# first share a small strategy is judged in fractions instead, and past the second any strategy.
_COARSE, _USELESS = 1e-9, 1e-3
_SMALL_STRATEGY = 200_000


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
    return _widened(strategy, _judge([strategy], exact or _too_coarse(strategy))[0], exact)


def rounding_error(strategy: Strategy) -> float:
    """A bound on the rounding error of a best response in floats.

    The result is a sum of chances times payoffs. If no term passes through more than `k`
    roundings, the sum is off by at most `k u / (1 - k u)` times the largest payoff's size.
    Where that says too little, the response is found in fractions, and rounded once.
    """
    share = float(2 * _UNIT_ROUNDOFF if _too_coarse(strategy) else _share_lost(strategy))
    underflow = float(np.finfo(np.float64).tiny)
    return share / (1 - share) * _rules(strategy).largest_payoff(strategy) + underflow


def expected_payoff(profile: Profile, exact: bool = False) -> Number:
    """The first player's payoff when the two strategies meet."""
    in_fractions = exact or any(map(_too_coarse, profile))
    if _walked_whole(profile):
        payoff = _judge(profile, in_fractions)[2]
    else:
        payoff = _rules(profile[0]).expected_payoff(*profile, in_fractions)
    return to_fraction(payoff) if exact else float(payoff)


def measure(profile: Profile, exact: bool = False) -> Bounds:
    """Judge a profile. Raises `PolicyError` unless each mix is a probability distribution."""
    first, second, *met = _judge(profile, exact or any(map(_too_coarse, profile)))
    lower, upper = _widened(profile[0], first, exact), _widened(profile[1], second, exact)
    value = lower if lower == upper else float(met[0]) if met else expected_payoff(profile, exact)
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


def _walked_whole(strategies: Sequence[Any]) -> bool:
    return isinstance(strategies[0], PublicStrategy) and whole.suits(strategies)


def _judge(strategies: Sequence[Any], exact: bool) -> list[Any]:
    """Each one's payoff against a best response; then their own, if the same walk finds it."""
    if not exact and isinstance(strategies[0], PublicStrategy) and few_hands.suits(strategies):
        return few_hands.judge(strategies)
    if _walked_whole(strategies):
        walk = whole.WholeWalk(strategies, exact)
        return [*walk.responses, walk.value]
    return [_rules(each).against_best_response(each, exact) for each in strategies]


def _widened(strategy: Strategy, reached: Any, exact: bool) -> Number:
    if exact:
        return to_fraction(reached)
    widening = Fraction(rounding_error(strategy))
    if strategy.player == 0:
        return float_below(to_fraction(reached) - widening)
    return float_above(to_fraction(reached) + widening)


def _share_lost(strategy: Strategy) -> Fraction:
    return to_fraction(_rules(strategy).most_roundings(strategy)) * _UNIT_ROUNDOFF


def _too_coarse(strategy: Strategy) -> bool:
    if not isinstance(strategy, PublicStrategy):
        return False
    small = strategy.probabilities.size <= _SMALL_STRATEGY
    return _share_lost(strategy) > (_COARSE if small else _USELESS)
