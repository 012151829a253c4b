"""Bet sizes as poker programs write them: `33%, 1/2 pot, 2.5x, 120c, 2e, allin`."""

import re
from fractions import Fraction
from typing import NamedTuple

from nashcheck.support.errors import InputError, TooLargeError
from nashcheck.support.text import quoted

from .chips import check_point

MAX_SIZES = 20

_WORDS = {
    **dict.fromkeys(("allin", "all-in", "a", "ai", "jam", "shove", "max"), "allin"),
    **{"pot": "100%", "p": "100%", "min": "0c", "e": "0e", "geo": "0e"},
}
_SIZE = re.compile(r"(\d{1,15}(?:\.\d{0,9}|/[1-9]\d{0,5})?|\.\d{1,9})(%|x|c|e|p|pot|)")
_LIMITED_ALLIN = re.compile(r"allin<=([1-9]\d{0,14}(?:\.\d{1,9})?)%")
# A bare number is a percentage, but a small one could as well be a share or a multiple.
_LEAST_BARE = 5
_BARE = re.compile(r"\d+(\.\d*)?")
# A unit may stand apart from its number, unless the two could be sizes of their own.
_APART = re.compile(
    r"(?<=\d) (?=%|x)|(?<=all) (?=in)|(?<=%)pot|(?<![\d./])([0-4]?\.\d+|[1-4]|\d+/\d+) (?=pot)"
)


class BetSize(NamedTuple):
    """A share of the `pot`, a multiple `x` of the last bet, `c`hips, a g`e`ometric size, or all.

    An all-in with an amount is offered only where it adds at most so many times the pot.
    """

    unit: str
    amount: Fraction


def read_sizes(text: str, raising: bool) -> list[BetSize]:
    tidy = _APART.sub(r"\1", re.sub(r"[^\S\n]+", " ", text.lower()))
    found = re.findall(r"([^\s,;+]+)([\s,;+]*)", tidy)
    tokens, gaps = [token for token, _ in found], [gap for _, gap in found]
    if tokens == ["none"]:
        return []
    if len(tokens) > MAX_SIZES:
        raise TooLargeError(f"{len(tokens):,} sizes are given, and the limit is {MAX_SIZES}")
    for place in range(len(tokens) - 1):
        if not _parts_a_list(place, tokens, gaps):
            _check_apart(tokens[place], gaps[place], tokens[place + 1])
    return [_size(token, raising) for token in tokens]


def _parts_a_list(place: int, tokens: list[str], gaps: list[str]) -> bool:
    """Whether the gap after a token is like its neighbour in `33,50,75` or `33 75 pot`."""
    for first in range(max(place - 1, 0), min(place + 1, len(tokens) - 2)):
        *numbers, last = tokens[first : first + 3]
        ends_a_list = _BARE.fullmatch(last) or (last in _WORDS and gaps[first] == " ")
        if gaps[first] == gaps[first + 1] and all(map(_BARE.fullmatch, numbers)) and ends_a_list:
            return True
    return False


def _check_apart(left: str, gap: str, right: str) -> None:
    """Refuses two neighbours that could be one size."""
    if gap in (",", " ") and left.isdecimal() and re.fullmatch(r"\d{3}c", right):
        one = left + right
    elif gap == "," and left.isdecimal() and re.fullmatch(r"\d+[%a-z]*", right):
        one = f"{left}.{_with_unit(right)}"
    elif gap == " " and right in ("p", "pot") and (_BARE.fullmatch(left) or left.endswith("%")):
        one = left if left.endswith("%") else f"{left}pot"
    else:
        return
    both = quoted(left + gap + right)
    if re.fullmatch("[0-4]", left):
        raise InputError(f"{both} is no size; write {quoted(one)}")
    two = f"{_with_unit(left)},{_with_unit(right)}"
    raise InputError(f"{both} may be one size or two; write {quoted(one)} or {quoted(two)}")


def _with_unit(token: str) -> str:
    return f"{token}%" if _BARE.fullmatch(token) else token


def _size(token: str, raising: bool) -> BetSize:
    if (text := _WORDS.get(token, token)) == "allin":
        return BetSize(text, Fraction(0))
    if limit := _LIMITED_ALLIN.fullmatch(text):
        return BetSize("allin", Fraction(limit[1]) / 100)
    if not (parts := _SIZE.fullmatch(text)):
        raise InputError(f"{quoted(token)} is no size; write 50%, 2.5x, 120c, e or allin")
    amount, unit = Fraction(parts[1]), parts[2]
    if not amount and token not in _WORDS:
        raise InputError(f"the size {quoted(token)} must be above 0")
    if not unit and amount < _LEAST_BARE:
        raise InputError(f"{quoted(token)} needs a unit, as in 50%, 0.5pot or 2.5x")
    if unit == "c":
        check_point(parts[1], unit)
    if unit == "x" and not (raising and amount > 1):
        raise InputError(f"{quoted(token)}: a multiple of the last bet is for raises, and above 1")
    if unit == "e" and amount.denominator > 1:
        raise InputError(f"{quoted(token)}: a geometric size takes a whole number of bets")
    if unit in ("x", "c", "e"):
        return BetSize(unit, amount)
    return BetSize("pot", amount if unit.startswith("p") else amount / 100)
