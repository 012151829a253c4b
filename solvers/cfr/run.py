"""One run of CFR: picks the kernel and the precision, and decides when to check and to answer."""

import math
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from nashcheck.games.errors import TooLargeError
from nashcheck.games.game import count_text
from nashcheck.games.public.game import PublicGame
from nashcheck.games.sequence_form import SequenceForm

from ..interface import Answer, Problem
from .rules import RULES, RuleName, Schedule

if TYPE_CHECKING:
    from .engine import Engine

# float32 serves for targets down to this share of the largest payoff, and for so many
# iterations; its own exploitability is then good to the same share.
_FLOAT32_TOLERANCE = 1e-5
_FLOAT32_ITERATIONS = 20_000
_MOST_THREADS = 8
_MAX_HISTORIES = 50_000_000
# A kernel returns this often, so that Ctrl-C and the time limit are heard.
_SLICE_SECONDS = 0.2


class CfrRun:
    """Works on the whole game, or on `form` if one is given. Use it in a `with` block."""

    def __init__(
        self,
        problem: Problem,
        rule: RuleName = "blend",
        threads: int | None = None,
        form: SequenceForm | None = None,
    ) -> None:
        self._problem, self._form = problem, form
        self._threads = max(1, min(threads or os.cpu_count() or 1, _MOST_THREADS))
        self._pool = ThreadPoolExecutor(self._threads)
        self._schedule = Schedule(RULES[rule])
        self._engine: Engine | None = None
        self._dtype: Any = np.float32

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown()

    @property
    def iterations(self) -> int:
        return self._schedule.done

    def answers(self, target: float, until: float = math.inf) -> Iterator[Answer]:
        """Answers on the way, then one at the target, the iteration `until` or the time limit."""
        clock, scale, schedule = (
            self._problem.clock,
            self._problem.game.payoff_scale,
            self._schedule,
        )
        due, shown_at = schedule.done + max(4, schedule.done // 2), schedule.done
        while True:
            coarse = target >= _FLOAT32_TOLERANCE * scale and schedule.done < _FLOAT32_ITERATIONS
            engine = self.engine(self._dtype if coarse else np.float64)
            self.advance_to(due)
            gap = engine.gap() * scale
            last = gap <= target or schedule.done >= until or clock.left == 0
            # Answers on the way only draw the curve, so the referee gets a small share of the time.
            affordable = clock.seconds("check") <= 0.05 + clock.seconds("solve") / 2
            if last or (affordable and schedule.done >= 1.4 * shown_at):
                shown_at = schedule.done
                with clock.phase("check"):
                    profile = engine.average_profile()
                tolerance = _FLOAT32_TOLERANCE if self._dtype is np.float32 else None
                yield Answer(profile, None, False, gap / 2, schedule.done, tolerance)
            if last:
                return
            due = int(min(until, _next_check(schedule.done, gap, target)))

    def advance_to(self, due: int) -> "Engine":
        """Iterates up to this iteration, or to the time limit."""
        clock, schedule, engine = self._problem.clock, self._schedule, self.engine(self._dtype)
        while schedule.done < due and (clock.left > 0 or not schedule.done):
            in_a_slice = _SLICE_SECONDS * schedule.done / clock.seconds("solve")
            engine.iterate(schedule.advance(max(1, min(due - schedule.done, int(in_a_slice)))))
        return engine

    def engine(self, dtype: Any) -> "Engine":
        """The engine in this precision, carrying on from any earlier one."""
        if self._engine is None or dtype is not self._dtype:
            earlier, self._dtype = self._engine, dtype
            self._engine = self._new_engine()
            if earlier:
                self._engine.take_over(earlier)
            else:
                self._engine.start()
        return self._engine

    def _new_engine(self) -> "Engine":
        problem, game = self._problem, self._problem.game
        engine: Engine
        if self._form is None and isinstance(game, PublicGame) and game.graph.payoffs.ranked:
            predicts = self._schedule.rule.prediction != 0
            # Two or three tables, then the best profile so far and the next.
            _check_size(problem, game, (4 + predicts) * np.dtype(self._dtype).itemsize)
            with problem.clock.phase("setup"):
                from .ranked_engine import RankedEngine
            with problem.clock.phase("build"):
                engine = RankedEngine(game, self._dtype, self._pool, self._threads, predicts)
        elif self._form is None and isinstance(game, PublicGame) and game.graph.move_count[0]:
            # The kernel's four tables, then the profile and the referee's tables in float64.
            _check_size(problem, game, 4 * np.dtype(self._dtype).itemsize + 40)
            with problem.clock.phase("setup"):
                from .public_engine import PublicEngine
            with problem.clock.phase("build"):
                engine = PublicEngine(game, self._dtype, self._pool, self._threads)
        else:
            form = self._form or problem.sequence_form
            with problem.clock.phase("setup"):
                from .sequence_engine import SequenceEngine
            with problem.clock.phase("build"):
                engine = SequenceEngine(form, self._dtype, self._pool, self._threads)
        with problem.clock.phase("setup"):
            engine.warm_up()
        return engine


def _check_size(problem: Problem, game: PublicGame, bytes_per_hand: int) -> None:
    if (histories := sum(game.graph.history_count)) > _MAX_HISTORIES:
        raise TooLargeError(
            f"{game.name} has {count_text(histories)} public histories, and cfr holds "
            f"{_MAX_HISTORIES:,}"
        )
    row = max(8, *game.graph.hand_count) * bytes_per_hand
    problem.require_memory(histories * (row + 100), f"cfr on {game.name}")


def _next_check(done: int, gap: float, target: float) -> int:
    """Aims a little short of the target, as the gap falls about with the square of the time."""
    growth = (gap / target) ** 0.4 if target else 2.0
    return done + max(2, int(done * (min(max(growth, 1.04), 2.0 if done < 1000 else 1.5) - 1)))
