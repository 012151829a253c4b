"""Sparse Gaussian elimination in fractions, for the systems that floats cannot see into."""

import heapq
from collections.abc import Callable

import numpy as np
from gmpy2 import mpq

from .rational import Matrix, Vector


class SingularError(ArithmeticError):
    """Without `rows` and `columns`, the matrix would be regular."""

    def __init__(self, rows: list[int], columns: list[int]) -> None:
        super().__init__("the matrix is singular")
        self.rows, self.columns = rows, columns


def eliminate(matrix: Matrix, right_side: Vector, check_time: Callable[[], None]) -> Vector:
    """The solution of `matrix @ x = right_side`.

    Each pivot is in the shortest row, and there in the shortest column, which keeps fill low.
    """
    size = matrix.shape[0]
    rows: list[dict[int, mpq]] = [{} for _ in range(size)]
    holders: list[set[int]] = [set() for _ in range(size)]
    for row, column, value in zip(
        matrix.rows.tolist(), matrix.columns.tolist(), matrix.values.fractions(), strict=True
    ):
        rows[row][column] = value
        holders[column].add(row)
    constants = right_side.fractions()
    pivots: dict[int, int] = {}
    queue = sorted((len(entries), row) for row, entries in enumerate(rows))
    while queue:
        length, row = heapq.heappop(queue)
        entries = rows[row]
        if row in pivots or length != len(entries) or not entries:
            continue
        check_time()
        pivots[row] = pivot = min(entries, key=lambda column: len(holders[column]))
        for column in entries:
            holders[column].remove(row)
        for other in list(holders[pivot]):
            changed = rows[other]
            factor = changed[pivot] / entries[pivot]
            constants[other] -= factor * constants[row]
            for column, value in entries.items():
                if difference := changed.get(column, 0) - factor * value:
                    changed[column] = difference
                    holders[column].add(other)
                else:
                    del changed[column]
                    holders[column].remove(other)
            heapq.heappush(queue, (len(changed), other))
    if len(pivots) < size:
        every = set(range(size))
        raise SingularError(sorted(every - set(pivots)), sorted(every - set(pivots.values())))
    solution = np.zeros(size, dtype=object)
    for row, pivot in reversed(pivots.items()):
        known = sum(value * solution[column] for column, value in rows[row].items())
        solution[pivot] = (constants[row] - known) / rows[row][pivot]
    return Vector.of(solution)
