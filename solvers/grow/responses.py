"""The unrestricted player's best response in the whole game, and the new moves that it wants.

A move outside the tree meets the restricted player's default, which ends the game. So it needs no
node: all such moves are compared at their parent.
"""

from typing import NamedTuple

import numpy as np

from ..kernels.jit import step, walk
from ..kernels.simd import LANES, fill_row, load, spread, store, total
from ..kernels.terminals import HUGE, best_offer, forget_offers, offer
from .arrays import Shape, View, Workspace
from .steps import add_children, descend, enter, is_last_child, value_leaf


class Findings(NamedTuple):
    loss: np.ndarray  # by own row and hand: what the move gives up against the best one
    margin: np.ndarray  # by depth: what each hand may yet give up and still be worth following
    gains: np.ndarray  # by move, at the node in hand
    worth: np.ndarray  # by node: what a response would lose without the move that leads there
    wanted: np.ndarray  # rows of (node, move, gain), filled from the top


@step
def _offer_outside_moves(shape: Shape, view: View, work: Workspace, node: int, depth: int) -> None:
    forget_offers(work.scratch)
    child, first_edge = shape.first_child[node], view.first_edge[shape.state[node]]
    for move in range(view.first_edge[shape.state[node] + 1] - first_edge):
        if child < shape.first_child[node + 1] and shape.move[child] == move:
            child += 1
        else:
            ending = view.quick_ending[first_edge + move]
            offer(view.terminals, work.scratch, ending, move, work.reach, work.reach_row[depth])


@step
def _choose(
    shape: Shape, view: View, work: Workspace, found: Findings, node: int, depth: int
) -> None:
    _offer_outside_moves(shape, view, work, node, depth)
    values, slot, first = work.values, shape.slot[node], shape.first_child[node]
    count = shape.first_child[node + 1] - first if shape.ending[node] < 0 else 0
    below, row = shape.slot[first], shape.row[first]
    for h in range(0, found.loss.shape[1], LANES):
        best = load(values, below if count else slot, h)
        for i in range(1, count):
            best = max(best, load(values, below + i, h))
        best = max(best, best_offer(view.terminals, work.scratch, h)[0])
        for i in range(count):
            store(found.loss, row + i, h, best - load(values, below + i, h))
        store(values, slot, h, best)


@walk
def respond(
    shape: Shape, view: View, work: Workspace, weights: np.ndarray, found: Findings
) -> None:
    """Leaves each hand's best value against the opponent's `weights` in row 0 of `values`."""
    values, width = work.values, found.loss.shape[1]
    node, depth = 0, 0
    while True:
        reached = node == 0 or descend(shape, view, work, weights, node, depth) > 0
        if not reached:
            fill_row(values, shape.slot[node], width, 0)
        elif shape.ending[node] < 0:
            enter(shape, view, work, weights, node, depth)
            node, depth = shape.first_child[node], depth + 1
            continue
        else:
            value_leaf(view, work, shape.ending[node], depth, shape.slot[node])
        while True:
            if reached and shape.kind[node] == view.player:
                _choose(shape, view, work, found, node, depth)
            elif reached and shape.ending[node] < 0:
                add_children(shape, values, node, width)
            if node == 0:
                return
            if not is_last_child(shape, node):
                break
            node, depth, reached = shape.parent[node], depth - 1, True
        node += 1


@step
def _follow(shape: Shape, view: View, found: Findings, node: int, depth: int) -> bool:
    """Carries the margins from a node's parent to the node. False if no hand has any left."""
    margin, width = found.margin, found.loss.shape[1]
    if shape.kind[shape.parent[node]] != view.player:
        for h in range(0, width, LANES):
            store(margin, depth, h, load(margin, depth - 1, h))
        return True
    left = zero = spread(margin, 0)
    for h in range(0, width, LANES):
        kept = max(load(margin, depth - 1, h) - load(found.loss, shape.row[node], h), zero)
        store(margin, depth, h, kept)
        left = left + kept
    return total(left) > 0


@step
def _rate_moves(
    shape: Shape, view: View, work: Workspace, found: Findings, node: int, depth: int
) -> None:
    """Credits each hand's best move with its lead over those in the tree, up to its margin."""
    values, loss, pack = work.values, found.loss, work.pack
    children = range(shape.first_child[node], shape.first_child[node + 1])
    zero, leaf = spread(values, 0), shape.ending[node] >= 0
    if leaf:
        value_leaf(view, work, shape.ending[node], depth, 0)
    _offer_outside_moves(shape, view, work, node, depth)
    for h in range(0, loss.shape[1], LANES):
        margin, weight = load(found.margin, depth, h), load(view.own_weights, 0, h)
        best, move = best_offer(view.terminals, work.scratch, h)
        if leaf:
            least = best - load(values, 0, h)
        else:
            least = second = spread(values, HUGE)
            for child in children:
                lost = load(loss, shape.row[child], h)
                least, second = min(least, lost), min(second, max(least, lost))
            for child in children:
                lead = min(margin, second) - load(loss, shape.row[child], h)
                found.worth[child] += total(weight * max(lead, zero))
        gain = weight * max(min(least, margin), zero)
        if total(gain) > 0:
            store(pack, 0, 0, gain)
            store(pack, 1, 0, move)
            for lane in range(LANES):
                if pack[0, lane] > 0:
                    found.gains[int(pack[1, lane])] += pack[0, lane]


@walk
def find_wanted(
    shape: Shape, view: View, work: Workspace, weights: np.ndarray, found: Findings, least: float
) -> int:
    """After `respond`, lists the moves outside the tree that gain more than `least`."""
    node, depth, count = 0, 0, 0
    while True:
        if node == 0 or (
            _follow(shape, view, found, node, depth)
            and descend(shape, view, work, weights, node, depth) > 0
        ):
            if shape.kind[node] == view.player:
                _rate_moves(shape, view, work, found, node, depth)
                for move in range(len(found.gains)):
                    if found.gains[move] > least and count < len(found.wanted):
                        found.wanted[count, 0], found.wanted[count, 1] = node, move
                        found.wanted[count, 2] = found.gains[move]
                        count += 1
                    found.gains[move] = 0
            if shape.ending[node] < 0:
                enter(shape, view, work, weights, node, depth)
                node, depth = shape.first_child[node], depth + 1
                continue
        while node and is_last_child(shape, node):
            node, depth = shape.parent[node], depth - 1
        if node == 0:
            return count
        node += 1
