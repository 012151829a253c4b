"""The sequence-form LP in fractions, laid out as `lp.sequence_form_program` lays it out."""

from functools import cached_property

import numpy as np
from gmpy2 import mpq

from nashcheck.games.sequence_form import SequenceForm

from .rational import Matrix, Vector
from .simplex import FREE, NONNEGATIVE, ZERO, Vertex


class GameProgram:
    """maximise f'q   subject to   F'q - A'x + s = 0,   Ex = e,   x >= 0,   s >= 0

    The variables are `x`, `q`, `s` and the slacks of `Ex = e`, which are held at 0. The reduced
    costs of `s` are the second player's plan. `A` is in units of its largest entry.
    """

    def __init__(self, form: SequenceForm) -> None:
        self.form = form
        x_count, y_count = form.shape
        self.height, self.width = y_count + form.E.shape[0], x_count + form.F.shape[0]
        self.x = slice(x_count)
        self.s = slice(self.width, self.width + y_count)
        self.kinds = np.repeat(
            [NONNEGATIVE, FREE, NONNEGATIVE, ZERO],
            [x_count, form.F.shape[0], y_count, form.E.shape[0]],
        )
        self.right_side = Vector.unit(self.height, y_count)
        self.cost = Vector.unit(len(self.kinds), x_count)
        payoffs = Vector.of(form.exact_entries.values)
        largest = np.abs(payoffs.numerators).max(initial=1)
        self._payoffs = Vector(payoffs.numerators, largest)
        self.unit = mpq(largest, payoffs.denominator)

    @cached_property
    def matrix(self) -> Matrix:
        x_count, y_count = self.form.shape
        A, E, F = self.form.exact_entries, self.form.E.tocoo(), self.form.F.tocoo()
        one = self._payoffs.denominator
        flows = np.concatenate((F.data, E.data)).astype(np.int64).astype(object) * one
        return Matrix(
            (self.height, self.width),
            np.concatenate((A.columns, F.col, y_count + E.row)),
            np.concatenate((A.rows, x_count + F.row, E.col)),
            Vector(np.concatenate((-self._payoffs.numerators, flows)), one),
        )

    def plans(self, vertex: Vertex) -> tuple[np.ndarray, np.ndarray]:
        return vertex.values[self.x].fractions(), vertex.reduced_costs[self.s].fractions()
