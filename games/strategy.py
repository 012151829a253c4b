"""A behaviour strategy. Each form of game stores it in its own way."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from nashcheck.support.errors import InputError, PolicyError
from nashcheck.support.numbers import (
    Number,
    checked_number,
    exact_array,
    filled,
    is_exact,
    to_fraction,
)
from nashcheck.support.options import unknown

from .game import Game

# Floats may miss 1 by this much, and then stand for the mix that is in proportion to them.
SUM_TOLERANCE = 1e-9
# A player's own moves lead to a turn if they do so with more than this chance.
LEAST_REACHED = 1e-9

Mix = dict[str, Number]
# A mix as users give it: by action label, or one probability for each action in order.
GivenMix = Mapping[str, Any] | Sequence[Any]


class Turn(NamedTuple):
    """One of a player's decisions."""

    infoset: str
    # What the player has seen since their last move; in a `Tree`, the infoset's name.
    seen: str
    # In a public game, the hand's position.
    hand: int | None = None
    # False where the player's own earlier moves never lead here.
    reached: bool = True


class Strategy(ABC):
    """One player's mix at every infoset. `probabilities` holds floats, or is an exact array."""

    game: Game
    player: int
    probabilities: np.ndarray

    @abstractmethod
    def mix(self, infoset: str) -> Mix:
        """The probability of each action at the infoset of this name."""

    @abstractmethod
    def mixes(self) -> Iterator[tuple[str, Mix]]:
        """Each stored infoset with its mix. At any other, a sparse strategy plays the default."""

    @abstractmethod
    def first_turns(self, history: Sequence[str], hand: int | str | None) -> list[Turn]:
        """The player's first decisions from `history` on, with any hand or with one.

        That is a position among their hands or, in a game without, text in an infoset's name.
        """

    @abstractmethod
    def turns_after(self, infoset: str, hand: int | None, move: str) -> list[Turn]:
        """The player's next decisions after a move at one of their turns."""

    @abstractmethod
    def reach_of_infosets(self, opposing: Any) -> tuple[np.ndarray, np.ndarray]:
        """For each of `mixes`, the chance that play gets there, and the player's own part in it."""

    @property
    def sparse(self) -> bool:
        """Whether it leaves some infoset to the default move."""
        return False

    def departures(self) -> Iterator[tuple[str, Mix]]:
        """The mixes that one must list if every other infoset gets the default move."""
        return self.mixes()

    @property
    def index_arrays(self) -> dict[str, np.ndarray]:
        """What `Form.strategy_from_arrays` needs, besides `probabilities`, to make this again."""
        return {}

    @property
    def size(self) -> int:
        """That of `probabilities`, which a compact strategy need not make for this."""
        return self.probabilities.size

    @property
    def compact_arrays(self) -> dict[str, np.ndarray]:
        """Any arrays that are stored in place of `probabilities`. They can never change."""
        return {}

    @property
    def exact(self) -> bool:
        return is_exact(self.probabilities)

    def _plain(self, numbers: np.ndarray) -> list[Number]:
        return [to_fraction(number) for number in numbers] if self.exact else numbers.tolist()


Profile = tuple[Strategy, Strategy]


def checked_player(player: Any) -> int:
    if player not in (0, 1):
        raise InputError(f"the player must be 0 or 1, not {player!r}")
    return int(player)


def misfit(player: int) -> PolicyError:
    return PolicyError(f"player {player + 1}'s strategy does not fit the game")


def turns_named(turns: list[Turn], text: int | str | None) -> list[Turn]:
    """In a game without hands: the turns of this name, or else those whose name holds it."""
    if text is None:
        return turns
    named = [turn for turn in turns if text in (turn.infoset, turn.seen)]
    return named or [turn for turn in turns if str(text) in turn.infoset]


def by_position(infoset: str, mix: GivenMix, actions: Sequence[str]) -> dict[int, Number]:
    """The probabilities given, each under its action's position."""
    if isinstance(mix, Mapping):
        try:
            given = {actions.index(str(label)): p for label, p in mix.items()}
        except ValueError:
            label = next(str(label) for label in mix if str(label) not in actions)
            message = unknown("action", label, actions)
            raise PolicyError(f"at infoset {infoset!r}: {message}") from None
    elif isinstance(mix, Sequence | np.ndarray) and len(mix) == len(actions):
        given = dict(enumerate(mix))
    else:
        raise PolicyError(f"infoset {infoset!r} needs a probability for each of {list(actions)}")
    for position, p in given.items():
        if not (type(p) is float and 0 <= p <= 1):
            given[position] = checked_number(p, f"a probability at infoset {infoset!r}")
    return given


def uniform_except(widths: np.ndarray, places: list[int], given: list[Number]) -> np.ndarray:
    """The probabilities `1 / widths`, or 0 for a width of 0, except `given` at flat `places`."""
    exact = not any(isinstance(p, float) for p in given)
    shares = filled(int(widths.max(initial=0)), 1, exact) / np.arange(1, widths.max(initial=0) + 1)
    probabilities = np.append(filled(1, 0, exact), shares)[widths]
    probabilities.flat[places] = exact_array(given) if exact else np.array(given, dtype=np.float64)
    return probabilities
