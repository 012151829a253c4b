"""The steps that every walk of a tree is made of. Each works on whole rows of hands.

A walk values one player's hands against the opponent's *weights*: a row for each move, to which
the opponent's mixes are in proportion. At no node may a hand's weights all be 0.
"""

from typing import Any

import numpy as np

from ..kernels.jit import step
from ..kernels.simd import LANES, if_above, load, pick, spread, store, total
from .arrays import Shape, View, Workspace

# A smaller reach counts as 0, which keeps the processor off its slow path for tiny floats.
LEAST_REACH = 1e-14
# The least weight of a default move.
LEAST_WEIGHT = 1e-22


@step
def copy_row(source: np.ndarray, row: int, target: np.ndarray, to: int, width: int) -> None:
    for h in range(0, width, LANES):
        store(target, to, h, load(source, row, h))


@step
def fill_row(target: np.ndarray, row: int, width: int, number: float) -> None:
    for h in range(0, width, LANES):
        store(target, row, h, spread(target, number))


@step
def enter(
    shape: Shape, view: View, work: Workspace, weights: np.ndarray, node: int, depth: int
) -> None:
    """Prepares `descend` for the children of a node."""
    if shape.kind[node] == 1 - view.player:
        first, above = shape.first_child[node], work.reach_row[depth]
        row, count = shape.row[first], shape.first_child[node + 1] - first
        for h in range(0, weights.shape[1], LANES):
            weight = load(weights, row, h)
            for i in range(1, count):
                weight = weight + load(weights, row + i, h)
            store(work.share, depth, h, load(work.reach, above, h) / weight)


@step
def descend(
    shape: Shape, view: View, work: Workspace, weights: np.ndarray, node: int, depth: int
) -> float:
    """Carries the opponent's reach to a node. Returns its sum; 1 if the opponent did not move."""
    if shape.kind[shape.parent[node]] != 1 - view.player:
        work.reach_row[depth] = work.reach_row[depth - 1]
        return 1.0
    work.reach_row[depth] = depth
    reach, row = work.reach, shape.row[node]
    mass = zero = spread(reach, 0)
    for h in range(0, weights.shape[1], LANES):
        passed = load(work.share, depth - 1, h) * load(weights, row, h)
        passed = if_above(passed, spread(reach, LEAST_REACH), passed, zero)
        store(reach, depth, h, passed)
        mass = mass + passed
    return total(mass)


@step
def weigh_classes(view: View, work: Workspace, class_map: int, depth: int) -> None:
    """Adds up the opponent's reach by class, two classes at a time."""
    reach, row, members = work.reach, work.reach_row[depth], view.other_members
    first = class_map * view.other_classes
    for c in range(0, view.other_classes, 2):
        following = min(c + 1, view.other_classes - 1)
        mass = next_mass = spread(reach, 0)
        for h in range(0, members.shape[1], LANES):
            held = load(reach, row, h)
            mass = mass + held * load(members, first + c, h)
            next_mass = next_mass + held * load(members, first + following, h)
        work.masses[class_map, c], work.masses[class_map, following] = total(mass), total(next_mass)


@step
def value_classes(view: View, work: Workspace, ending: int, row: int) -> None:
    """Sets a row of `by_class` to an ending's values, once its classes are weighed."""
    payoffs, class_map = view.payoffs, view.class_map[ending]
    for own in range(0, payoffs.shape[1], LANES):
        value = spread(payoffs, 0)
        for c in range(view.other_classes):
            mass = spread(payoffs, work.masses[class_map, c])
            value = value + mass * load(payoffs, ending * view.other_classes + c, own)
        store(work.by_class, row, own, value)


@step
def by_hand(
    view: View, work: Workspace, by_class: np.ndarray, row: int, class_map: int, h: int
) -> Any:
    """A pack of hands' entries in a row over classes."""
    if view.own_classes <= LANES:
        return pick(load(by_class, row, 0), load(view.own_class, class_map, h))
    for lane in range(LANES):
        work.pack[0, lane] = by_class[row, view.own_class[class_map, h + lane]]
    return load(work.pack, 0, 0)


@step
def showdown(view: View, work: Workspace, ending: int, depth: int, slot: int) -> None:
    class_map, spare = view.class_map[ending], len(work.by_class) - 1
    weigh_classes(view, work, class_map, depth)
    value_classes(view, work, ending, spare)
    for h in range(0, view.own_weights.shape[1], LANES):
        store(work.values, slot, h, by_hand(view, work, work.by_class, spare, class_map, h))


@step
def add_children(shape: Shape, values: np.ndarray, node: int, width: int) -> None:
    first = shape.first_child[node]
    count, below, slot = shape.first_child[node + 1] - first, shape.slot[first], shape.slot[node]
    for h in range(0, width, LANES):
        value = load(values, below, h)
        for i in range(1, count):
            value = value + load(values, below + i, h)
        store(values, slot, h, value)


@step
def is_last_child(shape: Shape, node: int) -> bool:
    return node + 1 == shape.first_child[shape.parent[node] + 1]
