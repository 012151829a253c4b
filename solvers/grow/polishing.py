"""The double oracle from a given centre, a round at a time, so that CFR can go on meanwhile.

A second thread hardly speeds the interior-point rounds, so they run on one, beside CFR. The simplex
cannot be stopped at once when CFR gets there first, so its rounds take turns with CFR.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from typing import Any

from nashcheck.support.errors import TooLargeError

from ..double_oracle.centres import Centres
from ..double_oracle.interior_polishing import interior_rounds, suits_interior
from ..double_oracle.simplex_polishing import simplex_rounds
from ..interface import GaveUp, Problem
from ..lp.program import LpError
from ..run.clock import Clock

# A round may take as long as the run has, and at least so many seconds.
_LEAST_SECONDS = 10.0
# What CFR gets after a turn of polishing, as a share of that turn's time.
_CFR_SHARE = 1 / 3


class _ThisThread(Executor):
    def submit(self, function: Callable[..., Any], /, *given: Any, **named: Any) -> Future[Any]:
        done = Future[Any]()
        done.set_result(function(*given, **named))
        return done


class Polishing:
    """`backend` solves the LPs of the simplex rounds."""

    def __init__(self, problem: Problem, centres: Centres, backend: str, pool: Executor) -> None:
        self._centres, self._pool = centres, pool
        self._clock, self._budget = problem.clock, Clock()
        self.is_optimal = self.has_given_up = False
        self._rounds = self._all_rounds(problem, backend)
        self._beside: Future[None] | None = None
        self._goes_beside = False  # of the next round
        self._next_turn = 0.0  # by the clock

    def advance(self, best: Centres) -> bool:
        """Improves `best` by any round that has ended. Returns whether it took a turn for one."""
        if self._beside:
            if not self._beside.done():
                return False
            self._beside.result()
            self._beside = None
            best.take_better(self._centres)
        started = self._clock.used
        if self.has_given_up or started < self._next_turn:
            return False
        self._budget.limit = self._budget.used + min(max(started, _LEAST_SECONDS), self._clock.left)
        if self._goes_beside:
            self._beside = self._pool.submit(self._round)
            return False
        self._round()
        best.take_better(self._centres)
        self._next_turn = self._clock.used + _CFR_SHARE * (self._clock.used - started)
        return True

    def stop(self) -> None:
        self._budget.limit = 0

    def _round(self) -> None:
        try:
            self._goes_beside = next(self._rounds)
        except StopIteration:
            self.is_optimal = True
        except (GaveUp, LpError, TooLargeError, ImportError):
            self.has_given_up = True

    def _all_rounds(self, problem: Problem, backend: str) -> Iterator[bool]:
        """Yields whether the next round goes beside CFR. The first does not, as it may compile."""
        if suits_interior(self._centres):
            for _ in interior_rounds(problem, self._centres, self._budget, _ThisThread()):
                yield True
            yield False
        for _ in simplex_rounds(problem, self._centres, backend, self._budget, self._pool):
            yield False
