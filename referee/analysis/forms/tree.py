"""The values of a player's moves on a flattened tree. See `../action_values.py`."""

from collections.abc import Iterator, Sequence

import numpy as np

from nashcheck.games.tree.strategy import TreeStrategy, opposing_reach

from ...tree import gains_against, mixes_of, own_moves, plan_of


class TreeActionValues:
    def __init__(self, opposing: TreeStrategy, then: TreeStrategy | None = None) -> None:
        self._tree = tree = opposing.game
        self._player = player = 1 - opposing.player
        self._infosets, self._own = tree.infosets[player], own_moves(tree)[player]
        self._starts = self._infosets.first_action[:-1]
        gains = gains_against(tree, player, plan_of(opposing, exact=False))
        self._values = self._own.values(gains, mixes_of(then, exact=False) if then else None)[:-1]
        self._reach = opposing_reach(tree, opposing)

    def at(self, infoset: str) -> tuple[Sequence[str], float, np.ndarray]:
        position = self._infosets.position(infoset)
        start, end = self._infosets.first_action[position : position + 2]
        reach = float(self._reach[position])
        return self._infosets.actions[position], reach, self._values[start:end]

    def worst(self, own: TreeStrategy, count: int) -> Iterator[tuple[float, float, str, str]]:
        plan = plan_of(own, exact=False)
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
        shortfalls = np.repeat(np.maximum.reduceat(gains, self._starts), self._own.widths) - gains
        if lock := self._tree.locks.get(self._player):
            shortfalls[lock.fixed] = 0  # as there is no choice
        return shortfalls
