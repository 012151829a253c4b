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
from .tree import OwnMoves, own_moves


def plan_of(own: OwnMoves, probabilities: np.ndarray) -> np.ndarray:
    """The chance of making each move and all own moves before it; last, 1 for no move."""
    plan, before = np.append(probabilities, 1.0), own.move_before.repeat(own.widths)
    for actions, _, _ in reversed(own.rounds):
        plan[actions] *= plan[before[actions]]
    return plan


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
        blanks = (TreeStrategy(tree, player, np.zeros(0)) for player in (0, 1))
        self._rounding = max(map(rounding_error, blanks))

    def measure(self, probabilities: Sequence[np.ndarray]) -> Bounds:
        plans = [plan_of(own, each) for own, each in zip(self._own, probabilities, strict=True)]
        gains = [table @ plan for table, plan in zip(self._against, plans, strict=True)]
        value = float((gains[1] * plans[0]).sum())
        for player, best in enumerate((np.minimum, np.maximum)):
            values = gains[player]
            for actions, starts, before in self._own[1 - player].rounds:
                np.add.at(values, before, best.reduceat(values[actions], starts))
        lower = math.nextafter(gains[0][-1] - self._rounding, -math.inf)
        upper = math.nextafter(gains[1][-1] + self._rounding, math.inf)
        return Bounds(lower, upper, min(max(value, lower), upper), self._rounding)
