"""Predictive CFR+ for one player, as `grow` runs it in every form of game.

A *learner* is a named tuple. By infoset, parents first, it has `first` and `parent`. By variable it
has `regret`, `mix`, `average`, `plan` and `values`. The variables before the first infoset's are
roots, whose plan is given.
"""

from typing import Any

import numpy as np

from nashcheck.support.jit import step

from .simd import keep_loops_rolled

# An unsigned index spares numba its check for a negative one.
_at = np.uint64


@step
def match_regrets(own: Any) -> None:
    """`values` holds what each variable gains at the endings, and is used up."""
    keep_loops_rolled()
    values, regret, mix = own.values, own.regret, own.mix
    for infoset in range(len(own.parent) - 1, -1, -1):
        moves = range(_at(own.first[_at(infoset)]), _at(own.first[_at(infoset + 1)]))
        mean = total = 0.0
        for move in moves:
            mean += mix[move] * values[move]
        values[own.parent[_at(infoset)]] += mean
        for move in moves:
            latest = values[move] - mean
            regret[move] = max(regret[move] + latest, 0.0)
            values[move] = max(regret[move] + latest, 0.0)  # it predicts the same again
            total += values[move]
        if total > 0:
            for move in moves:
                mix[move] = values[move] / total


@step
def make_plan(own: Any, weight: float) -> None:
    """Adds it to the average too, with this weight."""
    keep_loops_rolled()
    for root in range(own.first[0]):
        own.average[root] += weight * own.plan[root]
    for infoset in range(len(own.parent)):
        reach = own.plan[own.parent[infoset]]
        for move in range(_at(own.first[infoset]), _at(own.first[infoset + 1])):
            own.plan[move] = reach * own.mix[move]
            own.average[move] += weight * own.plan[move]
