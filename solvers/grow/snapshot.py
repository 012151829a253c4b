"""Between the kernels' tables of weights and the strategies that the rest of the project reads."""

from dataclasses import dataclass

import numpy as np

from nashcheck.games.public import subtrees as trees
from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.histories import PublicTree
from nashcheck.games.public.strategy import PublicStrategy

from .shape import Shape
from .steps import LEAST_WEIGHT


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A restricted player's average strategy at one moment."""

    player: int
    shape: Shape
    weights: np.ndarray
    # What the opponent wins by a best response, in units of the largest payoff.
    conceded: float

    def strategy(self, game: PublicGame) -> PublicStrategy:
        whole = PublicTree(game.graph, self.shape.parent, self.shape.move)
        own, default = self.shape.mover == self.player, trees.is_default(whole)
        made = own & ~default
        made[own] &= self.weights.any(axis=1)
        kept = trees.with_ancestors(whole, made)
        deciding = np.zeros(len(whole), dtype=bool)
        deciding[whole.parent[kept & own]] = True
        kept |= default & deciding[whole.parent]
        tree = trees.cut(whole, kept)
        moves = tree.moves_of(self.player)
        rows = self.shape.row[kept][moves]
        mixes = self.weights[rows, : game.graph.hand_count[self.player]].astype(np.float64)
        if len(moves):
            starts = np.flatnonzero(np.diff(tree.parent[moves], prepend=-1))
            widths = np.diff(starts, append=len(moves))
            sums = np.add.reduceat(mixes, starts)
            # The least weight of a default move is there only for hands that make no other.
            mixes[(mixes < 2 * LEAST_WEIGHT) & np.repeat(sums > 1e9 * LEAST_WEIGHT, widths, 0)] = 0
            mixes /= np.repeat(np.add.reduceat(mixes, starts), widths, axis=0)
        return PublicStrategy(game, self.player, tree, mixes)
