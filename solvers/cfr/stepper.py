"""CFR as a stepper: an engine in the right precision, and the schedule of its discounts."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from nashcheck.games.strategy import Profile
from nashcheck.support.errors import TooLargeError
from nashcheck.support.machine import usable_cores

from ..interface import Answer, Problem
from ..iterative import Stepper, answers
from ..run.settings import CLAIM_TOLERANCE, WIDEST_TOLERANCE
from ..run.state import Arrays, UnfitStateError, array_like
from .choice import EngineChoice, engine_choice
from .rules import DEFAULT_RULE, RegretRule, Schedule, named_rule

if TYPE_CHECKING:
    from .engine import Engine

# float32 serves for targets down to this share of the largest payoff, and for so many iterations.
_FLOAT32_TARGET, _FLOAT32_TARGET_OF_SHOWDOWNS = 1e-5, 1e-6
_FLOAT32_ITERATIONS = 20_000
# The same for tables in float16, where an engine has them. Its sums are still in float32.
_FLOAT16_TARGET, _FLOAT16_ITERATIONS = 5e-5, 400
_FLOATS_BY_BYTES = {2: np.float16, 4: np.float32}
_MOST_THREADS = 8
# Raise this whenever an engine's tables change their order or their meaning.
_STATE_VERSION = 1


class Cfr(Stepper):
    """Use it in a `with` block. It answers with the average strategies, or else the `last`."""

    def __init__(
        self,
        problem: Problem,
        rule: RegretRule | None = None,
        threads: int | None = None,
        choice: EngineChoice | None = None,
        last: bool = False,
    ) -> None:
        super().__init__(problem)
        self._choice, self._last = choice or engine_choice(problem), last
        self._rule = rule or named_rule(DEFAULT_RULE, problem.iterations, self._choice.showdowns)
        self._schedule = Schedule(
            self._rule, problem.iterations, lambda *factors: self.engine.rescale(*factors)
        )
        self._threads = max(1, min(threads or usable_cores(), _MOST_THREADS))
        self._pool = ThreadPoolExecutor(self._threads)
        self.engine: Engine  # from the first iteration on
        self._dtype: Any = None
        # An engine's first player is one strategy ahead of the average that papers define. For
        # their rules, this is that player's table from before the last iteration.
        self._average_before: np.ndarray | None = None
        self.checks = self._choice.checks

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown()

    def answers_to(self, target: float) -> Iterator[Answer]:
        """Past the target, it goes on only while rounding keeps the referee's gap higher."""
        return answers(self, target, enough=target / 2)

    def iterate(self, steps: range) -> None:
        schedule, end = self._schedule, steps[-1]
        while (left := end - schedule.done) > 0:
            self._fit_precision()
            for last in (_FLOAT16_ITERATIONS, _FLOAT32_ITERATIONS):
                if schedule.done < last:
                    left = min(left, last - schedule.done)
            if self._average_before is not None and left == 1:
                np.copyto(self._average_before, self.engine.weights()[0])
            elif self._average_before is not None:
                left -= 1
            self.engine.iterate(schedule.advance(left))

    def profile(self) -> Profile:
        return self.engine.profile(self._weights())

    def gap(self) -> float:
        # To know when to stop is part of solving, but under a budget it only draws the curve.
        with self.problem.clock.phase("check" if self.problem.iterations else "solve"):
            return self.engine.gap(self._weights()) * self.problem.game.payoff_scale

    def answer(self, gap: float | None) -> Answer:
        tolerance = None if self._dtype is np.float64 else self._float32_tolerance
        return replace(super().answer(gap), tolerance=tolerance)

    @property
    def signature(self) -> str:
        budget = self.problem.iterations
        # Most rules can go on under a larger budget.
        spending = f"budget {budget}" if self._rule.follows_budget or not budget else "any budget"
        answering = "last iterate" if self._last else "average"
        engine = f"cfr {_STATE_VERSION} on the {self._choice.name} engine"
        return f"{engine}, rule {json.dumps(self._rule)}, {answering}, {spending}"

    def state(self) -> Arrays:
        arrays = self.engine.state()
        arrays["float_bytes"] = np.array([np.dtype(self._dtype).itemsize], dtype=np.int64)
        arrays["schedule"] = self._schedule.origin
        if self._average_before is not None:
            arrays["average_before0"] = self.engine.stored(0, self._average_before)
        return arrays

    def restore(self, saved: Arrays) -> None:
        (float_bytes,) = array_like(np.zeros(1, np.int64), saved, "float_bytes")
        if float_bytes == 2 and not self._choice.has_float16(self._rule):
            raise UnfitStateError("its tables are in float16, which this run cannot use")
        self._use(_FLOATS_BY_BYTES.get(float_bytes, np.float64))
        self.engine.restore(saved)
        origin = array_like(self._schedule.origin, saved, "schedule")
        self._schedule.restore(origin, self.iterations)
        if self._average_before is not None:
            self.engine.restore_table(0, self._average_before, saved, "average_before0")

    def _weights(self) -> tuple[np.ndarray, np.ndarray]:
        first, second = self.engine.weights(self._last)
        return (first if self._average_before is None else self._average_before), second

    def _fit_precision(self) -> None:
        """In the shortest floats that are fine enough; in float32 if a budget's do not fit."""
        wanted = self._shortest_floats()
        if self._dtype and np.can_cast(wanted, self._dtype):
            return
        try:
            self._use(wanted)
        except TooLargeError:
            if not self.problem.iterations:
                raise
            self._use(np.float32)

    def _shortest_floats(self) -> Any:
        share, done = self.target / self.problem.game.payoff_scale, self._schedule.done
        finest = _FLOAT32_TARGET_OF_SHOWDOWNS if self._choice.showdowns else _FLOAT32_TARGET
        if share < finest or done >= _FLOAT32_ITERATIONS:
            return np.float64
        if self._float32_tolerance > WIDEST_TOLERANCE:
            return np.float64
        is_rough = share >= _FLOAT16_TARGET and done < _FLOAT16_ITERATIONS
        return np.float16 if is_rough and self._choice.has_float16(self._rule) else np.float32

    @cached_property
    def _float32_tolerance(self) -> float:
        """How far the kernel's own exploitability may be off, as a share of the largest payoff."""
        with self.problem.clock.phase("check"):
            return max(CLAIM_TOLERANCE, self._choice.most_roundings() * 2.0**-24)

    def _use(self, dtype: Any) -> None:
        """Goes on in this precision."""
        if dtype is self._dtype:
            return
        engine = self._choice.build(dtype, self._pool, self._threads, self._rule)
        with self.problem.clock.phase("setup"):
            engine.warm_up()
        if self._dtype:
            engine.take_over(self.engine)
        else:
            engine.start()
        self.engine, self._dtype = engine, dtype
        if not (self._last or self._rule.ahead):
            self._average_before = np.zeros_like(engine.weights()[0])
