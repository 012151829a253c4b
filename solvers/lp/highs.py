"""The LP on HiGHS."""

from functools import partial
from typing import Any, Literal

import numpy as np

from ..interface import Answer, GaveUp, Problem
from ..run.clock import Clock
from ..run.record import TIME_LIMIT
from .attempts import first_sound, interruptibly
from .program import MAX_ROWS, LpError, Optimum, Program, solve_game

Method = Literal["simplex", "ipm"]

_SETTINGS = ("", "simplex_scale_strategy=0", "presolve=off", "solver=ipm")


def solve(
    problem: Problem,
    *,
    gap: float,
    time_limit: float,
    method: Method = "simplex",
    max_rows: int = MAX_ROWS,
) -> Answer:
    """The sequence-form LP on HiGHS, by dual simplex or interior point."""
    return solve_game(problem, partial(solve_program, method=method), max_rows)


def _loaded(program: Program) -> Any:
    """A silent `highspy.Highs` that holds the program."""
    import highspy

    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    # Our methods are serial, and it would count the host's cores.
    highs.setOptionValue("threads", 1)
    highs.setOptionValue("small_matrix_value", 1e-12)
    highs.setOptionValue("primal_feasibility_tolerance", 1e-9)
    highs.setOptionValue("dual_feasibility_tolerance", 1e-9)
    columns = program.matrix.tocsc()
    height, width = columns.shape
    status = highs.passModel(
        *(width, height, columns.nnz),
        *(int(highspy.MatrixFormat.kColwise), int(highspy.ObjSense.kMaximize), 0.0),
        *(program.cost, program.lower, program.upper, program.row_lower, program.row_upper),
        *(columns.indptr, columns.indices, columns.data),
        np.zeros(width, dtype=np.int32),  # no column is an integer
    )
    _check(status, "the program")
    return highs


def _check(status: Any, what: str) -> None:
    if status.name == "kError":
        raise LpError(f"HiGHS refused {what}")


def solve_program(program: Program, clock: Clock, method: Method = "simplex") -> Optimum:
    with clock.phase("setup"):
        import highspy  # noqa: F401

    def attempt(setting: str) -> Optimum | None:
        with clock.phase("build"):
            highs = _loaded(program)
        highs.setOptionValue("solver", method)
        if setting:
            _check(highs.setOptionValue(*setting.split("=")), setting)
        return _optimum(highs) if _run(highs, clock) else None

    return first_sound(program, "HiGHS", _SETTINGS, attempt)


def optimal_vertex(
    program: Program, clock: Clock, start: np.ndarray | None = None
) -> tuple[Optimum, np.ndarray]:
    """An optimum, and which columns, then which rows, are basic there. `start` is such a mask."""
    highs = _loaded(program)
    if start is not None:
        _start_from(highs, program, start)
    if not _run(highs, clock):
        raise GaveUp(TIME_LIMIT)
    return _optimum(highs), _basis_of(highs)


def _optimum(highs: Any) -> Optimum:
    found = highs.getSolution()
    return Optimum(highs.getObjectiveValue(), np.array(found.col_value), np.array(found.row_dual))


def _basis_of(highs: Any) -> np.ndarray:
    width, height = highs.getNumCol(), highs.getNumRow()
    _, listed = highs.getBasicVariables()  # row `i` stands as `-1 - i`
    basic = np.zeros(width + height, dtype=bool)
    basic[np.where(listed >= 0, listed, width - 1 - listed)] = True
    if basic.sum() != height:
        raise LpError("HiGHS ended without a basis")
    return basic


def _start_from(highs: Any, program: Program, basic: np.ndarray) -> None:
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


def _run(highs: Any, clock: Clock) -> bool:
    """Solve to the optimum; False if time ran out."""
    import highspy

    def run() -> None:
        try:
            highs.run()
        finally:
            # Left to the end of the thread, this can deadlock on Windows.
            highspy.Highs.resetThreadScheduler(False)

    highs.setOptionValue("time_limit", highs.getRunTime() + clock.left)
    interruptibly(run, stop=lambda: highs.setOptionValue("time_limit", 0.0))
    status = highs.getModelStatus()
    if status not in (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kTimeLimit):
        raise LpError(f"HiGHS ended with the status {highs.modelStatusToString(status)!r}")
    return status == highspy.HighsModelStatus.kOptimal
