"""Best responses in floats: the workspace of the kernel, and what is asked of it."""

import math
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq

from nashcheck.games.state.rows import ANYWHERE, FIRST
from nashcheck.games.state.strategy import StateStrategy, with_defaults
from nashcheck.support.errors import TooLargeError
from nashcheck.support.jit import typed_once

from . import kernel
from .hopes import hopes_of
from .opponent import opponent_of

# Each entry of a belief takes about 70 bytes, with its share of the other tables.
MOST_ENTRIES = 1 << 25
MOST_RESPONSE_ROWS = 2_000_000
_FIRST_ENTRIES = 1 << 12
_MEMO_SLOTS, _MEMO_ENTRIES = 1 << 18, 1 << 21
# The kernel comes back after about a tenth of a second, so that Ctrl-C and limits are noticed.
_WORK_PER_CALL = 5_000_000
_search = typed_once(kernel.search)


class _Game(NamedTuple):
    responder: int
    partial: bool
    widest: int
    view_of: np.ndarray
    first_child: np.ndarray
    child: np.ndarray
    tags: np.ndarray
    gains: np.ndarray  # the responder's payoffs by rank, scaled to run from 0 to 1
    # The outcomes of each distribution whose chance is not 0.
    first_outcome: np.ndarray
    outcome: np.ndarray
    chance: np.ndarray


class _Workspace(NamedTuple):
    frames: np.ndarray
    stack: np.ndarray
    beliefs: np.ndarray
    answers: np.ndarray  # the best move for each belief that follows the move of frame 0
    queue: np.ndarray
    slots: np.ndarray  # a hash table of places in the queue
    belief_of_view: np.ndarray
    liked: np.ndarray  # the move that was last best at each view
    memo: np.ndarray
    remembered: np.ndarray  # a ring of the entries of the memo's beliefs
    counts: np.ndarray  # how many entries were ever put in that ring


