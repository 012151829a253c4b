"""The exact linear algebra and the exact simplex method, against FLINT and against duality."""

import random
from fractions import Fraction

import flint
import numpy as np
import pytest
from scipy.sparse.linalg import splu

from nashcheck.solvers.exact.elimination import SingularError, eliminate
from nashcheck.solvers.exact.lifting import lift
from nashcheck.solvers.exact.rational import Matrix, Vector
from nashcheck.solvers.exact.simplex import FREE, NONNEGATIVE, ZERO, Simplex
from nashcheck.solvers.lp import highs
from nashcheck.solvers.lp.program import LpError
from nashcheck.solvers.run.clock import Clock


def vector(numbers):
    return Vector.of(np.array(numbers, dtype=object))


def matrix(table):
    table = np.array(table, dtype=object)
    rows, columns = np.nonzero(table)
    return Matrix(table.shape, rows, columns, vector(table[rows, columns]))


def listed(found):
    return [Fraction(n, found.denominator) for n in found.numerators]


def by_flint(table, right_side):
    def exact(rows):
        return flint.fmpq_mat([[flint.fmpq(n.numerator, n.denominator) for n in r] for r in rows])

    solution = exact(table).solve(exact([[n] for n in right_side]))
    return [Fraction(int(n.p), int(n.q)) for n in solution.entries()]


def lifted(table, right_side):
    system = matrix(table)
    return lift(system, splu(system.floats).solve, vector(right_side), lambda: None)


ENTRIES = {
    "small": lambda rng: rng.randint(1, 9),
    "dyadic": lambda rng: 2 ** rng.randint(0, 3),
    "fractions": lambda rng: Fraction(rng.randint(1, 50), rng.randint(1, 50)),
    "floats": lambda rng: Fraction(rng.random()),
    "huge": lambda rng: rng.randint(10**40, 10**41),
}


@pytest.mark.slow_after(30)
@pytest.mark.parametrize("entries", ENTRIES)
@pytest.mark.parametrize("size", [1, 2, 7, 30])
@pytest.mark.parametrize("scale", [0, 1, 10**60, Fraction(1, 7**90)], ids=range(4))
def test_lifting_and_elimination_agree_with_flint(entries, size, scale):
    rng, entry = random.Random(size), ENTRIES[entries]
    table = [
        [entry(rng) * (20 if i == j else -(rng.random() < 0.15)) for j in range(size)]
        for i in range(size)
    ]
    rng.shuffle(table)
    right_side = [scale * rng.randint(-5, 5) for _ in range(size)]
    expected = by_flint(table, right_side)
    assert listed(lifted(table, right_side)) == expected
    assert listed(eliminate(matrix(table), vector(right_side), lambda: None)) == expected


def test_lifting_gives_up_on_a_hilbert_matrix_and_elimination_does_not():
    table = [[Fraction(1, i + j + 1) for j in range(20)] for i in range(20)]
    assert lifted(table, [1] * 20) is None
    found = eliminate(matrix(table), vector([1] * 20), lambda: None)
    assert listed(found) == by_flint(table, [1] * 20)


def test_elimination_names_what_makes_a_matrix_singular():
    table = np.array([[1, 2, 0], [2, 4, 0], [0, 1, 1]])
    with pytest.raises(SingularError) as caught:
        eliminate(matrix(table.tolist()), vector([1, 1, 1]), lambda: None)
    rest = np.delete(np.delete(table, caught.value.rows, 0), caught.value.columns, 1)
    assert rest.shape == (2, 2)
    assert round(np.linalg.det(rest)) != 0


def planted_program(seed, blur):
    """A degenerate program with a known optimum, which `blur` hides from floats."""
    rng, height, width = random.Random(seed), 6, 9

    def size():
        return rng.choice([0, 1, 2, blur, 3 * blur])

    table = np.array(
        [
            [rng.choice([0, 1, -1, 2]) + rng.choice([0, 0, blur]) for _ in range(width)]
            for _ in range(height)
        ],
        dtype=object,
    )
    whole = np.hstack((table, np.eye(height, dtype=int).astype(object)))
    kinds = np.array(rng.choices([NONNEGATIVE, FREE, ZERO], [6, 1, 1], k=width + height))
    values, reduced = np.zeros((2, width + height), dtype=object)
    for j, kind in enumerate(kinds):
        sign = 1 if kind == NONNEGATIVE else rng.choice([-1, 1])
        used = kind == FREE or (kind == NONNEGATIVE and rng.random() < 0.5)
        (values if used else reduced)[j] = sign * size()
    duals = np.array([rng.randint(-2, 2) for _ in range(height)], dtype=object)
    cost = duals @ whole - reduced
    return table, whole, whole @ values, cost, kinds, cost @ values


def without_floats(program, clock, start):
    raise LpError("refused")


@pytest.mark.parametrize("floats", [True, False])
@pytest.mark.parametrize("blur", [0, Fraction(1, 10**10), Fraction(1, 10**40)], ids=range(3))
def test_the_simplex_finds_a_planted_optimum(blur, floats, monkeypatch):
    if not floats:
        monkeypatch.setattr(highs, "optimal_vertex", without_floats)
    for seed in range(12):
        table, whole, right_side, cost, kinds, best = planted_program(seed, blur)
        vertex = Simplex(matrix(table), Clock()).maximise(vector(right_side), vector(cost), kinds)
        values = np.array(listed(vertex.values))
        assert list(whole @ values) == list(right_side)
        assert all(values[kinds == NONNEGATIVE] >= 0)
        assert all(values[kinds == ZERO] == 0)
        assert cost @ values == best == vertex.objective


def test_a_singular_start_is_repaired():
    start = np.array([True, True, False, False])
    simplex = Simplex(matrix([[1, 2], [2, 4]]), Clock(), start)
    vertex = simplex.maximise(vector([3, 5]), vector([1, 3, 0, 0]), np.full(4, NONNEGATIVE))
    assert listed(vertex.values) == [0, Fraction(5, 4), Fraction(1, 2), 0]
