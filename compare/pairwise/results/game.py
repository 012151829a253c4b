"""A built-in game as a contest among its choices."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from nashcheck.games.catalog import load_game
from nashcheck.games.definition import Chance, Decision, Terminal
from nashcheck.games.errors import InputError

from .contest import Contest


def contest_of_game(name: str) -> Contest:
    """The choices of a game in which both players choose once, at once, from the same list."""
    game = load_game(name)

    def moves(state: Any) -> Mapping[str, Any]:
        node = game.node(state)
        return node.moves if isinstance(node, Decision) and not node.infoset else {}

    def worth(state: Any) -> Fraction:
        node = game.node(state)
        if isinstance(node, Chance):
            return sum((Fraction(p) * worth(after) for p, after in node.outcomes), Fraction(0))
        if not isinstance(node, Terminal):
            raise InputError(f"{name} has a further choice, so rank one number of rolls at a time")
        return Fraction(node.payoff)

    first = moves(game.start)
    if any(list(moves(state)) != list(first) for state in first.values()):
        raise InputError(f"{name} cannot be ranked: both players must choose blind")
    margins = [[worth(end) for end in moves(state).values()] for state in first.values()]
    met = ~np.eye(len(first), dtype=bool)
    return Contest(game.name, "margins", list(first), margins, met, notes=game.notes)
