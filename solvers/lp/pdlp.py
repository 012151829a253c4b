"""The LP on PDLP (Applegate and others, 2021), the first-order LP solver of Google OR-Tools.

PDLP shows nothing on its way, and cannot go on as if it had not stopped. So each answer is a run
from the start, and only the last run counts as solving. With no budget, a resumed run has the saved
point for its start. An iteration is PDLP's own unit of work, a *KKT pass*: one product with the
LP's matrix, and one with the transpose.
"""

import itertools
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from scipy import sparse

from ..interface import Answer, GaveUp, Problem
from ..run.budget import checkpoints
from ..run.record import TIME_LIMIT
from ..run.state import State, saved_array
from .program import (
    MAX_ROWS,
    LpError,
    Program,
    checked_form,
    payoff_unit,
    sequence_form_program,
)

_FIRST_PASSES = 64
_SIGNATURE = "pdlp 1"
# Its default tolerance would stop it near a gap of 1e-5. The referee decides when to stop.
_TOLERANCE = 1e-13
_ENDINGS = ("KKT_MATRIX_PASS_LIMIT", "TIME_LIMIT", "OPTIMAL", "NUMERICAL_ERROR")


def solve(
    problem: Problem, *, gap: float, time_limit: float, max_rows: int = MAX_ROWS
) -> Iterator[Answer]:
    """The sequence-form LP on OR-Tools' PDLP, a first-order method."""
    clock, form = problem.clock, checked_form(problem, max_rows)
    with clock.phase("setup"):
        from ortools.pdlp import solve_log_pb2, solvers_pb2
        from ortools.pdlp.python import pdlp
    with clock.phase("build"):
        program = sequence_form_program(form.A, form.players, payoff_unit(form))
        model = _filled(pdlp.QuadraticProgram(), program)
    settings = solvers_pb2.PrimalDualHybridGradientParams()
    limits = settings.termination_criteria
    limits.simple_optimality_criteria.eps_optimal_absolute = _TOLERANCE
    limits.simple_optimality_criteria.eps_optimal_relative = _TOLERANCE

    start, before, done = pdlp.PrimalAndDualSolution(), 0, 0
    if saved := _state_to_resume(problem):
        start.primal_solution = saved_array(saved.arrays, "primal", float, program.cost.shape)
        start.dual_solution = saved_array(saved.arrays, "dual", float, program.row_lower.shape)
        problem.handover.on_resume(saved)
        before = saved.iterations
    for passes in _lengths(problem.iterations):
        if clock.left <= clock.seconds("solve"):  # it would not get as far as the last run did
            raise GaveUp(TIME_LIMIT)
        clock.start_solving_again()
        limits.kkt_matrix_pass_limit, limits.time_sec_limit = passes, clock.left
        result = pdlp.primal_dual_hybrid_gradient(model, settings, start if before else None)
        log = result.solve_log
        ending = solve_log_pb2.TerminationReason.Name(log.termination_reason)
        if (ending := ending.removeprefix("TERMINATION_REASON_")) not in _ENDINGS:
            raise LpError(f"PDLP ended with {ending}: {log.termination_string}")
        if (reached := min(passes, round(log.solution_stats.cumulative_kkt_matrix_passes))) >= done:
            done, primal, dual = reached, result.primal_solution, result.dual_solution
            if count := before + done:
                point = {"primal": primal, "dual": dual}
                problem.handover.current = partial(State, _SIGNATURE, count, count, point)
            x, y = primal[: form.shape[0]], -dual[: form.shape[1]]
            yield Answer(form.profile(x, y), iterations=count)
        if ending == "TIME_LIMIT":
            raise GaveUp(TIME_LIMIT)
        if ending != "KKT_MATRIX_PASS_LIMIT":
            return


def _state_to_resume(problem: Problem) -> State | None:
    saved = problem.handover.saved
    if saved and (saved.signature != _SIGNATURE or problem.budget):
        problem.handover.on_refusal("the saved state was not used: it needs pdlp, with no budget")
        return None
    return saved


def _lengths(budget: int | None) -> Iterable[int]:
    """Each run's is at least twice the last one's, so all take about twice the longest's time."""
    if budget is None:
        return (_FIRST_PASSES * 2**power for power in itertools.count())
    lengths = [budget]
    for checkpoint in reversed(checkpoints(budget)):
        if 2 * checkpoint <= lengths[0]:
            lengths.insert(0, checkpoint)
    return lengths


def _filled(model: Any, program: Program) -> Any:
    """PDLP minimises, which also turns the signs of the duals."""
    model.objective_vector = -program.cost
    model.constraint_matrix = sparse.csc_matrix(program.matrix)
    model.constraint_lower_bounds = program.row_lower
    model.constraint_upper_bounds = program.row_upper
    model.variable_lower_bounds = program.lower
    model.variable_upper_bounds = program.upper
    return model
