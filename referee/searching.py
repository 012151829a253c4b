"""What a search of a policy offers, in any form of game that is too large to list."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

Asking = TypeVar("Asking")


class WeightedPolicy(NamedTuple, Generic[Asking]):
    """A member of a population. Each form's search says what it passes to `ask`."""

    weight: float
    ask: Asking


class Search(Protocol):
    """Narrows true bounds on a best response to the policy of `player`, or on a pair's value."""

    player: int
    asked: int  # its effort so far, in infosets
    bytes: int

    @property
    def bounds(self) -> tuple[float, float]:
        """The first player's payoff lies between these."""

    @property
    def rounding(self) -> float: ...

    @property
    def complete(self) -> bool: ...

    def step(self, stopped: Callable[[], Any]) -> None:
        """One pass, which ends early once `stopped`."""
