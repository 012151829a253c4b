"""The names of OpenSpiel's games, with their options."""

import importlib
import inspect
import re
from contextlib import suppress
from typing import Any

from nashcheck.support.errors import FormatError, InputError
from nashcheck.support.options import typed_options, unknown

PREFIX = "openspiel:"
# What C++ exceptions become in Python.
FROM_OPENSPIEL = (RuntimeError, ValueError, IndexError, OverflowError, TypeError, MemoryError)
# Our own option, which may stand among OpenSpiel's or after them.
_INFOSETS_OPTION = re.compile(r"(?<=[,:(])\s*infosets\s*=([^,()]*)")
_WAYS_TO_TELL_INFOSETS = ("string", "tensor")


def without_our_option(text: str) -> tuple[str, str | None]:
    """OpenSpiel's part of a name, and the value of `infosets` if that is given."""
    if not (ways := [way.strip() for way in _INFOSETS_OPTION.findall(text)]):
        return text, None
    if len(ways) > 1:
        raise InputError(f"{PREFIX}{text}: give the option 'infosets' once")
    if ways[0] not in _WAYS_TO_TELL_INFOSETS:
        raise InputError(unknown("value of infosets", ways[0], _WAYS_TO_TELL_INFOSETS))
    return _INFOSETS_OPTION.sub("", text).rstrip(", "), ways[0]


def game_named(pyspiel: Any, name: str) -> Any:
    """OpenSpiel misreads some names that it wrote: the text `3` comes back as a number."""
    with suppress(*FROM_OPENSPIEL):
        parameters = read_parameters(pyspiel, name)
        return pyspiel.load_game(parameters.pop("name"), parameters)
    with suppress(*FROM_OPENSPIEL):
        return pyspiel.load_game(name)
    return None


def read_parameters(pyspiel: Any, text: str) -> dict[str, Any]:
    """The game's name and its options, each of the type that OpenSpiel wants."""
    parts = re.fullmatch(r"\s*(\w*)\s*(?:\((.*)\)|[,:](.*))?\s*", text, re.S)
    if not parts or text.count("(") != text.count(")") or text.count("(") > 20:
        raise FormatError(f"write {PREFIX}{text} as {PREFIX}name,option=value,option=value")
    family = parts[1]
    if family.startswith("python_"):
        importlib.import_module("open_spiel.python.games")
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if family not in kinds:
        raise InputError(unknown("OpenSpiel game", family, kinds))
    defaults = kinds[family].parameter_specification
    parameters: dict[str, Any] = {"name": family}
    for option in _split(parts[2] or parts[3] or ""):
        key, equals, value = (piece.strip() for piece in option.partition("="))
        if key not in defaults:
            raise InputError(unknown(f"option of {family}", key, defaults))
        if not equals or key in parameters:
            raise InputError(f"{PREFIX}{text}: give the option {key!r} once, as {key}=value")
        if isinstance(defaults[key], dict):
            parameters[key] = read_parameters(pyspiel, value)
        else:
            typed = inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=defaults[key])
            parameters |= typed_options(family, {key: value}, {key: typed})
    return parameters


def _split(text: str) -> list[str]:
    """Options part at commas, but not inside brackets nor inside a list such as `a=1,2,3`."""
    options: list[str] = []
    for piece in filter(str.strip, text.split(",")):
        inside = options and options[-1].count("(") > options[-1].count(")")
        if inside or (options and re.match(r"\s*[-+.\d]", piece) and "=" not in piece):
            options[-1] += f",{piece}"
        else:
            options.append(piece)
    return options
