"""The referee for a tree that is judged again and again, as in a training loop.

Chance and payoffs are multiplied out once, into a table of the two players' last moves. That
changes the order of `tree.py`'s products and sums but not their number, so its bound on the
rounding holds here too.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ..tree.strategy import TreeStrategy
from ..tree.tree import Tree
from . import Bounds, rounding_error
from .tree import own_moves


class RepeatedReferee:
    """Takes each player's probabilities in floats, already checked and rescaled."""

    def __init__(self, tree: Tree) -> None:
        first, second = self._own = (own_moves(tree, 0), own_moves(tree, 1))
        chance = tree.probability.floats.copy()
        for level in tree.levels:
            chance[level] *= chance[tree.parent[level]]
        terms = (chance * tree.payoff.floats)[first.leaves]
        places = (first.last_move_at_leaf, second.last_move_at_leaf)
        table = csr_array((terms, places), shape=(first.no_move + 1, second.no_move + 1))
        self._against = (table.T.tocsr(), table)
        self._before = [np.repeat(own.move_before, own.widths) for own in self._own]
        blanks = (TreeStrategy(tree, player, np.zeros(0)) for player in (0, 1))
        self._rounding = max(map(rounding_error, blanks))

    def plan(self, player: int, probabilities: np.ndarray) -> np.ndarray:
        """The chance of making each move and all own moves before it; last, 1 for no move."""
        plan = np.append(probabilities, 1.0)
        for actions, _, _ in reversed(self._own[player].rounds):
            plan[actions] *= plan[self._before[player][actions]]
        return plan

    def measure(self, probabilities: Sequence[np.ndarray]) -> Bounds:
        plans = [self.plan(player, each) for player, each in enumerate(probabilities)]
        gains = [table @ plan for table, plan in zip(self._against, plans, strict=True)]
        value = float((gains[1] * plans[0]).sum())
        for values, other, best in zip(
            gains, self._own[::-1], (np.minimum, np.maximum), strict=True
        ):
            for actions, starts, before in other.rounds:
                np.add.at(values, before, best.reduceat(values[actions], starts))
        lower = math.nextafter(gains[0][-1] - self._rounding, -math.inf)
        upper = math.nextafter(gains[1][-1] + self._rounding, math.inf)
        return Bounds(lower, upper, min(max(value, lower), upper), self._rounding)
