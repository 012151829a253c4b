"""From a name, a file or an object to a checked game."""

import inspect
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from nashcheck.support.errors import InputError, TooLargeError
from nashcheck.support.helper_modules import own_helpers
from nashcheck.support.limits import within
from nashcheck.support.options import arguments_for, split_file_options
from nashcheck.support.python_source import (
    attribute_of,
    describe_exception,
    python_name,
    run_file,
)
from nashcheck.support.text import state_text

from .builtin import BUILTIN_GAMES, load_builtin, split_family
from .formats import openspiel
from .forms import form_of
from .game import MAX_NODES, Game
from .snapshot import mark_loaded
from .state.definition import StateGame
from .state.loading import load_states
from .tree.matrix import matrix_of_array
from .tree.tree import Tree
from .tree.walk import walk

OTHER_GAMES = {
    "openspiel:NAME,key=value": "Any two-player OpenSpiel game with information states.",
    "FILE.efg, FILE.nfg": "A Gambit file.",
    "FILE.csv, FILE.xlsx, FILE.md, FILE.txt, FILE.tex, FILE.json": (
        "A payoff matrix, as a grid, a list or a pasted literal. Options: cells=B4:E7, "
        "columns=1,2,4, average=true, labels=none|rows|columns|both, decimal=point|comma, "
        "sheet=NAME, encoding=cp1251."
    ),
    "FILE.npy": "A payoff matrix saved by NumPy.",
    "FILE.py:Name,key=value": "Your own class, instance or factory. This runs the file.",
}


@dataclass(frozen=True)
class Locked:
    """The source of a game, and a policy that locks it. It stands wherever a source can."""

    source: Any
    lock: Any


def with_lock(source: Any, lock: Any) -> Any:
    return source if lock is None else Locked(source, lock)


def load_game(source: Any, *, max_nodes: int = MAX_NODES, lock: Any = None) -> Game:
    """The game that `source` names or defines. Raises an `InputError` if it is not a valid one.

    `source` is a name as on the command line, a path, a definition (or its class, or a function
    that returns one), a payoff matrix as an array or nested lists, or an OpenSpiel game.
    The result is a snapshot: later changes to `source` do not reach it.
    `lock` is a policy. The mixes of the infosets that it names become a part of the rules.
    """
    source = with_lock(source, lock)
    return within(lambda: load_unwatched(source, max_nodes), f"loading {name_of(source)}")


def name_of(source: Any) -> str:
    if isinstance(source, Locked):
        return name_of(source.source)
    return str(source) if isinstance(source, str | os.PathLike) else "the game"


def load_unwatched(source: Any, max_nodes: int) -> Game:
    """`load_game`, for a caller that watches the memory itself."""
    if isinstance(source, Locked):
        from .policy.locks import locked_game  # and with it every reader of policies

        game = load_unwatched(source.source, max_nodes)
        return mark_loaded(locked_game(game, source.lock, max_nodes))
    if isinstance(source, os.PathLike):
        return _load_file(os.fsdecode(source), max_nodes)
    if not isinstance(source, str):
        return _load_object(source, None, "", max_nodes)
    if source.startswith(openspiel.PREFIX):
        return openspiel.load_openspiel(source.removeprefix(openspiel.PREFIX), max_nodes)
    if _names_a_file(source):
        return _load_file(source, max_nodes)
    game = mark_loaded(load_builtin(source))
    form_of(game).check_nodes(max_nodes)
    return game


def file_of(name: str) -> Path | None:
    """The file that loading `name` reads, if any."""
    file = _file_in(name)
    return None if file is None else Path(os.path.expanduser(file))


def _names_a_file(name: str) -> bool:
    family = split_family(name)[0]
    if family in BUILTIN_GAMES or name.startswith(openspiel.PREFIX):
        return False
    # A dot in an option's value, as in `name:size=0.5`, does not make a path.
    return os.path.isfile(name) or bool(re.search(r"[/\\]|\.[A-Za-z]|^[^=]*\.", name))


