"""Our own CFR."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np

from nashcheck.games.errors import TooLargeError
from nashcheck.games.game import count_text
from nashcheck.games.public import PublicGame

from .interface import Answer, Problem
from .regret.rules import RULES, RuleName, Schedule

if TYPE_CHECKING:
    from .regret.engine import Engine

# float32 serves for targets down to this share of the largest payoff, and for so many
# iterations; its own exploitability is then good to the same share.
_FLOAT32_TOLERANCE = 1e-5
_FLOAT32_ITERATIONS = 20_000
_MOST_THREADS = 8
_MAX_HISTORIES = 50_000_000
# A kernel returns this often, so that Ctrl-C and the time limit are heard.
_SLICE_SECONDS = 0.2


def solve(
    problem: Problem,
    *,
    gap: float,
    time_limit: float,
    rule: RuleName = "blend",
    threads: int | None = None,
) -> Iterator[Answer]:
    """Our own CFR, compiled with numba. Large games use all cores unless `threads` says less."""
    clock, scale = problem.clock, problem.game.payoff_scale
    threads = max(1, min(threads or os.cpu_count() or 1, _MOST_THREADS))
    dtype = np.float32 if gap >= _FLOAT32_TOLERANCE * scale else np.float64
    schedule, due, shown_at = Schedule(RULES[rule]), 4, 0.0
    with ThreadPoolExecutor(threads) as pool:
        engine = new_engine(problem, dtype, pool, threads)
        engine.start()
        while True:
            if dtype is np.float32 and schedule.done >= _FLOAT32_ITERATIONS:
                dtype, coarse = np.float64, engine
                engine = new_engine(problem, dtype, pool, threads)
                engine.take_over(coarse)
            while schedule.done < due and (clock.left > 0 or not schedule.done):
                in_a_slice = _SLICE_SECONDS * schedule.done / clock.seconds("solve")
                engine.iterate(schedule.advance(max(1, min(due - schedule.done, int(in_a_slice)))))
            own_gap = engine.gap() * scale
            last = own_gap <= gap or clock.left == 0
            # Answers on the way only draw the curve, so the referee gets a small share of the time.
            if last or (
                schedule.done >= 1.4 * shown_at
                and clock.seconds("check") <= 0.05 + clock.seconds("solve") / 2
            ):
                shown_at = schedule.done
                with clock.phase("check"):
                    profile = engine.average_profile()
                yield Answer(
                    profile,
                    exploitability=own_gap / 2,
                    iterations=schedule.done,
                    tolerance=_FLOAT32_TOLERANCE if dtype is np.float32 else None,
                )
            due = _next_check(schedule.done, own_gap, gap)


def _next_check(done: int, gap: float, target: float) -> int:
    """Aims a little short of the target, as the gap falls about with the square of the time."""
    growth = (max(gap, 0) / target) ** 0.4 if target else 2.0
    return done + max(2, int(done * (min(max(growth, 1.04), 2.0 if done < 1000 else 1.5) - 1)))


def new_engine(problem: Problem, dtype: Any, pool: Executor, threads: int) -> "Engine":
    game, clock = problem.game, problem.clock
    with clock.phase("setup"):
        from .regret import public_engine, sequence_engine
    engine: Engine
    with clock.phase("build"):
        if isinstance(game, PublicGame) and game.graph.move_count[0]:
            if (histories := sum(game.graph.history_count)) > _MAX_HISTORIES:
                raise TooLargeError(
                    f"{game.name} has {count_text(histories)} public histories, and cfr holds "
                    f"{_MAX_HISTORIES:,}"
                )
            problem.require_memory(public_engine.bytes_needed(game, dtype), f"cfr on {game.name}")
            engine = public_engine.PublicEngine(game, dtype, pool, threads)
        else:
            engine = sequence_engine.SequenceEngine(problem.sequence_form, dtype, pool, threads)
    with clock.phase("setup"):
        engine.warm_up()
    return engine
