"""CFR on the sequence form, compiled."""

import math
from typing import NamedTuple

import numpy as np

from .jit import kernel
from .regret_rules import RegretRule


class Side(NamedTuple):
    first: np.ndarray
    parent: np.ndarray
    row_start: np.ndarray
    column: np.ndarray
    payoff: np.ndarray
    regret: np.ndarray
    behaviour: np.ndarray
    plan: np.ndarray
    average: np.ndarray
    values: np.ndarray


@kernel()
def _discount(t: int, exponent: float) -> float:
    return 1.0 if math.isinf(exponent) else 1.0 - 1.0 / (float(t) ** exponent + 1.0)


@kernel()
def _gains(side: Side, other_plan: np.ndarray) -> None:
    for row in range(len(side.values)):
        total = 0.0
        for entry in range(side.row_start[row], side.row_start[row + 1]):
            total += side.payoff[entry] * other_plan[side.column[entry]]
        side.values[row] = total


@kernel()
def _update(side: Side, other_plan: np.ndarray, t: int, rule: RegretRule) -> None:
    first, parent, _, _, _, regret, behaviour, plan, average, values = side
    _gains(side, other_plan)
    positive, negative = _discount(t - 1, rule.alpha), _discount(t - 1, rule.beta)
    coming = _discount(t, rule.alpha)
    for infoset in range(len(parent) - 1, -1, -1):
        start, end = first[infoset], first[infoset + 1]
        expected = total = 0.0
        for s in range(start, end):
            expected += behaviour[s] * values[s]
        values[parent[infoset]] += expected
        for s in range(start, end):
            fresh = values[s] - expected
            stored = regret[s] * (positive if regret[s] > 0 else negative) + fresh
            regret[s] = stored = max(stored, 0.0) if rule.floored else stored
            behaviour[s] = max(stored * coming + fresh if rule.predictive else stored, 0.0)
            total += behaviour[s]
        for s in range(start, end):
            behaviour[s] = behaviour[s] / total if total > 0 else 1.0 / (end - start)
    kept = ((t - 1) / t) ** rule.gamma
    for s in range(len(plan)):
        average[s] = average[s] * kept + plan[s]
    for infoset in range(len(parent)):
        for s in range(first[infoset], first[infoset + 1]):
            plan[s] = plan[parent[infoset]] * behaviour[s]


@kernel()
def iterate(one: Side, two: Side, done: int, count: int, rule: RegretRule) -> None:
    for t in range(done + 1, done + count + 1):
        _update(one, two.plan, t, rule)
        _update(two, one.plan, t, rule)


@kernel()
def best_response(side: Side, other: Side) -> float:
    _gains(side, other.average)
    for infoset in range(len(side.parent) - 1, -1, -1):
        best = side.values[side.first[infoset] : side.first[infoset + 1]].max()
        side.values[side.parent[infoset]] += best
    return side.values[0] / other.average[0]
