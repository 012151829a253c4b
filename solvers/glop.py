"""The LP on Glop, the simplex solver of Google OR-Tools."""

import math

from . import lp
from .clock import Clock
from .interface import Answer, Problem

# Glop reports numerical trouble only as ABNORMAL. These are tried in turn until one serves.
_SETTINGS = (
    "",
    "use_dual_simplex:true",
    "use_preprocessing:false",
    "use_preprocessing:false use_scaling:false",
    "change_status_to_imprecise:false",
)
# The default tolerances let an "optimal" answer miss by more than the claims may.
_TOLERANCES = "primal_feasibility_tolerance:1e-10 dual_feasibility_tolerance:1e-10"


def solve(
    problem: Problem, *, gap: float, time_limit: float, max_rows: int = lp.MAX_ROWS
) -> Answer:
    """The sequence-form LP on OR-Tools' Glop."""
    return lp.solve_game(problem, solve_program, max_rows)


def solve_program(program: lp.Program, clock: Clock) -> lp.Optimum | None:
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
    for settings in _SETTINGS:
        solver = helper.ModelSolverHelper("glop")
        solver.set_solver_specific_parameters(f"{_TOLERANCES} {settings}")
        if math.isfinite(clock.limit):
            solver.set_time_limit_in_seconds(clock.left)
        solver.solve(model)
        status = solver.status().name
        if status == "OPTIMAL":
            note = f"Glop ended abnormally, then served with {settings}" if settings else None
            primal, dual = solver.variable_values(), solver.dual_values()
            return lp.Optimum(solver.objective_value(), primal, dual, note)
        if clock.left == 0 or (status in ("NOT_SOLVED", "FEASIBLE") and math.isfinite(clock.limit)):
            return None
    raise lp.LpError(f"Glop ended with {status} under each of {len(_SETTINGS)} settings")
