"""Lists a seat as one strategy, by putting every infoset to its members."""

import math
from functools import partial
from typing import Any

import numpy as np

from nashcheck.games.game import Game
from nashcheck.games.policy.asking.batch_sizes import MOST_TIMED_ROWS, SECONDS_PER_BATCH
from nashcheck.games.policy.batches.batch import BatchRows
from nashcheck.games.strategy import Strategy

from .budget import Budget
from .forms import EVALUATED_FORMS, all_infosets
from .population import PopulationMember

# After this share of the time, listing gives way to a search if it would not end in time.
_TRIAL = 0.1


class _TooSlowError(Exception):
    pass


def listed(
    game: Game, player: int, members: list[PopulationMember], budget: Budget
) -> Strategy | None:
    """The seat as one strategy; None where the game is too large, or the time too short."""
    if len(members) == 1 and isinstance(members[0].plays, Strategy):
        return members[0].plays
    if not EVALUATED_FORMS.of(game).can_list(game, budget):
        return None
    infosets, timed = all_infosets(game), budget.limit < math.inf
    functions = sum(callable(each.plays) for each in members)
    pace = _Pace(budget, functions * sum(game.size.infosets[player:]), game)
    try:
        strategies = [
            infosets.strategy(game, player, partial(pace.ask, each.plays), timed)
            if callable(each.plays)
            else each.plays
            for each in members
        ]
    except _TooSlowError:
        return None
    weights = [each.weight for each in members]
    return strategies[0] if len(members) == 1 else infosets.average(weights, strategies)


class _Pace:
    """Asks for `left` infosets in all, and gives up once it is plain that time will run out."""

    def __init__(self, budget: Budget, left: int, game: Game) -> None:
        self._budget, self._left, self._game = budget, left, game
        self._last = budget.seconds
        self._trial_ends = math.inf
        if EVALUATED_FORMS.of(game).searches:
            self._trial_ends = self._last + _TRIAL * budget.limit
        # A call is taken to cost as much as the quickest so far, and some more for each row.
        self._per_call = self._per_row = 0.0

    def ask(self, function: Any, rows: BatchRows) -> np.ndarray:
        budget, count = self._budget, rows.shape[0]
        spare = budget.limit - budget.seconds
        too_late = spare < 0 or self._cost(count) > spare + SECONDS_PER_BATCH
        if too_late or (self._last > self._trial_ends and self._cost(self._left) > spare):
            raise _TooSlowError
        given = rows.ask(function)
        budget.asked += count
        self._left -= count
        took = budget.seconds - self._last
        budget.recheck(self._game, function, rows, given)
        self._last = budget.seconds
        self._per_call = min(self._per_call or took, took)
        self._per_row = (took - self._per_call) / count
        return given

    def _cost(self, rows: int) -> float:
        return self._per_call * math.ceil(rows / MOST_TIMED_ROWS) + self._per_row * rows
