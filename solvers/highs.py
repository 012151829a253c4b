"""The LP on HiGHS."""

from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import Any, Literal

import numpy as np

from . import lp
from .clock import Clock
from .interface import Answer, GaveUp, Problem
from .record import TIME_LIMIT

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
        import highspy  # noqa: F401
    with clock.phase("build"):
        highs = loaded(program)
    highs.setOptionValue("solver", method)
    if not run(highs, clock):
        return None
    found = highs.getSolution()
    return lp.Optimum(
        highs.getObjectiveValue(), np.array(found.col_value), np.array(found.row_dual)
    )


def optimal_basis(program: lp.Program, clock: Clock, start: np.ndarray | None = None) -> np.ndarray:
    """Which columns, then which rows, are basic at an optimum. `start` is such a mask too."""
    highs = loaded(program)
    if start is not None:
        _start_from(highs, program, start)
    if not run(highs, clock):
        raise GaveUp(TIME_LIMIT)
    return basis_of(highs)


def basis_of(highs: Any) -> np.ndarray:
    import highspy

    basis = highs.getBasis()
    statuses = np.fromiter(map(int, basis.col_status + basis.row_status), np.int8)
    return statuses == int(highspy.HighsBasisStatus.kBasic)


def _start_from(highs: Any, program: lp.Program, basic: np.ndarray) -> None:
    import highspy

    status = highspy.HighsBasisStatus
    lower = np.concatenate((program.lower, program.row_lower))
    upper = np.concatenate((program.upper, program.row_upper))
    choices = np.array([status.kBasic, status.kLower, status.kUpper, status.kZero], dtype=object)
    statuses = choices[np.select([basic, lower > -np.inf, upper < np.inf], [0, 1, 2], 3)].tolist()
    basis, width = highspy.HighsBasis(), len(program.cost)
    basis.col_status, basis.row_status = statuses[:width], statuses[width:]
    highs.setBasis(basis)
    # Primal or dual, whichever the start suits; and Devex, as steepest edges take long to set up.
    highs.setOptionValue("simplex_strategy", 0)
    highs.setOptionValue("simplex_dual_edge_weight_strategy", 1)


def run(highs: Any, clock: Clock) -> bool:
    """Solve to the optimum; False if time ran out. A thread does it, so that Ctrl-C is heard."""
    import highspy

    highs.setOptionValue("time_limit", highs.getRunTime() + clock.left)
    with ThreadPoolExecutor(1) as pool:
        try:
            running = pool.submit(highs.run)
            while not wait([running], timeout=0.2).done:
                pass
        except BaseException:
            highs.setOptionValue("time_limit", 0.0)
            raise
    running.result()
    status = highs.getModelStatus()
    if status not in (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kTimeLimit):
        raise lp.LpError(f"HiGHS ended with the status {highs.modelStatusToString(status)!r}")
    return status == highspy.HighsModelStatus.kOptimal
