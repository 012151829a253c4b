"""One depth-first walk of a subgame's tree, which finds a best response or does a step of CFR+."""

from typing import NamedTuple

import numpy as np

from nashcheck.support.jit import kernel, part, walk

from .endings import Endings, value_ending, weigh_classes

_TINY = 1e-300
# The parts of a walker's `offers`: by own class, and for the last by opposing class.
_BEST, _BEST_MOVE, _MASSES = range(3)
# For a large part with one caller, which would otherwise be optimised twice.
inlined = kernel(_nrt=False, inline="always")


class Shape(NamedTuple):
    """A tree whose leaves are endings, by node. A move that it lacks leads to a quick ending."""

    parent: np.ndarray
    first_child: np.ndarray
    kind: np.ndarray
    move: np.ndarray
    ending: np.ndarray  # of a leaf; else -1
    row: np.ndarray  # of the move that leads here, in its player's tables
    depth: np.ndarray
    first_edge: np.ndarray  # of the node's state
    move_count: np.ndarray
    quick_ending: np.ndarray  # by edge of the graph


class Walker(NamedTuple):
    """One player's side of a walk. Tables have a row for each move, and a column for each hand."""

    player: int
    endings: Endings
    locked: np.ndarray  # the table of own locked mixes, -1 for a free hand; with none, no rows
    slot: np.ndarray  # by node: its row of `values`. Siblings are adjacent
    values: np.ndarray
    reach: np.ndarray  # of the opponent, by depth. The caller sets row 0
    reach_row: np.ndarray  # by depth: a node shares its parent's row unless the opponent moved
    tremble: np.ndarray  # added to the reach of each first move of the opponent
    masses: np.ndarray
    # By slot: the best move that the tree lacks, and its lead over those that it has.
    outside: np.ndarray
    lead: np.ndarray
    # Room for comparing such moves: three tables by grouping and class, and one row.
    offers: np.ndarray
    spare: np.ndarray


class Learner(NamedTuple):
    """One player's tables. A walk that is given no regrets finds a best response."""

    policy: np.ndarray
    regret: np.ndarray
    average: np.ndarray


@part
def _take_lead(walker: Walker, slot: int, hand: int, value: float, move: int) -> None:
    lead = value - walker.values[slot, hand]
    if lead >= walker.lead[slot, hand]:
        walker.lead[slot, hand], walker.outside[slot, hand] = lead, move


@part
def _offer_by_class(walker: Walker, number: int, move: int, reach: np.ndarray) -> None:
    endings, grouping = walker.endings, walker.endings.grouping[number]
    best, best_move = walker.offers[_BEST, grouping], walker.offers[_BEST_MOVE, grouping]
    masses = walker.offers[_MASSES, grouping]
    if best_move[0] < 0:
        weigh_classes(endings, grouping, reach, walker.masses)
        for each in range(len(best)):
            best[each] = -np.inf
        for each in range(endings.classes[grouping]):
            masses[each] = walker.masses[each, 0]
    for own in range(endings.pays.shape[1]):
        value = 0.0
        for each in range(endings.classes[grouping]):
            value += endings.chance[number] * endings.pays[number, own, each] * masses[each]
        if value >= best[own]:
            best[own], best_move[own] = value, move


@part
def _try_outside_moves(shape: Shape, walker: Walker, node: int) -> None:
    """Without blockers, all hands of a class fare alike, so the moves are compared by class."""
    endings, offers, slot = walker.endings, walker.offers, walker.slot[node]
    reach, child = walker.reach[walker.reach_row[shape.depth[node]]], shape.first_child[node]
    unblocked = len(endings.sign) == 1 and not len(endings.clashes)
    for grouping in range(offers.shape[1]):
        offers[_BEST_MOVE, grouping, 0] = -1
    for move in range(shape.move_count[node]):
        if child < shape.first_child[node + 1] and shape.move[child] == move:
            child += 1
            continue
        ending = shape.quick_ending[shape.first_edge[node] + move]
        if unblocked and endings.classes[endings.grouping[endings.number[ending]]]:
            _offer_by_class(walker, endings.number[ending], move, reach)
        else:
            value_ending(endings, ending, reach, walker.masses, walker.spare)
            for hand in range(len(walker.spare)):
                _take_lead(walker, slot, hand, walker.spare[hand], move)
    values, lead, outside = walker.values[slot], walker.lead[slot], walker.outside[slot]
    for grouping in range(offers.shape[1]):
        if offers[_BEST_MOVE, grouping, 0] >= 0:
            level = endings.own.level[grouping]
            for hand in range(len(level)):
                gain = offers[_BEST, grouping, level[hand]] - values[hand]
                if level[hand] >= 0 and gain >= lead[hand]:
                    lead[hand], outside[hand] = gain, offers[_BEST_MOVE, grouping, level[hand]]
    for hand in range(len(values)):
        values[hand] += lead[hand]


@inlined
def _choose(shape: Shape, walker: Walker, node: int) -> None:
    first, count = shape.first_child[node], shape.first_child[node + 1] - shape.first_child[node]
    slot, below, values = walker.slot[node], walker.slot[first], walker.values
    for hand in range(values.shape[1]):
        values[slot, hand], walker.lead[slot, hand] = values[below, hand], 0
    for i in range(1, count):
        for hand in range(values.shape[1]):
            values[slot, hand] = max(values[slot, hand], values[below + i, hand])
    if count < shape.move_count[node]:
        _try_outside_moves(shape, walker, node)


