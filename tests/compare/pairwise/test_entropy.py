"""The lottery is maximal, and of the greatest entropy, where margins differ widely in size."""

import random
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.special import entr

from nashcheck.compare import rank
from nashcheck.compare.pairwise import entropy
from nashcheck.compare.pairwise.lottery import lotteries
from nashcheck.compare.pairwise.wording import lottery_text

SAMPLES = Path(__file__).parents[2] / "samples" / "tables"


def sparse_table(seed):
    rng = random.Random(seed)
    margins = np.full([size := rng.randint(6, 24)] * 2, F(0))
    for _ in range(2 * size):
        a, b = rng.sample(range(size), 2)
        margins[a, b] = F(1, rng.choice((1, 1, 1, 9, 25, 99, 199, 999)))
        margins[b, a] = -margins[a, b]
    return margins


@pytest.mark.parametrize(
    ("name", "greatest", "weights"),
    [
        ("lottery-entropy.csv", 1.802, {"T03": 0.1688, "T09": 0.1657, "T01": 0.1650}),
        ("lottery-beaten.csv", 1.884, {"T03": 0.1822, "T16": 0.1791, "T05": 0.1520}),
    ],
)
def test_tables_on_which_a_local_method_fails(name, greatest, weights):
    ranking = rank(SAMPLES / name, solvers=[], resamples=0)
    assert entr([*map(float, ranking.lottery.values())]).sum() == pytest.approx(greatest, abs=1e-3)
    assert {entry: ranking.lottery[entry] for entry in weights} == pytest.approx(weights, abs=1e-4)
    assert ranking.entropy_gap < 1e-9


@pytest.mark.parametrize("count", [40, pytest.param(2000, marks=pytest.mark.slow)])
def test_sparse_tables(count):
    for margins in map(sparse_table, range(count)):
        found, floats = lotteries(margins.tolist(), most_tiers=1), margins.astype(float)
        weights = np.array([float(found.tiers[0].get(e, 0)) for e in range(len(margins))])
        assert weights.sum() == pytest.approx(1)
        assert (floats @ weights).max() < 1e-14
        assert found.entropy_gap < 1e-6
        # A second method: entropy is concave, so its tangent may rise nowhere among the optima.
        if weights[weights > 0].min() > 1e-3 and len(np.unique(floats, axis=0)) == len(floats):
            slope = -np.log(weights, where=weights > 0, out=np.zeros(len(weights)))
            best = linprog(-slope, floats, 0 * slope, [np.ones(len(slope))], [1])
            assert -best.fun < slope @ weights + 1e-4


def test_the_bound_holds_tight_where_a_weight_is_lost_to_rounding():
    found = lotteries(sparse_table(498).tolist(), most_tiers=1)
    assert min(found.tiers[0].values()) < 1e-13
    assert found.entropy_gap < 1e-9


@pytest.mark.parametrize("junk", [0.3, float("nan")])
def test_a_solver_that_fails_is_not_believed(monkeypatch, junk):
    def failed(basis, limits, units):
        return [np.full(count, junk) for count in (basis.shape[1], len(basis), len(limits))]

    monkeypatch.setattr(entropy, "_conic_solution", failed)
    monkeypatch.setattr(entropy, "_polished", lambda *_: [])
    ranking = rank(SAMPLES / "lottery-entropy.csv", solvers=[], resamples=0)
    weights = np.array([*ranking.lottery.values()], dtype=float)
    assert (np.array(ranking.contest.margins, dtype=float) @ weights).max() < 1e-14
    assert entr(weights).sum() + ranking.entropy_gap > 1.802
    assert "within" in lottery_text(ranking.lottery, ranking.unique, ranking.entropy_gap)