class Search:
    """Responds to a strategy. Losses are shares of `spread`: the responder's best payoff less
    their worst, both as the first player's payoffs.
    """

    def __init__(
        self,
        strategy: StateStrategy,
        partial: bool = False,
        stopped: Callable[[], Any] = lambda: False,
    ) -> None:
        """Where the strategy has no row it makes its default move; or, if it is `partial`, the
        responder gets the best that can follow.

        Once `stopped`, the search raises `CancelledError`.
        """
        self._stopped = stopped
        game, self.responder = strategy.game, 1 - strategy.player
        self._states, self._opponent, hopes = game, opponent_of(strategy), hopes_of(game)
        self._ranked = game.payoff_array(exact=True)[:: -1 if self.responder else 1]
        self.spread = self._ranked[-1] - self._ranked[0]
        chances = game.chance_array(exact=True)
        possible = np.flatnonzero(chances != 0)
        starts = np.repeat(game.first_outcome[:-1], np.diff(game.first_outcome))
        self._game = _Game(
            self.responder,
            partial,
            game.widest,
            game.view,
            game.first_child,
            game.child,
            hopes.tags[self.responder],
            ((self._ranked - self._ranked[0]) / (self.spread or 1)).astype(np.float64),
            np.searchsorted(possible, game.first_outcome),
            possible - starts[possible],
            chances[possible].astype(np.float64),
        )
        views = len(game.views[self.responder])
        self._space = _Workspace(
            np.zeros(hopes.depth + 2, kernel.FRAME),
            np.zeros(_FIRST_ENTRIES, kernel.ENTRY),
            np.zeros(_FIRST_ENTRIES, kernel.BELIEF),
            np.zeros(_FIRST_ENTRIES, np.int32),
            np.zeros(_FIRST_ENTRIES, kernel.QUEUED),
            np.zeros(4 * _FIRST_ENTRIES, np.int32),
            np.zeros(views, np.int32),
            np.zeros(views, np.int32),
            np.zeros(_MEMO_SLOTS, kernel.MEMO),
            np.zeros(_MEMO_ENTRIES, kernel.ENTRY),
            np.zeros(1, np.int64),
        )

    def compile(self) -> None:
        self.loss_of(_start(), -1, limit=0.0)

    def value(self) -> Any:
        """The first player's payoff under a best response."""
        return self._payoff(self.loss_of(_start(), -1))

    def response(self) -> tuple[Any, StateStrategy]:
        """`value`, and a pure strategy that gets it."""
        value, pending = self.value(), self._following(FIRST)
        actions = self._states.views[self.responder].actions
        parents, views, moves, count = [], [], [], 0
        while pending:
            parent, view, belief, move = pending.pop()
            parents.append(parent)
            views.append(view)
            moves.append(count + move)
            self.loss_of(belief, move)
            pending += self._following(count + move)
            count += len(actions[view])
            if len(views) > MOST_RESPONSE_ROWS:
                raise TooLargeError(
                    f"a best response in {self._states.name} lists more than "
                    f"{MOST_RESPONSE_ROWS:,} infosets, which is the limit"
                )
        probabilities = np.zeros(count)
        probabilities[moves] = 1
        rows = np.array(parents, np.int64), np.array(views, np.int64), probabilities
        return value, with_defaults(self._states, self.responder, *rows, self._space.liked)

    def values_of_moves(
        self, state: np.ndarray, memory: np.ndarray, reach: np.ndarray, moves: range
    ) -> np.ndarray:
        """For each move, the first player's payoff times the reach, with best play after it."""
        belief = belief_of(state, memory, reach)
        hoped = reach @ self._ranked.astype(np.float64)[self._game.tags[state] >> 2]
        return hoped - float(self.spread) * np.array([self.loss_of(belief, k) for k in moves])

    def liked_move(self, view: int) -> int:
        return int(self._space.liked[view])

    def loss_of(self, belief: np.ndarray, move: int, limit: float = math.inf) -> float:
        """What the move loses, with best play after it. From `limit` up, it is a lower bound."""
        while len(belief) > len(self._space.stack):
            self._grow_stack()
        space, level = self._space, 0
        space.stack[: len(belief)] = belief
        space.beliefs[0] = (0, len(belief), -1, 0, 0.0)
        space.frames[0] = 0
        first = space.frames[0]
        first["limit"], first["least"], first["move"] = limit, math.inf, move
        first["first"], first["top"] = 1, len(belief)
        while True:
            status, level = _search(self._game, self._opponent, self._space, level, _WORK_PER_CALL)
            if status == kernel.DONE:
                return float(first["least"])
            if self._stopped():
                raise CancelledError
            if status == kernel.STACK_FULL:
                self._grow_stack()
            elif status == kernel.QUEUE_FULL:
                size = self._doubled(self._space.queue)
                queue, slots = np.zeros(size, kernel.QUEUED), np.zeros(4 * size, np.int32)
                self._space = self._space._replace(queue=queue, slots=slots)

    def _following(self, parent: int) -> list[tuple[int, int, np.ndarray, int]]:
        """For each view after the latest `loss_of`: `parent`, it, its belief and its best move."""
        space, numbers = self._space, slice(1, self._space.frames[0]["last"])
        found = zip(space.beliefs[numbers].tolist(), space.answers[numbers].tolist(), strict=True)
        return [
            (parent, view, space.stack[start:end].copy(), move)
            for (start, end, view, _, _), move in found
        ]

    def _payoff(self, loss: float) -> Any:
        return self._ranked[self._game.tags[0] >> 2] - mpq(loss) * self.spread

    def _grow_stack(self) -> None:
        space, size = self._space, self._doubled(self._space.stack)
        self._space = space._replace(
            stack=np.resize(space.stack, size),
            beliefs=np.resize(space.beliefs, size),
            answers=np.resize(space.answers, size),
        )

    def _doubled(self, table: np.ndarray) -> int:
        if len(table) >= MOST_ENTRIES:
            raise TooLargeError(
                f"the beliefs of a best response in {self._states.name} hold more than "
                f"{MOST_ENTRIES:,} states, which is the limit"
            )
        return 2 * len(table)


def belief_of(state: Any, memory: Any, reach: Any) -> np.ndarray:
    """A belief as the kernel reads it, from a list of each part of its entries."""
    belief = np.empty(len(state), kernel.ENTRY)
    belief["state"], belief["memory"], belief["reach"] = state, np.subtract(memory, ANYWHERE), reach
    return belief


def _start() -> np.ndarray:
    return belief_of([0], [FIRST], [1.0])
