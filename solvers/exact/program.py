"""The sequence-form LP in fractions, laid out as `lp.sequence_form_program` lays it out."""

from functools import cached_property

import numpy as np

from nashcheck.games.sequence_form import SequenceForm

from .rational import Matrix, Vector
from .simplex import FREE, NONNEGATIVE, ZERO, Vertex


class GameProgram:
    """maximise f'q   subject to   F'q - A'x + s = 0,   Ex = e,   x >= 0,   s >= 0

    The variables are `x`, `q`, `s` and the slacks of `Ex = e`, which are held at 0. The reduced
    costs of `s` are the second player's plan. `A` is in units of its largest entry.
    With `player=1` the two players swap roles.
    """

    def __init__(self, form: SequenceForm, player: int = 0) -> None:
        self.form, self.player = form, player
        self.own, self.other = form.players[player], form.players[1 - player]
        x_count, y_count = self.own.sequence_count, self.other.sequence_count
        e_count, q_count = len(self.own.parent) + 1, len(self.other.parent) + 1
        self.height, self.width = y_count + e_count, x_count + q_count
        self.x = slice(x_count)
        self.s = slice(self.width, self.width + y_count)
        self.kinds = np.repeat(
            [NONNEGATIVE, FREE, NONNEGATIVE, ZERO], [x_count, q_count, y_count, e_count]
        )
        self.right_side = Vector.unit(self.height, y_count)
        self.cost = Vector.unit(len(self.kinds), x_count)

    @cached_property
    def matrix(self) -> Matrix:
        rows, columns, payoffs = self.form.exact_entries
        if self.player == 1:
            rows, columns, payoffs = columns, rows, -payoffs
        numerators = Vector.of(payoffs).numerators
        one = np.abs(numerators).max(initial=1)
        E, F = self.own.constraints.tocoo(), self.other.constraints.tocoo()
        flows = np.concatenate((F.data, E.data)).astype(np.int64).astype(object) * one
        return Matrix(
            (self.height, self.width),
            np.concatenate((columns, F.col, self.other.sequence_count + E.row)),
            np.concatenate((rows, self.own.sequence_count + F.row, E.col)),
            Vector(np.concatenate((-numerators, flows)), one),
        )

    def plans(self, vertex: Vertex) -> tuple[np.ndarray, np.ndarray]:
        return vertex.values[self.x].fractions(), vertex.reduced_costs[self.s].fractions()
