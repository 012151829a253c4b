"""Liar's Dice for two players: one round of bids, ended by a call."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Set
from functools import cached_property
from itertools import combinations_with_replacement, islice
from numbers import Integral
from typing import Literal, get_args

from ...definition import Number
from ...errors import InputError, TooLargeError
from ...public.game import PublicGame
from ...public.nodes import Ending, Hands, PublicDecision, PublicNode
from ...support.numbers import checked_number
from ...support.options import unknown
from .notation import CALL as CALL
from .notation import read_bids, read_dice

Rule = Literal["normal", "joker", "stairs", "joker-stairs", "openspiel"]
Hand = tuple[int, ...]
Bid = tuple[int, int]

MAX_DICE = 30
MAX_BIDS = 600
MAX_HANDS = 60_000

_WORTH = {
    "normal": "its dice of that face",
    "joker": "its dice of that face, plus its ones",
    "stairs": "k + 1 if its k dice came as 1, 2, ..., k in that order, else its dice of that face",
    "joker-stairs": "k + 1 if its k dice are 1 to k, else its dice of that face plus its ones",
    "openspiel": "its dice of that face, plus its dice of the top face",
}


class LiarsDice(PublicGame):
    """A public state is (the player to move, the last bid's position or -1, whether it was called).

    For a house rule, subclass this and override `worth`, `bids` or both. They may use `dice`,
    `sides`, `rule` and `super()`. The game stays in the public form, and so stays as fast.
    """

    root = (0, -1, False)
    dice: tuple[int, int]
    sides: int
    rule: Rule
    dealt: tuple[list[Hand], list[Hand]]

    def __init__(
        self, dice: tuple[int, int] | str = (1, 1), sides: int = 6, rule: Rule = "normal"
    ) -> None:
        dice = _counts(dice)
        if not isinstance(sides, Integral):
            raise InputError(f"liars-dice: sides must be a whole number, not {sides!r}")
        if rule not in get_args(Rule):
            raise InputError(unknown("rule of liars-dice", rule, get_args(Rule)))
        self.dice, self.sides, self.rule = dice, int(sides), rule
        self.builtin = type(self) is LiarsDice
        kind = "liars-dice" if self.builtin else type(self).__name__
        self.name = f"{kind}:{dice[0]}v{dice[1]},sides={sides},rule={rule}"
        self._check_size()
        first, second = (self._weighted_hands(count) for count in dice)
        self.dealt = (list(first), list(second))
        self.hands = (
            Hands([_name(hand) for hand in first], list(first.values())),
            Hands([_name(hand) for hand in second], list(second.values())),
        )
        self._classes: dict[int, tuple[tuple[list[Number], tuple[int, ...]], ...]] = {}
        usual_worth, usual_bids = (
            type(self).worth is LiarsDice.worth,
            type(self).bids is LiarsDice.bids,
        )
        worth = _WORTH[rule] if usual_worth else "what the house rule says"
        self.rules = (
            f"The players roll {dice[0]} and {dice[1]} dice with {sides} sides, in secret. "
            "Player 1 bids a count of a face; then each in turn raises the bid or calls it. On a "
            "call the bidder wins 1 if the two hands together are worth the count, and loses 1 if "
            f"not. For a face, a hand is worth {worth}."
        ) + ("" if usual_bids else " A house rule says which bids exist, and their order.")

    def bids(self) -> list[Bid]:
        """Every `(count, face)` that may be bid, from lowest to highest."""
        most = sum(self.dice) * (2 if "stairs" in self.rule else 1)
        lowest_face = 1 if self.rule in ("normal", "openspiel") else 2
        faces = range(lowest_face, self.sides + 1)
        return [(count, face) for count in range(1, most + 1) for face in faces]

    def worth(self, hand: Hand, face: int) -> int:
        """How many of `face` a hand counts as. Its dice are sorted: see `hand_of`."""
        if "stairs" in self.rule and _is_stair(hand):
            return len(hand) + 1
        wild = {"joker": 1, "joker-stairs": 1, "openspiel": self.sides}.get(self.rule)
        return sum(die in (face, wild) for die in hand)

    def hand_of(self, roll: Hand) -> Hand:
        """The hand that dice make, given in the order in which they were rolled."""
        hand = tuple(sorted(roll))
        if self.rule == "stairs" and _is_stair(hand) and roll != hand:
            return hand[::-1]
        return hand

    def hand_name(self, text: str) -> str:
        if not re.fullmatch(r"[0-9]{1,4}(\s*,\s*[0-9]{1,4})*", text):
            return text
        return _name(self.hand_of(tuple(map(int, text.split(",")))))

    def read_history(self, text: str) -> list[str]:
        return super().read_history(" ".join(read_bids(text)))

    def find_hand(self, player: int, text: str) -> int | None:
        return super().find_hand(player, read_dice(text, self.sides))

    def public_node(self, state: tuple[int, int, bool]) -> PublicNode:
        player, last, called = state
        if called:
            return self._showdown(bidder=player, bid=self._bids[last])
        labels = self._labels
        moves = {labels[bid]: (1 - player, bid, False) for bid in range(last + 1, len(labels))}
        if last < 0:
            return PublicDecision(player, moves, default=labels[0])
        return PublicDecision(player, {**moves, CALL: (1 - player, last, True)}, default=CALL)

    @cached_property
    def _bids(self) -> list[Bid]:
        given = self.bids()
        if not isinstance(given, Iterable) or isinstance(given, Set):
            raise InputError(f"{self.name}: bids() must return a list, from lowest to highest")
        bids: list[Bid] = []
        for bid in islice(given, MAX_BIDS + 1):
            if not _is_pair(bid):
                raise InputError(
                    f"{self.name}: a bid is (count, face) in whole numbers, not {bid!r}"
                )
            if (bid := (int(bid[0]), int(bid[1]))) in bids:
                raise InputError(f"{self.name}: bids() lists {bid} twice")
            bids.append(bid)
        if not bids:
            raise InputError(f"{self.name}: there must be at least one bid")
        if len(bids) > MAX_BIDS:
            raise TooLargeError(f"{self.name} has more than the limit of {MAX_BIDS} bids")
        return bids

    @cached_property
    def _labels(self) -> list[str]:
        return [f"{count}x{face}" for count, face in self._bids]

    def _showdown(self, bidder: int, bid: Bid) -> Ending:
        count, face = bid
        if face not in self._classes:
            self._classes[face] = tuple(self._by_worth(hands, face) for hands in self.dealt)
        (first_worths, first), (second_worths, second) = self._classes[face]
        if_true = 1 if bidder == 0 else -1
        payoffs = [
            [if_true if mine + theirs >= count else -if_true for theirs in second_worths]
            for mine in first_worths
        ]
        return Ending((first, second), payoffs)

    def _by_worth(self, hands: list[Hand], face: int) -> tuple[list[Number], tuple[int, ...]]:
        """The different worths that hands have for a face, and each hand's position among them."""
        worths = [
            checked_number(self.worth(hand, face), f"worth({hand}, {face})") for hand in hands
        ]
        positions = {worth: position for position, worth in enumerate(sorted(set(worths)))}
        return list(positions), tuple(positions[worth] for worth in worths)

    def _weighted_hands(self, count: int) -> dict[Hand, int]:
        """Each hand, with the number of rolls that make it."""
        weights = {}
        for hand in combinations_with_replacement(range(1, self.sides + 1), count):
            rolls = math.factorial(count) // math.prod(map(math.factorial, Counter(hand).values()))
            if self.rule == "stairs" and _is_stair(hand) and count > 1:
                weights[hand], weights[hand[::-1]] = 1, rolls - 1
            else:
                weights[hand] = rolls
        return weights

    def _check_size(self) -> None:
        fewest_sides = 1 if self.rule in ("normal", "openspiel") else 2
        if min(self.dice) < 1:
            raise InputError(f"{self.name}: each player needs at least one die")
        if self.sides < fewest_sides:
            raise InputError(f"{self.name}: under this rule, sides must be at least {fewest_sides}")
        if max(self.dice) > MAX_DICE or sum(self.dice) * self.sides > MAX_BIDS:
            raise TooLargeError(
                f"{self.name} is past the limits of {MAX_DICE} dice a player and {MAX_BIDS} bids"
            )
        if (hands := math.comb(max(self.dice) + self.sides - 1, max(self.dice))) > MAX_HANDS:
            raise TooLargeError(f"{self.name} has {hands:,} hands; the limit is {MAX_HANDS:,}")


def _is_pair(value: object) -> bool:
    return (
        isinstance(value, tuple | list)
        and len(value) == 2
        and all(isinstance(each, Integral) for each in value)
    )


def _counts(dice: tuple[int, int] | str) -> tuple[int, int]:
    if isinstance(dice, str):
        if counts := re.fullmatch(r"([0-9]{1,9})v([0-9]{1,9})", dice.lower()):
            return int(counts[1]), int(counts[2])
    elif _is_pair(dice):
        return int(dice[0]), int(dice[1])
    raise InputError(
        f"liars-dice: give the dice as in '2v1' and other options as in 'rule=joker', not {dice!r}"
    )


def _is_stair(hand: Hand) -> bool:
    return hand == tuple(range(1, len(hand) + 1))


def _name(hand: Hand) -> str:
    return ",".join(map(str, hand))


def load(dice: str = "1v1", sides: int = 6, rule: Rule = "normal") -> LiarsDice:
    """Liar's Dice: one round of bids on two hidden hands."""
    return LiarsDice(dice, sides, rule)
