"""The double oracle from a given centre, a round at a time, so that CFR can take turns with it."""

from collections.abc import Iterator
from concurrent.futures import Executor

from nashcheck.support.errors import TooLargeError

from ..double_oracle.centres import Centres
from ..double_oracle.interior_polishing import interior_rounds, suits_interior
from ..double_oracle.simplex_polishing import simplex_rounds
from ..interface import GaveUp, Problem
from ..lp.program import LpError
from ..run.clock import Clock

# A round may take as long as the run has, and at least so many seconds.
_LEAST_SECONDS = 10.0


class Polishing:
    """`backend` solves the LPs of the simplex rounds."""

    def __init__(self, problem: Problem, centres: Centres, backend: str, pool: Executor) -> None:
        self.centres, self._clock, self._budget = centres, problem.clock, Clock()
        self.started, self.seconds = problem.clock.used, 0.0
        self.is_optimal = self.has_given_up = False
        self._rounds = self._all_rounds(problem, backend, pool)

    def round(self) -> None:
        clock, before = self._clock, self._clock.used
        self._budget.limit = self._budget.used + min(max(before, _LEAST_SECONDS), clock.left)
        try:
            next(self._rounds)
        except StopIteration:
            self.is_optimal = True
        except (GaveUp, LpError, TooLargeError, ImportError):
            self.has_given_up = True
        self.seconds += clock.used - before

    def _all_rounds(self, problem: Problem, backend: str, pool: Executor) -> Iterator[None]:
        if suits_interior(self.centres):
            yield from interior_rounds(problem, self.centres, self._budget, pool)
        yield from simplex_rounds(problem, self.centres, backend, self._budget, pool)
