"""Finds the moves outside a selection with which a player would beat the opponent's plan."""

import numpy as np

from nashcheck.games.definition import TERMINAL
from nashcheck.games.support.arrays import offsets, runs
from nashcheck.games.support.numbers import filled, is_exact

from .selection import Moves, Selection
from .stakes import Stakes


class Reply:
    """A player's best reply in the whole game, to an opponent with this reach at each node."""

    def __init__(self, selection: Selection, stakes: Stakes, player: int, reach: np.ndarray):
        self._selection, self._stakes, self._player = selection, stakes, player
        self._reach, self._allowed = reach, selection.allowed(player)
        # The player's own payoff, by the opponent's hand and then the player's.
        self._blocks = stakes.blocks.transpose(0, 2, 1) if player == 0 else -stakes.blocks
        # What each hand gets from each node on: with any move, and with selected moves only.
        self._free = filled(self._allowed.shape, 0, is_exact(reach))
        self._bound = self._free.copy()
        # The best move, and by how much it beats the best that is selected.
        self._best, self._lead = np.zeros(self._allowed.shape, np.int64), self._free.copy()
        reached = (reach != 0).any(axis=1)
        for state, nodes in reversed(list(enumerate(selection.tree.by_state))):
            if (nodes := nodes[reached[nodes]]).size:
                self._settle(state, nodes)
        self.payoff, self.selected_payoff = self._free[0].sum(), self._bound[0].sum()

    def new_moves(self, tolerance: float) -> Moves:
        """The best moves that are not selected, on lines that beat the best selected reply."""
        tree, free = self._selection.tree, self._free
        leads = self._lead > tolerance
        # By how much the best line through each node beats that reply.
        margin = np.empty_like(free)
        margin[0] = free[0] - self._bound[0]
        for level in tree.levels:
            above = tree.parent[level]
            own = (self._selection.mover[level] == self._player)[:, None]
            taken = self._allowed[level] | (
                leads[above] & (self._best[above] == tree.move[level, None])
            )
            loss = np.where(own, free[above] - free[level], 0)
            margin[level] = np.where(taken, margin[above] - loss, 0)
        nodes, hands = np.nonzero(leads & (margin > tolerance))
        return Moves(self._player, nodes, self._best[nodes, hands], hands)

    def _settle(self, state: int, nodes: np.ndarray) -> None:
        tree, free, bound = self._selection.tree, self._free, self._bound
        graph, counts = tree.graph, tree.child_count[nodes]
        children, starts = runs(tree.first_child[nodes], counts), offsets(counts)[:-1]
        if graph.kind[state] == TERMINAL:
            free[nodes] = bound[nodes] = self._reach[nodes] @ self._blocks[graph.ending[state]]
        elif graph.kind[state] != self._player:
            free[nodes] = np.add.reduceat(free[children], starts)
            bound[nodes] = np.add.reduceat(bound[children], starts)
        else:
            worths = self._reach[nodes] @ self._blocks[self._stakes.stop[graph.successors(state)]]
            worths[tree.move[children], np.repeat(np.arange(len(nodes)), counts)] = free[children]
            free[nodes], self._best[nodes] = worths.max(axis=0), worths.argmax(axis=0)
            selected, bound[nodes] = (
                np.maximum.reduceat(
                    np.where(self._allowed[children], of[children], -np.inf), starts
                )
                for of in (free, bound)
            )
            self._lead[nodes] = free[nodes] - selected
