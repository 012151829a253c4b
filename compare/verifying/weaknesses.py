"""How far a strategy falls short of the game's value, and at which infosets it loses that."""

import math

from nashcheck.games.game import Game
from nashcheck.games.strategy import Strategy
from nashcheck.referee.analysis.action_values import ActionValues, Loss
from nashcheck.solvers import Solution
from nashcheck.solvers.run.record import Run

from ..evaluating.response import MOST_LEAKS, NOISE
from ..evaluating.wording import leak_text
from .result import Opponent, Weakness

# Our solution is near enough once its gap is this share of the policy's shortfall.
NEAR_ENOUGH = 0.05


def shortfall(player: int, secured: float, run: Run) -> tuple[float, float]:
    """The least and the most by which a guarantee can miss the value."""
    if run.lower is None or run.upper is None:
        return -math.inf, math.inf
    if player == 0:
        return run.lower - secured, run.upper - secured
    return secured - run.upper, secured - run.lower


def weakness_of(game: Game, player: int, loss: Loss, against: Opponent) -> Weakness:
    words = leak_text(game, player, loss, against)
    return Weakness(**vars(loss), against=against, words=words)


def weaknesses_of(
    strategy: Strategy, secured: float, solution: Solution, is_bot: bool
) -> tuple[Weakness, ...]:
    """First the moves that lose even to optimal play, then those that a best response exploits.

    Even an optimal strategy could do better against the best response to it, so that list is
    given only for a strategy that falls short, and by more than the first list explains.
    """
    least, most = shortfall(strategy.player, secured, solution.run)
    noise = NOISE * strategy.game.payoff_scale
    near = solution.profile is not None and most - least <= least
    if least <= noise and solution.gap is not None and most <= 2 * max(noise, solution.gap):
        return ()
    found: dict[str, Weakness] = {}

    def look(opposing: Strategy, against: Opponent, floor: float) -> None:
        then = strategy if is_bot and against == "best response" else None
        for loss in ActionValues(opposing, then).losses(strategy, 2 * MOST_LEAKS):
            if loss.loss > floor and loss.infoset not in found:
                found[loss.infoset] = weakness_of(strategy.game, strategy.player, loss, against)

    if near:
        look(solution.strategies[1 - strategy.player], "optimal play", max(noise, most - least))
    if sum(each.loss for each in found.values()) < (1 - NEAR_ENOUGH) * most:
        look(ActionValues(strategy).best_response(), "best response", noise)
    return tuple(found.values())[:MOST_LEAKS]
