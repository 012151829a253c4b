"""The analyses that each form of game has, and their table. Each form values moves in its file."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from nashcheck.games.by_form import ByForm
from nashcheck.games.public.game import PublicGame
from nashcheck.games.sequence_form import SequenceForm
from nashcheck.games.state.graph import StateGraph
from nashcheck.games.strategy import Strategy
from nashcheck.games.tree.tree import Tree
from nashcheck.support.errors import TooLargeError

from ..dominance import Dominance, public_dominance, tree_dominance
from ..restricted import RestrictedGame, reached_sequence_form, whole_sequence_form
from .state import StateActionValues
from .streets import public_action_values
from .tree import TreeActionValues


class FormActionValues(Protocol):
    """Values are as a best response has them: the first player's payoff, times the reach."""

    def at(self, infoset: str) -> tuple[Sequence[str], float, np.ndarray]:
        """The actions, the chance that chance and the opponent lead there, and the values."""

    def worst(self, own: Any, count: int) -> Iterator[tuple[float, float, str, str]]:
        """For the costliest infosets of `own`: the loss, its own reach, the name, a better move."""

    def best_response(self) -> Strategy: ...


class Analyses(NamedTuple):
    # From the opposing strategy, and any strategy that the advised player goes on with.
    action_values: Callable[[Any, Any], FormActionValues]
    # From a sequence form and a player.
    dominance: Callable[[Any, int], Dominance]
    # A sequence form that holds all that can happen to a strategy.
    reached_part: Callable[[Any], SequenceForm]


ANALYSES = ByForm(
    "analysis of single moves",
    {
        Tree: Analyses(TreeActionValues, tree_dominance, whole_sequence_form),
        PublicGame: Analyses(public_action_values, public_dominance, reached_sequence_form),
        StateGraph: Analyses(StateActionValues, tree_dominance, whole_sequence_form),
    },
)


def dominance(form: SequenceForm, player: int) -> Dominance:
    if form.game.locks:
        raise TooLargeError("dominated moves are not sought in a locked game")
    return ANALYSES.of(form.game).dominance(form, player)


def restricted_game(strategy: Strategy) -> RestrictedGame:
    """All that can happen to a strategy. Raises `TooLargeError` where that is too much."""
    game = strategy.game
    part = whole_sequence_form if game.locks else ANALYSES.of(game).reached_part
    return RestrictedGame(part(strategy), strategy.player)
