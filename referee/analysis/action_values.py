"""What each move is worth against a given opposing strategy, and where a strategy falls short.

A move's worth assumes best play after it. Then the losses of all a strategy's infosets add up to
exactly what a best response would win more (the performance difference lemma).
"""

from dataclasses import dataclass

import numpy as np

from nashcheck.games.strategy import Strategy

from .forms import ANALYSES


@dataclass(frozen=True)
class MoveWorths:
    """One infoset. Worths are the mover's own expected payoffs, given that play gets there."""

    # The chance of getting there, for a player whose own moves all lead there.
    reach: float
    # Empty where the opposing strategy never lets play get there.
    worths: dict[str, float]


@dataclass(frozen=True)
class Loss:
    """What a strategy gives up at one infoset, on average over all games played."""

    infoset: str
    loss: float
    # The chance that the two strategies play to there.
    reach: float
    mix: dict[str, float]
    worths: dict[str, float]
    better: str


class ActionValues:
    """Advises the player who faces `opposing`. Making one costs a best response.

    Given `then`, a move's worth assumes that strategy after it, and not best play. That suits an
    opposing best response, which is helpless in the lines that it never meets.
    """

    def __init__(self, opposing: Strategy, then: Strategy | None = None) -> None:
        self.player, self._game = 1 - opposing.player, opposing.game
        self._values = ANALYSES.of(self._game).action_values(opposing, then)

    def at(self, infoset: str) -> MoveWorths:
        actions, reach, values = self._values.at(infoset)
        if reach <= 0:
            return MoveWorths(0.0, {})
        worths = np.clip(values / reach, *self._game.payoff_range)
        if self.player == 1:
            worths = float(self._game.constant_sum) - worths
        return MoveWorths(reach, dict(zip(actions, worths.tolist(), strict=True)))

    def losses(self, own: Strategy, count: int) -> list[Loss]:
        """The `count` infosets at which `own` loses most, the worst first."""
        found = []
        for loss, own_reach, infoset, better in self._values.worst(own, count):
            here = self.at(infoset)
            if here.worths:
                mix = {action: float(p) for action, p in own.mix(infoset).items()}
                reach = own_reach * here.reach
                found.append(Loss(infoset, loss, reach, mix, here.worths, better))
        return found

    def best_response(self) -> Strategy:
        """A pure best response. In a public game it holds only the histories that it reaches."""
        return self._values.best_response()
