"""The maximal lottery of greatest entropy, its tiers, and the ratings that follow from it."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from scipy.linalg import null_space
from scipy.optimize import minimize
from scipy.special import xlogy

from nashcheck.games.errors import NumberError
from nashcheck.games.support.numbers import fraction_text
from nashcheck.solvers.interface import GaveUp

from .cycles import Margins, signs
from .widest import EXACT_SECONDS, exact_widest_lottery, smith_set, widest_lottery

# A fraction where it is proved, else a float.
Weight = Fraction | float

_SIMPLE = 10_000


@dataclass(frozen=True)
class Lotteries:
    """Tier 1 is what the maximal lottery plays; tier 2 is the same without tier 1; and so on."""

    tiers: list[dict[int, Weight]]
    # Each entry's margin against the maximal lottery: 0 for those that it plays, else less.
    ratings: list[Weight]
    # Whether no other lottery is maximal, apart from how it shares among copies.
    unique: bool


def lotteries(
    margins: Margins,
    most_tiers: int | None = None,
    on_tier: Callable[[int], None] = lambda left: None,
) -> Lotteries:
    """Copies are merged first and share evenly, since they would sway the entropy."""
    by_row: dict[tuple[tuple[int, int], ...], list[int]] = {}
    for entry, row in enumerate(margins):
        by_row.setdefault(tuple(m.as_integer_ratio() for m in row), []).append(entry)
    copies = {group[0]: group for group in by_row.values()}
    game, left = _Game(margins), np.array(list(copies))
    solved: list[tuple[dict[int, Weight], bool]] = []
    while len(left) and len(solved) != most_tiers:
        on_tier(len(left))
        solved.append(game.lottery(left[smith_set(game.signs[np.ix_(left, left)])]))
        left = np.setdiff1d(left, list(solved[-1][0]))
    tiers = [
        {
            copy: weight / len(copies[entry])
            for entry, weight in tier.items()
            for copy in copies[entry]
        }
        for tier, _ in solved
    ]
    top, unique = solved[0]
    ratings: list[Any] = [
        Fraction(0) if entry in tiers[0] else min(sum(row[e] * p for e, p in top.items()), 0)
        for entry, row in enumerate(margins)
    ]
    return Lotteries(tiers, [Fraction(0) if r == 0 else r for r in ratings], unique)


def lottery_json(lottery: dict[str, Weight], unique: bool) -> dict[str, Any]:
    exact = all(isinstance(p, Fraction) for p in lottery.values())
    return {
        "lottery": {name: float(p) for name, p in lottery.items()},
        "exact_lottery": {name: fraction_text(p) for name, p in lottery.items()} if exact else None,
        "unique": unique,
    }


def cyclic_share(margins: np.ndarray, met: np.ndarray) -> float:
    """The share of the squared margins that no ratings explain, over the pairs that met.

    The best ratings are least squares; where all met, they are the row means.
    """
    if not margins.any():
        return 0.0
    scaled = margins / np.abs(margins).max()
    laplacian = np.diag(met.sum(axis=1)) - met
    ratings = np.linalg.lstsq(laplacian, scaled.sum(axis=1), rcond=1e-10)[0]
    rest = (scaled - np.subtract.outer(ratings, ratings)) * met
    return round(float((rest**2).sum() / (scaled**2).sum()), 14)


class _Game:
    """Floats find the support, and fractions prove it."""

    def __init__(self, margins: Margins) -> None:
        self.margins, self.signs = margins, signs(margins)
        self.floats = np.array(margins, dtype=float)
        self.exact = [[fmpq(*margin.as_integer_ratio()) for margin in row] for row in margins]

    def lottery(self, entries: np.ndarray) -> tuple[dict[int, Weight], bool]:
        if not self.signs[np.ix_(entries, entries)].any():
            even = dict.fromkeys(entries.tolist(), Fraction(1, len(entries)))
            return dict(even), len(entries) == 1
        guess = widest_lottery(self.floats[np.ix_(entries, entries)])
        proved = None if guess is None else self._proved(entries, [*map(Fraction, guess)])
        if proved is None:
            among = [[self.margins[a][b] for b in entries] for a in entries]
            with contextlib.suppress(GaveUp):
                proved = self._proved(entries, exact_widest_lottery(among))
        if proved is None:
            raise NumberError(
                f"the margins among {len(entries)} entries are too near to having several "
                f"maximal lotteries to settle it in {EXACT_SECONDS} s. Round them to fewer digits."
            )
        inside, freedom = proved
        if not freedom:
            return dict(inside), True
        return self._greatest_entropy(entries, inside), False

    def _proved(
        self, entries: np.ndarray, guess: Sequence[Fraction]
    ) -> tuple[dict[int, Fraction], int] | None:
        """A widest lottery near the guess, and in how many directions it can move."""
        given = {e: p for e, p in zip(entries.tolist(), guess, strict=True) if p > 0}
        support = list(given)
        reduced, rank = self._block(support, support).rref()
        rows = reduced.tolist()[:rank]
        fixed = [next(i for i, number in enumerate(row) if number) for row in rows]
        free = sorted(set(range(len(support))) - set(fixed))
        point = {i: fmpq(*given[support[i]].as_integer_ratio()) for i in free}
        for i, row in zip(fixed, rows, strict=True):
            point[i] = -sum((row[j] * point[j] for j in free), fmpq(0))
        if min(point.values()) <= 0:
            return None
        total = sum(point.values())
        shares = {entry: point[i] / total for i, entry in enumerate(support)}
        lottery = {entry: Fraction(int(p.p), int(p.q)) for entry, p in shares.items()}
        outside = [entry for entry in entries.tolist() if entry not in given]
        if any(margin >= 0 for margin in self._against(outside, lottery)):
            return None
        return lottery, len(free) - 1

    def _greatest_entropy(
        self, entries: np.ndarray, inside: dict[int, Fraction]
    ) -> dict[int, Weight]:
        support, start = list(inside), np.array(list(inside.values()), dtype=float)
        outside = np.setdiff1d(entries, support)
        even = np.vstack((self._block_of_floats(support, support), np.ones(len(support))))
        moves, threats = null_space(even, rcond=1e-12), self._block_of_floats(outside, support)
        limits = np.vstack((np.eye(len(support)), -threats))

        def negative_entropy(step: np.ndarray) -> tuple[float, np.ndarray]:
            p = np.maximum(start + moves @ step, 1e-300)
            return xlogy(p, p).sum(), moves.T @ np.log(p)

        within = {
            "type": "ineq",
            "fun": lambda step: limits @ (start + moves @ step),
            "jac": lambda step: limits @ moves,
        }
        step = minimize(
            negative_entropy,
            np.zeros(moves.shape[1]),
            jac=True,
            method="SLSQP",
            constraints=within,
            options={"ftol": 1e-16, "maxiter": 1000},
        ).x
        best = np.maximum(start + moves @ step, 0)
        best /= best.sum()
        simple = {
            e: Fraction(p).limit_denominator(_SIMPLE) for e, p in zip(support, best, strict=True)
        }
        near = np.abs(np.array(list(simple.values()), dtype=float) - best).max() < 1e-8
        if near and sum(simple.values()) == 1 and max(self._against(entries, simple)) <= 0:
            return dict(simple)
        return dict(zip(support, best.tolist(), strict=True))

    def _block(self, rows: Any, columns: Any) -> fmpq_mat:
        return fmpq_mat(len(rows), len(columns), [self.exact[r][c] for r in rows for c in columns])

    def _block_of_floats(self, rows: Any, columns: Any) -> np.ndarray:
        """Each row is scaled to a greatest size of 1."""
        block = self.floats[np.ix_(rows, columns)]
        sizes = np.abs(block).max(axis=1, keepdims=True)
        return block / np.where(sizes > 0, sizes, 1)

    def _against(self, rows: Any, lottery: dict[int, Fraction]) -> list[fmpq]:
        column = fmpq_mat([[fmpq(*p.as_integer_ratio())] for p in lottery.values()])
        return (self._block(rows, lottery) * column).entries()
