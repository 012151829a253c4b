"""The LP on Glop, the simplex solver of Google OR-Tools."""

import math

from ..interface import Answer, Problem
from ..run.clock import Clock
from .attempts import first_sound, interruptibly
from .program import MAX_ROWS, LpError, Optimum, Program, solve_game

_SETTINGS = (
    "",
    "minimum_acceptable_pivot:1e-10",  # for payoffs that differ only in their seventh digit
    "use_dual_simplex:true",
    "use_preprocessing:false",
    "use_preprocessing:false use_scaling:false",
    "change_status_to_imprecise:false",
)
# The default tolerances let an "optimal" answer miss by more than the claims may.
_TOLERANCES = "primal_feasibility_tolerance:1e-10 dual_feasibility_tolerance:1e-10"
# Glop can cycle for ever. A sound run takes a few pivots for each row and column.
_PIVOTS_PER_LINE = 100


def solve(problem: Problem, *, gap: float, time_limit: float, max_rows: int = MAX_ROWS) -> Answer:
    """The sequence-form LP on OR-Tools' Glop."""
    return solve_game(problem, solve_program, max_rows)


def solve_program(program: Program, clock: Clock) -> Optimum:
    with clock.phase("setup"):
        from ortools.linear_solver.python import model_builder_helper as helper
    with clock.phase("build"):
        model = helper.ModelBuilderHelper()
        model.fill_model_from_sparse_data(
            program.lower,
            program.upper,
            program.cost,
            program.row_lower,
            program.row_upper,
            program.matrix,
        )
        model.set_maximize(True)
    most_pivots = f"max_number_of_iterations:{_PIVOTS_PER_LINE * sum(program.matrix.shape)}"

    def attempt(settings: str) -> Optimum | None:
        solver, allowed = helper.ModelSolverHelper("glop"), clock.left
        solver.set_solver_specific_parameters(f"{_TOLERANCES} {most_pivots} {settings}")
        if math.isfinite(allowed):
            solver.set_time_limit_in_seconds(allowed)
        interruptibly(lambda: solver.solve(model), solver.interrupt_solve)
        status = solver.status().name
        if status == "OPTIMAL":
            primal, dual = solver.variable_values(), solver.dual_values()
            return Optimum(solver.objective_value(), primal, dual)
        # Glop does not tell which limit stopped it, and it stops a little before time is up.
        if clock.left == 0 or (status in ("NOT_SOLVED", "FEASIBLE") and clock.left < allowed / 2):
            return None
        raise LpError(f"Glop ended with {status}")

    return first_sound(program, "Glop", _SETTINGS, attempt)
