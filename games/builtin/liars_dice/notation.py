"""Moves and hands as people type them: `2x5`, `2 5s`, `two fives`, `liar`, `3 5`."""

import re

from ...errors import InputError
from ...public.game import PublicGame
from .game import CALL, LiarsDice

DIE_FACES = "⚀⚁⚂⚃⚄⚅"

_CALLS = ("call", "liar", "lie", "bluff", "challenge", "dudo", "snyd")
_WORDS = (
    *("one", "two", "three", "four", "five", "six"),
    *("seven", "eight", "nine", "ten", "eleven", "twelve"),
)
_NUMBERS = {word: str(number) for number, word in enumerate(_WORDS, 1)} | {"a": "1", "an": "1"}
_NUMBER = rf"[0-9]{{1,4}}|{'|'.join(_NUMBERS)}"
_MOVE = re.compile(
    rf"(?P<call>{'|'.join(_CALLS)})\b"
    rf"|(?P<count>{_NUMBER})(?:\s*[x*\u00d7]\s*|[\s-]+)(?P<face>{_NUMBER})(?:['\u2019]?e?s)?\b"
    r"|(?P<joined>[0-9]{2})\b"
)
_BETWEEN = re.compile(r"[\s,;.!>]*")
_PIPS_AS_DIGITS = {ord(face): f" {number} " for number, face in enumerate(DIE_FACES, 1)}


def read_bids(text: str) -> list[str]:
    """The labels of the Liar's Dice moves in `text`, whether or not they are legal."""
    plain, labels = text.lower().translate(_PIPS_AS_DIGITS), []
    while plain := plain[_BETWEEN.match(plain).end() :]:  # type: ignore[union-attr]
        if not (move := _MOVE.match(plain)):
            raise InputError(f"{text.strip()!r} is not like 2x5, '2 5s', 'two fives' or 'liar'")
        if move["call"]:
            labels.append(CALL)
        else:
            numbers = move["joined"] or (move["count"], move["face"])
            labels.append("x".join(str(int(_NUMBERS.get(word, word))) for word in numbers))
        plain = plain[move.end() :]
    return labels


def read_history(game: PublicGame, text: str) -> list[str]:
    if isinstance(game, LiarsDice):
        return read_bids(text)
    return text.replace(",", " ").split()


def find_hand(game: PublicGame, player: int, text: str) -> int | None:
    """The position of the hand that `text` means, or None if the player has no such hand."""
    names = list(game.hands[player].names)
    if isinstance(game, LiarsDice):
        dice = re.split(r"(?:[\s,;+&-]|and)+", text.translate(_PIPS_AS_DIGITS).strip())
        if len(dice) == 1 and game.sides < 10:
            dice = list(dice[0])
        text = ",".join(dice)
    name = game.hand_name(text.strip())
    if name not in names:
        names, name = [each.lower() for each in names], name.lower()
    return names.index(name) if name in names else None
