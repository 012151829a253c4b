"""Solves a sparse system exactly with nothing but a factorisation in floats (Wan's lifting).

Each step solves in floats for the exact residual, and so gains some thirty bits of the solution.
Once there are twice as many bits as its denominator has, continued fractions give that away.
"""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from .rational import WORD_BITS, Matrix, Vector, zeros

# A step that gains fewer bits shows that floats cannot tell the matrix from a singular one.
_LEAST_GAIN = 4
# Extra bits of precision, so that a wrong denominator seldom gets as far as the exact check.
_SPARE_BITS = 16

# Integers, and the power of two that they are to be divided by.
_Digits = tuple[np.ndarray, int]


def lift(
    matrix: Matrix,
    solve_floats: Callable[[np.ndarray], np.ndarray],
    right_side: Vector,
    check_time: Callable[[], None],
) -> Vector | None:
    """The solution of `matrix @ x = right_side`, checked; None where floats are too coarse."""
    unit = matrix.values.denominator
    # The matrix's numerators times `x * right_side.denominator` must give these integers.
    target = right_side.numerators * unit
    residual, scale = target, 0
    digits: list[_Digits] = []
    next_try, most_bits = 2, 2 * _determinant_bits(matrix) + 8 * WORD_BITS
    while size := int(np.abs(residual).max()).bit_length():
        check_time()
        correction = solve_floats((residual / (1 << size)).astype(np.float64))
        correction *= (1 << unit.bit_length()) / unit
        largest = np.abs(correction).max()
        if not 0 < largest < math.inf:
            return None
        stretch = WORD_BITS - math.frexp(largest)[1]
        power = scale + stretch + unit.bit_length() - size
        if digits and power < digits[-1][1] + _LEAST_GAIN:
            return None
        if len(digits) >= next_try:
            digits = [_joined(digits)]
            # The correction that is about to be made tells how good the digits are without it.
            found = _fractions_near(digits[0], power - WORD_BITS - 1)
            if found and not (matrix @ found - Vector(right_side.numerators)).signs.any():
                return Vector(found.numerators, found.denominator * right_side.denominator)
            if power > most_bits:
                return None
            next_try = 2 + max(0, power) // (2 * WORD_BITS)
        words = np.rint(np.ldexp(correction, stretch)).astype(np.int64)
        digits.append((words, power))
        product = matrix.times_words(words)
        if power >= scale:
            residual, scale = (residual << power - scale) - product, power
        else:
            residual = residual - (product << scale - power)
    numerators, power = _joined(digits) if digits else (zeros(len(target)), 0)
    common = math.gcd(1 << max(power, 0), *numerators)
    return Vector(
        (numerators << max(-power, 0)) // common,
        (right_side.denominator << max(power, 0)) // common,
    )


def _determinant_bits(matrix: Matrix) -> int:
    """No fewer than any denominator of a solution has, by Hadamard's bound."""
    entry_bits = int(np.abs(matrix.values.numerators).max(initial=0)).bit_length()
    return matrix.shape[0] * entry_bits + len(matrix.rows)


def _joined(digits: list[_Digits]) -> _Digits:
    """The sum, by halves, so that long integers are seldom copied."""
    if len(digits) == 1:
        return digits[0][0].astype(object), digits[0][1]
    half = len(digits) // 2
    (high, high_power), (low, power) = _joined(digits[:half]), _joined(digits[half:])
    return (high << power - high_power) + low, power


def _fractions_near(digits: _Digits, good_bits: int) -> Vector | None:
    """The fractions within `2^-good_bits` of the digits, if one short denominator serves all."""
    numerators, power = digits
    good_bits = min(good_bits, power)
    # A random sum of the entries has nearly every factor that any of their denominators has.
    weights = np.random.default_rng(0).integers(1, 256, len(numerators))
    sure_bits = good_bits - int(weights.sum()).bit_length()
    if sure_bits <= _SPARE_BITS:
        return None
    longest = 1 << (sure_bits - _SPARE_BITS) // 2
    probe, denominator = numerators @ weights.astype(object), 1
    while True:
        seen = Fraction(probe * denominator, 1 << power)
        simple = seen.limit_denominator(longest // denominator)
        if abs(seen - simple) > Fraction(denominator, 1 << sure_bits):
            return None
        denominator *= simple.denominator
        scaled = numerators * denominator
        nearest = (scaled + (1 << power - 1)) >> power
        misses = np.abs(scaled - (nearest << power))
        worst = int(np.argmax(misses))
        if misses[worst] <= denominator << power - sure_bits:
            return Vector(nearest, denominator)
        probe = numerators[worst]
