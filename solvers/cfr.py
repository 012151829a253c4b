"""Our own CFR."""

from collections.abc import Iterator

import numpy as np

from .interface import Answer, Problem
from .regret_rules import RULES, RuleName


def solve(
    problem: Problem, *, gap: float, time_limit: float, rule: RuleName = "dcfr+"
) -> Iterator[Answer]:
    """Our own CFR, compiled with numba."""
    clock, form = problem.clock, problem.sequence_form
    with clock.phase("setup"):
        from . import cfr_kernel
    sides = []
    with clock.phase("build"):
        for treeplex, gains in zip(form.players, (form.A, (-form.A.T).tocsr()), strict=True):
            zeros = np.zeros(treeplex.sequence_count)
            uniform = treeplex.behaviour(zeros)
            matrix = (gains.indptr.astype(np.int64), gains.indices.astype(np.int32), gains.data)
            state = (zeros.copy(), uniform, treeplex.plan(uniform), zeros.copy(), zeros.copy())
            sides.append(cfr_kernel.Side(treeplex.first, treeplex.parent, *matrix, *state))
    one, two = sides
    with clock.phase("setup"):
        cfr_kernel.iterate(one, two, 0, 0, RULES[rule])
        cfr_kernel.best_response(one, two)
    done = shown = 0
    while True:
        count = max(1, min(done // 10, int(0.2 * done / max(clock.seconds("solve"), 1e-6))))
        cfr_kernel.iterate(one, two, done, count, RULES[rule])
        done += count
        own_gap = cfr_kernel.best_response(one, two) + cfr_kernel.best_response(two, one)
        if own_gap <= gap or clock.left == 0 or done >= 2 * shown:
            shown = done
            profile = form.profile(one.average, two.average)
            yield Answer(profile, exploitability=own_gap / 2, iterations=done)
