"""Moves and hands as people type them: `2x5`, `2 5s`, `two fives`, `3 aces`, `liar`, `3 5`."""

import re
from collections.abc import Sequence
from typing import Protocol

from nashcheck.support.errors import InputError, located
from nashcheck.support.numbers import Number

from ...public.graph import PublicGraph
from ...public.notation import PublicNotation
from .rules import Bid, Hand

CALL = "call"
DIE_FACES = "⚀⚁⚂⚃⚄⚅"

_CALLS = ("call", "liar", "lie", "bluff", "challenge", "dudo", "snyd")
_WORDS = (
    *("one", "two", "three", "four", "five", "six"),
    *("seven", "eight", "nine", "ten", "eleven", "twelve"),
)
_NUMBERS = {word: str(number) for number, word in enumerate(_WORDS, 1)} | {"a": "1", "an": "1"}
_NUMBER = rf"[0-9]{{1,4}}|{'|'.join(_NUMBERS)}"
_FACES = {"ace": "1", "deuce": "2", "trey": "3"}
_MOVE = re.compile(
    rf"(?P<call>{'|'.join(_CALLS)})\b"
    rf"|(?P<count>{_NUMBER})(?:\s*[x*\u00d7]\s*|[\s-]+)(?P<face>{_NUMBER}|{'|'.join(_FACES)})"
    r"(?:['\u2019]?e?s)?\b"
    r"|(?P<joined>[0-9]{2})\b"
)
_BETWEEN = re.compile(r"[\s,;.!>]*")
_PIPS_AS_DIGITS = {ord(face): f" {number} " for number, face in enumerate(DIE_FACES, 1)}


def bid_label(bid: Bid) -> str:
    return f"{bid[0]}x{bid[1]}"


def dice_name(hand: Hand) -> str:
    return ",".join(map(str, hand))


def bids_text(bids: Sequence[Bid]) -> str:
    """The bids in their order, with a run of faces as `1x2 to 1x6`."""
    runs: list[list[Bid]] = []
    for count, face in bids:
        if not runs or runs[-1][-1] != (count, face - 1):
            runs.append([])
        runs[-1].append((count, face))
    return ", ".join(" to ".join(map(bid_label, sorted({run[0], run[-1]}))) for run in runs)


def order_text(bids: Sequence[Bid]) -> str:
    counts, faces = (max(each) - min(each) + 1 for each in zip(*bids, strict=True))
    span = f"from {bid_label(bids[0])} to {bid_label(bids[-1])}"
    if len(bids) == counts * faces:
        if list(bids) == sorted(bids):
            return f"Bids rise by count, then by face, {span}."
        if list(bids) == sorted(bids, key=lambda bid: bid[::-1]):
            return f"Bids rise by face, then by count, {span}."
    return f"Bids rise in this order: {bids_text(bids)}."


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
            labels.append(
                "x".join(str(int((_NUMBERS | _FACES).get(word, word))) for word in numbers)
            )
        plain = plain[move.end() :]
    return labels


def read_dice(text: str, sides: int) -> str:
    """Dice as typed, with commas between them."""
    dice = re.split(r"(?:[\s,;+&-]|and)+", text.translate(_PIPS_AS_DIGITS).strip())
    return ",".join(dice[0] if len(dice) == 1 and sides < 10 else dice)


class _DiceGame(Protocol):
    """What the notation asks of `LiarsDice`, where a house rule may have changed the answers."""

    sides: int
    dealt: tuple[list[Hand], list[Hand]]

    @property
    def rules(self) -> str: ...

    def bids(self) -> list[Bid]: ...

    def hand_of(self, roll: Hand) -> Hand: ...

    def last_call(
        self, history: Sequence[str], hands: Sequence[int]
    ) -> tuple[int, Bid, Number]: ...


class DiceNotation(PublicNotation):
    def __init__(self, graph: PublicGraph, game: _DiceGame) -> None:
        super().__init__(graph)
        self._game = game

    def read_history(self, text: str) -> list[str]:
        history = read_bids(text)
        for step, label in enumerate(history):
            before = history[:step]
            if CALL in before:
                raise InputError(f"{label} comes after the call, which ends the round.")
            with located(f"after {' '.join(before)}" if before else "at the start"):
                self.read_move(label, self.graph.labels_after(before))
        return history

    def hand_name(self, text: str) -> str:
        if not re.fullmatch(r"[0-9]{1,4}(\s*,\s*[0-9]{1,4})*", text):
            return text
        return dice_name(self._game.hand_of(tuple(map(int, text.split(",")))))

    def find_hand(self, player: int, text: str) -> int | None:
        return super().find_hand(player, read_dice(text, self._game.sides))

    def hand_text(self, player: int, hand: int, symbols: bool) -> str:
        """Die faces are small in most fonts, so the numbers stand beside them."""
        name = super().hand_text(player, hand, symbols)
        if not symbols or self._game.sides > len(DIE_FACES):
            return name
        faces = [DIE_FACES[die - 1] for die in self._game.dealt[player][hand]]
        return " ".join([*faces, name])

    def read_move(self, text: str, moves: Sequence[str]) -> str:
        labels, bids = read_bids(text), self._game.bids()
        if len(labels) != 1:
            raise InputError("Make one move, such as 2x5 or liar.")
        if (label := labels[0]) in moves:
            return label
        if label == CALL:
            raise InputError("There is no bid to call yet.")
        if label not in map(bid_label, bids):
            raise InputError(f"{label} cannot be bid here. {order_text(bids)}")
        if CALL not in moves:
            raise InputError(f"{label} may not open a round.")
        raise InputError(f"{label} does not raise the bid. {order_text(bids)}")

    def moves_prompt(self, moves: Sequence[str]) -> str:
        bids = [move for move in moves if move != CALL]
        if not bids:
            return "liar"
        raises = f"{bids[0]} to {bids[-1]}" if len(bids) > 2 else ", ".join(bids)
        return f"{raises}, or liar" if CALL in moves else raises

    def moves_help(self, moves: Sequence[str]) -> list[str]:
        how = "Bid a count and a face, as in 2x5, '2 5s' or 'two fives'. Say liar to call."
        return [how, self._game.rules]

    def ending_remarks(self, history: Sequence[str], hands: Sequence[int]) -> list[str]:
        _, (count, face), worth = self._game.last_call(history, hands)
        truth = "true" if worth >= count else "false"
        return [f"Together the hands are worth {worth}x{face}, so {history[-2]} was {truth}."]
