"""The values of a player's moves on a flattened tree. See `action_values.py`."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..referee.repeated import plan_of
from ..referee.tree import leaf_terms, mixes_of, own_moves, response_values
from ..tree.strategy import TreeStrategy


class TreeActionValues:
    def __init__(self, opposing: TreeStrategy, then: TreeStrategy | None = None) -> None:
        self._tree = tree = opposing.game
        self._player = player = 1 - opposing.player
        self._infosets, self._own = tree.infosets[player], own_moves(tree, player)
        self._starts = self._infosets.first_action[:-1]
        values = response_values(opposing, exact=False) if then is None else _values(opposing, then)
        self._values = values[:-1]
        other = own_moves(tree, opposing.player)
        reach = tree.probability.floats.copy()
        reach[other.reached] = mixes_of(opposing, exact=False)[other.moves]
        for level in tree.levels:
            reach[level] *= reach[tree.parent[level]]
        nodes = tree.kind == player
        self._reach = np.bincount(tree.infoset[nodes], reach[nodes], len(self._infosets))

    def at(self, infoset: str) -> tuple[Sequence[str], float, np.ndarray]:
        position = self._infosets.position(infoset)
        start, end = self._infosets.first_action[position : position + 2]
        reach = float(self._reach[position])
        return self._infosets.actions[position], reach, self._values[start:end]

    def worst(self, own: TreeStrategy, count: int) -> Iterator[tuple[float, float, str, str]]:
        plan = plan_of(self._own, mixes_of(own, exact=False))
        shortfalls = self._shortfalls()
        losses = np.add.reduceat(plan[:-1] * shortfalls, self._starts)
        for position in np.argsort(-losses, kind="stable")[:count].tolist():
            if losses[position] > 0:
                own_reach = float(plan[self._own.move_before[position]])
                actions = self._infosets.actions[position]
                better = actions[shortfalls[self._starts[position] :][: len(actions)].argmin()]
                yield float(losses[position]), own_reach, self._infosets.names[position], better

    def best_response(self) -> TreeStrategy:
        best = np.flatnonzero(self._shortfalls() == 0)
        probabilities = np.zeros(len(self._values))
        probabilities[best[np.searchsorted(best, self._starts)]] = 1
        return TreeStrategy(self._tree, self._player, probabilities)

    def _shortfalls(self) -> np.ndarray:
        """How far each move's value is from that of the best move at its infoset."""
        gains = self._values if self._player == 0 else -self._values
        return np.repeat(np.maximum.reduceat(gains, self._starts), self._own.widths) - gains


def _values(opposing: TreeStrategy, then: TreeStrategy) -> np.ndarray:
    own, mixes = own_moves(then.game, then.player), mixes_of(then, exact=False)
    values = np.bincount(own.last_move_at_leaf, leaf_terms([opposing], False), own.no_move + 1)
    for actions, starts, before in own.rounds:
        np.add.at(values, before, np.add.reduceat(values[actions] * mixes[actions], starts))
    return values
