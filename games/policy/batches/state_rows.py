"""The batches of a state game."""

from functools import cached_property

import numpy as np

from nashcheck.support.arrays import read_only, runs
from nashcheck.support.errors import InputError
from nashcheck.support.foreign import as_array
from nashcheck.support.per_object import PerObject

from ...state.graph import StateGraph
from ...state.histories import Histories
from ...state.infoset_list import InfosetList, Turns
from ...state.names import infoset_name
from .batch import BatchRows, columns_of


class StateColumns:
    """What all the batches of a state game share. It holds no reference to that game."""

    def __init__(self, game: StateGraph) -> None:
        self.game_name, self.views, self.view_keys = game.name, game.views, game.view_keys
        self.tensors = game.definition.tensors if game.definition else None
        # Rules over arrays give the columns their order, and may have some that are never legal.
        given = tuple(map(str, game.definition.labels)) if game.definition else ()
        self.actions, columns = columns_of([given, *game.views[0].actions, *game.views[1].actions])
        self.of_move = np.split(columns[len(given) :], [game.views[0].first_action[-1]])


state_columns = PerObject(StateColumns)


class StateRows(BatchRows):
    """The infosets `turns`, whose earlier moves are in `listed`."""

    def __init__(
        self, columns: StateColumns, player: int, listed: InfosetList, turns: Turns
    ) -> None:
        self._columns, self._listed, self._turns = columns, listed, turns
        widths = listed.widths(turns)
        moves = runs(columns.views[player].first_action[turns.view], widths)
        super().__init__(player, columns.actions, widths, columns.of_move[player][moves])

    def _last(self, count: int) -> BatchRows:
        turns = self._turns.only(slice(-count, None))
        return StateRows(self._columns, self.player, self._listed, turns)

    @cached_property
    def histories(self) -> Histories:  # type: ignore[override]
        columns, own = self._columns, self._columns.views[self.player]
        views, moves = self._listed.paths(self._turns)
        made = moves >= 0
        of_move = columns.of_move[self.player]
        moves[made] = of_move[own.first_action[views[:, :-1][made]] + moves[made]]
        keys = columns.view_keys[self.player]
        return Histories(keys, own.names, self.actions, views, read_only(moves))

    @cached_property
    def infosets(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(map(infoset_name, self.histories.named()))

    @cached_property
    def tensors(self) -> np.ndarray | None:  # type: ignore[override]
        hook = self._columns.tensors
        if hook is None or (made := hook(self.player, self.histories)) is None:
            return None
        try:
            tensors = np.asarray(as_array(made), dtype=np.float32)
        except (TypeError, ValueError):
            tensors = np.empty(0, np.float32)
        if tensors.shape[:1] != self.shape[:1]:
            raise InputError(
                f"{self._columns.game_name}: `tensors` must return an array of numbers, with a "
                f"row of one length for each of its {self.shape[0]} histories"
            )
        return tensors
