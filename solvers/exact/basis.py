"""A basis of `matrix @ z + slacks = b`, and exact solves with it.

The *variables* are the matrix's columns, then one slack for each row.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
from scipy.sparse.csgraph import structural_rank
from scipy.sparse.linalg import splu

from .elimination import SingularError, eliminate
from .lifting import lift
from .rational import Matrix, Vector


class Basis:
    """`basic` marks as many variables as there are rows. Solves may raise `SingularError`."""

    def __init__(self, matrix: Matrix, basic: np.ndarray, check_time: Callable[[], None]) -> None:
        self.basic, self._matrix, self._check_time = basic, matrix, check_time
        self._width = matrix.shape[1]
        # A basic slack takes up whatever its row leaves, so only the other rows need solving.
        self._columns = np.flatnonzero(basic[: self._width])
        self._rows = np.flatnonzero(~basic[self._width :])
        self._core = matrix.part(~basic[self._width :], basic[: self._width])
        self._factors = None
        if 0 < len(self._rows) == structural_rank(self._core.floats.tocsr()):
            with suppress(RuntimeError):  # singular in floats
                self._factors = splu(self._core.floats)

    def values(self, right_side: Vector) -> Vector:
        """Every variable's value, where those outside the basis are 0."""
        columns = self._solve(right_side[self._rows], transposed=False)
        columns = columns.spread(self._columns, self._width)
        return self._joined(columns, right_side - self._matrix @ columns)

    def reduced_costs(self, cost: Vector) -> Vector:
        """What the objective loses for each unit of each variable: for a slack, its row's dual."""
        own, of_slacks = cost[: self._width], cost[self._width :]
        own = own - self._matrix.T @ of_slacks
        duals = self._solve(own[self._columns], transposed=True)
        duals = duals.spread(self._rows, len(of_slacks))
        return self._joined(self._matrix.T @ duals - own, duals)

    def column(self, variable: int) -> Vector:
        """How fast each basic variable falls as this one rises."""
        unit = Vector.unit(len(self.basic), variable)
        return self.values(self._matrix @ unit[: self._width] + unit[self._width :])

    def row(self, variable: int) -> Vector:
        """How fast this basic variable falls as each other one rises."""
        return self.reduced_costs(Vector.unit(len(self.basic), variable))

    def exchanged(self, leaving: int | np.ndarray, entering: int | np.ndarray) -> "Basis":
        basic = self.basic.copy()
        basic[leaving], basic[entering] = False, True
        return Basis(self._matrix, basic, self._check_time)

    def repaired(self, fault: SingularError) -> "Basis":
        """With slacks in place of the columns that depend on the others."""
        return self.exchanged(self._columns[fault.columns], self._width + self._rows[fault.rows])

    def _joined(self, columns: Vector, slacks: Vector) -> Vector:
        first, length = slice(self._width), len(self.basic)
        return columns.spread(first, length) + slacks.spread(slice(self._width, None), length)

    def _solve(self, right_side: Vector, transposed: bool) -> Vector:
        core = self._core.T if transposed else self._core
        if self._factors is not None:
            solve_floats = partial(self._factors.solve, trans="T" if transposed else "N")
            if (solution := lift(core, solve_floats, right_side, self._check_time)) is not None:
                return solution
        try:
            return eliminate(core, right_side, self._check_time)
        except SingularError as fault:
            raise (SingularError(fault.columns, fault.rows) if transposed else fault) from None
