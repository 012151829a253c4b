"""The best strategy so far for each player, which polishing keeps its answers near.

A plain LP is free to forget the answers to moves that it does not hold, and each then costs
rounds to learn again. So each player pays a proximal term for every step away from a centre.
"""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.strategy import PublicStrategy
from nashcheck.support.machine import usable_cores

from .loop import Pair

# Moves that CFR makes less often are mostly noise, and come back if they are needed.
LEAST_REACH = 1e-4
# The proximal weight is too high while the gap inside the support is this share of the whole.
_MOST_INSIDE = 1 / 4

# A strategy, or a function that builds it. Most are beaten before anyone asks for them.
Candidate = PublicStrategy | Callable[[], PublicStrategy]


class Centres:
    """The two strategies need not come from the same round."""

    def __init__(self, game: PublicGame) -> None:
        self.game = game
        self._held: dict[int, Candidate] = {}
        # What a best response wins against each. A solver's figures are for the referee to check.
        self.conceded = [math.inf, math.inf]

    @classmethod
    def of(cls, profile: Sequence[PublicStrategy], conceded: Sequence[float]) -> "Centres":
        centres = cls(profile[0].game)
        centres._held, centres.conceded = dict(enumerate(profile)), list(conceded)
        return centres

    @property
    def gap(self) -> float:
        return max(0.0, sum(self.conceded))

    @property
    def profile(self) -> Pair:
        return self.strategy(0), self.strategy(1)

    def strategy(self, player: int) -> PublicStrategy:
        held = self._held[player]
        if callable(held):
            held = self._held[player] = held()
        return held

    def consider(self, player: int, candidate: Candidate, conceded: float) -> None:
        if conceded < self.conceded[player]:
            self._held[player], self.conceded[player] = candidate, conceded

    def take_better(self, other: "Centres") -> None:
        for player, candidate in other._held.items():
            self.consider(player, candidate, other.conceded[player])

    def is_weight_too_high(self, inside: float) -> bool:
        """`inside` is a round's gap against the moves of the support alone."""
        return inside > _MOST_INSIDE * self.gap


def thread_for_each_player(threads: int | None = None) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(1, min(2, threads or usable_cores())))
