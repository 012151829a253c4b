"""What every loaded game offers, whether it is a flattened tree or in the public form."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from .definition import Node, Number

# The most nodes that a game may have where it is flattened to a tree, unless the user raises it.
MAX_NODES = 5_000_000
# A strategy that covers a whole public game may have this many sequences for each node allowed.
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


def count_text(count: int) -> str:
    """A count in full while it is readable, and by its power of ten after that."""
    if count < 10**12:
        return f"{count:,}"
    power = int(math.log10(count))
    return f"{count / 10**power:.1f}e{power}"


class Game(ABC):
    """A checked game, as `load_game` returns it: either a `Tree` or a `PublicGame`."""

    name: str = "game"
    rules: str = ""
    # True where `load_game(name)` makes this game again from nothing but the name.
    builtin: bool = False
    # What the user should know of how the game was read, such as rescaled probabilities.
    notes: tuple[str, ...] = ()
    # The second player's payoff is this less the first's.
    constant_sum: Number = 0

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
    def payoff_scale(self) -> float:
        """The largest payoff's size, or 1 where all are 0."""
        return max(map(abs, self.payoff_range)) or 1.0

    def __repr__(self) -> str:
        return f"<game {self.name}>"
