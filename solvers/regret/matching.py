"""Regret matching for a pack of decisions at once, shared by both kernels.

A decision's actions are `count` consecutive rows, and each lane is a decision of its own.
"""

from typing import Any, NamedTuple

import numpy as np

from ..jit import step
from ..lanes import if_above, load, spread, store
from .rules import FLOOR, NEGATIVE, PREDICTION, REGRET

# Smaller numbers count as 0, which keeps the processor off its slow path for tiny floats.
TINY = 1e-24


class Tables(NamedTuple):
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
    zero = weight = spread(policy, 0)
    for i in range(count):
        weight = weight + load(weights, row + i, h)
    any_weight = if_above(weight, spread(policy, TINY), spread(policy, 1), zero)
    lift = spread(policy, 1) - any_weight
    scale = spread(policy, 1) / (weight + lift * spread(policy, count))
    for i in range(count):
        store(policy, row + i, h, (load(weights, row + i, h) + lift) * scale)


@step
def match_regrets(
    own: Tables, row: int, values: np.ndarray, below: int, count: int, h: int, pace: np.ndarray
) -> Any:
    """Updates regrets and policy from the actions' values, and returns the old policy's value."""
    regret, policy = own.regret, own.policy
    zero = expected = spread(regret, 0)
    for i in range(count):
        expected = expected + load(policy, row + i, h) * load(values, below + i, h)
    weight, prediction = spread(regret, pace[REGRET]), spread(regret, pace[PREDICTION])
    negative, floor = spread(regret, pace[NEGATIVE]), spread(regret, pace[FLOOR])
    for i in range(count):
        fresh, stored = load(values, below + i, h) - expected, load(regret, row + i, h)
        kept = if_above(stored, spread(regret, -TINY), max(stored, zero), stored * negative)
        stored = max(kept + weight * fresh, floor)
        store(regret, row + i, h, stored)
        store(policy, row + i, h, max(stored + prediction * fresh, zero))
    normalise(policy, policy, row, count, h)
    return expected


@step
def best_value(values: np.ndarray, below: int, count: int, h: int) -> Any:
    best = load(values, below, h)
    for i in range(1, count):
        best = max(best, load(values, below + i, h))
    return best
