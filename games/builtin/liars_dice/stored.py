"""A house rule of Liar's Dice as JSON data, so that a stored one is still shown as dice."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from msgspec import Struct

from ...public.checks import check_public_game
from ...support.numbers import checked_number, fraction_text
from ...support.records import DamageError, typed
from .game import Bid, Hand, LiarsDice, Rule


class _HouseRule(Struct):
    dice: tuple[int, int]
    sides: int
    rule: Rule
    bids: list[Bid]
    worths: dict[str, list[Fraction]]  # for each face, of all hands in sorted order


def house_rule_as_data(game: LiarsDice) -> dict[str, Any] | None:
    """None if the rule changes more than `bids` and `worth`, which the data could not tell."""
    changeable = ("public_node", "hand_of", "hand_name")
    if any(getattr(type(game), name) is not getattr(LiarsDice, name) for name in changeable):
        return None
    bids = [[int(count), int(face)] for count, face in game.bids()]
    data = {"dice": list(game.dice), "sides": game.sides, "rule": game.rule, "bids": bids}
    data["worths"] = {
        str(face): [_worth_text(game, hand, face) for hand in _all_hands(game)]
        for face in sorted({face for _, face in bids})
    }
    return data if StoredHouseRule(data).fingerprint == game.fingerprint else None


def _worth_text(game: LiarsDice, hand: Hand, face: int) -> str:
    return fraction_text(checked_number(game.worth(hand, face), "a hand's worth"))


def _all_hands(game: LiarsDice) -> list[Hand]:
    return sorted({*game.dealt[0], *game.dealt[1]})


class StoredHouseRule(LiarsDice):
    def __init__(self, data: Mapping[str, Any]) -> None:
        self._stored = stored = typed(data, _HouseRule)
        super().__init__(stored.dice, stored.sides, stored.rule)
        self._position = {hand: position for position, hand in enumerate(_all_hands(self))}
        if any(len(worths) != len(self._position) for worths in stored.worths.values()):
            raise DamageError("the house rule does not give each hand one worth for a face")
        check_public_game(self)

    def bids(self) -> list[Bid]:
        return self._stored.bids

    def worth(self, hand: Hand, face: int) -> Any:
        worth = self._stored.worths[str(face)][self._position[hand]]
        return int(worth) if worth.denominator == 1 else worth
