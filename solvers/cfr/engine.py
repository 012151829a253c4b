"""What the `cfr` backend needs of a kernel."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any

import numpy as np

from nashcheck.games.strategy import Profile

from ..kernels.simd import aligned_zeros
from .matching import RegretTables


class Engine(ABC):
    """Both players' regrets and averages, with payoffs in units of the largest.

    Players update in turn. After `t` iterations the second player's average holds strategies
    1 to `t`, and the first player's 1 to `t + 1`.
    """

    tables: tuple[RegretTables, RegretTables]

    def __init__(self, pool: Executor, threads: int) -> None:
        self._pool, self.threads = pool, threads

    @abstractmethod
    def warm_up(self) -> None:
        """Loads or compiles the kernels, and changes nothing."""

    @abstractmethod
    def start(self) -> None:
        """Both begin with uniform play."""

    @abstractmethod
    def iterate(self, schedule: np.ndarray) -> None: ...

    @abstractmethod
    def gap(self) -> float:
        """The gap of the average strategies, by the kernel's own best responses."""

    @abstractmethod
    def profile(self, weights: tuple[np.ndarray, np.ndarray]) -> Profile:
        """The strategies in proportion to a table of each player."""

    def average_profile(self) -> Profile:
        return self.profile((self.tables[0].average, self.tables[1].average))

    def take_over(self, other: "Engine") -> None:
        """Go on from an engine of the same layout and another precision."""
        for own, theirs in zip(self.tables, other.tables, strict=True):
            for table, source in zip(own, theirs, strict=True):
                table[:] = source

    def _on_all_threads(self, work: Callable[[int], Any]) -> None:
        others = [self._pool.submit(work, part) for part in range(1, self.threads)]
        work(0)
        for each in others:
            each.result()


def new_tables(rows: int, columns: int, dtype: Any) -> RegretTables:
    return RegretTables(*(aligned_zeros(rows, columns, dtype) for _ in RegretTables._fields))
