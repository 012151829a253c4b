"""The finish of `grow`: the double oracle in floats, from the moves that CFR makes.

A plain LP is free to forget the answers to moves that it does not hold, and each then costs
rounds to learn again. So each player's LP has a proximal term: it pays a little for every step
away from a centre, the best strategy so far.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy import sparse

from nashcheck.games.public.strategy import PublicStrategy

from ..interface import Problem
from ..lp import highs
from ..lp.program import LpError, Program, program_solver
from ..run.clock import Clock
from .loop import DoubleOracle, Pair, Reaches
from .restricted_lp import RestrictedLp

# Moves that CFR makes less often are mostly noise, and come back if they are needed.
_LEAST_REACH = 1e-4
# The weights of the proximal term, in turn, as shares of the LP's largest payoff.
_WEIGHTS = (1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 0.0)
# The least gain that floats take for real, as a share of the largest payoff.
_TOLERANCE = 1e-9
# The objective is multiplied by this, so that a backend's tolerance does not swallow the weights.
_MAGNIFIER = 100


class Finish:
    """`conceded` is what a best response wins against each of the first centres."""

    def __init__(
        self, problem: Problem, centres: Pair, conceded: Sequence[float], backend: str
    ) -> None:
        self._oracle = DoubleOracle(problem, centres, _LEAST_REACH, programs=2)
        self._centres, self._conceded, self._backend = list(centres), list(conceded), backend
        self._bases: dict[int, tuple[RestrictedLp, np.ndarray]] = {}

    def rounds(self, budget: Clock, pool: Executor) -> Iterator[list[tuple[PublicStrategy, float]]]:
        """Each round's two strategies, with what they concede. The last are an equilibrium.

        Raises `GaveUp` when the budget is spent, and `TooLargeError` past the memory limit.
        """
        oracle = self._oracle

        def step(_: DoubleOracle) -> Reaches:
            return dict(enumerate(pool.map(self._reach, (0, 1), [weight] * 2, [budget.left] * 2)))

        for weight in _WEIGHTS:
            for _ in oracle.rounds(step, _TOLERANCE):
                responses = [oracle.best_response(1 - player) for player in (0, 1)]
                found = list(zip(oracle.profile(), (r.payoff for r in responses), strict=True))
                yield found
                for player, (strategy, conceded) in enumerate(found):
                    if conceded < self._conceded[player]:
                        self._centres[player], self._conceded[player] = strategy, conceded
                # The gap inside the support is due to the proximal term. If large, lighten it.
                if weight and sum(self._conceded) < 3 * sum(r.restricted_payoff for r in responses):
                    oracle.widen()
                    break

    def _reach(self, player: int, weight: float, seconds: float) -> np.ndarray:
        lp = self._oracle.lp
        centre = lp.plan(self._centres[player])
        program = _proximal(lp.program(player).in_floats(), centre, weight)
        plan = self._solved(program, player, Clock(seconds))[: 2 * len(centre)]
        return np.maximum(lp.reach(player, plan.reshape(2, -1).sum(axis=0)), 0)

    def _solved(self, program: Program, player: int, clock: Clock) -> np.ndarray:
        """HiGHS starts from the last round's basis. If that fails, it starts afresh like others."""
        lp, last = self._oracle.lp, self._bases.pop(player, None)
        if self._backend == "highs":
            with suppress(LpError):
                start = None if last is None else lp.basis_after(*last, player, plans=2)
                optimum, basic = highs.optimal_vertex(program, clock, start)
                self._bases[player] = lp, basic
                return optimum.primal
        return program_solver(self._backend)(program, clock).primal


def _proximal(program: Program, centre: np.ndarray, weight: float) -> Program:
    """Splits the plan: the part up to the centre earns `weight`, and the rest pays it."""
    count = len(centre)
    cost = np.concatenate((program.cost[:count] + weight, program.cost))
    cost[count : 2 * count] -= weight
    return replace(
        program,
        cost=cost * _MAGNIFIER,
        matrix=sparse.hstack([program.matrix[:, :count], program.matrix], format="csr"),
        lower=np.concatenate((np.zeros(count), program.lower)),
        upper=np.concatenate((centre, program.upper)),
    )
