"""Puts a search's infosets to a function, in batches that grow while it answers them quickly."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nashcheck.games.game import Game
from nashcheck.games.policy.asking.batch_sizes import FIRST_ROWS, MOST_ROWS, SECONDS_PER_BATCH
from nashcheck.games.policy.batches.batch import BatchRows

from ..budget import Budget


class PacedFunction:
    def __init__(self, game: Game, function: Any, budget: Budget) -> None:
        self._game, self._function, self._budget = game, function, budget
        self._rows = FIRST_ROWS[0]

    def answers(self, count: int, batch: Callable[[slice], BatchRows]) -> np.ndarray:
        """Those for `count` infosets, end to end; or for the first ones, if the work must stop."""
        budget, done = self._budget, 0
        answers = [np.zeros(0, np.float32)]
        while done < count and not budget.stopped():
            started, rows = budget.seconds, batch(slice(done, done + self._rows))
            try:
                given = rows.ask(self._function)
                took = budget.seconds - started
                budget.recheck(self._game, self._function, rows, given)
            except KeyboardInterrupt:
                budget.interrupted = True
                break
            answers.append(given)
            done += rows.shape[0]
            budget.asked += rows.shape[0]
            if took > SECONDS_PER_BATCH:
                self._rows = max(1, self._rows // 2)
            elif rows.shape[0] == self._rows:
                self._rows = min(2 * self._rows, MOST_ROWS)
        return np.concatenate(answers)
