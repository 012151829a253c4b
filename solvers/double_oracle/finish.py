"""The finish: the LP on the moves that CFR makes, widened until no best reply beats it.

A plain LP is free to forget the answers to moves that it does not hold, and each then costs
rounds to learn again. So each player's LP pays a little for every step away from its best so far.
"""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from nashcheck.games.referee import guarantee
from nashcheck.games.strategy import PublicStrategy

from ..interface import Problem
from ..lp.program import Program, program_solver
from ..run.clock import Clock
from .pricing import Reply
from .restricted_lp import RestrictedLp
from .selection import Selection
from .stakes import Stakes

Pair = tuple[PublicStrategy, PublicStrategy]

# Rarer moves of CFR are mostly noise, and come back if they are needed.
_LEAST_REACH = 1e-4
# As shares of the LP's largest payoff: the falling price of a step, and the least real gain.
_PULLS, _TOLERANCE = (1e-5, 1e-6, 1e-7, 0.0), 1e-9


def lp_rounds(
    problem: Problem, start: Pair, backend: str, budget: Clock, pool: Executor
) -> Iterator[Pair]:
    """The two strategies after each round. The last pair is an equilibrium.

    Raises `GaveUp` when the budget is spent, and `TooLargeError` past the memory limit.
    """
    game, solve_program = start[0].game, program_solver(backend)
    stakes = Stakes.within_limit(problem, game.graph, exact=False)
    tolerance = _TOLERANCE * np.abs(stakes.blocks).max()
    selection = Selection.of_supports(start, _LEAST_REACH)
    anchors, conceded = list(start), [-float(guarantee(start[0])), float(guarantee(start[1]))]

    def reach(narrowed: RestrictedLp, anchor: PublicStrategy, pull: float) -> np.ndarray:
        plan, program = narrowed.plan(anchor), narrowed.program(stakes, anchor.player).in_floats()
        optimum = solve_program(_pulled(program, plan, pull), Clock(budget.left))
        plan = optimum.primal[: 2 * len(plan)].reshape(2, -1).sum(axis=0)
        return np.maximum(narrowed.reach(anchor.player, plan), 0)

    for pull in _PULLS:
        while True:
            narrowed = RestrictedLp(selection)
            narrowed.require_memory(problem, copies=2)
            reaches = list(pool.map(partial(reach, narrowed, pull=pull), anchors))
            found = narrowed.strategy(game, 0, reaches[0]), narrowed.strategy(game, 1, reaches[1])
            yield found
            replies = [Reply(selection, stakes, 1 - p, reaches[p]) for p in (0, 1)]
            for p, reply in enumerate(replies):
                if reply.payoff < conceded[p]:
                    anchors[p], conceded[p] = found[p], reply.payoff
            new = [reply.new_moves(tolerance) for reply in replies]
            selection, _ = selection.with_moves(*new)
            owed_to_pull = sum(reply.selected_payoff for reply in replies)
            if not any(len(m.nodes) for m in new) or (pull and sum(conceded) < 3 * owed_to_pull):
                break


def _pulled(program: Program, anchor: np.ndarray, pull: float) -> Program:
    """Splits the plan into a part up to the anchor, which earns `pull`, and a rest that pays it."""
    count = len(anchor)
    cost = np.concatenate((program.cost[:count] + pull, program.cost))
    cost[count : 2 * count] -= pull
    return replace(
        program,
        cost=cost,
        matrix=sparse.hstack([program.matrix[:, :count], program.matrix], format="csr"),
        lower=np.concatenate((np.zeros(count), program.lower)),
        upper=np.concatenate((anchor, program.upper)),
    )
