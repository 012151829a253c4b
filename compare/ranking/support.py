"""Which entries some maximal lottery plays.

By Tucker's theorem an antisymmetric M has a lottery p with pM >= 0 and p + pM > 0. Its support
holds that of every other, and one linear program finds it: the greatest t with p + pM >= t.
"""

from fractions import Fraction

import numpy as np
from scipy.optimize import linprog
from scipy.sparse.csgraph import connected_components

from nashcheck.games.numbers import exact_array, to_fraction

from .cycles import Margins


def smith_set(signs: np.ndarray) -> np.ndarray:
    """The fewest entries that each beat all the others. No maximal lottery plays outside them."""
    _, group = connected_components(signs >= 0, connection="strong")
    return np.flatnonzero(group == group[signs.sum(axis=1).argmax()])


def widest_lottery(margins: np.ndarray) -> np.ndarray | None:
    """In floats, with exact zeros outside the support. None if the LP solver gives up."""
    size = len(margins)
    scaled = margins / (np.abs(margins).max() or 1)
    result = linprog(
        c=[*[0] * size, -1],
        A_ub=_rows(scaled),
        b_ub=np.zeros(2 * size),
        A_eq=[[*[1] * size, 0]],
        b_eq=[1],
        options={"presolve": False},
    )
    if not result.success:
        return None
    lottery = result.x[:size]
    lottery = np.where(lottery > np.maximum(lottery @ scaled, 0), lottery, 0)
    return lottery / lottery.sum() if lottery.any() else None


def exact_widest_lottery(margins: Margins) -> list[Fraction]:
    """The same in fractions, by Bland's rule, for margins too far apart in size for floats."""
    size = len(margins)
    rows = np.vstack((_rows(np.array(margins, dtype=object)), [*[1] * size, 0], [*[0] * size, -1]))
    table = exact_array(np.column_stack((rows, [*[0] * (2 * size), 1, 0])))
    free, basic = list(range(size + 1)), list(range(size + 1, 3 * size + 2))
    while improving := [c for c in range(size + 1) if table[-1, c] < 0]:
        c = min(improving, key=free.__getitem__)
        limiting = np.flatnonzero(table[:-1, c] > 0)
        r = min((table[r, -1] / table[r, c], basic[r], r) for r in limiting)[2]
        pivot, row, column = table[r, c], table[r] / table[r, c], table[:, c].copy()
        table -= np.outer(column, row)
        table[r], table[:, c], table[r, c] = row, -column / pivot, 1 / pivot
        free[c], basic[r] = basic[r], free[c]
    values = dict(zip(basic, table[:-1, -1], strict=True))
    return [to_fraction(values.get(entry, 0)) for entry in range(size)]


def _rows(margins: np.ndarray) -> np.ndarray:
    """-pM <= 0 and t - p - pM <= 0, over the variables (p, t). Here -M' is M."""
    size = len(margins)
    zeros, ones = np.zeros((size, 1), int), np.ones((size, 1), int)
    return np.block([[margins, zeros], [margins - np.eye(size, dtype=int), ones]])
