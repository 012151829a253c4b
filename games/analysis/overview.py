"""Which table and which trees show a profile, from one history on."""

from collections.abc import Mapping

from ..builtin.liars_dice.game import LiarsDice
from ..errors import InputError
from ..game import Game
from ..strategy import Profile
from .move_table import MoveTable, move_table
from .strategy_tree import StrategyTree, strategy_tree


class Overview:
    """For one player or both, and one hand or all. It reads the user's words before any solving."""

    def __init__(self, game: Game, after: str, player: int | None, hand: str | None) -> None:
        self._game, self._hand_text = game, hand
        self.history = game.read_history(after)
        seats = [0, 1] if player is None else [player]
        self.hands: Mapping[int, int | str | None]
        self.hands = dict.fromkeys(seats) if hand is None else game.find_hands(seats, hand)
        self.mover = game.mover_after(self.history)

    @property
    def table_hand(self) -> int | None:
        """The one hand that the table is for, if any."""
        held = None if self.mover is None else self.hands.get(self.mover)
        return held if isinstance(held, int) else None

    def parts(
        self, profile: Profile, depth: int | None, least: float, detailed: bool, only_trees: bool
    ) -> tuple[MoveTable | None, dict[int, StrategyTree]]:
        """Liar's Dice gets the mover's table, and their tree if `detailed`. Others get trees."""
        table, hands = None, self.hands
        if isinstance(self._game, LiarsDice) and self.mover in hands and not only_trees:
            table = move_table(profile, self.history, self.table_hand)
            hands = {table.player: hands[table.player]} if detailed else {}
        trees = {
            seat: strategy_tree(profile[seat], self.history, hand, depth, least)
            for seat, hand in hands.items()
        }
        if self._hand_text is not None and not any(each.choices for each in trees.values()):
            raise InputError(f"no decision here fits --hand {self._hand_text!r}")
        return table, trees

    def check_drawable(self) -> None:
        if not self._game.names_of_hands(0):
            raise InputError(f"--picture draws hands by moves, and {self._game.name} has no hands")
        if self.mover not in self.hands:
            whose = "neither player" if self.mover is None else f"player {self.mover + 1}"
            raise InputError(
                f"--picture draws whoever is to move, and {whose} moves here; see --after"
            )
