"""The CFR variants, as parameters of one update.

With `r` an iteration's counterfactual regret, `R` the stored one and `d(t, a) = t^a / (t^a + 1)`:
`R` becomes `R d(t-1, alpha) + r` where it is positive and `R d(t-1, beta) + r` elsewhere, and the
average strategy weights iteration `t` by `t^gamma`.
"""

import math
from typing import Literal, NamedTuple

RuleName = Literal["cfr", "cfr+", "dcfr", "dcfr+", "pcfr+", "pdcfr+"]


class RegretRule(NamedTuple):
    alpha: float  # infinite for no discount
    beta: float
    gamma: float
    floored: bool  # negative regret is forgotten at once
    predictive: bool  # the next strategy expects `r` to repeat


RULES: dict[RuleName, RegretRule] = {
    "cfr": RegretRule(math.inf, math.inf, 0.0, False, False),  # Zinkevich and others, 2007
    "cfr+": RegretRule(math.inf, math.inf, 1.0, True, False),  # Tammelin, 2014
    "dcfr": RegretRule(1.5, 0.0, 2.0, False, False),  # Brown and Sandholm, 2019
    "dcfr+": RegretRule(1.5, math.inf, 4.0, True, False),  # Xu and others, 2022
    "pcfr+": RegretRule(math.inf, math.inf, 5.0, True, True),  # Farina, Kroer and Sandholm, 2021
    "pdcfr+": RegretRule(2.3, math.inf, 5.0, True, True),  # Xu and others, 2024
}
