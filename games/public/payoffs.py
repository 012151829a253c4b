"""The terminal payoffs of a public game: what each ending pays, hand against hand."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..support.numbers import checked_number, exact_array, filled, is_exact
from .deal import Deal
from .nodes import Ending

# Up to this many pairs of hands, one product with a matrix is faster than sums by class.
_FEW_PAIRS = 1024
_BYTES_PER_FRACTION = 100


class ReachedEnding(NamedTuple):
    """An ending, with what public chance has done on the way to it."""

    node: Ending
    chance: Fraction | int
    possible: tuple[np.ndarray, np.ndarray]  # which of each player's hands are not ruled out
    exclusion: int  # the same number for endings whose `possible` is the same


class TerminalPayoffs:
    """Figures include the chance of the deal and of public chance, so a walk only adds them up.

    Endings go by their number, `graph.ending[state]`. The number -1, no ending, pays 0.

    The methods hide how payoffs are stored. Only the fingerprint and the compiled twin
    (`solvers/kernels/terminals.py`) read the arrays: with `k = class_map[ending]`, compatible hands
    `g` and `h` pay `tables()[ending, classes[0][k, g], classes[1][k, h]]` times their weights.
    """

    def __init__(self, deal: Deal, endings: Sequence[ReachedEnding], excludes: bool) -> None:
        """If public chance `excludes` any hands, they fall in an extra class that pays 0."""
        self._deal, self._endings = deal, endings
        self._class_count = (
            max(len(each.node.payoffs) for each in endings) + excludes,
            max(len(each.node.payoffs[0]) for each in endings) + excludes,
        )
        codes: dict[Hashable, int] = {}
        keys = [(each.node.classes, each.exclusion) for each in endings]
        self.class_map = np.array([codes.setdefault(key, len(codes)) for key in keys], np.int32)
        samples = [endings[i] for i in np.unique(self.class_map, return_index=True)[1]]
        self.classes = [
            np.array([np.where(e.possible[p], e.node.classes[p], count - 1) for e in samples])
            for p, count in enumerate(self._class_count)
        ]
        self._pairs = self.classes[0].shape[1] * self.classes[1].shape[1]
        self._by_matrix = deal.has_blockers or self._pairs <= _FEW_PAIRS
        self._matrices: dict[bool, np.ndarray] = {}

    def __len__(self) -> int:
        return len(self._endings)

    def matrix(self, ending: int, exact: bool = False) -> np.ndarray:
        """The first player's payoff, by that player's hand and then the other's."""
        first, second = (np.arange(each.shape[1]) for each in self.classes)
        return self.entries(ending, first[:, None], second, exact)

    def entries(
        self, endings: int | np.ndarray, first: np.ndarray, second: np.ndarray, exact: bool = False
    ) -> np.ndarray:
        """`matrix(endings[i])[first[i], second[i]]` for each `i`. The three are broadcast."""
        weights, maps = self._deal.weights(exact), self.class_map[endings]
        paid = self.tables(exact)[
            endings, self.classes[0][maps, first], self.classes[1][maps, second]
        ]
        counts = self._deal.compatible[first, second] & (endings >= 0)
        return np.where(counts, weights[0][first] * weights[1][second] * paid, filled(1, 0, exact))

    def values(self, player: int, endings: int | np.ndarray, reach: np.ndarray) -> np.ndarray:
        """The player's own counterfactual values, `[ending, row, hand]`, or `[row, hand]` for one.

        `reach[row, hand]` is the chance that the opponent's moves lead there, exact or in floats.
        """
        if self._by_matrix:
            matrices = self._all_matrices(is_exact(reach))[endings]
            return -(reach @ matrices) if player else reach @ matrices.swapaxes(-1, -2)
        listed = np.atleast_1d(endings)
        values = self._values_by_class(player, listed, reach)
        values[listed < 0] *= 0
        return values if np.ndim(endings) else values[0]

    def bytes_for_values(self, exact: bool) -> int:
        """About how much memory `values` takes and keeps, beside its result."""
        return self._by_matrix * len(self) * self._pairs * (_BYTES_PER_FRACTION if exact else 16)

    def no_worse(self, player: int, endings: np.ndarray) -> np.ndarray:
        """`[i, j]` is true only if ending `i` pays the player as much as `j` in every deal."""
        gains, maps = self.tables()[endings] * (1 - 2 * player), self.class_map[endings]
        return (gains[:, None] >= gains).all(axis=(2, 3)) & (maps[:, None] == maps)

    def outcomes(self, ending: int) -> np.ndarray:
        """What the first player wins in each deal, with no chances; NaN where it cannot happen."""
        node, _, possible, _ = self._endings[ending]
        won = np.array(node.payoffs, dtype=np.float64)[np.ix_(*node.classes)]
        return np.where(np.outer(*possible) & self._deal.compatible, won, np.nan)

    @cached_property
    def largest_entry(self) -> float:
        """The largest size of an entry of any matrix: the scale for tolerances."""
        return max(float(np.abs(self.matrix(ending)).max()) for ending in range(len(self)))

    @cached_property
    def range(self) -> tuple[float, float]:
        """The least and the most that the first player can win."""
        rows = [row for each in self._endings for row in each.node.payoffs]
        return float(min(map(min, rows))), float(max(map(max, rows)))

    def tables(self, exact: bool = False) -> np.ndarray:
        return self._exact_tables if exact else self._float_tables

    @cached_property
    def _exact_tables(self) -> np.ndarray:
        tables = filled((len(self), *self._class_count), 0, exact=True)
        for table, ending in zip(tables, self._endings, strict=True):
            payoffs = exact_array(
                [[checked_number(p, "a payoff") for p in row] for row in ending.node.payoffs]
            )
            rows, columns = payoffs.shape
            table[:rows, :columns] = payoffs * (ending.chance / self._deal.mass)
        return tables

    @cached_property
    def _float_tables(self) -> np.ndarray:
        return self._exact_tables.astype(np.float64)

    def _all_matrices(self, exact: bool) -> np.ndarray:
        if exact not in self._matrices:
            endings = (*range(len(self)), -1)
            self._matrices[exact] = np.array([self.matrix(each, exact) for each in endings])
        return self._matrices[exact]

    def _values_by_class(self, player: int, endings: np.ndarray, reach: np.ndarray) -> np.ndarray:
        exact, other, maps = is_exact(reach), 1 - player, self.class_map[endings]
        weights, tables = self._deal.weights(exact), self.tables(exact)[endings]
        gains = -tables if player else tables.swapaxes(1, 2)
        weighted = reach * weights[other]
        values = np.empty((len(endings), len(reach), len(weights[player])), reach.dtype)
        for k in set(maps.tolist()):
            members = self.classes[other][k] == np.arange(self._class_count[other])[:, None]
            if exact:
                masses = np.stack([weighted[:, each].sum(axis=1) for each in members], axis=1)
            else:
                masses = weighted @ members.T.astype(np.float64)
            values[maps == k] = (masses @ gains[maps == k])[..., self.classes[player][k]]
        values *= weights[player]
        return values
