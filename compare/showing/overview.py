"""What shows a profile from one history on. For any game, that is a tree for each player."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from nashcheck.games.game import Game
from nashcheck.solvers.advice.adviser import Adviser
from nashcheck.support.errors import InputError

from .move_table import MoveTable
from .strategy_tree import Choice, StrategyTree, strategy_tree
from .summary import Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Detail(NamedTuple):
    """How much of each player's tree is wanted."""

    depth: int | None
    least_probability: float
    # Whether the user asked for something that a table does not show.
    beside_table: bool
    only_trees: bool
    # Whether the reader can be shown more than ASCII.
    symbols: bool


class Contents(NamedTuple):
    summaries: list[Summary]
    table: MoveTable | None
    trees: dict[int, StrategyTree]


class Overview:
    """For one player or both, and one hand or all. It reads the user's words before any solving.

    In a game without hands, `hand` is text that an infoset's name must hold.
    """

    def __init__(self, game: Game, after: str, player: int | None, hand: str | None) -> None:
        self._game, self._hand_text = game, hand
        self.history = game.notation.read_history(after)
        self.players = [0, 1] if player is None else [player]
        # For each player, the positions of the hands that were asked for.
        self.chosen_hands: dict[int, list[int]] = {}
        # Where what is shown may not be what the user meant.
        self.notes: list[str] = []

    def is_chosen(self, player: int, infoset: str) -> bool:
        """Whether an infoset goes with the hand that was asked for, if any was."""
        return self._hand_text is None or self._hand_text in infoset

    def check_somebody_moves(self) -> None:
        """Refuses a history after which there is nothing to show."""

    def check_drawable(self, whole_tree: bool) -> None:
        from nashcheck.games.display.tree_figure import check_tree_size  # matplotlib loads slowly

        check_tree_size(self._game)

    def figure(self, adviser: Adviser, whole_tree: bool) -> "Figure":
        return self._game.draw(adviser.profile)

    def contents(self, adviser: Adviser, detail: Detail) -> Contents:
        hands = dict.fromkeys(self.players, self._hand_text)
        return Contents([], None, self._trees(adviser, hands, detail))

    def _trees(
        self, adviser: Adviser, hands: Mapping[int, int | str | None], detail: Detail
    ) -> dict[int, StrategyTree]:
        trees = {
            player: self._tree(adviser, player, hand, detail) for player, hand in hands.items()
        }
        if self._hand_text is not None and not any(each.choices for each in trees.values()):
            raise InputError(f"no decision here fits --hand {self._hand_text!r}")
        for player in trees.keys() & self._game.locks.keys():
            for choice in trees[player].walk():
                choice.locked = not choice.left_out and self._is_locked(adviser, player, choice)
        return trees

    def _is_locked(self, adviser: Adviser, player: int, choice: Choice) -> bool:
        return choice.infoset in self._game.locks[player].mixes

    def _tree(
        self, adviser: Adviser, player: int, hand: int | str | None, detail: Detail
    ) -> StrategyTree:
        least = detail.least_probability
        return strategy_tree(adviser, player, self.history, hand, detail.depth, least)
