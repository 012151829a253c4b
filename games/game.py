"""What every loaded game offers, whatever its form."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, singledispatch
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

from nashcheck.support.document.display import Displayed, figure_of
from nashcheck.support.numbers import Number

from .definition import Node
from .lock import Lock
from .notation import Notation

# The most nodes that a game may have where it is flattened to a tree, unless the user raises it.
MAX_NODES = 5_000_000
# A dense strategy in a public game is limited to this many times `max_nodes` sequences.
SEQUENCES_PER_NODE = 4


@dataclass(frozen=True)
class Size:
    """The counts that decide what a game costs. They may be far past 2^64."""

    nodes: int
    terminals: int
    infosets: tuple[int, int]
    sequences: tuple[int, int]

    @property
    def lp_rows(self) -> int:
        return self.sequences[1] + self.infosets[0] + 1

    @property
    def lp_columns(self) -> int:
        return self.sequences[0] + self.infosets[1] + 1


class Unit(NamedTuple):
    """What a game's players measure payoffs by."""

    name: str  # as it follows "0.1% of"
    size: float


class OwnPolicy(NamedTuple):
    """Strategies from a kind of file that only their game can read."""

    game: "Game"  # which the file may have changed, as by bringing its own tree
    profile: Any
    # The gap that the program which wrote it was asked for, if that is known.
    gap: float | None
    notes: list[str]


def count_text(count: int) -> str:
    """A count in full while it is readable, and by its power of ten after that."""
    if count < 10**12:
        return f"{count:,}"
    power = int(math.log10(count))
    return f"{count / 10**power:.1f}e{power}"


class Game(Displayed, ABC):
    """A checked game, as `load_game` returns it. Each direct subclass is a form: see `forms/`."""

    form_name: ClassVar[str]
    name: str = "game"
    rules: str = ""
    # True where `load_game(name)` makes this game again from nothing but the name.
    builtin: bool = False
    # What the user should know of how the game was read, such as rescaled probabilities.
    notes: tuple[str, ...] = ()
    # The second player's payoff is this less the first's.
    constant_sum: Number = 0
    # OpenSpiel's own name for the game, where it came from there.
    openspiel: str | None = None
    # Whether each decision has a default move, so that a strategy may be sparse.
    has_default_moves: bool = False
    # Whether equilibria play so few of the histories that growing a tree is a usual method.
    sparse_equilibria: bool = False
    payoff_unit: Unit | None = None
    # By player, the mixes that are fixed, and the game as it is without them. A locked game keeps
    # its form and its infosets, and only `node` shows its locked moves as chance.
    locks: Mapping[int, Lock] = MappingProxyType({})
    unlocked: "Game | None" = None
    # Of a tree that was made only to be locked: the game whose policies also suit it.
    flattened_from: "Game | None" = None

    @property
    @abstractmethod
    def start(self) -> Any: ...

    @abstractmethod
    def node(self, state: Any) -> Node: ...

    @property
    @abstractmethod
    def size(self) -> Size: ...

    @property
    @abstractmethod
    def payoff_range(self) -> tuple[float, float]:
        """The first player's least and greatest payoff."""

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """A hash of the moves, information, chances and payoffs; not of the name."""

    @property
    @abstractmethod
    def notation(self) -> Notation: ...

    @property
    def counts_infosets(self) -> bool:
        """False where the infosets and sequences of `size` are only upper bounds."""
        return True

    @property
    def payoff_scale(self) -> float:
        """The largest payoff's size, or 1 where all are 0."""
        return max(map(abs, self.payoff_range)) or 1.0

    @property
    def usual_gap(self) -> float | None:
        """The target where the user gives none, if the one for all games does not suit."""
        return None

    @property
    def openspiel_twin(self) -> str | None:
        """OpenSpiel's game of the same rules, locks aside, as it follows `openspiel:`."""
        return None

    def own_policy(self, source: Any) -> OwnPolicy | None:
        """None for any source that is an ordinary policy."""
        return None

    @cached_property
    def sequence_form(self) -> Any:
        """The `SequenceForm` that solvers work on, built when first asked for."""
        return sequence_form_of(self)

    def draw(self, profile: Any = None) -> Any:
        """A small game's tree and infosets, with any strategies, as a matplotlib figure."""
        return figure_of(self, profile)

    def __repr__(self) -> str:
        return f"<game {self.name}>"


@singledispatch
def sequence_form_of(game: object) -> Any:
    """The compilers import the games, so `forms/` registers them here."""
    raise NotImplementedError(f"no compiler is registered for {type(game).__name__}")
