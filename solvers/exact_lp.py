"""The sequence-form LP in fractions."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from nashcheck.games.sequence_form import Treeplex
from nashcheck.games.sequence_form.form import Entries

from .exact.rational import Matrix, Vector
from .exact.simplex import FREE, NONNEGATIVE, ZERO, Simplex, Vertex, float_program
from .lp.program import Program


class GameProgram:
    """minimise f'q   subject to   s = F'q + A'x,   Ex = e,   x >= 0,   s >= 0

    `x` is the plan of `player`, and `q` what the other player can win at each infoset. The reduced
    costs of `s` are the other's plan. The variables are `x`, `q`, `s` and the slacks of `Ex = e`.
    `A` is in units of its largest entry.

    `leaky` marks, for each player, the infosets whose moves may leave some probability over.
    """

    def __init__(
        self,
        players: Sequence[Treeplex],
        payoffs: Entries,
        player: int = 0,
        leaky: tuple[np.ndarray | bool, np.ndarray | bool] = (False, False),
    ) -> None:
        self.own, self.other = own, other = players[player], players[1 - player]
        rows, columns, values = payoffs
        self._payoffs = Entries(columns, rows, -values) if player else payoffs
        x_count, y_count = own.sequence_count, other.sequence_count
        self.width = x_count + 1 + len(other.parent)
        self.height = y_count + 1 + len(own.parent)
        self.x, self.q = slice(x_count), slice(x_count, self.width)
        self.s = slice(self.width, self.width + y_count)
        self.leaks = slice(self.s.stop, self.width + self.height)
        self.kinds = np.full(self.width + self.height, NONNEGATIVE)
        for block, mask, kind in (
            (self.leaks, leaky[player], ZERO),
            (self.q, leaky[1 - player], FREE),
        ):
            self.kinds[block.start] = kind
            self.kinds[block][1:] = np.where(mask, NONNEGATIVE, kind)
        self.right_side = Vector.unit(self.height, y_count)
        self.cost = -Vector.unit(len(self.kinds), x_count)

    @cached_property
    def unit(self) -> Any:
        """The size of the largest payoff."""
        return np.abs(self._payoffs.values).max(initial=0) or 1

    @cached_property
    def matrix(self) -> Matrix:
        numerators = Vector.of(self._payoffs.values).numerators
        one = np.abs(numerators).max(initial=1)
        rows, columns, flows = self._layout()
        values = np.concatenate((-numerators, flows.astype(np.int64).astype(object) * one))
        return Matrix((self.height, self.width), rows, columns, Vector(values, one))

    def in_floats(self) -> Program:
        """For payoffs that are floats."""
        payoffs = self._payoffs.values
        rows, columns, flows = self._layout()
        values = np.concatenate((-payoffs / self.unit, flows))
        matrix = sparse.csc_array((values, (rows, columns)), (self.height, self.width))
        origin = np.append(np.zeros(self.width), self.right_side.floats())
        return float_program(matrix, self.kinds, origin, self.cost.floats())

    def optimum(self, simplex: Simplex) -> Vertex:
        return simplex.maximise(self.right_side, self.cost, self.kinds)

    def plans(self, vertex: Vertex) -> tuple[np.ndarray, np.ndarray]:
        return vertex.values[self.x].fractions(), vertex.reduced_costs[self.s].fractions()

    def _layout(self) -> Entries:
        """The places of the payoffs and then of the flows, with the values of the flows."""
        E, F = self.own.constraints.tocoo(), self.other.constraints.tocoo()
        return Entries(
            np.concatenate((self._payoffs.columns, F.col, self.other.sequence_count + E.row)),
            np.concatenate((self._payoffs.rows, self.own.sequence_count + F.row, E.col)),
            np.concatenate((-F.data, E.data)),
        )
