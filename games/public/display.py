"""How a strategy over a public game's hands is laid out, in the terminal, a picture or a page."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .nodes import AnyEnding, Fold, Hands, Showdown

_BANDS = 20


class HandGroups(NamedTuple):
    """The groups in which a summary shows one player's hands."""

    names: Sequence[str]
    group_of: np.ndarray  # by hand
    # How many hands each group holds when it is full.
    capacity: np.ndarray


class Stakes(NamedTuple):
    """The chips at a decision of a betting game."""

    pot: float  # with the bets that are not yet called
    to_call: float
    stacks: tuple[float, float]  # by player
    folding: float  # the mover's payoff from the whole game, if they give up now
    sizes: Mapping[str, float]  # what each bet or raise adds to a call, in pots after that call

    @property
    def sentence(self) -> str:
        pot, first, second, to_call = (
            f"{each:,.10g}" for each in (self.pot, *self.stacks, self.to_call)
        )
        call = f", {to_call} to call" if self.to_call else ""
        return f"Pot {pot}{call}. Stacks {first} and {second}."


class HandDisplay:
    """Few hands are listed, each with its tree of moves. Many are summed up in bands."""

    # With more hands than this, a strategy is shown as a summary.
    most_listed = 40
    # Whether listed hands get a table of hands by moves, and trees only when asked.
    as_table = False
    # Where the groups make a square grid, the names of its rows, and of its columns.
    grid_axis: Sequence[str] = ()
    # What public chance deals, where the user must name it. Else its first outcome is shown.
    reveal_name: str | None = None
    # For a user who seems to have taken the wrong seat: how to tell the players apart.
    seats_text = ""

    def __init__(self, hands: tuple[Hands, Hands]) -> None:
        self.hands = hands

    @property
    def has_summary(self) -> bool:
        return any(len(each.names) > self.most_listed for each in self.hands)

    def groups(self, player: int, history: Sequence[str]) -> HandGroups:
        """Runs of neighbouring hands. In any game, only `capacity` may depend on `history`."""
        names = self.hands[player].names
        bands = np.array_split(np.arange(len(names)), min(_BANDS, len(names)))
        titles = [" to ".join(dict.fromkeys((names[band[0]], names[band[-1]]))) for band in bands]
        sizes = np.array([len(band) for band in bands])
        return HandGroups(titles, np.repeat(np.arange(len(bands)), sizes), sizes)

    def title(self, player: int, history: Sequence[str]) -> str:
        return f"Player {player + 1}, {turn_text(history)}"

    def stakes(self, history: Sequence[str]) -> Stakes | None:
        """A game that has them also has `equities` and `classes`."""
        return None

    def equities(self, player: int, history: Sequence[str], opposing: np.ndarray) -> np.ndarray:
        """Each hand's share of a showdown against these weights on the other player's hands."""
        return np.full(len(self.hands[player].names), np.nan)

    def classes(self, player: int, history: Sequence[str]) -> dict[str, np.ndarray]:
        """Kinds of hand, each with a mask of the player's hands. They may overlap."""
        return {}

    def ending_text(self, history: Sequence[str], ending: AnyEnding) -> str:
        """Who wins what, where the hands are not known."""
        if isinstance(ending, Fold) and ending.amount:
            return f"Player {1 if ending.amount > 0 else 2} wins {abs(float(ending.amount)):,.10g}."
        if isinstance(ending, Fold):
            return "It is a draw."
        if isinstance(ending, Showdown):
            lose, _, win = (f"{float(each):+,.10g}" for each in ending.amounts)
            return (
                f"Showdown: player 1 gets {win} with the stronger hand, and {lose} with the weaker."
            )
        least, most = (f"{float(f(map(f, ending.payoffs))):+,.10g}" for f in (min, max))
        return f"The hands are shown, and player 1 gets between {least} and {most}."

    def dice_in_hand(self, player: int, hand: int) -> Sequence[int]:
        """The faces that a picture draws for a hand. With none, it writes the hand's name."""
        return ()

    def dice_in_move(self, label: str) -> tuple[int, int] | None:
        """The count and the face that a picture draws for a move, in the place of its label."""
        return None


def turn_text(history: Sequence[str]) -> str:
    return f"after {' '.join(history)}" if history else "first to act"
