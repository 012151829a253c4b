"""The finish of `grow`: the double oracle in floats, from the moves that CFR makes.

A plain LP is free to forget the answers to moves that it does not hold, and each then costs
rounds to learn again. So each player's LP has a proximal term: it pays a little for every step
away from a centre, the best strategy so far.
"""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from nashcheck.games.public.strategy import PublicStrategy
from nashcheck.games.referee import guarantee

from ..interface import Problem
from ..lp.program import Program, program_solver
from ..run.clock import Clock
from .loop import DoubleOracle, Pair, Reaches

# Moves that CFR makes less often are mostly noise, and come back if they are needed.
_LEAST_REACH = 1e-4
# The weights of the proximal term, in turn, as shares of the LP's largest payoff.
_WEIGHTS = (1e-5, 1e-6, 1e-7, 0.0)
# The least gain that floats take for real, as a share of the largest payoff.
_TOLERANCE = 1e-9


def lp_rounds(
    problem: Problem, start: Pair, backend: str, budget: Clock, pool: Executor
) -> Iterator[list[tuple[PublicStrategy, float]]]:
    """The two strategies after each round, with what they concede. The last pair is an equilibrium.

    Raises `GaveUp` when the budget is spent, and `TooLargeError` past the memory limit.
    """
    oracle = DoubleOracle(problem, start, _LEAST_REACH, programs=2)
    centres, conceded = list(start), [-float(guarantee(start[0])), float(guarantee(start[1]))]

    def reach(weight: float, player: int) -> np.ndarray:
        centre = oracle.lp.plan(centres[player])
        program = _proximal(oracle.lp.program(player).in_floats(), centre, weight)
        optimum = program_solver(backend)(program, Clock(budget.left))
        plan = optimum.primal[: 2 * len(centre)].reshape(2, -1).sum(axis=0)
        return np.maximum(oracle.lp.reach(player, plan), 0)

    def step(weight: float, _: DoubleOracle) -> Reaches:
        return dict(enumerate(pool.map(partial(reach, weight), (0, 1))))

    for weight in _WEIGHTS:
        for _ in oracle.rounds(partial(step, weight), _TOLERANCE):
            found = oracle.profile()
            responses = [oracle.best_response(1 - player) for player in (0, 1)]
            yield [(found[player], responses[player].payoff) for player in (0, 1)]
            for player, response in enumerate(responses):
                if response.payoff < conceded[player]:
                    centres[player], conceded[player] = found[player], response.payoff
            # The gap inside the support is due to the proximal term. Lighten it once that is much.
            if weight and sum(conceded) < 3 * sum(each.restricted_payoff for each in responses):
                oracle.widen()
                break


def _proximal(program: Program, centre: np.ndarray, weight: float) -> Program:
    """Splits the plan: the part up to the centre earns `weight`, and the rest pays it."""
    count = len(centre)
    cost = np.concatenate((program.cost[:count] + weight, program.cost))
    cost[count : 2 * count] -= weight
    return replace(
        program,
        cost=cost,
        matrix=sparse.hstack([program.matrix[:, :count], program.matrix], format="csr"),
        lower=np.concatenate((np.zeros(count), program.lower)),
        upper=np.concatenate((centre, program.upper)),
    )
