"""Policies as programs print them: OpenSpiel's texts and arrays, and the tutorials' lines."""

import ast
import io
import json
import re
from contextlib import suppress
from typing import Any

import numpy as np

from nashcheck.support.errors import FormatError, PolicyError

from ...game import Game
from ..dialects import KUHN_INFOSET, is_kuhn

_SERIALISED = "TabularPolicy:"
# How `str` ends each infoset of a policy from C++. The name before it may span lines.
_PRINTED = re.compile(r": ((?: \d+=[-+.\w]+)+) *(?:\n|$)")
# A name, and then numbers in brackets, or each after its action, or two under a heading.
_SHARE = r"([A-Za-z/]+)(?: ?[:=] *| +)([\d.]+(?:[eE][-+]?\d+)?%?)"
_TUTORIAL_LINE = re.compile(
    r"\s*(?P<name>\w[\w |]{0,8}?)\s*(?::|->|\|)?\s*(?:"
    r"[\[(](?P<listed>[-+.,;\seE\d]+)[\])]"
    rf"|[\[{{]?(?P<named>(?:\b{_SHARE}[,|\s]*){{2}})[\]}}]?"
    r"|\s(?P<bare>\d\.\d+ +\d\.\d+))\s*"
)
_PROSE = re.compile(r"\W*[A-Z][a-z]*[aeiou]")
_PASS, _BET = r"\b(?:pass|check|fold|p|c)\b", r"\b(?:bet|call|b)\b"
_ASSIGNMENT = re.compile(r"\A\w+ *= *(?=\[?\{)")
# What JSON lacks: single quotes, a comment, a tuple, or a fraction.
_PYTHON_DICTIONARY = re.compile(r"""\[?\{\s*(['#]|"[^"]*": \[\(|[^/]{,999}[\[,:] *\d+ ?/ ?\d)""")
_NUMPY_NUMBER = re.compile(r"np\.\w+\(([^()]*)\)|array\((\[[^()\]]*\])(?:, dtype=\w+)?\)")


def printed_policy(text: str, game: Game, name: str) -> Any:
    """The data that the text prints; None if it is no such printout."""
    text = text.replace("\r\n", "\n")
    with suppress(ValueError, RecursionError):
        if mixes := _openspiel_text(text) or _tutorial_lines(text, game):
            return mixes
        if game.openspiel and (array := _printed_array(text, game)) is not None:
            return numbered_rows(array, game, name)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        code, assigned = _ASSIGNMENT.subn("", text.strip())
        if assigned or _PYTHON_DICTIONARY.match(code):
            tree = ast.parse(_NUMPY_NUMBER.sub(r"\1\2", code), mode="eval")
            return ast.literal_eval(_FractionsAsText().visit(tree))
    return None


class _FractionsAsText(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        text = ast.unparse(node)
        return ast.Constant(text.replace(" ", "")) if re.fullmatch(r"\d+ / \d+", text) else node


def _openspiel_text(text: str) -> dict[str, Any]:
    """From `serialize()` or `str`, of a policy from C++."""
    if text.startswith(_SERIALISED):
        parts, mark = text.removeprefix(_SERIALISED).rstrip("\n").split("<~>"), ","
    else:
        parts, mark = _PRINTED.split(text), None
        if parts.pop().strip():
            return {}
    mixes = zip(parts[::2], parts[1::2], strict=True)
    return {infoset: _pairs(mix.split(mark)) for infoset, mix in mixes}


def _printed_array(text: str, game: Game) -> np.ndarray | None:
    """As JSON, or as rows of numbers, perhaps under the numbers of their columns."""
    if re.match(r"\s*\[\s*\[\s*\d", text) and text.count("[") > 3:
        return np.array(json.loads(text))
    if not re.match(r"[-+.\d]", text):
        return None
    array = np.loadtxt(io.StringIO(text.replace(",", " ")), ndmin=2)
    infosets = sum(game.size.infosets)
    if len(array) == infosets + 1 and np.array_equal(array[0], np.arange(array.shape[1])):
        return array[1:]
    return array if len(array) == infosets else None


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


def _tutorial_lines(text: str, game: Game) -> dict[str, Any]:
    """Such as `1pb: [0.99, 0.01]`. Other lines are headings, which may order the actions."""
    if len(text) > 10_000 or text.lstrip().startswith(("{", "[")):
        return {}
    mixes: dict[str, Any] = {}
    order: list[str] = []
    for line in text.replace("'", "").splitlines():
        mix_text, _, comment = line.partition(" #")
        # A comment that ends with the actions might order them, so it is not passed over.
        if not (found := _TUTORIAL_LINE.fullmatch(line if _order_in(comment) else mix_text)):
            order = _order_in(line) or order
            # Only a title above the mixes may hold two decimals, such as values of the game.
            is_title = not mixes and _PROSE.match(line)
            decimals = 0 if is_title else len(re.findall(r"\d\.\d", line))
            if decimals > 1 or re.search(r"\[\W*\d|\d\W*\]", line):
                return {}
            continue
        name = found["name"]
        is_table = found["bare"] and not (order and is_kuhn(game) and KUHN_INFOSET.fullmatch(name))
        if is_table or name in mixes:
            return {}
        if found["named"]:
            mixes[name] = dict(re.findall(_SHARE, found["named"]))
        else:
            mix = [*map(float, re.findall(r"[^,;\s]+", found["listed"] or found["bare"]))]
            mixes[name] = dict(zip(order, mix, strict=True)) if order else mix
    return mixes


def _order_in(heading: str) -> list[str]:
    """The actions with which a heading such as `Node Bet Pass` ends; nothing for prose."""
    words = re.sub(r"p\(|prob\w*", "", heading.lower())
    if re.search(rf"({_PASS}\W+)+({_BET}\W*)+$", words):
        return ["pass", "bet"]
    if re.search(rf"({_BET}\W+)+({_PASS}\W*)+$", words):
        return ["bet", "pass"]
    return []
