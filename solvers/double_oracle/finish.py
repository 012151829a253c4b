"""The finish of `grow`: the double oracle in floats, from the moves that CFR makes.

A plain LP is free to forget the answers to moves that it does not hold, and each then costs
rounds to learn again. So each player's LP has a proximal term: it pays a little for every step
away from a centre, the best strategy so far.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial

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
# With less than this share of the gap inside it, the first support holds an equilibrium of its own.
_SETTLED = 1e-6

Found = list[tuple[PublicStrategy, float]]


class Finish:
    """`conceded` is what a best response wins against each of the first centres."""

    def __init__(
        self, problem: Problem, centres: Pair, conceded: Sequence[float], backend: str
    ) -> None:
        self._oracle = DoubleOracle(problem, centres, _LEAST_REACH, programs=2)
        self._centres, self._conceded, self._backend = list(centres), list(conceded), backend
        self._bases: dict[int, tuple[RestrictedLp, np.ndarray]] = {}

    def rounds(self, budget: Clock, pool: Executor) -> Iterator[Found]:
        """Each round's strategies, with what they concede. The last two are an equilibrium.

        Raises `GaveUp` when the budget is spent, and `TooLargeError` past the memory limit.
        """
        oracle, first = self._oracle, True

        def step(oracle: DoubleOracle) -> Reaches:
            solve = partial(self._reach, oracle.lp, weight, budget.left)
            return dict(enumerate(pool.map(solve, (0, 1))))

        for weight in _WEIGHTS:
            for _ in oracle.rounds(step, _TOLERANCE):
                yield self._found(oracle, (0, 1))
                inside = [oracle.best_response(1 - p).restricted_payoff for p in (0, 1)]
                if first and sum(inside) < _SETTLED * sum(self._conceded):
                    for player in sorted((0, 1), key=lambda p: inside[p] - self._conceded[p]):
                        yield from self._alone(player, weight, budget, inside[player])
                first = False
                # The gap inside the support is due to the proximal term. If large, lighten it.
                if weight and sum(self._conceded) < 3 * sum(inside):
                    oracle.widen()
                    break

    def _alone(self, player: int, weight: float, budget: Clock, value: float) -> Iterator[Found]:
        """Rounds in which only the opponent gains moves, for as long as the player holds `value`.

        They stay out of the opponent's own LP, which they would slow down and not improve.
        """
        oracle, bases = copy(self._oracle), dict(self._bases)

        def step(oracle: DoubleOracle) -> Reaches:
            return {player: self._reach(oracle.lp, weight, budget.left, player)}

        for _ in oracle.rounds(step, _TOLERANCE):
            yield self._found(oracle, (player,))
            lost = oracle.best_response(1 - player).restricted_payoff - value
            if lost > self._conceded[player] - value - lost:
                break
        self._bases = bases

    def _found(self, oracle: DoubleOracle, players: Sequence[int]) -> Found:
        """This round's strategies. One that beats its centre takes its place."""
        found = [(oracle.strategy(p), oracle.best_response(1 - p).payoff) for p in players]
        for player, (strategy, conceded) in zip(players, found, strict=True):
            if conceded < self._conceded[player]:
                self._centres[player], self._conceded[player] = strategy, conceded
        return found

    def _reach(self, lp: RestrictedLp, weight: float, seconds: float, player: int) -> np.ndarray:
        centre = lp.plan(self._centres[player])
        program = _proximal(lp.program(player).in_floats(), centre, weight)
        plan = self._solved(lp, program, player, Clock(seconds))[: 2 * len(centre)]
        return np.maximum(lp.reach(player, plan.reshape(2, -1).sum(axis=0)), 0)

    def _solved(self, lp: RestrictedLp, program: Program, player: int, clock: Clock) -> np.ndarray:
        """HiGHS starts from the last round's basis. If that fails, it starts afresh like others."""
        last = self._bases.pop(player, None)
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
