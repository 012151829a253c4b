"""A state game's infosets, as the lists of views and moves that play can lead to."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...state.graph import StateGraph
from ...state.infoset_list import InfosetList
from ...state.strategy import StateStrategy
from ..batches.state_rows import StateRows, state_columns
from .batch_sizes import batch_sizes, slices
from .form import AllInfosets, PlacedRows


class StateInfosets(AllInfosets):
    def __init__(self, game: StateGraph) -> None:
        super().__init__(game)
        self._lists = [InfosetList(game, player) for player in (0, 1)]
        for listed in self._lists:
            turns = listed.first_turns()
            while len(turns.view):
                turns = listed.turns_after(listed.add(turns))

    def _make_batches(self, game: Any, player: int, timed: bool) -> Iterator[PlacedRows]:
        columns, listed = state_columns(game), self._lists[player]
        for chosen in slices(len(listed.rows.view), batch_sizes(columns.actions, timed)):
            edges = listed.first[chosen.start : chosen.stop + 1]
            rows = StateRows(columns, player, listed, listed.rows.only(chosen))
            yield rows, slice(edges[0], edges[-1])

    def _blank(self, game: Any, player: int) -> np.ndarray:
        return np.empty(self._lists[player].first[-1])

    def _strategy_of(self, game: Any, player: int, probabilities: np.ndarray) -> StateStrategy:
        parent, view, _ = self._lists[player].rows
        return StateStrategy(game, player, parent, view, probabilities)