@part
def _learn(shape: Shape, walker: Walker, own: Learner, node: int, discount: float) -> None:
    first, count = shape.first_child[node], shape.first_child[node + 1] - shape.first_child[node]
    expected, total, row = walker.values[walker.slot[node]], walker.spare, shape.row[first]
    for hand in range(len(expected)):
        expected[hand] = total[hand] = 0
    for i in range(count):
        values, policy = walker.values[walker.slot[first] + i], own.policy[row + i]
        for hand in range(len(expected)):
            expected[hand] += policy[hand] * values[hand]
    for i in range(count):
        values, regret = walker.values[walker.slot[first] + i], own.regret[row + i]
        for hand in range(len(expected)):
            regret[hand] = max(discount * regret[hand] + values[hand] - expected[hand], 0.0)
            total[hand] += regret[hand]
    for i in range(count):
        regret, policy = own.regret[row + i], own.policy[row + i]
        for hand in range(len(expected)):
            policy[hand] = regret[hand] / total[hand] if total[hand] > 0 else policy[hand]


@part
def _obey(shape: Shape, walker: Walker, own: Learner, node: int) -> None:
    """Puts a locked hand's mix, and its value, in the place of what it chose."""
    first, slot = shape.first_child[node], walker.slot[node]
    for hand in range(walker.values.shape[1]):
        if walker.locked[shape.row[first], hand] >= 0:
            walker.values[slot, hand] = walker.lead[slot, hand] = 0
            for child in range(first, shape.first_child[node + 1]):
                chance = walker.locked[shape.row[child], hand]
                walker.values[slot, hand] += chance * walker.values[walker.slot[child], hand]
                if len(own.regret):
                    own.policy[shape.row[child], hand] = chance


@part
def _descend(shape: Shape, walker: Walker, other: Learner, node: int, weight: float) -> bool:
    """Carries the opponent's reach to a node, and adds it to their average. False if it is 0."""
    depth = shape.depth[node]
    if shape.kind[shape.parent[node]] != 1 - walker.player:
        walker.reach_row[depth] = walker.reach_row[depth - 1]
        return True
    walker.reach_row[depth] = depth
    reach, above = walker.reach[depth], walker.reach[walker.reach_row[depth - 1]]
    policy, held = other.policy[shape.row[node]], 0
    for hand in range(len(reach)):
        reach[hand] = above[hand] * policy[hand]
        held += reach[hand] > 0
    if held and weight:
        average = other.average[shape.row[node]]
        for hand in range(len(reach)):
            average[hand] += weight * reach[hand]
    if depth == 1:
        for hand in range(len(reach)):
            reach[hand] += walker.tremble[hand]
            held += reach[hand] > 0
    return held > 0


@inlined
def _sweep(
    shape: Shape, walker: Walker, own: Learner, other: Learner, discount: float, weight: float
) -> None:
    """Leaves each own hand's value in row 0 of `values`."""
    values, node = walker.values, int(np.intp(0))  # a literal would have each part compiled twice
    while True:
        if node and not _descend(shape, walker, other, node, weight):
            for hand in range(values.shape[1]):
                values[walker.slot[node], hand] = 0
        elif shape.ending[node] < 0:
            node = shape.first_child[node]
            continue
        else:
            reach = walker.reach[walker.reach_row[shape.depth[node]]]
            ending, row = shape.ending[node], values[walker.slot[node]]
            value_ending(walker.endings, ending, reach, walker.masses, row)
        while node and node + 1 == shape.first_child[shape.parent[node] + 1]:
            node = shape.parent[node]
            if shape.kind[node] != walker.player:
                total, first = values[walker.slot[node]], shape.first_child[node]
                for child in range(first, shape.first_child[node + 1]):
                    term = values[walker.slot[child]]
                    for hand in range(len(total)):
                        total[hand] = term[hand] + (total[hand] if child > first else 0)
                continue
            if len(own.regret):
                _learn(shape, walker, own, node, discount)
            else:
                _choose(shape, walker, node)
            if len(walker.locked):
                _obey(shape, walker, own, node)
        if node == 0:
            return
        node += 1


class Gadget(NamedTuple):
    """How the opponent comes into the subgame, by hand: by a slip, or on purpose if that pays."""

    slipping: np.ndarray
    most: np.ndarray  # the greatest weight with which a hand may come on purpose
    elsewhere: np.ndarray  # what it gets by staying out
    regret: np.ndarray  # for staying out, and for coming in
    average: np.ndarray  # of both ways together


@part
def _enter(
    gadget: Gadget, values: np.ndarray, reach: np.ndarray, discount: float, weight: float
) -> None:
    """Given what each opposing hand gets by coming in, sets the weight with which it does."""
    out, coming = gadget.regret[0], gadget.regret[1]
    for hand in range(len(gadget.most)):
        gain = values[hand] - gadget.elsewhere[hand]
        share = coming[hand] / max(out[hand] + coming[hand], _TINY)
        out[hand] = max(discount * out[hand] - share * gain, 0.0)
        coming[hand] = max(discount * coming[hand] + (1 - share) * gain, 0.0)
        share = coming[hand] / max(out[hand] + coming[hand], _TINY)
        reach[hand] = gadget.slipping[hand] + share * gadget.most[hand]
        gadget.average[hand] += weight * reach[hand]


@walk
def run(
    shape: Shape,
    walkers: tuple[Walker, Walker],
    learners: tuple[Learner, Learner],
    gadget: Gadget,
    schedule: np.ndarray,
) -> None:
    """The walkers take turns, the opponent first. Each turn has a row: a discount, a weight."""
    for turn in range(len(schedule)):
        side, discount, weight = turn % 2, schedule[turn, 0], schedule[turn, 1]
        _sweep(shape, walkers[side], learners[side], learners[1 - side], discount, weight)
        if side == 0:
            _enter(gadget, walkers[0].values[0], walkers[1].reach[0], discount, weight)
