"""Ranges as poker programs write them: `66+, A5s-A3s:0.5, [25]KQo, AhJh[/25]`."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ...errors import InputError
from ...support.text import quoted
from .cards import COMBOS, RANKS, SUITS, combo_name, plain

Range = dict[str, Fraction]

_EVERY_HAND = ("random", "any", "all", "100%", "xx", "*")
_HAND = re.compile(f"([{RANKS}])(?:([{SUITS}])([{RANKS}])([{SUITS}])|([{RANKS}x])([so]?))")
_TOKEN = re.compile(r"\[[^][]*\]|[^][,;\s]+|[][]")
_WEIGHT = re.compile(r"(\d{1,30}\.?\d{0,99}|\.\d{1,99})(e[-+]?\d{1,3})?|\d{1,30}/[1-9]\d{0,30}")
_DECIMAL_COMMA = re.compile(r"(?<![^\s,])[^\s,:]*:\s*0,\d+(?![\w:+.@-])")
_MOST_WEIGHT = 10**100
_EXAMPLES = "write AA, AKs, AKo, AsKh, TT+, ATs+, QQ-88 or A9s-A6s"


class _Mention(NamedTuple):
    token: str
    combos: frozenset[str]
    weight: Fraction

    def check_overrides(self, other: "_Mention") -> None:
        if self.weight != other.weight and not self.combos < other.combos:
            both = f"{quoted(other.token)} and {quoted(self.token)}"
            raise InputError(f"{both} give {min(self.combos & other.combos)} two weights")


def read_range(text: str) -> Range:
    """The combos of positive weight.

    Programs differ on whether the first or the last mention of a combo counts. Here the narrower
    one does, as it would otherwise have been written for nothing.
    """
    if doubt := _DECIMAL_COMMA.search(text):
        raise InputError(
            f"{quoted(doubt[0])} may hold a decimal comma; write a point, or a space after it"
        )
    mentions: dict[frozenset[str], _Mention] = {}
    removed: set[str] = set()
    for token, weight in dict.fromkeys(_tokens(text)):
        hands, mark, number = re.split("([:@]|$)", token, maxsplit=1)
        if mark:
            weight = read_weight(number, token, percent=mark == "@")
        if hands.startswith("!"):
            removed |= combos_of(hands[1:])
        else:
            mention = _Mention(token, frozenset(combos_of(hands)), weight)
            mention.check_overrides(mentions.setdefault(mention.combos, mention))
    narrowest: dict[str, _Mention] = {}
    for mention in sorted(mentions.values(), key=lambda each: -len(each.combos)):
        for combo in sorted(mention.combos):
            mention.check_overrides(narrowest.get(combo, mention))
            narrowest[combo] = mention
    return {c: each.weight for c, each in narrowest.items() if each.weight and c not in removed}


def read_weight(text: str, place: str, percent: bool = False) -> Fraction:
    number = text.lower().removesuffix("%")
    if not _WEIGHT.fullmatch(number) or Fraction(number) > _MOST_WEIGHT:
        raise InputError(
            f"the weight in {quoted(place)} must be a number from 0 to 1e100, such as 0.5"
        )
    return Fraction(number) / (100 if percent or text.endswith("%") else 1)


def _tokens(text: str) -> Iterator[tuple[str, Fraction]]:
    """Each token, with the weight of the brackets around it."""
    opened, weight = "", Fraction(1)
    tidy = re.sub("[\u2010-\u2014\u2212]", "-", " ".join(re.sub("#.*", "", text).split()))
    for token in _TOKEN.findall(re.sub(" ?([-:@]) ?", r"\1", tidy)):
        if not (token.startswith("[") and token.endswith("]")):
            yield token, weight
            continue
        number = token[1:-1].strip()
        if number.startswith("/") != bool(opened):
            raise InputError(f"{quoted(token)} is out of place; write [50]AA,KK[/50]")
        opened = "" if opened else token
        weight = read_weight(number.replace(",", ".") if opened else "100", token, percent=True)
    if opened:
        raise InputError(f"{quoted(opened)} is never closed; write [50]AA,KK[/50]")


def combos_of(token: str) -> set[str]:
    """The combos of one hand, or of a run of hands."""
    if token.lower() in _EVERY_HAND:
        return set(COMBOS)
    start, mark, end = re.split("([-+]|$)", plain(token), maxsplit=1)
    high, low, suits = _hand(start, token)
    if mark == "+" and end:
        raise InputError(f"{quoted(token)} is unclear; put a comma between hands")
    if low is None:
        if mark:
            raise InputError(f"{quoted(token)} cannot be a run, as x is every rank")
        pairs = [(high, other) for other in range(len(RANKS)) if other != high]
    elif end:
        last_high, last_low, last_suits = _hand(end, token)
        if last_low is None or suits != last_suits:
            raise InputError(f"the two ends of {quoted(token)} must be of one kind")
        lows = range(min(low, last_low), max(low, last_low) + 1)
        if low - high == last_low - last_high:
            pairs = [(each - low + high, each) for each in lows]
        elif high == last_high and high not in lows:
            pairs = [(high, each) for each in lows]
        else:
            raise InputError(f"the ends of {quoted(token)} must share their top card or their gap")
    elif mark == "+" and low - high <= 1:  # pairs and connectors move both cards up
        pairs = [(high - step, low - step) for step in range(high + 1)]
    elif mark == "+":
        pairs = [(high, each) for each in range(high + 1, low + 1)]
    elif mark == "-":
        pairs = [(each if low == high else high, each) for each in range(low, len(RANKS))]
    else:
        pairs = [(high, low)]
    cards = [(RANKS[i] + one, RANKS[j] + other) for i, j in pairs for one, other in suits]
    return {combo_name(one, other) for one, other in cards if one != other}


def _hand(text: str, token: str) -> tuple[int, int | None, list[tuple[str, str]]]:
    """The places in `RANKS` of the higher card and of the lower (None for any), and their suits."""
    if not (parts := _HAND.fullmatch(text)):
        if token.endswith("%"):
            raise InputError(f"programs differ on the best {quoted(token)} of hands; list them")
        raise InputError(f"{quoted(token)} is no hand; {_EXAMPLES}")
    first, suit, second, other_suit, rank, kind = parts.groups()
    if suit:
        if text[:2] == text[2:]:
            raise InputError(f"the card {text[:2]} is used twice in {quoted(token)}")
        name = combo_name(first + suit, second + other_suit)
        return RANKS.index(name[0]), RANKS.index(name[2]), [(name[1], name[3])]
    if first == rank and kind:
        raise InputError(f"{quoted(token)} is no hand: a pair is neither suited nor offsuit")
    suits = [(a, b) for a in SUITS for b in SUITS if kind in ("", "s" if a == b else "o")]
    if rank == "x":
        return RANKS.index(first), None, suits
    high, low = sorted(map(RANKS.index, (first, rank)))
    return high, low, suits
