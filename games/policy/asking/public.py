"""A public game's infosets, as the hands that can be held at each history of its whole tree."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from nashcheck.support.arrays import runs

from ...public.game import PublicGame
from ...public.histories import PublicTree, is_default
from ...public.strategy import PublicStrategy
from ..batches.public_rows import PublicColumns, PublicRows
from .batch_sizes import batch_sizes, most_rows, slices
from .form import AllInfosets, PlacedRows


class PublicInfosets(AllInfosets):
    def __init__(self, game: PublicGame) -> None:
        super().__init__(game)
        self._tree = PublicTree.whole(game.graph)

    @cached_property
    def _first_rows(self) -> list[np.ndarray]:
        """For each player and node, the strategy's row of the node's first move."""
        return [np.searchsorted(self._tree.moves_of(p), self._tree.first_child) for p in (0, 1)]

    def _targets(self, player: int, nodes: np.ndarray, hands: np.ndarray) -> np.ndarray:
        """Where the moves of these infosets lie among a strategy's probabilities, end to end."""
        widths = self._tree.child_count[nodes]
        rows = runs(self._first_rows[player][nodes], widths)
        return rows * self._tree.graph.hand_count[player] + hands.repeat(widths)

    def _make_batches(self, game: Any, player: int, timed: bool) -> Iterator[PlacedRows]:
        tree, graph = self._tree, self._tree.graph
        columns, decisions = PublicColumns(game), tree.decisions_of(player)
        sizes = batch_sizes(columns.actions, timed)
        count = max(1, most_rows(columns.actions, timed) // graph.hand_count[player])
        for start in range(0, len(decisions), count):
            nodes = decisions[start : start + count]
            lines = [tuple(tree.histories[node].split()) for node in nodes.tolist()]
            held = np.array(np.nonzero(graph.possible(player, tree.state[nodes])))
            for chosen in slices(held.shape[1], sizes):
                line, hand = held[:, chosen]
                rows = PublicRows(graph, columns, lines, tree.state[nodes[line]], line, hand)
                yield rows, self._targets(player, nodes[line], hand)

    def _blank(self, game: Any, player: int) -> np.ndarray:
        """Makes the default move, as hands that cannot be held go on doing."""
        return self._defaults[player][:, None].repeat(game.graph.hand_count[player], axis=1)

    def _strategy_of(self, game: Any, player: int, probabilities: np.ndarray) -> PublicStrategy:
        return PublicStrategy(game, player, self._tree, probabilities)

    @cached_property
    def _defaults(self) -> list[np.ndarray]:
        return [is_default(self._tree)[self._tree.moves_of(p)].astype(np.float64) for p in (0, 1)]
