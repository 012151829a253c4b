"""One of the two one-sided trees, with the state of CFR on it.

The tree holds only those moves of the free player that are any good. A best response looks at
all the others too, so the bounds are those of the whole game, and brings in the ones it wants.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from nashcheck.games.public import subtrees as trees
from nashcheck.games.public.histories import PublicTree
from nashcheck.games.strategy import PublicStrategy

from . import responses
from .arrays import View, table, workspace
from .layout import Layout, Snapshot
from .regrets import sweep
from .steps import LEAST_REACH

# The average weighs an iteration by this power of its number, as early trees matter little.
_AVERAGE_POWER = 10
# Regrets are discounted as in linear CFR, less and less after so many iterations.
_DISCOUNTED_ITERATIONS = 1000
# What counts as a priority of 1: the chance of a move of the hero, that of a move of the free
# player, and what a best response would lose without a move.
_HERO_CHANCE, _FREE_CHANCE, _WORTH = 0.5, 0.02, 2e-3
# What is left of a priority after a round, for the hero's moves and for the free player's.
_HERO_FADING, _FREE_FADING = 0.6, 0.45
# A new node's priority is raised by this factor, so that it gets a few rounds to prove itself.
_WELCOME = 2


class Offer(NamedTuple):
    """Histories that one tree suggests to the other, each with its claim to a place."""

    tree: PublicTree
    priority: np.ndarray


class Side:
    """A node stays while its *priority* is above the threshold. That is the chance with which its
    move is made, here or in the other tree, and it fades from round to round.
    """

    def __init__(
        self, hero: int, views: tuple[View, View], tree: PublicTree, required: np.ndarray
    ) -> None:
        self.hero, self.free, self.views, self._required = hero, 1 - hero, views, required
        self.layout = Layout(tree)
        self.iterations = 0
        none = np.full(len(tree), -1, dtype=np.int32)
        self._regret = [self.layout.rows_from(p, views[p].own_weights, none) for p in (0, 1)]
        self._average = self._regret[hero].copy()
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
        self._average = self._regret[self.hero].copy()
        self._priority[:] = priority
        self.iterations = self._base = iterations
        self._weight = iterations / _AVERAGE_POWER
        self._average *= LEAST_REACH
        self._sweep(self.free, self._weight, self._regret[self.free].copy())
        self._average = layout.rows_from(self.hero, self._average, layout.shape.row)

    def _sweep(self, player: int, weight: float, regret: np.ndarray) -> None:
        average = self._average if player == self.free else self._no_average
        view, work, other = self.views[player], self._works[player], self._regret[1 - player]
        sweep(self.layout.shape, view, work, regret, other, average, self._played, weight)

    def iterate(self, count: int, stop: Callable[[], bool]) -> float:
        """Returns what the free player won on average, which is about the value of the tree."""
        self._base = max(self.iterations, count)
        chances, won = self.views[self.free].own_weights[0], []
        for _ in range(count):
            self.iterations += 1
            weight = (self.iterations / self._base) ** _AVERAGE_POWER
            self._weight += weight
            for player in (self.hero, self.free):
                self._sweep(player, weight, self._regret[player])
            won.append(self._works[self.free].values[0, : len(chances)] @ chances)
            if stop():
                break
        return float(np.mean(won))

    def survey(self, threshold: float, margin: float) -> Snapshot:
        """Measures the hero's average strategy, and rates the moves in and around the tree."""
        layout, view = self.layout, self.views[self.free]
        work, count = workspace(layout.tree, view), len(layout.tree)
        found = responses.Findings(
            table(len(layout.nodes[self.free]), view.own_weights.shape[1], work.values.dtype.type),
            np.full_like(work.reach, margin),
            work.by_class.copy(),
            np.zeros(len(view.own_class), dtype=bool),
            np.zeros(layout.tree.graph.move_count.max()),
            np.zeros(count),
            np.zeros((count + 1000, 3)),
        )
        responses.respond(layout.shape, view, work, self._average, found)
        chances = layout.tree.graph.weights[self.free]
        conceded = float(work.values[0, : len(chances)] @ chances)
        least = _WORTH * threshold
        wanted = responses.find_wanted(layout.shape, view, work, self._average, found, least)
        self._wanted = found.wanted[:wanted] / (1, 1, _WORTH)
        played = self._played / (self._weight or 1)
        own = layout.mover == self.hero
        of_free = np.maximum(played / _FREE_CHANCE, found.worth / _WORTH)
        before = np.minimum(self._priority, 2 * _WELCOME * threshold)
        self._priority = np.maximum(
            before * np.where(own, _HERO_FADING, _FREE_FADING),
            np.where(own, played / _HERO_CHANCE, of_free),
        )
        return Snapshot(self.hero, layout, self._average, conceded)

    def hold_all_free_moves(self, most_nodes: float) -> None:
        """From now on the free player's moves need not be wanted first, if all have room."""
        tree, graph = self.layout.tree, self.layout.tree.graph
        if 2 * graph.move_count[tree.state[tree.kind == self.free]].sum() < most_nodes:
            self._required = self._required | trees.edges_of(graph, self.free)

    def offer(self, threshold: float) -> Offer:
        """The moves that the free player makes here, for the tree in which it is the hero."""
        layout = self.layout
        played = self._played / (self._weight or 1)
        made = np.where(layout.choices(self.free), played, 0)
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
        self._move_to(Layout(trees.cut(united, kept)), origin[kept])

    def _move_to(self, layout: Layout, origin: np.ndarray) -> None:
        """Carries the state over to another tree, whose nodes were `origin` here, or -1."""
        rows = np.where(origin >= 0, self.layout.shape.row[origin], -1).astype(np.int32)
        before, now = self._base, max(self.iterations, self._base)
        faded = (before / now) ** _AVERAGE_POWER
        kept = before / now * (now + _DISCOUNTED_ITERATIONS) / (before + _DISCOUNTED_ITERATIONS)
        for p in (0, 1):
            self._regret[p] = layout.rows_from(p, self._regret[p], rows, kept)
        self._average = layout.rows_from(self.hero, self._average, rows, faded)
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
