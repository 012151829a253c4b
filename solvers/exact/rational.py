"""Vectors and sparse matrices of fractions, each held as integers over one denominator.

One denominator spares the greatest common divisor that each sum of two fractions would cost.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from gmpy2 import mpq, mpz
from scipy import sparse

# `Matrix.times_words` takes integers of this many bits.
WORD_BITS = 36


def zeros(length: int) -> np.ndarray:
    return np.zeros(length, dtype=object)


@dataclass(frozen=True, eq=False)
class Vector:
    numerators: np.ndarray  # Python's integers
    denominator: int = 1  # positive

    @classmethod
    def of(cls, numbers: np.ndarray) -> Self:
        """From an array of integers or fractions."""
        listed = numbers.tolist()
        common = math.lcm(*{int(number.denominator) for number in listed})
        scaled = [int(n.numerator) * (common // int(n.denominator)) for n in listed]
        return cls(np.array(scaled, dtype=object), common)

    @classmethod
    def unit(cls, length: int, position: int) -> Self:
        numerators = zeros(length)
        numerators[position] = 1
        return cls(numerators)

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, index: np.ndarray | slice) -> "Vector":
        return Vector(self.numerators[index], self.denominator)

    def __neg__(self) -> "Vector":
        return Vector(-self.numerators, self.denominator)

    def __add__(self, other: "Vector") -> "Vector":
        common = math.lcm(self.denominator, other.denominator)
        return Vector(self._over(common) + other._over(common), common)

    def __sub__(self, other: "Vector") -> "Vector":
        return self + -other

    def spread(self, places: np.ndarray | slice, length: int) -> "Vector":
        """A longer vector, with these entries at `places` and zeros elsewhere."""
        numerators = zeros(length)
        numerators[places] = self.numerators
        return Vector(numerators, self.denominator)

    def dot(self, other: "Vector") -> mpq:
        return mpq(self.numerators @ other.numerators, self.denominator * other.denominator)

    @cached_property
    def signs(self) -> np.ndarray:
        return np.sign(self.numerators).astype(np.int8)

    def floats(self) -> np.ndarray:
        return (self.numerators / self.denominator).astype(np.float64)

    def fractions(self) -> np.ndarray:
        """As an exact array."""
        return self.numerators * mpq(1, mpz(self.denominator))

    def _over(self, denominator: int) -> np.ndarray:
        factor = denominator // self.denominator
        return self.numerators if factor == 1 else self.numerators * factor


@dataclass(frozen=True, eq=False)
class Matrix:
    """`values[i]` stands at `(rows[i], columns[i])`. No place is given twice."""

    shape: tuple[int, int]
    rows: np.ndarray
    columns: np.ndarray
    values: Vector

    @cached_property
    def T(self) -> "Matrix":
        return Matrix((self.shape[1], self.shape[0]), self.columns, self.rows, self.values)

    @cached_property
    def floats(self) -> sparse.csc_array:
        return sparse.csc_array((self.values.floats(), (self.rows, self.columns)), self.shape)

    def part(self, rows: np.ndarray, columns: np.ndarray) -> "Matrix":
        """The rows and columns that two masks mark."""
        kept = rows[self.rows] & columns[self.columns]
        return Matrix(
            (int(rows.sum()), int(columns.sum())),
            (np.cumsum(rows) - 1)[self.rows[kept]],
            (np.cumsum(columns) - 1)[self.columns[kept]],
            self.values[kept],
        )

    def __matmul__(self, vector: Vector) -> Vector:
        used = np.flatnonzero(vector.signs[self.columns])
        sums = zeros(self.shape[0])
        terms = self.values.numerators[used] * vector.numerators[self.columns[used]]
        np.add.at(sums, self.rows[used], terms)
        return Vector(sums, self.values.denominator * vector.denominator)

    def times_words(self, words: np.ndarray) -> np.ndarray:
        """The numerators times machine integers: exact, and at the speed of SciPy."""
        width, (top, *lower) = self._limbs
        product = (top @ words).astype(object)
        for limb in lower:
            product = (product << width) + (limb @ words).astype(object)
        return product

    @cached_property
    def _limbs(self) -> tuple[int, list[sparse.csr_array]]:
        """The numerators cut into runs of bits, highest first, so short that no sum overflows."""
        width = 62 - WORD_BITS - int(np.bincount(self.rows).max()).bit_length()
        sizes, limbs = np.abs(self.values.numerators), []
        while sizes.any():
            limb = (sizes & (1 << width) - 1).astype(np.int64) * self.values.signs
            limbs.append(sparse.csr_array((limb, (self.rows, self.columns)), self.shape))
            sizes = sizes >> width
        return width, limbs[::-1]
