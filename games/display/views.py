"""A view of a state game, as its definition pictures it."""

import re
from collections.abc import Iterator

import numpy as np

from nashcheck.support.errors import InputError
from nashcheck.support.python_source import users_code

from ..state.definition import StateGame
from ..state.graph import StateGraph
from ..state.names import steps_of


def draws_views(game: StateGraph) -> bool:
    hook = game.definition and game.definition.draw_view
    return bool(hook) and getattr(hook, "__func__", None) is not StateGame.draw_view


def view_picture(game: StateGraph, player: int, infoset: str) -> list[str]:
    """The lines that picture what the player sees there, if the definition has any."""
    if game.definition is None:
        return []
    name, keys = steps_of(infoset)[-1], game.view_keys[player]
    view = name if isinstance(keys, np.ndarray) else keys[game.views[player].position(name)]
    with users_code(f"{game.name}: `draw_view`"):
        picture = game.definition.draw_view(player, view)
    if not isinstance(picture, str | None):
        raise InputError(f"{game.name}: `draw_view` must return text, with a line for each row")
    return (picture or "").expandtabs().splitlines()


def words_of(line: str) -> Iterator[tuple[int, int, str]]:
    """Where each word starts and ends. One that is a move's label stands for that move."""
    return ((found.start(), found.end(), found[0]) for found in re.finditer(r"\S+", line))
