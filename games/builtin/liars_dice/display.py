"""Liar's Dice is shown as a table of hands by bids, and drawn with its dice."""

from ...public.display import HandDisplay
from ...public.nodes import Hands
from .notation import CALL
from .rules import Bid, Hand


class DiceDisplay(HandDisplay):
    most_listed = 300  # The rows of a table are easy to scan.
    as_table = True
    seats_text = "Player 1 opens, and their dice are named first."

    def __init__(self, hands: tuple[Hands, Hands], dealt: tuple[list[Hand], list[Hand]]) -> None:
        super().__init__(hands)
        self._dealt = dealt

    def dice_in_hand(self, player: int, hand: int) -> Hand:
        return self._dealt[player][hand]

    def dice_in_move(self, label: str) -> Bid | None:
        if label == CALL:
            return None
        count, face = label.split("x")
        return int(count), int(face)
