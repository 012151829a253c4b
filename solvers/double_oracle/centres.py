"""The best strategy so far for each player, which a finish keeps its answers near.

A plain LP is free to forget the answers to moves that it does not hold, and each then costs
rounds to learn again. So each player pays a little for every step away from a centre.
"""

from collections.abc import Sequence

from nashcheck.games.public.strategy import PublicStrategy

from .loop import Pair

# Moves that CFR makes less often are mostly noise, and come back if they are needed.
LEAST_REACH = 1e-4
# The price of a step is too high while the gap inside the support is this share of the whole.
_MOST_INSIDE = 1 / 4


class Centres:
    """`conceded` is what a best response wins against each strategy."""

    def __init__(self, profile: Pair, conceded: Sequence[float]) -> None:
        self.game, self.profile, self.conceded = profile[0].game, profile, list(conceded)

    @property
    def gap(self) -> float:
        return sum(self.conceded)

    def consider(self, strategy: PublicStrategy, conceded: float) -> None:
        player = strategy.player
        if conceded < self.conceded[player]:
            self.profile = (self.profile[0], strategy) if player else (strategy, self.profile[1])
            self.conceded[player] = conceded

    def hold_too_hard(self, inside: float) -> bool:
        """`inside` is a round's gap against the moves of the support alone."""
        return inside > _MOST_INSIDE * self.gap
