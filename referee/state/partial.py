"""True bounds for a strategy that is known only at the infosets and views that it lists.

A function that is given `stopped` raises `CancelledError` once that is true.
"""

from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq

from nashcheck.games.definition import TERMINAL
from nashcheck.games.state.playout import UNLIKELY, Side, playout
from nashcheck.games.state.rows import NO_ROW
from nashcheck.games.state.strategy import StateStrategy
from nashcheck.support.numbers import float_above, float_below

from ..rounding import error_of
from .hopes import hopes_of
from .opponent import mixes_of
from .rounding import roundings_of_loss
from .search import Search


class Response(NamedTuple):
    bound: float  # on the first player's payoff: no response does better than this
    strategy: StateStrategy


class Meeting(NamedTuple):
    """Bounds on the first player's payoff, and the unlisted infosets that keep them apart."""

    low: float
    high: float
    rounding: float  # by which each of the two was widened
    visits: int
    player: np.ndarray
    parent: np.ndarray
    view: np.ndarray
    stake: np.ndarray  # the chance of getting there, times the range of what can follow


def _never() -> bool:
    return False


def respond(strategy: StateStrategy, stopped: Callable[[], Any] = _never) -> Response:
    """The best response, if it got the best that can follow wherever `strategy` has no row."""
    game = strategy.game
    value, response = Search(strategy, partial=True, stopped=stopped).response()
    error = mpq(error_of(2 * roundings_of_loss(game), game.payoff_scale))
    bound = float_above(value + error) if strategy.player else float_below(value - error)
    return Response(bound, response)


def meet(
    strategy: StateStrategy,
    other: StateStrategy,
    both_partial: bool = False,
    least_reach: float = 0,
    stopped: Callable[[], Any] = _never,
) -> Meeting:
    """Play stops where `strategy` has no row, or either of them if `both_partial`, and where its
    chance is under `least_reach`. It may then end in any way that it can.
    """
    game, payoffs = strategy.game, strategy.game.payoff_array(exact=False)
    pair = (other, strategy) if strategy.player else (strategy, other)
    sides = [Side(s.rows, mixes_of(s, exact=False), both_partial or s is strategy) for s in pair]
    tags, low, high, additions = hopes_of(game).tags, 0.0, 0.0, 0
    # An infoset's key holds its parent, its view and its player.
    keys, stakes, views = [np.empty(0, np.int64)], [np.empty(0)], max(1, *map(len, game.views))
    for mover, visits, rows in playout(game, sides, least_reach=least_reach):
        if stopped():
            raise CancelledError
        # No term is added to more others than there are.
        additions += len(visits.state) + 1
        if mover == TERMINAL:
            least = most = payoffs[~visits.state]
        elif mover == UNLIKELY or sides[mover].partial:
            visits = visits.only(rows == NO_ROW)
            most = payoffs[tags[0, visits.state] >> 2]
            least = payoffs[~(tags[1, visits.state] >> 2)]
            if mover != UNLIKELY:
                keys.append(2 * (visits.memory[:, mover] * views + game.view[visits.state]) + mover)
                stakes.append(visits.reach * (most - least))
        else:
            continue
        low, high = low + (visits.reach * least).sum(), high + (visits.reach * most).sum()
    merges = additions * game.widest
    error = error_of(merges + roundings_of_loss(game), game.payoff_scale)
    distinct, alike = np.unique(np.concatenate(keys), return_inverse=True)
    stake = np.bincount(alike, np.concatenate(stakes), len(distinct))
    (parent, view), player = np.divmod(distinct // 2, views), distinct % 2
    bounds = float(low - error), float(high + error)
    return Meeting(*bounds, error, additions, player, parent, view, stake)
