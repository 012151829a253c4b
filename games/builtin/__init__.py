"""The games that come with nashcheck, and their table: a new one is one file and one line here."""

import importlib
import inspect
import re
from collections.abc import Callable

from nashcheck.support.errors import InputError
from nashcheck.support.options import arguments_for, unknown

from ..game import Game

# Each module has a `load` function. Its parameters are the game's options, the first of which
# may be given without its key, and its docstring is the game's line in `nashcheck list`.
# A game whose options hold commas also has `read_options`, from their text to `load`'s arguments.
BUILTIN_GAMES = {
    "liars-dice": ".liars_dice.game",
    "kuhn": ".kuhn",
    "leduc": ".leduc",
    "holdem": ".holdem.game",
    "phantom-ttt": ".boards.tic_tac_toe",
    "dark-hex": ".boards.dark_hex",
    "rps": ".rps",
    "dice": ".dice",
}
# Games that people know by the names of their rules.
_KNOWN_AS = {rule: f"liars-dice:5v5,rule={rule}" for rule in ("perudo", "dudo", "bluff")}


def loader_of(family: str) -> Callable[..., Game]:
    return importlib.import_module(BUILTIN_GAMES[family], __package__).load


def load_builtin(name: str) -> Game:
    family, text = split_family(name)
    if family == "suite":
        raise InputError(f"{name} stands for several games: give it to compare, or name one")
    if family.lower() in _KNOWN_AS:
        raise InputError(f"{family} is a rule of Liar's Dice: write {_KNOWN_AS[family.lower()]}")
    if family not in BUILTIN_GAMES:
        raise InputError(
            f"{unknown('game', family, BUILTIN_GAMES)} Or give a file, or openspiel:NAME."
        )
    load = loader_of(family)
    if read_options := getattr(inspect.getmodule(load), "read_options", None):
        return load(**read_options(text))
    return load(**arguments_for(load, family, text))


def split_family(name: str) -> tuple[str, str]:
    family, *options = re.split("[:,]", name.strip(), maxsplit=1)
    return family, "".join(options)
