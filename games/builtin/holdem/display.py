"""Hold'em is shown as its players know it: in the 13 x 13 grid."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from ...public.display import HandDisplay, HandGroups, Stakes, turn_text
from ...public.nodes import AnyEnding, Fold
from ...public.streets.game import StreetGame
from .betting_tree import BettingTree
from .cards import COMBOS, GRID, RANKS, board_after, cell_of, off_the_board
from .equity import equities
from .hand_classes import DRAWS, MADE, classes_of
from .keys import PLAYERS


class RangeGrid(HandDisplay):
    most_listed = 0
    grid_axis = RANKS

    def __init__(self, game: StreetGame, board: Sequence[str], tree: BettingTree) -> None:
        super().__init__(game.hands)
        self._game, self._board, self._tree = game, board, tree
        self.reveal_name = "turn or river card" if len(board) == 3 else "river card"

    def groups(self, player: int, history: Sequence[str]) -> HandGroups:
        combos, board = tuple(self.hands[player].names), tuple(board_after(self._board, history))
        return HandGroups(GRID, _cells_of(combos), _combos_left(board))

    def title(self, player: int, history: Sequence[str]) -> str:
        board = " ".join(board_after(self._board, history))
        return f"Player {player + 1} ({PLAYERS[player]}), {turn_text(history)}, on {board}"

    def stakes(self, history: Sequence[str]) -> Stakes:
        return self._tree.stakes(history)

    def equities(self, player: int, history: Sequence[str], opposing: np.ndarray) -> np.ndarray:
        return equities(self._game, player, board_after((), history), opposing)

    def classes(self, player: int, history: Sequence[str]) -> dict[str, np.ndarray]:
        return _classes(tuple(self.hands[player].names), tuple(board_after(self._board, history)))

    def ending_text(self, history: Sequence[str], ending: AnyEnding) -> str:
        pot = f"the pot of {self._tree.pot_at_end(history):,.10g}"
        if not isinstance(ending, Fold):
            return f"Showdown: the better hand wins {pot}, and equal hands split it."
        folder = self._tree.state_after(history).player
        winner = f"player {2 - folder} ({PLAYERS[1 - folder]})"
        return f"Player {folder + 1} folds, and {winner} wins {pot}."


@lru_cache(maxsize=256)
def _classes(combos: tuple[str, ...], board: tuple[str, ...]) -> dict[str, np.ndarray]:
    left = set(off_the_board(set(combos), board))
    found = [classes_of(combo, board) if combo in left else [] for combo in combos]
    return {name: np.array([name in each for each in found]) for name in (*MADE, *DRAWS)}


@cache
def _cells_of(combos: tuple[str, ...]) -> np.ndarray:
    return np.array([GRID.index(cell_of(combo)) for combo in combos])


@cache
def _combos_left(board: tuple[str, ...]) -> np.ndarray:
    """How many combos of each cell hold no card of the board."""
    left = Counter(map(cell_of, off_the_board(set(COMBOS), board)))
    return np.array([left[cell] for cell in GRID])
