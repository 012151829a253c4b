"""Named tuples of two classes are equal, which would make another game than was meant."""

from dataclasses import make_dataclass
from typing import NamedTuple

import pytest

from nashcheck.games import (
    Decision,
    Fold,
    Hands,
    InputError,
    PublicDecision,
    PublicGame,
    StateGame,
    Terminal,
    load_game,
)


def as_infosets(left, right, base=object):
    class Game(base):
        start = ""

        def node(self, state):
            if len(state) == 2:
                return Terminal(1 if state[0] == state[1] else -1)
            seen = {"": "nothing", "l": left, "r": right}[state]
            return Decision(len(state), seen, {move: state + move for move in "lr"})

    return Game()


def as_views(left, right):
    return as_infosets(left, right, StateGame)


def as_states(left, right):
    class Game(StateGame):
        start = None

        def node(self, state):
            if state is None:
                return Decision(0, "", {"l": left, "r": right})
            return Terminal(1 if state is left else -1)

    return Game()


def as_public_states(left, right):
    class Game(PublicGame):
        root, hands = None, (Hands(["a"], [1]),) * 2

        def public_node(self, state):
            if state is None:
                return PublicDecision(0, {"l": left, "r": right}, "l")
            return Fold(1 if state is left else -1)

    return Game()


@pytest.mark.parametrize("game_of", [as_infosets, as_views, as_states, as_public_states])
def test_two_classes_are_told_apart_or_refused(game_of):
    names, fields = ("Left", "Right"), [("step", int)]
    with pytest.raises(InputError, match=r"Left\(step=1\) and Right\(step=1\) would count as one"):
        load_game(game_of(*(NamedTuple(name, fields)(1) for name in names)))
    game = load_game(game_of(*(make_dataclass(name, fields, frozen=True)(1) for name in names)))
    assert game.payoff_range == (-1, 1)
