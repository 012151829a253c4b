"""One of the two one-sided trees, with the state of CFR on it.

The *restricted* player keeps to the tree's moves, and the *unrestricted* one may make any. The tree
holds only the useful ones of those. A best response looks at all the others too, so the bounds are
those of the whole game, and brings in the ones it wants.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from nashcheck.games.public import subtrees as trees
from nashcheck.games.public.histories import PublicTree
from nashcheck.games.public.strategy import PublicStrategy

from ..kernels.simd import aligned_zeros
from . import responses
from .arrays import View, workspace
from .layout import Snapshot, TreeRows
from .regrets import sweep
from .steps import LEAST_REACH

# The average weighs an iteration by this power of its number, as early trees matter little.
_AVERAGE_POWER = 10
# Regrets are discounted as in linear CFR, less and less after so many iterations.
_DISCOUNTED_ITERATIONS = 1000
# A move's priority is its chance of being played, over this number for its player.
_RESTRICTED_CHANCE, _UNRESTRICTED_CHANCE = 0.5, 0.02
# Or, if that is more, what a best response would lose without the move, over this number.
_WORTH = 2e-3
# The share of a priority that is left after a round.
_RESTRICTED_FADING, _UNRESTRICTED_FADING = 0.6, 0.45
# A new node's priority is raised by this factor, so that it gets a few rounds to prove itself.
_WELCOME = 2


class Offer(NamedTuple):
    """Histories that one tree suggests to the other, each with its claim to a place."""

    tree: PublicTree
    priority: np.ndarray


class OneSidedTree:
    """A node stays while its *priority* is above the threshold. That is the chance with which its
    move is made, here or in the other tree, and it fades from round to round.
    """

    def __init__(
        self, restricted: int, views: Sequence[View], tree: PublicTree, required: np.ndarray
    ) -> None:
        self.restricted, self.unrestricted, self.views, self._required = (
            restricted,
            1 - restricted,
            views,
            required,
        )
        self.layout = TreeRows(tree)
        self.iterations = 0
        none = np.full(len(tree), -1, dtype=np.int32)
        self._regret = [self.layout.rows_from(p, views[p].own_weights, none) for p in (0, 1)]
        self._average = self._regret[restricted].copy()
        self._played, self._weight = np.zeros(len(tree)), 0.0
        self._priority = np.zeros(len(tree))
        self._wanted = np.zeros((0, 3))
        self._base = 1
        self._no_average = self._average[:0, :0].copy()
        self._works = [workspace(tree, view) for view in views]

    def start_from(
        self, profile: Sequence[PublicStrategy], iterations: int, priority: float
    ) -> None:
        """Behaves as if so many iterations had led to the profile."""
        layout, dtype = self.layout, self._average.dtype.type
        self._regret = [layout.mixes_of(strategy, dtype) for strategy in profile]
        self._average = self._regret[self.restricted].copy()
        self._priority[:] = priority
        self.iterations = self._base = iterations
        self._weight = iterations / _AVERAGE_POWER
        self._average *= LEAST_REACH
        self._sweep(self.unrestricted, self._weight, self._regret[self.unrestricted].copy())
        self._average = layout.rows_from(self.restricted, self._average, layout.shape.row)

    def _sweep(self, player: int, weight: float, regret: np.ndarray) -> None:
        average = self._average if player == self.unrestricted else self._no_average
        view, work, other = self.views[player], self._works[player], self._regret[1 - player]
        sweep(self.layout.shape, view, work, regret, other, average, self._played, weight)

    def iterate(self, count: int, stop: Callable[[], bool]) -> float:
        """Returns what the unrestricted player won on average: about the tree's value."""
        self._base = max(self.iterations, count)
        chances, won = self.views[self.unrestricted].own_weights[0], []
        for _ in range(count):
            self.iterations += 1
            weight = (self.iterations / self._base) ** _AVERAGE_POWER
            self._weight += weight
            for player in (self.restricted, self.unrestricted):
                self._sweep(player, weight, self._regret[player])
            won.append(self._works[self.unrestricted].values[0, : len(chances)] @ chances)
            if stop():
                break
        return float(np.mean(won))

    def survey(self, threshold: float, margin: float) -> Snapshot:
        """Measures the restricted player's average, and rates the moves in and around the tree."""
        layout, view = self.layout, self.views[self.unrestricted]
        work, count = workspace(layout.tree, view), len(layout.tree)
        found = responses.Findings(
            aligned_zeros(
                len(layout.nodes[self.unrestricted]),
                view.own_weights.shape[1],
                work.values.dtype.type,
            ),
            np.full_like(work.reach, margin),
            np.zeros(layout.tree.graph.move_count.max()),
            np.zeros(count),
            np.zeros((count + 1000, 3)),
        )
        responses.respond(layout.shape, view, work, self._average, found)
        chances = layout.tree.graph.weights[self.unrestricted]
        conceded = float(work.values[0, : len(chances)] @ chances)
        least = _WORTH * threshold
        wanted = responses.find_wanted(layout.shape, view, work, self._average, found, least)
        self._wanted = found.wanted[:wanted] / (1, 1, _WORTH)
        played = self._played / (self._weight or 1)
        own = layout.mover == self.restricted
        of_replies = np.maximum(played / _UNRESTRICTED_CHANCE, found.worth / _WORTH)
        before = np.minimum(self._priority, 2 * _WELCOME * threshold)
        self._priority = np.maximum(
            before * np.where(own, _RESTRICTED_FADING, _UNRESTRICTED_FADING),
            np.where(own, played / _RESTRICTED_CHANCE, of_replies),
        )
        return Snapshot(self.restricted, layout, self._average, conceded)

    def hold_all_replies(self, most_nodes: float) -> None:
        """From now on the tree holds every move of the unrestricted player, if all have room."""
        tree, graph = self.layout.tree, self.layout.tree.graph
        if 2 * graph.move_count[tree.state[tree.kind == self.unrestricted]].sum() < most_nodes:
            self._required = self._required | trees.edges_of(graph, self.unrestricted)

    def offer(self, threshold: float) -> Offer:
        """The moves that the unrestricted player makes here, for the tree that restricts them."""
        layout = self.layout
        played = self._played / (self._weight or 1)
        made = np.where(layout.choices(self.unrestricted), played, 0)
        kept = trees.with_ancestors(layout.tree, made > threshold)
        return Offer(trees.cut(layout.tree, kept), made[kept] * _WELCOME)

    def reshape(self, offer: Offer, threshold: float, most_nodes: float) -> None:
        """Takes in the offer and the wanted moves, and drops what has fallen out of use."""
        old, count = self.layout, len(self.layout.tree)
        offered = np.where(offer.tree.parent[1:] > 0, offer.tree.parent[1:] + count - 1, 0)
        wanted_at, wanted_move = self._wanted[:, :2].astype(np.int64).T
        parent = np.concatenate((old.tree.parent, offered, wanted_at))
        move = np.concatenate((old.tree.move, offer.tree.move[1:], wanted_move))
        own = np.where(old.is_default, 0, self._priority)
        priority = np.concatenate((own, offer.priority[1:], self._wanted[:, 2] * _WELCOME))
        graph = old.tree.graph
        united, place = trees.completed(graph, parent, move, self._required)
        rank = np.zeros(len(united))
        np.maximum.at(rank, place, priority)
        origin = np.full(len(united), -1)
        origin[place[:count]] = np.arange(count)
        kept = _highest(united, rank, self._required, threshold, most_nodes)
        self._priority = rank[kept]
        self._move_to(TreeRows(trees.cut(united, kept)), origin[kept])

    def _move_to(self, layout: TreeRows, origin: np.ndarray) -> None:
        """Carries the state over to another tree, whose nodes were `origin` here, or -1."""
        rows = np.where(origin >= 0, self.layout.shape.row[origin], -1).astype(np.int32)
        before, now = self._base, max(self.iterations, self._base)
        faded = (before / now) ** _AVERAGE_POWER
        kept = before / now * (now + _DISCOUNTED_ITERATIONS) / (before + _DISCOUNTED_ITERATIONS)
        for p in (0, 1):
            self._regret[p] = layout.rows_from(p, self._regret[p], rows, kept)
        self._average = layout.rows_from(self.restricted, self._average, rows, faded)
        self._played = np.where(origin >= 0, self._played[origin], 0) * faded
        self._weight *= faded
        self.layout, self._base = layout, now
        self._works = [workspace(layout.tree, view) for view in self.views]


def _highest(
    tree: PublicTree, priority: np.ndarray, required: np.ndarray, threshold: float, most: float
) -> np.ndarray:
    """Which nodes to keep: those above the threshold, at most `most`, with all that they need."""
    rank = priority.copy()
    for level in reversed(tree.levels):
        np.maximum.at(rank, tree.parent[level], rank[level])
    rank[0] = np.inf
    for level in tree.levels:
        above = tree.parent[level]
        needed = required[tree.graph.first_edge[tree.state[above]] + tree.move[level]]
        rank[level] = np.where(needed, rank[above], rank[level])
    if len(rank) > most:
        threshold = max(threshold, float(np.partition(rank, -int(most) - 1)[-int(most) - 1]))
    return (rank > threshold) | np.isinf(rank)
