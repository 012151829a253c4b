"""A policy of OpenSpiel's as a function, in a built-in game that has the rules of its own game."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from nashcheck.support.errors import PolicyError

from ..formats.openspiel import native_twin
from ..formats.openspiel.twins import twin_of
from ..game import Game
from ..locked import before_locks
from ..state.witnesses import Witnesses
from .batches.batch import Batch
from .openspiel import mix_at

# From a batch to the action ids that lead to a state in each of its infosets.
_Lines = Callable[[Any], Iterator[list[int]]]


def function_of(game: Game, policy: Any) -> Callable[[Batch], np.ndarray] | None:
    """None if OpenSpiel does not have the game."""
    game = before_locks(game)
    if (native := native_twin(game)) is None:
        return None
    theirs = getattr(policy, "game", native)
    twin = twin_of(theirs.get_type().short_name, theirs.get_parameters())
    if twin is None or twin.name != game.name:
        raise PolicyError(f"the OpenSpiel policy is for {theirs}, and {game.name} is its {native}")
    lines = _LINES[native.get_type().short_name](game)

    def play(batch: Batch) -> np.ndarray:
        mixes = np.zeros(batch.legal.shape)
        for row, line in enumerate(lines(batch)):
            state = native.new_initial_state()
            for action in line:
                state.apply_action(action)
            if not (mix := mix_at(policy, None, state, batch.player)):
                string = state.information_state_string()
                raise PolicyError(f"the OpenSpiel policy has no entry for {string!r}")
            if strangers := [action for action in mix if action not in range(len(batch.actions))]:
                raise PolicyError(f"the OpenSpiel policy plays {strangers[0]}, which is no action")
            mixes[row, list(mix)] = list(mix.values())
        return mixes

    return play


def _board_lines(game: Any) -> _Lines:
    witnesses = [Witnesses(game, player) for player in (0, 1)]

    def lines(batch: Any) -> Iterator[list[int]]:
        for history in batch.histories:
            yield list(map(int, witnesses[batch.player].moves_to(history)))

    return lines


def _dice_lines(game: Any) -> _Lines:
    """The other player is dealt the same dice."""
    dice = dict(zip(game.hands[0].names, game.dealt[0], strict=True))

    def lines(batch: Any) -> Iterator[list[int]]:
        for hand, history in zip(batch.hands, batch.histories, strict=True):
            yield 2 * [die - 1 for die in dice[hand]] + list(map(batch.actions.index, history))

    return lines


_LINES = {"phantom_ttt": _board_lines, "dark_hex": _board_lines, "liars_dice": _dice_lines}