def _file_in(name: str) -> str | None:
    if _names_a_file(name):
        return _split_file(name)[0]
    text = split_family(name)[1]
    values = [text, *(part.split("=")[-1].strip() for part in text.split(","))]
    return next((v for v in values if os.path.isfile(os.path.expanduser(v))), None)


def _split_file(name: str) -> tuple[str, str | None, str]:
    """The path, the attribute if it is a Python file, and the options."""
    if os.path.isfile(name) and not name.lower().endswith(".py"):
        return name, None, ""
    if python := python_name(name):
        return python
    path, options = split_file_options(name)
    return path, None, options


def _load_file(name: str, max_nodes: int) -> Game:
    path, attribute, options = _split_file(name)
    path = os.path.expanduser(path)
    if attribute is None:
        from .formats.game_file import read_game_file  # and with it every reader of tables

        return read_game_file(path, options, name, max_nodes)
    with own_helpers(path):
        module = run_file(path)
        source = attribute_of(module, attribute or _only_game(module, path))
        return _load_object(source, name, options, max_nodes)


def _only_game(module: ModuleType, path: str) -> str:
    found = [
        key
        for key, value in vars(module).items()
        if inspect.isclass(value) and value.__module__ == module.__name__ and _is_definition(value)
    ]
    if len(found) != 1:
        choices = f" It has {', '.join(found)}." if found else ""
        raise InputError(f"name the game in {path}, as in {path}:Name.{choices}")
    return found[0]


def _is_definition(source: Any) -> bool:
    members = dir(source)
    return "node" in members and ("start" in members or inspect.isclass(source))


def _load_object(source: Any, name: str | None, options: str, max_nodes: int) -> Game:
    if inspect.isclass(source) or (callable(source) and not _is_definition(source)):
        source = _made(source, name or getattr(source, "__name__", "the factory"), options)
    elif options:
        raise InputError(f"{name}: only a class or a function takes options")
    if isinstance(source, Game):
        return form_of(source).loaded(name)
    if isinstance(source, StateGame):
        return load_states(source, name or source.name or type(source).__name__, max_nodes)
    if isinstance(source, str) and file_of(source) is None:
        return load_unwatched(source, max_nodes)
    if openspiel.is_openspiel_game(source):
        return openspiel.game_of_openspiel(source, max_nodes)
    if hasattr(source, "node") and "start" in dir(source):
        tree = walk(source, name or type(source).__name__, max_nodes)
        rules = getattr(source, "rules", "")
        tree.rules = rules if isinstance(rules, str) else ""
        return tree
    if isinstance(source, list | tuple) or hasattr(source, "__array__"):
        return matrix_of_array(source).game(name or "matrix", max_nodes)
    raise InputError(
        f"{name or state_text(source)} is not a game: it needs a `start` state and a `node` method"
    )


def _made(factory: Callable, name: str, options: str) -> Any:
    owner = name.removesuffix(options).rstrip(":,")
    arguments = arguments_for(factory, owner, options) if options else {}
    try:
        return factory(**arguments)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"making {name} raised {describe_exception(error)}") from error


def name_notes(game: Game) -> list[str]:
    """Renames a stored game that would pass for a well-known one, and says so."""
    if not _is_misnamed(game):
        return []
    real = "OpenSpiel's" if game.name.startswith(openspiel.PREFIX) else "the built-in"
    name, game.name = game.name, f"a game that its file calls {game.name}"
    return [f"This is not {real} {name}: the file holds other rules under that name."]


def _is_misnamed(game: Game) -> bool:
    """Whether a game bears the name of a built-in one, or of OpenSpiel's, and has other rules."""
    game = game.unlocked or game
    name = game.name
    known = split_family(name)[0] in BUILTIN_GAMES and not file_of(name)
    if game.builtin or not (known or name.startswith(openspiel.PREFIX)):
        return False
    try:
        real = load_unwatched(name, game.size.nodes)
        if isinstance(game, Tree):
            real = form_of(real).flattened(game.size.nodes)
    except InputError as error:
        return isinstance(error, TooLargeError)
    except ImportError:
        return False
    return real.size != game.size or real.fingerprint != game.fingerprint
