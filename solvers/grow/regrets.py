"""CFR+ (Tammelin, 2014) on a one-sided tree, a row of hands at a time."""

import numpy as np

from ..kernels.jit import step, walk
from ..kernels.simd import LANES, fill_row, load, spread, store
from .arrays import Shape, View, Workspace
from .steps import LEAST_WEIGHT, add_children, descend, enter, is_last_child, value_leaf


@step
def _update(shape: Shape, regret: np.ndarray, values: np.ndarray, node: int) -> None:
    first, slot = shape.first_child[node], shape.slot[node]
    count, below, row = shape.first_child[node + 1] - first, shape.slot[first], shape.row[first]
    default, zero = row + shape.default[node], spread(regret, 0)
    for h in range(0, regret.shape[1], LANES):
        weighted = weight = zero
        for i in range(count):
            weight = weight + load(regret, row + i, h)
            weighted = weighted + load(regret, row + i, h) * load(values, below + i, h)
        expected = weighted / weight
        store(values, slot, h, expected)
        for i in range(count):
            fresh = load(values, below + i, h) - expected
            store(regret, row + i, h, max(load(regret, row + i, h) + fresh, zero))
        store(regret, default, h, max(load(regret, default, h), spread(regret, LEAST_WEIGHT)))


@walk
def sweep(
    shape: Shape,
    view: View,
    work: Workspace,
    regret: np.ndarray,
    other_regret: np.ndarray,
    other_average: np.ndarray,
    played: np.ndarray,
    weight: float,
) -> None:
    """Updates one player's regrets wherever the opponent lets play go.

    The opponent's reach, times `weight`, is added to `played` by node, and by row and hand to
    `other_average` unless that is empty.
    """
    values, width = work.values, regret.shape[1]
    enter(shape, view, work, other_regret, 0, 0)
    node, depth = 1, 1
    while True:
        mass = descend(shape, view, work, other_regret, node, depth)
        if mass == 0:
            fill_row(values, shape.slot[node], width, 0)
        else:
            if work.reach_row[depth] == depth:
                played[node] += weight * mass
                row, factor = shape.row[node], spread(values, weight)
                for h in range(0, other_average.shape[1], LANES):
                    summed = load(other_average, row, h) + factor * load(work.reach, depth, h)
                    store(other_average, row, h, summed)
            if shape.ending[node] < 0:
                enter(shape, view, work, other_regret, node, depth)
                node, depth = shape.first_child[node], depth + 1
                continue
            value_leaf(view, work, shape.ending[node], depth, shape.slot[node])
        while is_last_child(shape, node):
            node, depth = shape.parent[node], depth - 1
            if shape.kind[node] == view.player:
                _update(shape, regret, values, node)
            else:
                add_children(shape, values, node, width)
            if node == 0:
                return
        node += 1


@walk
def carry_rows(
    source: np.ndarray, rows: np.ndarray, factor: float, floors: np.ndarray, target: np.ndarray
) -> None:
    """`target = max(factor * source[rows], floors)`, where the row -1 holds zeros."""
    for i in range(len(rows)):
        floor = spread(target, floors[i])
        for h in range(0, target.shape[1], LANES):
            if rows[i] < 0:
                store(target, i, h, floor)
            else:
                store(target, i, h, max(spread(target, factor) * load(source, rows[i], h), floor))
