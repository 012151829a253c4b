"""Compiles a flattened tree."""

import numpy as np

from ..definition import TERMINAL
from ..strategy import Strategy
from ..support.numbers import filled
from ..tree.strategy import TreeStrategy
from ..tree.tree import Tree
from .form import Entries, SequenceForm
from .treeplex import Treeplex


class TreeSequenceForm(SequenceForm):
    game: Tree

    def __init__(self, tree: Tree) -> None:
        self.game = tree
        self._leaves = np.flatnonzero(tree.kind == TERMINAL)
        self._leaf_sequences = []
        players = []
        for player, infosets in enumerate(tree.infosets):
            sequence = np.zeros(len(tree.kind), dtype=np.int32)
            deciding = np.flatnonzero(tree.kind == player)
            first = infosets.first_action + 1
            after_own = 1 + np.flatnonzero(tree.kind[tree.parent[1:]] == player)
            shift = first[tree.infoset[deciding]] - tree.first_child[deciding]
            sequence[after_own] = after_own + np.repeat(shift, tree.child_count[deciding])
            # A sequence is numbered after those that it extends.
            for level in tree.levels:
                np.maximum(sequence[level], sequence[tree.parent[level]], out=sequence[level])
            parent = np.zeros(len(infosets), dtype=np.int64)
            parent[tree.infoset[deciding]] = sequence[deciding]
            players.append(Treeplex(first, parent))
            self._leaf_sequences.append(sequence[self._leaves])
        self.players = (players[0], players[1])

    def _entries(self, exact: bool) -> Entries:
        tree = self.game
        chance = tree.probability.array(exact).copy()
        for level in tree.levels:
            chance[level] *= chance[tree.parent[level]]
        rows, columns = self._leaf_sequences
        return Entries(rows, columns, chance[self._leaves] * tree.payoff.array(exact)[self._leaves])

    def _labels(self, player: int) -> list[tuple[str, str]]:
        infosets = self.game.infosets[player]
        return [
            (name, action)
            for name, actions in zip(infosets.names, infosets.actions, strict=True)
            for action in actions
        ]

    def strategy(self, player: int, weights: np.ndarray) -> TreeStrategy:
        return TreeStrategy(self.game, player, self.players[player].behaviour(weights)[1:])

    def behaviour(self, strategy: Strategy) -> np.ndarray:
        return np.concatenate((filled(1, 1, strategy.exact), strategy.probabilities))
