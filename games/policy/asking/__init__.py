"""Puts every infoset of a game to a policy function. A new form is a file and one line here."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...by_form import ByForm
from ...game import Game
from ...public.game import PublicGame
from ...state.graph import StateGraph
from ...strategy import Strategy
from ...tree.tree import Tree
from ..batches.batch import Batch, BatchRows
from ..batches.steadiness import check_same, repeats
from .form import AllInfosets
from .public import PublicInfosets
from .state import StateInfosets
from .tree import TreeInfosets

ALL_INFOSETS = ByForm[type[AllInfosets]](
    "list of its infosets",
    {Tree: TreeInfosets, PublicGame: PublicInfosets, StateGraph: StateInfosets},
)


def strategy_of_function(game: Game, player: int, function: Callable[[Batch], Any]) -> Strategy:
    """Check the game's size first. A function that answers at random is refused."""

    def answer(rows: BatchRows) -> np.ndarray:
        given = rows.ask(function)
        for _ in range(repeats(given, game.size.infosets[player])):
            check_same(given, rows.ask(function), rows.action_name)
        return given

    return ALL_INFOSETS.of(game)(game).strategy(game, player, answer)
