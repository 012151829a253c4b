"""Between a tree's sequences and the strategies that the rest of the project reads."""

from dataclasses import dataclass

import numpy as np

from nashcheck.games.public import subtrees
from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.histories import PublicTree, is_default
from nashcheck.games.public.strategy import PublicStrategy

from .shape import Shape


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A restricted player's average strategy at one moment."""

    player: int
    shape: Shape
    # By sequence:
    node: np.ndarray
    hand: np.ndarray
    reach: np.ndarray
    # What the opponent wins by a best response, in units of the largest payoff.
    conceded: float

    def strategy(self, game: PublicGame) -> PublicStrategy:
        whole = PublicTree(game.graph, self.shape.parent, self.shape.move)
        own, default = whole.mover == self.player, is_default(whole)
        made = np.bincount(self.node, self.reach, len(whole)) > 0
        kept = subtrees.with_ancestors(whole, made & own & ~default)
        deciding = np.zeros(len(whole), dtype=bool)
        deciding[whole.parent[kept & own]] = True
        kept |= own & default & deciding[whole.parent]
        tree, moves = subtrees.cut(whole, kept), kept & own

        mixes = np.zeros((np.count_nonzero(moves), game.graph.hand_count[self.player]))
        stored, row = moves[self.node], np.cumsum(moves) - 1
        mixes[row[self.node[stored]], self.hand[stored]] = self.reach[stored]
        if len(mixes):
            sums = tree.sibling_sums(self.player, mixes)
            np.divide(mixes, sums, out=mixes, where=sums > 0)
            mixes[(sums == 0) & default[moves, None]] = 1
        return PublicStrategy(game, self.player, tree, mixes)
