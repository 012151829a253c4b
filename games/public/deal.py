"""The deal of the two hands: their chances, and card removal."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from gmpy2 import mpq

from ..support.numbers import exact_array
from .nodes import Hands


class Deal:
    """Hands `g` and `h` are dealt with the chance `weights[0][g] * weights[1][h] / mass`.

    The exception is a *blocked* pair, such as two hands that hold the same card.
    """

    def __init__(self, hands: tuple[Hands, Hands], blocked: Sequence[tuple[int, int]]) -> None:
        self.blocked = np.array(sorted(set(blocked)), dtype=np.int64).reshape(-1, 2)
        self.has_blockers = bool(len(self.blocked))
        first, second = (exact_array(each.weights) / sum(each.weights) for each in hands)
        self.mass = mpq(1) - first[self.blocked[:, 0]] @ second[self.blocked[:, 1]]
        self._exact = (first, second)
        self._floats = (first.astype(np.float64), second.astype(np.float64))

    def weights(self, exact: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Each player's weights on hands, which add to 1."""
        return self._exact if exact else self._floats

    @cached_property
    def compatible(self) -> np.ndarray:
        """For each hand of the first player and of the second, whether both can be dealt."""
        compatible = np.ones([len(each) for each in self._floats], dtype=bool)
        compatible[self.blocked[:, 0], self.blocked[:, 1]] = False
        return compatible
