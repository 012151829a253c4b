"""A tree's infosets, with OpenSpiel's action ids and tensors where it came from there."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from nashcheck.support.arrays import runs

from ...formats.openspiel import native_game
from ...formats.openspiel.tensors import Tensors, has_tensors
from ...state.graph import StateGraph
from ...tree.strategy import TreeStrategy
from ..batches.batch import BatchRows, columns_of
from ..openspiel import infoset_states
from .batch_sizes import batch_sizes, slices
from .form import AllInfosets, PlacedRows
from .state import StateInfosets


class _TreeRows(BatchRows):
    states: Sequence[Any] = ()  # OpenSpiel's
    made_in_turns = False

    @cached_property
    def tensors(self) -> np.ndarray | None:  # type: ignore[override]
        native = self.states[0].get_game() if self.states else None
        if native is None or not has_tensors(native):
            return None
        tensors = Tensors(native, self.made_in_turns)
        return np.array([tensors.of(state, self.player) for state in self.states], np.float32)


class TreeInfosets(AllInfosets):
    def _make_batches(self, game: Any, player: int, timed: bool) -> Iterator[PlacedRows]:
        if isinstance(game.flattened_from, StateGraph):
            yield from _state_batches(game, player, timed)
            return
        infosets, states = game.infosets[player], []
        if (native := native_game(game)) is None:
            actions, both = columns_of([*game.infosets[0].actions, *game.infosets[1].actions])
            columns = np.split(both, [game.size.sequences[0] - 1])[player]
        else:
            states = list(infoset_states(game)[player].values())
            columns = np.array([a for state in states for a in state.legal_actions()], np.int64)
            labels = dict(zip(columns.tolist(), _flat(infosets.actions), strict=True))
            actions = tuple(labels.get(a, str(a)) for a in range(native.num_distinct_actions()))
        for chosen in slices(len(infosets), batch_sizes(actions, timed)):
            edges = infosets.first_action[chosen.start : chosen.stop + 1]
            targets = slice(edges[0], edges[-1])
            rows = _TreeRows(player, actions, np.diff(edges), columns[targets])
            rows.infosets, rows.states = tuple(infosets.names[chosen]), states[chosen]
            labels_in_order, ids = _flat(infosets.actions[chosen]), columns[targets].tolist()
            rows.keys = [labels_in_order, ids] if states else [labels_in_order]
            rows.has_ids, rows.made_in_turns = bool(states), game.made_in_turns
            yield rows, targets

    def _blank(self, game: Any, player: int) -> np.ndarray:
        return np.empty(game.size.sequences[player] - 1)

    def _strategy_of(self, game: Any, player: int, probabilities: np.ndarray) -> TreeStrategy:
        return TreeStrategy(game, player, probabilities)


def _state_batches(tree: Any, player: int, timed: bool) -> Iterator[PlacedRows]:
    """A state game is flattened to be locked, and its networks still need histories and tensors."""
    game, infosets = tree.flattened_from, tree.infosets[player]
    for rows, _ in StateInfosets(game).batches(game, player, timed):
        positions = [infosets.position(name) for name in rows.infosets]
        yield rows, runs(infosets.first_action[positions], rows.widths)


def _flat(menus: Iterable[Sequence[str]]) -> list[Any]:
    return [label for menu in menus for label in menu]
