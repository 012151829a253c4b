"""The LP on HiGHS."""

from functools import partial
from typing import Any, Literal

import numpy as np

from . import lp
from .clock import Clock
from .interface import Answer, Problem

Method = Literal["simplex", "ipm"]


def solve(
    problem: Problem,
    *,
    gap: float,
    time_limit: float,
    method: Method = "simplex",
    max_rows: int = lp.MAX_ROWS,
) -> Answer:
    """The sequence-form LP on HiGHS, by dual simplex or interior point."""
    return lp.solve_game(problem, partial(solve_program, method=method), max_rows)


def loaded(program: lp.Program) -> Any:
    """A silent `highspy.Highs` that holds the program."""
    import highspy

    model, columns = highspy.HighsLp(), program.matrix.tocsc()
    model.num_row_, model.num_col_ = columns.shape
    model.sense_ = highspy.ObjSense.kMaximize
    model.col_cost_, model.col_lower_, model.col_upper_ = program.cost, program.lower, program.upper
    model.row_lower_, model.row_upper_ = program.row_lower, program.row_upper
    model.a_matrix_.start_ = columns.indptr
    model.a_matrix_.index_ = columns.indices
    model.a_matrix_.value_ = columns.data
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("small_matrix_value", 1e-12)
    highs.setOptionValue("primal_feasibility_tolerance", 1e-9)
    highs.setOptionValue("dual_feasibility_tolerance", 1e-9)
    highs.passModel(model)
    return highs


def solve_program(
    program: lp.Program, clock: Clock, method: Method = "simplex"
) -> lp.Optimum | None:
    with clock.phase("setup"):
        import highspy
    with clock.phase("build"):
        highs = loaded(program)
    highs.setOptionValue("solver", method)
    highs.setOptionValue("time_limit", clock.left)
    highs.run()
    status = highs.getModelStatus()
    if status == highspy.HighsModelStatus.kTimeLimit:
        return None
    if status != highspy.HighsModelStatus.kOptimal:
        raise lp.LpError(f"HiGHS ended with the status {highs.modelStatusToString(status)!r}")
    found = highs.getSolution()
    return lp.Optimum(
        highs.getObjectiveValue(), np.array(found.col_value), np.array(found.row_dual)
    )
