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
        rows = self.shape.row[kept][tree.moves_of(self.player)]
        mixes = self.weights[rows, : game.graph.hand_count[self.player]].astype(np.float64)
        # The least weight of a default move is there only for hands that make no other.
        others = tree.sibling_sums(self.player, mixes) > 1e9 * LEAST_WEIGHT
        mixes[(mixes < 2 * LEAST_WEIGHT) & others] = 0
        mixes /= tree.sibling_sums(self.player, mixes)
        return PublicStrategy(game, self.player, tree, mixes)
