"""The lottery of greatest entropy among the maximal ones, and a bound that checks it.

The maximal lotteries are p = Nz with p >= 0, sum p = 1 and Az <= 0. The columns of N span
the mixes against which the whole support is even, and z is p at the free entries. A holds the
margins of the other entries against N. For any y >= 0, and any w with N'w = -A'y, such a p has

    entropy(p) <= log sum exp(w) - w'p = log sum exp(w) + y'Az <= log sum exp(w),

the first by Gibbs' inequality. So the solver only proposes z, w and y. Whatever status it reports,
the lottery is made maximal in fractions, and its entropy is held against that bound.
"""

import contextlib
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat
from scipy import sparse
from scipy.linalg import null_space, qr
from scipy.optimize import nnls
from scipy.special import entr, logsumexp

# The entropy that a lottery may lack and still be called the greatest.
TOLERANCE = 1e-6
_SIMPLE = 10_000
_ROUNDS, _NEWTON_STEPS = 5, 30
_TINY, _NOISE = 1e-30, 1e-14


class Spread(NamedTuple):
    """`weights` are maximal exactly. No maximal lottery has `gap` more entropy."""

    weights: list[Fraction]
    gap: float
    # Whether they are the simple fractions that the optimum seems to be, not a rounding of it.
    simple: bool


def greatest_entropy(even: fmpq_mat, threats: fmpq_mat, inside: list[Fraction]) -> Spread:
    """The support's margins against itself, the other entries' against it, and a widest lottery."""
    face = _Face(even, threats, inside)
    best, bound = face.inside, np.log(len(inside))
    for point, logs, prices in face.proposals():
        lottery = face.maximal_near(point)
        best = lottery if _entropy(lottery) > _entropy(best) + _NOISE else best
        bound = min(bound, face.bound(logs, prices))
        if bound - _entropy(best) < 1000 * _NOISE:
            break
    weights = [Fraction(int(p.p), int(p.q)) for p in best.entries()]
    simple = [weight.limit_denominator(_SIMPLE) for weight in weights]
    near = all(a and abs(a - b) < 1e-8 for a, b in zip(simple, weights, strict=True))
    is_simple = near and sum(simple) == 1 and face.holds(_column(simple))
    if is_simple:
        best, weights = _column(simple), simple
    return Spread(weights, max(float(bound - _entropy(best)), 0.0), is_simple)


class _Face:
    """The maximal lotteries, in fractions to be sure of them and in floats to search them."""

    def __init__(self, even: fmpq_mat, threats: fmpq_mat, inside: list[Fraction]) -> None:
        self.even, self.threats, self.inside = even, threats, _column(inside)
        # Margins near 0 make some choices of free entries ill-conditioned. Pivoting avoids those.
        basis, self.free = _kernel(even, list(range(len(inside))))
        for _ in range(5):
            if max(abs(entry) for entry in basis.entries()) < 10:
                break
            order = qr(_scaled(basis.transpose()), mode="r", pivoting=True)[1]
            basis, self.free = _kernel(even, order[::-1].tolist())
        self.exact_basis, self.basis = basis, np.array(basis.tolist(), dtype=float)
        limits = _scaled(threats * basis)
        self.limits = limits[(limits > 0).any(axis=1)]

    def holds(self, lottery: fmpq_mat) -> bool:
        margins = (self.threats * lottery).entries()
        return not any((self.even * lottery).entries()) and all(m <= 0 for m in margins)

    def proposals(self) -> Iterator[tuple[np.ndarray, ...]]:
        """Values of z, w and y. Each round measures the weights in units of the last one's,
        since a chain of near-even records can leave an entry a weight of 1e-12."""
        units, widest = np.ones(len(self.basis)), np.array(self.inside.entries(), dtype=float)
        for _ in range(_ROUNDS):
            own = units[self.free]
            basis, limits = self.basis * own, self.limits * own
            sizes = np.abs(limits).max(axis=1)
            limits /= sizes[:, None]
            point, logs, prices = _conic_solution(basis, limits, units)
            if not np.isfinite([*point, *logs, *prices]).all():
                return
            for finer, finer_prices in _polished(basis, limits, point, prices > -limits @ point):
                # At the optimum w is log p + entropy(p).
                lottery = np.maximum(basis @ finer, _TINY)
                yield own * finer, np.log(lottery) + entr(lottery).sum(), finer_prices / sizes
            yield own * point, logs, prices / sizes
            units = np.clip(basis @ point, np.maximum(widest / 10, _TINY), 1)

    def bound(self, logs: np.ndarray, prices: np.ndarray) -> float:
        """The free entries of w are first set by N'w = -A'y."""
        logs[self.free] -= self.limits.T @ prices + self.basis.T @ logs
        return float(logsumexp(logs))

    def maximal_near(self, point: np.ndarray) -> fmpq_mat:
        """The lottery at z, moved towards the widest one until it is maximal exactly."""
        lottery = self.exact_basis * _column([*map(Fraction, point.tolist())])
        slacks = (p.entries() + (-self.threats * p).entries() for p in (lottery, self.inside))
        share = max((-own / room for own, room in zip(*slacks, strict=True)), default=0)
        lottery += self.inside * max(share, 0) * fmpq(1001, 1000)
        total = sum(lottery.entries())
        return lottery / total if total else self.inside


