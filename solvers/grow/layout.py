"""A tree as the kernels see it, and strategies as tables over its rows."""

from dataclasses import dataclass

import numpy as np

from nashcheck.games.public import subtrees as trees
from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.histories import PublicTree
from nashcheck.games.public.strategy import PublicStrategy

from ..kernels.simd import aligned_zeros, as_rows
from .arrays import shape_of
from .regrets import carry_rows
from .steps import LEAST_WEIGHT


class TreeRows:
    def __init__(self, tree: PublicTree) -> None:
        self.tree, self.shape = tree, shape_of(tree)
        self.mover = np.append(-1, tree.kind[tree.parent[1:]])
        self.is_default = trees.is_default(tree)
        # For each player, the node that each row's move leads to.
        self.nodes = [np.flatnonzero((self.shape.row >= 0) & (self.mover == p)) for p in (0, 1)]

    def choices(self, player: int) -> np.ndarray:
        """Which nodes follow a move of the player other than the default."""
        return (self.mover == player) & ~self.is_default

    def rows_from(
        self, player: int, source: np.ndarray, rows: np.ndarray, factor: float = 1.0
    ) -> np.ndarray:
        """A table of weights on the player's moves; `rows` gives each node's row in `source`."""
        nodes = self.nodes[player]
        weights = aligned_zeros(len(nodes), source.shape[1], source.dtype.type)
        carry_rows(source, rows[nodes], factor, self.is_default[nodes] * LEAST_WEIGHT, weights)
        return weights

    def mixes_of(self, strategy: PublicStrategy, dtype: type) -> np.ndarray:
        """A strategy as a table of weights. Moves outside this tree are left out."""
        source = as_rows(strategy.probabilities, dtype)
        twin = self.tree.twins(strategy.tree)
        rows = np.where(twin >= 0, strategy.row[twin], -1).astype(np.int32)
        return self.rows_from(strategy.player, source, rows)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A restricted player's average strategy at one moment."""

    player: int
    layout: TreeRows
    weights: np.ndarray
    # What the opponent wins by a best response, in units of the largest payoff.
    conceded: float

    def strategy(self, game: PublicGame) -> PublicStrategy:
        layout, whole = self.layout, self.layout.tree
        made = layout.choices(self.player)
        made[layout.nodes[self.player]] &= self.weights.any(axis=1)
        kept = trees.with_ancestors(whole, made)
        deciding = np.zeros(len(whole), dtype=bool)
        deciding[whole.parent[kept & (layout.mover == self.player)]] = True
        kept |= layout.is_default & deciding[whole.parent]
        tree = trees.cut(whole, kept)
        moves = tree.moves_of(self.player)
        rows = layout.shape.row[kept][moves]
        mixes = self.weights[rows, : game.graph.hand_count[self.player]].astype(np.float64)
        if len(moves):
            starts = np.flatnonzero(np.diff(tree.parent[moves], prepend=-1))
            widths = np.diff(starts, append=len(moves))
            sums = np.add.reduceat(mixes, starts)
            # The least weight of a default move is there only for hands that make no other.
            mixes[(mixes < 2 * LEAST_WEIGHT) & np.repeat(sums > 1e9 * LEAST_WEIGHT, widths, 0)] = 0
            mixes /= np.repeat(np.add.reduceat(mixes, starts), widths, axis=0)
        return PublicStrategy(game, self.player, tree, mixes)
