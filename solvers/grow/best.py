"""The best strategy so far for each player. They need not come from the same round."""

import math

from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.strategy import PublicStrategy

from .snapshot import Snapshot


class Best:
    def __init__(self, game: PublicGame) -> None:
        self._game = game
        self._held: dict[int, Snapshot | PublicStrategy] = {}
        # What a best response wins against each, in units of the largest payoff. These are our
        # own figures and never the referee's, which is to check them.
        self.conceded = [math.inf, math.inf]

    @property
    def gap(self) -> float:
        return max(0.0, sum(self.conceded))

    @property
    def profile(self) -> tuple[PublicStrategy, PublicStrategy]:
        return self._strategy(0), self._strategy(1)

    def consider(self, candidate: Snapshot | PublicStrategy, conceded: float) -> None:
        if conceded < self.conceded[candidate.player]:
            self._held[candidate.player], self.conceded[candidate.player] = candidate, conceded

    def _strategy(self, player: int) -> PublicStrategy:
        held = self._held[player]
        if isinstance(held, Snapshot):
            held = self._held[player] = held.strategy(self._game)
        return held
