"""One run of `grow`: when to grow, when to try the LP, and when to show the best so far."""

import math
import threading
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import psutil

from nashcheck.games.builtin.kuhn import Kuhn
from nashcheck.games.errors import TooLargeError
from nashcheck.games.public.game import PublicGame

from ..double_oracle.finish import lp_rounds
from ..interface import Answer, GaveUp, Problem
from ..kernels.simd import padded
from ..lp.program import LpError
from ..run.clock import Clock
from ..run.record import TIME_LIMIT
from .best import Best
from .growth import Growth

# Gaps here are in units of the largest payoff.
# How far float32 may misjudge a gap. Below such a gap, CFR starts again in float64.
_FLOAT32_TOLERANCE = 1e-5
# The LP is tried once the gap is below `_LP_BELOW`, if it is still `_LP_BEYOND` times the target.
_LP_BELOW, _LP_BEYOND = 1e-3, 10
# The LP may take `_LP_PATIENCE` times the seconds used so far, and at least `_LEAST_LP_SECONDS`.
_LP_PATIENCE, _LEAST_LP_SECONDS = 2, 5.0
# It gets that time afresh whenever it cuts the gap to this share. Otherwise CFR takes over again.
_LP_PROGRESS = 0.9
# Between two checks by the referee, solve for this many times as long as a check takes.
_WORK_PER_CHECK = 8
_LEAST_SECONDS_PER_CHECK = 0.2

# Memory at the peak: both trees twice, the best pair of strategies, and the referee's tables.
_BYTES_PER_NODE, _ROWS_PER_NODE = 700, 4.5


class GrowingRun:
    def __init__(self, problem: Problem, game: PublicGame, gap: float, backend: str | None) -> None:
        self._problem, self._game, self._backend = problem, game, backend
        self._clock, self._target = problem.clock, gap / game.payoff_scale
        self._best = Best(game)
        self._pool = ThreadPoolExecutor(2)
        self._ended = threading.Event()
        self._iterations = 0
        self._shown_gap, self._shown_at, self._check_seconds = math.inf, 0.0, 0.0
        self._next_lp = 0.0

    def answers(self) -> Iterator[Answer]:
        try:
            yield from self._solve()
        except (KeyboardInterrupt, MemoryError):
            self._ended.set()
            yield from self._show()
            raise
        finally:
            self._ended.set()
            self._pool.shutdown(wait=False, cancel_futures=True)

    def _solve(self) -> Iterator[Answer]:
        self._compile(np.float32)
        self._spare_bytes = self._problem.memory_limit - psutil.Process().memory_info().rss
        resumed: Any = self._problem.resume or ()
        for strategy in resumed:
            self._best.consider(strategy)
        self._shown_gap = self._best.gap
        growth = self._started(np.float32)
        while True:
            before = growth.iterations
            for snapshot in growth.round(self._pool, min(self._best.gap, 2), self._must_stop):
                self._best.consider(snapshot)
            self._iterations += growth.iterations - before
            if self._must_stop():
                yield from self._show()
                raise GaveUp(TIME_LIMIT)
            waited = self._clock.used - self._shown_at
            due = waited > max(_LEAST_SECONDS_PER_CHECK, _WORK_PER_CHECK * self._check_seconds)
            if due or self._best.gap <= self._target:
                yield from self._show()
            if self._lp_is_due() and (yield from self._finish()):
                return
            if growth.dtype is np.float32 and self._best.gap < _FLOAT32_TOLERANCE:
                self._compile(np.float64)
                growth = self._started(np.float64)

    def _must_stop(self) -> bool:
        """Leaves the time that the last answer's check will take."""
        return self._ended.is_set() or self._clock.left <= 1.5 * self._check_seconds

    def _compile(self, dtype: type) -> None:
        with self._clock.phase("setup"):
            Growth(Kuhn(), dtype, math.inf).round(self._pool, 2, self._ended.is_set)

    def _started(self, dtype: type) -> Growth:
        row_bytes = padded(max(self._game.graph.hand_count)) * np.dtype(dtype).itemsize
        most_nodes = self._spare_bytes / (_BYTES_PER_NODE + _ROWS_PER_NODE * row_bytes)
        with self._clock.phase("build"):
            if math.isinf(self._best.gap):
                return Growth(self._game, dtype, most_nodes)
            return Growth(self._game, dtype, most_nodes, self._best.profile, self._best.gap)

    def _show(self, optimal: bool = False) -> Iterator[Answer]:
        gap, started = self._best.gap, self._clock.used
        if gap < self._shown_gap or optimal:
            self._shown_gap = gap
            yield Answer(
                self._best.profile,
                optimal=optimal,
                exploitability=gap * self._game.payoff_scale / 2,
                iterations=self._iterations,
                tolerance=None if optimal else _FLOAT32_TOLERANCE,
            )
            self._shown_at = self._clock.used
            self._check_seconds = self._shown_at - started

    def _lp_is_due(self) -> bool:
        gap = self._best.gap
        near = (gap < _LP_BELOW and gap > _LP_BEYOND * self._target) or gap < _FLOAT32_TOLERANCE
        return self._backend is not None and near and self._clock.used >= self._next_lp

    def _finish(self) -> Generator[Answer, None, bool]:
        """True if the LP ends in an equilibrium. It goes on while it makes progress."""
        assert self._backend is not None
        best, patience = self._best, max(_LP_PATIENCE * self._clock.used, _LEAST_LP_SECONDS)
        budget, to_beat = Clock(min(patience, self._clock.left)), _LP_PROGRESS * best.gap
        try:
            for profile in lp_rounds(
                self._problem, best.profile, self._backend, budget, self._pool
            ):
                for strategy in profile:
                    best.consider(strategy)
                yield from self._show()
                if best.gap < to_beat:
                    budget.limit = budget.used + min(patience, self._clock.left)
                    to_beat = _LP_PROGRESS * best.gap
        except (GaveUp, LpError, TooLargeError, ImportError):
            self._next_lp = 2 * self._clock.used
            return False
        yield from self._show(optimal=True)
        return True
