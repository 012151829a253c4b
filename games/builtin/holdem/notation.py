"""Hold'em as its players type it: `x b50 c 10H b75%`, `KsAs`, and ranges for several hands."""

import re
from collections.abc import Sequence

from nashcheck.support.errors import InputError

from ...public.graph import PublicGraph
from ...public.notation import PublicNotation
from .betting_tree import BettingTree
from .cards import DECK, board_after, combo_name, off_the_board, plain, read_cards
from .ranges import read_range

_MOVES = {"x": "check", "c": "call", "f": "fold", "b": "bet", "r": "raise", "a": "allin"}
_SHORT_MOVE = re.compile(r"\b[xcfbra](?=[\d.]*%?(?:[\s,:>/-]|$))")


class HoldemNotation(PublicNotation):
    def __init__(self, graph: PublicGraph, board: Sequence[str], tree: BettingTree) -> None:
        super().__init__(graph)
        self._board, self._tree = board, tree

    def spelled_out(self, moves: str) -> str:
        """From `x b50 c`, `bet 50`, `raise to 150` or `all-in`."""
        tidy = _SHORT_MOVE.sub(lambda short: _MOVES[short[0]], moves.lower())
        return re.sub(r"(?<=bet)\s+|(?<=raise)\s+(to\s+)?|(?<=\ball)[- ]", "", tidy)

    def labels_in(self, text: str) -> list[str]:
        """Those of the moves and cards that a user has typed, whether or not they can be played."""
        words = re.split(r"[\s,:>/-]+", self.spelled_out(text))
        return [plain(word) if plain(word) in DECK else word for word in words]

    def read_history(self, text: str) -> list[str]:
        labels = self.labels_in(text)
        if dealt := [label for label in labels if label in self._board]:
            raise InputError(f"{dealt[0]} is on the board already, so it cannot be dealt")
        history: list[str] = []
        for word in filter(None, labels):
            history.append(self._label(word, text, history))
            self.graph.follow(history)
        return history

    def sized_move(self, text: str, history: Sequence[str]) -> str:
        words = self.labels_in(text)
        return (
            self._label(words[0], text, history)
            if len(words) == 1 and words[0] not in DECK
            else text
        )

    def _label(self, word: str, typed: str, history: Sequence[str]) -> str:
        """A move's own label, written in full, always means that move."""
        in_full = re.search(rf"\b{re.escape(word)}(?![\d.%])", typed.lower())
        if in_full and word in self.graph.labels_after(history):
            return word
        return self._tree.label_for(word, history)

    def hand_name(self, text: str) -> str:
        try:
            cards = read_cards(text)
        except InputError:
            return text
        return combo_name(*cards) if len(cards) == 2 else text

    def find_hands(
        self, players: Sequence[int], text: str, history: Sequence[str]
    ) -> dict[int, list[int]]:
        """`text` is a range."""
        wanted = off_the_board(read_range(self.hand_name(text)), board_after(self._board, history))
        found = {}
        for player in players:
            names = self.graph.hands[player].names
            if combos := [hand for hand, name in enumerate(names) if name in wanted]:
                found[player] = combos
        if not found:
            whose = "either player's" if len(players) == 2 else f"player {players[0] + 1}'s"
            raise InputError(f"no combo of {text!r} is in {whose} range on this board")
        return found