def _conic_solution(
    basis: np.ndarray, limits: np.ndarray, units: np.ndarray
) -> tuple[np.ndarray, ...]:
    """z, w and y. With p = units * q, each (t, q, 1) is in the exponential cone: t <= -q log q.

    w comes from the duals, which still tell the logarithm of a weight that rounding has lost.
    """
    (size, free), cone = basis.shape, 1 + len(limits)
    rows = np.zeros((cone + 3 * size, free + size))
    rows[0, :free], rows[1:cone, :free] = basis.sum(axis=0), limits
    rows[cone::3, free:], rows[cone + 1 :: 3, :free] = -np.eye(size), -basis / units[:, None]
    right = np.concatenate(([1], np.zeros(len(limits)), np.tile([0, 0, 1], size)))
    cones = [clarabel.ZeroConeT(1), clarabel.NonnegativeConeT(len(limits))]
    cones += [clarabel.ExponentialConeT()] * size
    cost = np.concatenate((np.log(units) @ basis, -units))
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_step_fraction = False, 0.9
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-11
    square, matrix = sparse.csc_matrix((len(cost), len(cost))), sparse.csc_matrix(rows)
    found = clarabel.DefaultSolver(square, cost, matrix, right, cones, settings).solve()
    logs = np.log(units) + found.z[0] - np.array(found.z[cone + 1 :: 3]) / units
    return np.array(found.x[:free]), logs, np.maximum(found.z[1:cone], 0)


def _polished(
    basis: np.ndarray, limits: np.ndarray, point: np.ndarray, tight: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """More digits, by Newton's method on entropy + sum p with the tight limits as equations."""
    moves = null_space(limits[tight], rcond=1e-11) if tight.any() else np.eye(len(point))
    step, mixes = moves.T @ point, basis @ moves
    for _ in range(_NEWTON_STEPS):
        if not len(step) or (lottery := mixes @ step).min() <= 0:
            return
        root = np.sqrt(lottery)
        change = np.linalg.lstsq(mixes / root[:, None], -root * np.log(lottery))[0]
        step += change / max(1, 1.1 * (-(mixes @ change) / lottery).max())
        if np.abs(mixes @ change).max() < 1e-14:
            break
    lottery, prices = np.maximum(mixes @ step, _TINY), np.zeros(len(tight))
    if tight.any():
        with contextlib.suppress(RuntimeError):  # Then the prices of 0 give a weaker bound.
            prices[tight] = nnls(limits[tight].T, -basis.T @ np.log(lottery))[0]
    yield moves @ step / lottery.sum(), prices


def _kernel(matrix: fmpq_mat, order: list[int]) -> tuple[fmpq_mat, list[int]]:
    """A basis of the null space, and its free entries: the latest in `order` that can be."""
    reduced, rank = fmpq_mat([[row[c] for c in order] for row in matrix.tolist()]).rref()
    rows = {next(i for i, entry in enumerate(row) if entry): row for row in reduced.tolist()[:rank]}
    free = [i for i in range(len(order)) if i not in rows]
    lines = {
        entry: [-rows[i][j] if i in rows else int(i == j) for j in free]
        for i, entry in enumerate(order)
    }
    return fmpq_mat([lines[entry] for entry in range(len(order))]), [order[i] for i in free]


def _scaled(matrix: fmpq_mat) -> np.ndarray:
    """In floats, with each row scaled to a greatest size of 1."""
    rows = [(row, max(map(abs, row)) or 1) for row in matrix.tolist()]
    floats = [[float(entry / size) for entry in row] for row, size in rows]
    return np.array(floats).reshape(matrix.nrows(), matrix.ncols())


def _column(weights: list[Fraction]) -> fmpq_mat:
    return fmpq_mat([[fmpq(*weight.as_integer_ratio())] for weight in weights])


def _entropy(lottery: fmpq_mat) -> float:
    return float(entr([float(weight) for weight in lottery.entries()]).sum())
