"""From a name, a file or an object to a checked game."""

import importlib
from collections.abc import Callable
from typing import Any

from .errors import InputError
from .game import MAX_NODES, Game
from .names import options_of, split_options, typed_options, unknown
from .walk import walk

# Each module has a `load` function. Its parameters are the game's options, the first of which
# may be given without its key, and its docstring is the game's line in `nashcheck list`.
BUILTIN_GAMES = {
    "liars-dice": ".builtin.liars_dice",
    "kuhn": ".builtin.kuhn",
    "leduc": ".builtin.leduc",
    "rps": ".builtin.rps",
    "dice": ".builtin.dice",
}


def loader_of(family: str) -> Callable[..., Game]:
    return importlib.import_module(BUILTIN_GAMES[family], __package__).load


def load_game(source: Any, *, max_nodes: int = MAX_NODES) -> Game:
    """The game that `source` names or defines. Raises an `InputError` if it is not a valid one."""
    if isinstance(source, Game):
        return source
    if isinstance(source, str):
        return load_builtin(source)
    if hasattr(source, "start") and hasattr(source, "node"):
        return walk(source, type(source).__name__, max_nodes)
    raise InputError(f"{source!r} is not a game: it needs a `start` state and a `node` method")


def load_builtin(name: str) -> Game:
    family, _, text = name.strip().partition(":")
    if family not in BUILTIN_GAMES:
        raise InputError(unknown("game", family, BUILTIN_GAMES))
    load = loader_of(family)
    options = options_of(load)
    words, given = split_options(text)
    for word in words:
        if not options or next(iter(options)) in given:
            raise InputError(f"{name}: {word!r} is no option; write options as key=value")
        given[next(iter(options))] = word
    return load(**typed_options(family, given, options))
