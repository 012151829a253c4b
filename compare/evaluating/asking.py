"""Puts infosets to a seat's members: all of them at once, or those that a search picks."""

import math
import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from nashcheck.games.game import Game
from nashcheck.games.policy.batch import PublicRows, Rows, public_columns
from nashcheck.games.policy.whole_game import MOST_ROWS, whole_game
from nashcheck.games.public.game import PublicGame
from nashcheck.games.referee import public, search
from nashcheck.games.referee.opened import History
from nashcheck.games.strategy import Strategy

from .budget import Budget
from .seats import Member

# A public game is listed if each player has at most this many sequences; or if its histories
# are so few for its states, as in poker, that a search would save little.
_MOST_SEQUENCES, _HISTORIES_PER_STATE = 1_000_000, 1000
_BYTES_PER_SEQUENCE = 50
# Under a time limit batches start this small, and a search's grow until they take this long.
_FEW_ROWS, _SECONDS_PER_BATCH = 256, 0.25
# After this share of the time, listing gives way to a search if it would not end in time.
_TRIAL = 0.1


class _TooSlowError(Exception):
    pass


def can_list(game: Game, budget: Budget) -> bool:
    if not isinstance(game, PublicGame):
        return True
    histories, sequences = sum(game.graph.history_count), max(game.size.sequences)
    if histories > budget.settings.max_nodes:
        return False
    few = histories <= _HISTORIES_PER_STATE * len(game.graph.kind)
    return sequences <= _MOST_SEQUENCES or (
        few and 2 * sequences * _BYTES_PER_SEQUENCE <= budget.room
    )


def listed(game: Game, player: int, members: list[Member], budget: Budget) -> Strategy | None:
    """The seat as one strategy; None where the game is too large, or the time too short."""
    if len(members) == 1 and isinstance(members[0].plays, Strategy):
        return members[0].plays
    if not can_list(game, budget):
        return None
    whole, started, before = whole_game(game), budget.seconds, budget.asked
    wanted = sum(game.size.infosets[player:]) * sum(callable(each.plays) for each in members)

    def answer(function: Any, rows: Rows) -> np.ndarray:
        spent, done = budget.seconds - started, budget.asked - before
        judged = done and spent > _TRIAL * budget.limit and isinstance(game, PublicGame)
        if (started + spent * wanted / done if judged else budget.seconds) > budget.limit:
            raise _TooSlowError
        budget.asked += rows.shape[0]
        return rows.ask(function)

    most_rows = MOST_ROWS if budget.limit == math.inf else 2 * _FEW_ROWS
    try:
        strategies = [
            plays
            if isinstance(plays := each.plays, Strategy)
            else whole.strategy(game, player, partial(answer, plays), most_rows)
            for each in members
        ]
    except _TooSlowError:
        return None
    weights = [each.weight for each in members]
    return strategies[0] if len(members) == 1 else whole.average(weights, strategies)


def for_search(game: PublicGame, members: list[Member], budget: Budget) -> list[search.Member]:
    return [
        search.Member(
            each.weight,
            _Function(game, each.plays, budget) if callable(each.plays) else _Stored(each.plays),
        )
        for each in members
    ]


class _Function:
    def __init__(self, game: PublicGame, function: Any, budget: Budget) -> None:
        self._graph, self._function, self._budget = game.graph, function, budget
        self._columns, self._rows = public_columns(game.graph), _FEW_ROWS // 8

    def __call__(
        self, state: int, lines: Sequence[History], line: np.ndarray, hand: np.ndarray
    ) -> np.ndarray:
        width, budget, done = int(self._graph.move_count[state]), self._budget, 0
        answers = [np.zeros(0, np.float32)]
        while done < len(line) and not budget.stopped():
            chosen, started = slice(done, done := done + self._rows), time.monotonic()
            states = np.full(len(line[chosen]), state)
            rows = PublicRows(self._graph, self._columns, lines, states, line[chosen], hand[chosen])
            try:
                answers.append(rows.ask(self._function))
            except KeyboardInterrupt:
                budget.interrupted = True
                break
            budget.asked += len(states)
            if time.monotonic() - started > _SECONDS_PER_BATCH:
                self._rows = max(1, self._rows // 2)
            elif len(states) == self._rows:
                self._rows = min(2 * self._rows, MOST_ROWS)
        return np.concatenate(answers).reshape(-1, width)


class _Stored:
    def __init__(self, strategy: Any) -> None:
        public.mixes_of(strategy, strategy.exact)
        self._strategy = strategy

    def __call__(
        self, state: int, lines: Sequence[History], line: np.ndarray, hand: np.ndarray
    ) -> np.ndarray:
        strategy, (distinct, place) = self._strategy, np.unique(line, return_inverse=True)
        nodes = (
            strategy.tree.find(strategy.game.graph.follow(lines[each])[0]) for each in distinct
        )
        tables = np.array([strategy.table(node, state) for node in nodes], dtype=np.float64)
        return tables[place, :, hand]
