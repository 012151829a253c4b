"""The CFR variants, as parameters of one update.

With `r` an iteration's counterfactual regret, `R` the stored one and `d(t, a) = t^a / (t^a + 1)`:
`R` becomes `R d(t-1, alpha) + r` where it is positive and `R d(t-1, beta) + r` elsewhere. The
next strategy follows the positive part of `R d(t, alpha) + prediction r`, and the average
strategy weights iteration `t` by `t^gamma`.
"""

import math
from typing import Literal, NamedTuple

import numpy as np

RuleName = Literal["blend", "cfr", "cfr+", "dcfr", "dcfr+", "pcfr+", "pdcfr+"]


class RegretRule(NamedTuple):
    alpha: float  # infinite for no discount
    beta: float | None  # None where negative regret is forgotten at once
    gamma: float
    prediction: float = 0.0


RULES: dict[RuleName, RegretRule] = {
    # Poker and dice favour no prediction, and matrix-like games full prediction. A little of it
    # is close to the better of the two on both.
    "blend": RegretRule(1.55, None, 3.5, 0.1),
    "cfr": RegretRule(math.inf, math.inf, 0.0),  # Zinkevich and others, 2007
    "cfr+": RegretRule(math.inf, None, 1.0),  # Tammelin, 2014
    "dcfr": RegretRule(1.5, 0.0, 2.0),  # Brown and Sandholm, 2019
    "dcfr+": RegretRule(1.5, None, 4.0),  # Xu and others
    "pcfr+": RegretRule(math.inf, None, 5.0, 1.0),  # Farina, Kroer and Sandholm, 2021
    "pdcfr+": RegretRule(2.3, None, 5.0, 1.0),  # Xu and others, 2024
}

# The columns of a discount schedule, which has a row for each iteration.
REGRET, PREDICTION, NEGATIVE, FLOOR, AVERAGE, NEXT_AVERAGE, PATIENCE = range(7)
NO_DISCOUNTS = np.zeros(PATIENCE + 1)
_NEVER = 2**30


class Schedule:
    """A rule's discounts, turned into growing weights on what each iteration adds.

    What is stored then needs no discount, so a kernel can skip whatever the opponent does not
    reach. `PATIENCE` says for how many iterations it must still visit such a part.
    """

    def __init__(self, rule: RegretRule) -> None:
        self.rule, self.done = rule, 0
        self._weight = 1.0

    def advance(self, count: int) -> np.ndarray:
        """The schedule of the next `count` iterations."""
        alpha, beta, gamma, prediction = self.rule
        t = np.arange(self.done + 1, self.done + count + 1, dtype=np.float64)
        weights = self._weight * np.cumprod(np.append(1.0, 1 + t**-alpha * (alpha < math.inf)))
        schedule = np.empty((count, PATIENCE + 1))
        schedule[:, REGRET], schedule[:, PREDICTION] = weights[:-1], prediction * weights[1:]
        schedule[:, AVERAGE], schedule[:, NEXT_AVERAGE] = t**gamma, (t + 1) ** gamma
        schedule[:, FLOOR] = 0 if beta is None else -math.inf
        schedule[:, NEGATIVE], schedule[:, PATIENCE] = 1, prediction > 0
        if beta is not None and beta != alpha:
            before = np.maximum(t - 1, 1)
            schedule[:, NEGATIVE] = (1 + before**-alpha) / (1 + before**-beta)
            schedule[:, PATIENCE] = _NEVER
        self.done, self._weight = self.done + count, weights[-1]
        return schedule
