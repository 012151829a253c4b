"""The pieces from which a game in the public form is written. Labels hold no space or `|`."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ..definition import Number


@dataclass(frozen=True)
class Hands:
    """One player's possible hands. A deal's chance is in proportion to its two hands' weights."""

    names: Sequence[str]
    weights: Sequence[int]


@dataclass(frozen=True)
class PublicDecision:
    """A player moves in the open.

    A sparse strategy plays `default` wherever it says nothing, so that move should end the game
    where one does (call, fold).
    """

    player: int
    moves: Mapping[str, Hashable]
    default: str


@dataclass(frozen=True)
class Reveal:
    """An outcome of public chance. `probability` is its chance, given hands that allow it."""

    label: str
    probability: Fraction
    state: Hashable
    excludes: tuple[frozenset[int], frozenset[int]] = (frozenset(), frozenset())


@dataclass(frozen=True)
class PublicChance:
    outcomes: Sequence[Reveal]


@dataclass(frozen=True)
class Ending:
    """A showdown or a fold: hands `g` and `h` pay `payoffs[classes[0][g]][classes[1][h]]`.

    Summing the opponent's reach by class makes an ending cost time linear in the hands.
    """

    classes: tuple[tuple[int, ...], tuple[int, ...]]
    payoffs: Sequence[Sequence[Number]]

    def payoff(self, first: int, second: int) -> Number:
        """What the first player wins when the hands at these positions meet."""
        return self.payoffs[self.classes[0][first]][self.classes[1][second]]


PublicNode = PublicDecision | PublicChance | Ending
