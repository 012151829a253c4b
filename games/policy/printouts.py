"""Policies as programs print them: OpenSpiel's texts and arrays, and the tutorials' lines."""

import ast
import io
import json
import re
from contextlib import suppress
from typing import Any

import numpy as np

from ..errors import FormatError, PolicyError
from ..game import Game

_SERIALISED = "TabularPolicy:"
# How `str` ends each infoset of a policy from C++. The name before it may span lines.
_PRINTED = re.compile(r": ((?: \d+=[-+.\w]+)+) *(?:\n|$)")
_TUTORIAL_LINE = re.compile(r"\s*(\w[\w ]{0,8}?)\s*:?\s*\[([-+.,\seE\d]+)\]\s*")
_NUMPY_NUMBER = re.compile(r"np\.\w+\(([^()]*)\)|array\((\[[^()\]]*\])(?:, dtype=\w+)?\)")


def printed_policy(text: str, game: Game, name: str) -> Any:
    """The data that the text prints; None if it is no such printout."""
    text = text.replace("\r\n", "\n")
    with suppress(ValueError, RecursionError):
        if text.startswith(_SERIALISED):
            parts = text.removeprefix(_SERIALISED).rstrip("\n").split("<~>")
            mixes = zip(parts[::2], parts[1::2], strict=True)
            return {infoset: _pairs(mix.split(",")) for infoset, mix in mixes}
        if len(parts := _PRINTED.split(text)) > 1 and not parts.pop().strip():
            mixes = zip(parts[::2], parts[1::2], strict=True)
            return {infoset: _pairs(mix.split()) for infoset, mix in mixes}
        if lines := _tutorial_lines(text):
            return {line[1]: [*map(float, line[2].replace(",", " ").split())] for line in lines}
        if game.openspiel and re.match(r"\s*\[\s*\[\s*\d", text) and text.count("[") > 3:
            return numbered_rows(np.array(json.loads(text)), game, name)
        if game.openspiel and re.match(r"[-+.\d]", text):
            array = np.loadtxt(io.StringIO(text.replace(",", " ")), ndmin=2)
            titled = np.array_equal(array[0], np.arange(array.shape[1]))
            if len(array) - sum(game.size.infosets) in (0, titled):
                return numbered_rows(array[len(array) - sum(game.size.infosets) :], game, name)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if re.match(r"\s*\[?\{'", text):
            return ast.literal_eval(_NUMPY_NUMBER.sub(r"\1\2", text.strip()))
    return None


def saved_array(data: bytes, game: Game, name: str) -> dict[str, Any]:
    try:
        array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except (ValueError, MemoryError) as error:
        raise FormatError(f"{name} is no plain NumPy array: {error}") from None
    return numbered_rows(array, game, name)


def numbered_rows(array: np.ndarray, game: Game, name: str) -> dict[str, Any]:
    if not game.openspiel or array.ndim != 2 or len(array) != sum(game.size.infosets):
        raise PolicyError(
            f"{name} has the shape {array.shape}. An array is read as the action_probability_array "
            f"of an OpenSpiel game, with a row for each of its {sum(game.size.infosets):,} infosets"
        )
    return {str(number): row for number, row in enumerate(array)}


def _pairs(words: list[str]) -> list[tuple[int, float]]:
    pairs = (word.split("=") for word in words)
    return [(int(action), float.fromhex(p) if "x" in p else float(p)) for action, p in pairs]


def _tutorial_lines(text: str) -> list[Any]:
    """Such as `1pb: [0.99, 0.01]`. Lines without a bracket are headings."""
    if len(text) > 10_000 or text.lstrip().startswith(("{", "[")):
        return []
    bracketed = [line for line in text.splitlines() if "[" in line or "]" in line]
    lines = [_TUTORIAL_LINE.fullmatch(line.replace("'", "")) for line in bracketed]
    return lines if all(lines) and len({line[1] for line in lines if line}) == len(lines) else []
