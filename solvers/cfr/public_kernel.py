"""CFR on a whole tree of public histories, a row of hands at a time, with no payoff matrix.

One player sweeps the tree depth first: the opponent's reach goes down, and values come up.
Subtrees that the opponent does not reach are skipped.
"""

from typing import Any, NamedTuple

import numpy as np

from ..kernels.jit import step, walk
from ..kernels.simd import LANES, load, nonzero_lanes, spread, store
from .instructions import keep_loops_rolled
from .matching import Tables, best_value, flushed, match_regrets, normalise, spread_pace
from .rules import AVERAGE, NEXT_AVERAGE, PATIENCE

# The columns of the table of nodes. A node's children are consecutive, as are their rows in the
# mover's tables, from ROW on. An ending has no children, and its number in place of a row.
KIND, FIRST_CHILD, CHILDREN, ROW = range(4)

# An unsigned index spares numba its check for a negative one.
_at = np.uint64


class View(NamedTuple):
    """The game as the sweeping player sees it."""

    player: int
    nodes: np.ndarray
    # For each ending, a row over own hands for each class of the opponent's hands.
    payoffs: np.ndarray
    class_count: int  # padded to be even
    # For each ending, the class of each opposing hand; empty where each hand is its own class.
    classes: np.ndarray
    clashes: np.ndarray  # rows of (own hand, opposing hand) that `payoffs` wrongly includes
    root_reach: np.ndarray
    idle: np.ndarray  # for how many iterations the opponent has not reached each node


class Stack(NamedTuple):
    """One thread's working space. The nodes at depth `d` have rows of values from `d * fan`."""

    fan: int
    node: np.ndarray
    next_child: np.ndarray
    reach_row: np.ndarray
    reach: np.ndarray
    values: np.ndarray
    masses: np.ndarray


@step
def _showdown(view: View, stack: Stack, ending: int, row: int, slot: int, width: int) -> None:
    payoffs, first, masses, mass_row = view.payoffs, ending * view.class_count, stack.reach, row
    if len(view.classes):
        masses, mass_row = stack.masses, 0
        for c in range(view.class_count):
            masses[0, c] = 0
        for hand in range(view.classes.shape[1]):
            masses[0, view.classes[ending, hand]] += stack.reach[row, hand]
    for h in range(0, width, LANES):
        even = odd = spread(payoffs, 0)
        for pair in range(view.class_count >> 1):
            c = 2 * pair
            even = even + spread(payoffs, masses[_at(mass_row), _at(c)]) * load(
                payoffs, first + c, h
            )
            odd = odd + spread(payoffs, masses[_at(mass_row), _at(c + 1)]) * load(
                payoffs, first + c + 1, h
            )
        store(stack.values, slot, h, even + odd)
    for i in range(len(view.clashes)):
        own, opposing = view.clashes[i, 0], view.clashes[i, 1]
        payoff = payoffs[first + view.classes[ending, opposing], own]
        stack.values[slot, own] -= stack.reach[row, opposing] * payoff


@step
def _short_showdown(view: View, stack: Stack, ending: int, row: int, slot: int) -> None:
    """Where a row is one pack, and so each opposing hand is a class: the same with no loop."""
    first = ending * LANES
    low = _two_hands(view, stack, first, row, 0) + _two_hands(view, stack, first, row, 2)
    high = _two_hands(view, stack, first, row, 4) + _two_hands(view, stack, first, row, 6)
    store(stack.values, slot, 0, low + high)


@step
def _two_hands(view: View, stack: Stack, first: int, row: int, hand: int) -> Any:
    payoffs, reach = view.payoffs, stack.reach
    value = spread(payoffs, reach[_at(row), _at(hand)]) * load(payoffs, first + hand, 0)
    return value + spread(payoffs, reach[_at(row), _at(hand + 1)]) * load(
        payoffs, first + hand + 1, 0
    )


@step
def _close(
    view: View,
    own: Tables,
    values: np.ndarray,
    node: int,
    below: int,
    slot: int,
    pace: Any,
    best: bool,
    width: int,
) -> None:
    """A node's values from its children's."""
    count, row = view.nodes[_at(node), CHILDREN], view.nodes[_at(node), ROW]
    for h in range(0, width, LANES):
        if view.nodes[_at(node), KIND] != view.player:
            value = load(values, below, h)
            for i in range(1, count):
                value = value + load(values, below + i, h)
        elif best:
            value = best_value(values, below, count, h)
        elif count == 2:  # the commonest count, compiled with no loops
            value = match_regrets(own, row, values, below, 2, h, pace)
        else:
            value = match_regrets(own, row, values, below, count, h, pace)
        store(values, slot, h, value)


