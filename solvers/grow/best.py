"""The best strategy so far for each player. They need not come from the same round."""

import math

from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.strategy import PublicStrategy
from nashcheck.games.referee import guarantee

from .layout import Snapshot


class Best:
    def __init__(self, game: PublicGame) -> None:
        self._game = game
        self._held: dict[int, Snapshot | PublicStrategy] = {}
        # What a best response wins against each, in units of the largest payoff.
        self._conceded = [math.inf, math.inf]

    @property
    def gap(self) -> float:
        return max(0.0, sum(self._conceded))

    @property
    def profile(self) -> tuple[PublicStrategy, PublicStrategy]:
        return self._strategy(0), self._strategy(1)

    def consider(self, candidate: Snapshot | PublicStrategy) -> None:
        if isinstance(candidate, Snapshot):
            player, conceded = candidate.player, candidate.conceded
        else:
            player, payoff = candidate.player, guarantee(candidate) / self._game.payoff_scale
            conceded = float(payoff if player else -payoff)
        if conceded < self._conceded[player]:
            self._held[player], self._conceded[player] = candidate, conceded

    def _strategy(self, player: int) -> PublicStrategy:
        held = self._held[player]
        if isinstance(held, Snapshot):
            held = self._held[player] = held.strategy(self._game)
        return held
