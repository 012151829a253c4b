"""Regret matching for a pack of decisions at once, shared by the kernels.

A decision's actions are `count` consecutive rows, and each lane is a decision of its own.
"""

from typing import Any, NamedTuple

import numpy as np

from nashcheck.support.jit import step

from ..kernels.simd import epsilon, if_above, load, spread, store
from .rules import FLOOR, NEGATIVE, PREDICTION, REGRET

# Smaller numbers count as 0, which keeps the processor off its slow path for tiny floats.
TINY = 1e-24
_NOISE = 8


class RegretTables(NamedTuple):
    """One player's state."""

    regret: np.ndarray
    policy: np.ndarray
    average: np.ndarray  # the weighted sum of own reach


@step
def flushed(table: np.ndarray, reach: Any) -> Any:
    return if_above(reach, spread(table, TINY), reach, spread(table, 0))


@step
def normalise(weights: np.ndarray, policy: np.ndarray, row: int, count: int, h: int) -> None:
    """Mixes in proportion to weights, and uniform where those are all 0."""
    total = spread(policy, 0)
    for i in range(count):
        total = total + load(weights, row + i, h)
    _divide(weights, total, policy, row, count, h)


@step
def _divide(
    weights: np.ndarray, total: Any, policy: np.ndarray, row: int, count: int, h: int
) -> None:
    lift = if_above(total, spread(policy, TINY), spread(policy, 0), spread(policy, 1))
    scale = spread(policy, 1) / (total + lift * spread(policy, count))
    for i in range(count):
        store(policy, row + i, h, (load(weights, row + i, h) + lift) * scale)


@step
def mix_scale(weights: np.ndarray, at: int, stride: int, count: int) -> tuple[Any, Any]:
    """What to add to weights, and then to divide them by, for a mix. Uniform if all are 0.

    `weights` is one row, in which a decision's actions lie `stride` apart.
    """
    zero = spread(weights, 0)
    total = max(load(weights, 0, at), zero)
    for i in range(1, count):
        total = total + max(load(weights, 0, at + i * stride), zero)
    lift = if_above(total, spread(weights, TINY), zero, spread(weights, 1))
    return lift, total + lift * spread(weights, count)


@step
def match_regrets(
    own: RegretTables, row: int, values: np.ndarray, below: int, count: int, h: int, discounts: Any
) -> Any:
    """Updates regrets and policy from the actions' values, and returns the old policy's value."""
    if count == 1:
        return load(values, below, h)
    regret, policy = own.regret, own.policy
    zero = expected = largest = total = spread(regret, 0)
    for i in range(count):
        value = load(values, below + i, h)
        expected = expected + load(policy, row + i, h) * value
        largest = max(largest, max(value, zero - value))
    # Rounding must not break ties: a symmetric game is solved far sooner if play stays symmetric.
    noise = largest * spread(regret, _NOISE * epsilon(regret))
    for i in range(count):
        fresh = load(values, below + i, h) - expected
        fresh = if_above(max(fresh, zero - fresh), noise, fresh, zero)
        wish = add_regret(regret, row + i, h, fresh, discounts)
        store(policy, row + i, h, wish)
        total = total + wish
    _divide(policy, total, policy, row, count, h)
    return expected


@step
def add_regret(regret: np.ndarray, row: int, h: int, fresh: Any, discounts: Any) -> Any:
    """Stores an action's regret, and returns its weight in the next policy."""
    weight, prediction, negative, floor = discounts
    zero, stored = spread(regret, 0), load(regret, row, h)
    kept = if_above(stored, spread(regret, -TINY), max(stored, zero), stored * negative)
    stored = max(kept + weight * fresh, floor)
    store(regret, row, h, stored)
    return max(stored + prediction * fresh, zero)


@step
def spread_discounts(table: np.ndarray, discounts: np.ndarray) -> Any:
    """One iteration's discounts, in the form that `match_regrets` takes."""
    return (
        spread(table, discounts[REGRET]),
        spread(table, discounts[PREDICTION]),
        spread(table, discounts[NEGATIVE]),
        spread(table, discounts[FLOOR]),
    )


@step
def best_value(values: np.ndarray, below: int, count: int, h: int) -> Any:
    best = load(values, below, h)
    for i in range(1, count):
        best = max(best, load(values, below + i, h))
    return best