@walk
def sweep(
    view: View,
    own: Tables,
    other: Tables,
    stack: Stack,
    start: int,
    end: int,
    pace: np.ndarray,
    best: bool,
    wide: int | None,
) -> None:
    """Finds the values of the root's children from `start` to `end`, updating all below them.

    The opponent's reach goes into their average on the way. `wide` is None where a row is one
    pack, which lets the compiler drop every loop over hands.
    """
    keep_loops_rolled()
    width = LANES if wide is None else wide
    nodes, reach, values, fan = view.nodes, stack.reach, stack.values, stack.fan
    zero = spread(reach, 0)
    weight = spread(reach, pace[NEXT_AVERAGE] if view.player else pace[AVERAGE])
    patience, paces = np.int64(pace[PATIENCE]), spread_pace(reach, pace)
    for h in range(0, width, LANES):
        store(reach, 0, h, load(view.root_reach, 0, h))
    depth, node, position, above, alive = 0, 0, np.int64(start), 0, True
    down = np.int64(-1)  # the position that marks a step down
    while True:
        first, count = nodes[_at(node), FIRST_CHILD], nodes[_at(node), CHILDREN] if depth else end
        opposing, row = nodes[_at(node), KIND] == 1 - view.player, nodes[_at(node), ROW]
        while position < count:
            child, slot, here, reached = (
                first + position,
                (depth + 1) * fan + position,
                above,
                alive,
            )
            if opposing:
                here, lanes = depth + 1, 0
                for h in range(0, width, LANES):
                    passed = flushed(
                        reach, load(reach, above, h) * load(other.policy, row + position, h)
                    )
                    store(reach, here, h, passed)
                    lanes |= nonzero_lanes(passed)
                reached = lanes != 0
                if reached and not best:
                    for h in range(0, width, LANES):
                        summed = load(other.average, row + position, h) + weight * load(
                            reach, here, h
                        )
                        store(other.average, row + position, h, summed)
            position += 1
            if nodes[_at(child), CHILDREN]:
                if reached and not best:
                    view.idle[_at(child)] = 0
                if reached or (not best and view.idle[_at(child)] < patience):
                    view.idle[_at(child)] += not reached
                    stack.node[_at(depth)], stack.next_child[_at(depth)] = node, position
                    stack.reach_row[_at(depth)] = 2 * above + alive
                    depth, node, position, above, alive = depth + 1, child, down, here, reached
                    break
            elif reached:
                if wide is None:
                    _short_showdown(view, stack, nodes[_at(child), ROW], here, slot)
                else:
                    _showdown(view, stack, nodes[_at(child), ROW], here, slot, width)
                continue
            for h in range(0, width, LANES):
                store(values, slot, h, zero)
        if position < 0:
            position = np.int64(0)
        elif depth == 0:
            return
        else:
            depth -= 1
            position = stack.next_child[_at(depth)]
            slot = (depth + 1) * fan + position - 1
            _close(view, own, values, node, (depth + 2) * fan, slot, paces, best, width)
            node, above = stack.node[_at(depth)], stack.reach_row[_at(depth)] >> 1
            alive = stack.reach_row[_at(depth)] & 1 == 1


@walk
def close_root(view: View, own: Tables, stack: Stack, pace: np.ndarray, best: bool) -> float:
    """Updates the root once its children's values are found, and returns what the player gets."""
    keep_loops_rolled()
    width, paces = stack.values.shape[1], spread_pace(stack.values, pace)
    _close(view, own, stack.values, np.int64(0), stack.fan, np.int64(0), paces, best, width)
    gain = 0.0
    for hand in range(width):
        gain += stack.values[0, hand]
    return gain


@walk
def iterate(
    views: tuple[View, View],
    tables: tuple[Tables, Tables],
    stack: Stack,
    paces: np.ndarray,
    wide: int | None,
) -> None:
    """Iterations on one thread."""
    start, best = np.int64(0), np.bool_(False)  # not literals, which would each be compiled apart
    end = np.int64(views[0].nodes[0, CHILDREN])
    for t in range(len(paces)):
        for p in range(2):
            sweep(views[p], tables[p], tables[1 - p], stack, start, end, paces[t], best, wide)
            close_root(views[p], tables[p], stack, paces[t], best)


@walk
def normalise_all(view: View, weights: np.ndarray, policy: np.ndarray) -> None:
    keep_loops_rolled()
    nodes = view.nodes
    for node in range(len(nodes)):
        if nodes[_at(node), KIND] == view.player:
            for h in range(0, policy.shape[1], LANES):
                normalise(weights, policy, nodes[_at(node), ROW], nodes[_at(node), CHILDREN], h)
