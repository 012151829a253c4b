"""A restricted public game as the kernels see it: its sequences in one list, and its nodes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nashcheck.games.definition import TERMINAL
from nashcheck.games.public.histories import PublicTree
from nashcheck.games.public.subtrees import is_default
from nashcheck.games.support.arrays import along_paths, offsets

from ..kernels.simd import LANES, padded


class Layout(NamedTuple):
    """A node's *lead* is its default child, which every hand may go to, or chance's first."""

    order: np.ndarray  # the nodes, each straight after its subtree, and leads before their siblings
    # By node:
    parent: np.ndarray
    depth: np.ndarray
    side: np.ndarray  # who moves there; 0 for chance
    decides: np.ndarray  # whether a player has more than a last default move there
    lead: np.ndarray
    ending: np.ndarray  # of a node without a lead; else -1
    factor_start: np.ndarray
    # By player and node, the sequences with which hands come there:
    first: np.ndarray
    size: np.ndarray
    # By sequence:
    hand: np.ndarray
    above: np.ndarray  # which of its player's sequences at the parent it extends, from 0


class Sequences:
    """`allowed[player][node, hand]` lets that hand make the move to that node.

    A vector over the sequences ends with a pack of spare entries, as kernels read whole packs.
    """

    def __init__(self, tree: PublicTree, allowed: Sequence[np.ndarray]) -> None:
        self.tree, parent, default = tree, tree.parent, is_default(tree)
        mover = np.append(-1, tree.kind[parent[1:]])
        # A default move that ends the game needs no node where it is the only one.
        implied = default & (tree.kind == TERMINAL) & (tree.child_count[parent] == 1)
        first, count = np.zeros((2, 2, len(tree)), dtype=np.int64)
        # By player, the sequence with which each hand reaches each node; -1 where it cannot.
        self.at: list[np.ndarray] = []
        hands: list[np.ndarray] = []
        above, extended = [], []
        for p in (0, 1):
            present = along_paths(np.logical_and, tree, allowed[p].copy())
            moves = (mover == p) & ~implied
            moves[0] = True
            last = along_paths(np.maximum, tree, np.where(moves, np.arange(len(tree)), 0))
            count[p], rank = present.sum(axis=1), np.cumsum(present, axis=1) - 1
            first[p] = offsets(count[p] * moves, sum(map(len, hands)))[last]
            self.at.append(np.where(present, first[p][:, None] + rank, -1))
            node, hand = np.nonzero(present & moves[:, None])
            hands.append(hand)
            above.append(rank[parent[node], hand])
            extended.append(np.where(node > 0, parent[node] * present.shape[1] + hand, -1))

        def vector(parts: Sequence[np.ndarray]) -> np.ndarray:
            return np.concatenate((*parts, np.zeros(LANES, parts[0].dtype)))

        # 1 for the first player and -1 for the second; 0 where a hand has no other move.
        self.sign = vector([(1.0 - 2 * p) * _has_twin(extended[p]) for p in (0, 1)])

        leads = default | (~np.isin(mover, (0, 1)) & (tree.move == 0))
        lead = np.full(len(tree), -1)
        lead[parent[leads & ~implied]] = np.flatnonzero(leads & ~implied)
        order = _children_first(tree, leads)
        order, side = order[~implied[order]], (tree.kind == 1).astype(np.int64)
        decides = np.isin(tree.kind, (0, 1)) & (lead >= 0)
        own, other, before = (
            count[player, node]
            for player, node in (
                (side[parent[order]], order),
                (1 - side[parent[order]], order),
                (side[parent[order]], parent[order]),
            )
        )
        merged = decides[parent[order]] & ~leads[order]
        starts = offsets(merged * own * (padded(own) + padded(before) + padded(other)))
        factor_start, self.factor_size = np.zeros(len(tree), dtype=np.int64), int(starts[-1])
        factor_start[order] = starts[:-1]
        self.layout = Layout(
            order,
            parent.copy(),
            along_paths(np.add, tree, (parent >= 0).astype(np.int64)),
            side,
            decides,
            lead,
            np.where(lead < 0, tree.graph.default_ending[tree.state], -1).astype(np.int64),
            factor_start,
            first,
            count,
            vector(hands).astype(np.uint32),
            vector(above).astype(np.uint32),
        )

    def plan(self, reaches: Sequence[np.ndarray]) -> np.ndarray:
        """Both players' reaches, by node and hand, as one vector."""
        plan = np.ones(len(self.sign))
        for at, reach in zip(self.at, reaches, strict=True):
            plan[at] = reach
        plan[-1] = 1
        return plan

    def reach(self, player: int, plan: np.ndarray) -> np.ndarray:
        return np.where(self.at[player] >= 0, plan[self.at[player]], 0)

    def payoffs(self, plan: np.ndarray) -> np.ndarray:
        """The gradient of the first player's payoff."""
        gradient, graph, order = np.zeros(len(plan)), self.tree.graph, self.layout.order
        leaves = order[self.layout.ending[order] >= 0]
        endings = self.layout.ending[leaves]
        for p in (0, 1):
            reach, at = self.reach(1 - p, plan)[leaves], self.at[p][leaves]
            values = np.empty(at.shape)
            for ending in np.unique(endings):
                here = np.flatnonzero(endings == ending)
                values[here] = graph.payoffs.values(p, ending, reach[here])
            gradient += (1 - 2 * p) * np.bincount(at[at >= 0], values[at >= 0], len(plan))
        return gradient


def _has_twin(keys: np.ndarray) -> np.ndarray:
    return (keys >= 0) & (np.bincount(keys + 1)[keys + 1] > 1)


def _children_first(tree: PublicTree, leads: np.ndarray) -> np.ndarray:
    """The reverse of a depth-first order that takes the leads last."""
    size = np.ones(len(tree), dtype=np.int64)
    for level in reversed(tree.levels):
        np.add.at(size, tree.parent[level], size[level])
    siblings = np.lexsort((leads, tree.parent))
    before, place = offsets(size[siblings]), np.zeros_like(size)
    place[siblings[1:]] = 1 + before[1:-1] - before[tree.first_child[tree.parent[1:]]]
    return np.argsort(-along_paths(np.add, tree, place))
