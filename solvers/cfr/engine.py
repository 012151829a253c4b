"""What the `cfr` backend needs of a kernel."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from typing import Any

import numpy as np

from nashcheck.games.strategy import Profile

from ..kernels.simd import aligned_zeros
from ..run.state import Arrays, array_like
from .matching import TINY, RegretTables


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
    def gap(self, weights: tuple[np.ndarray, np.ndarray]) -> float:
        """The gap of `profile(weights)`, by the kernel's own best responses. Changes nothing."""

    @abstractmethod
    def profile(self, weights: tuple[np.ndarray, np.ndarray]) -> Profile:
        """The strategies in proportion to a table of each player."""

    def weights(self, last: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """The tables of the average strategies, or of the last iterate."""
        first, second = self.tables
        return (first.policy, second.policy) if last else (first.average, second.average)

    def rescale(self, regret_factor: float, average_factor: float) -> None:
        for tables in self.tables:
            for table, factor in ((tables.regret, regret_factor), (tables.average, average_factor)):
                if factor != 1:
                    table[(table < TINY / factor) & (table > -TINY / factor)] = 0
                    table *= factor

    def take_over(self, other: "Engine") -> None:
        """Go on from an engine of the same layout and another precision."""
        for own, theirs in zip(self.tables, other.tables, strict=True):
            for table, source in zip(own, theirs, strict=True):
                table[:] = source

    def state(self) -> dict[str, np.ndarray]:
        """What a kernel knows of idle subtrees is left out: one more visit changes nothing."""
        return {name: self.stored(player, table) for name, player, table in self._named_tables()}

    def restore(self, saved: Arrays) -> None:
        for name, player, table in self._named_tables():
            self.restore_table(player, table, saved, name)

    def stored(self, player: int, table: np.ndarray) -> np.ndarray:
        """One of a player's tables as one row, which is the same on any number of threads."""
        return table.reshape(-1)[self._places(player)]

    def restore_table(self, player: int, table: np.ndarray, saved: Arrays, name: str) -> None:
        row = array_like(self.stored(player, table), saved, name)
        table.reshape(-1)[self._places(player)] = row

    def _named_tables(self) -> Iterator[tuple[str, int, np.ndarray]]:
        for player, tables in enumerate(self.tables):
            yield f"regret{player}", player, tables.regret
            yield f"average{player}", player, tables.average
            if tables.policy is not tables.regret:
                yield f"policy{player}", player, tables.policy

    def _places(self, player: int) -> np.ndarray | slice:
        """Which entries of a player's tables are stored, and in what order."""
        return slice(None)

    def _on_all_threads(self, work: Callable[[int], Any]) -> None:
        others = [self._pool.submit(work, part) for part in range(1, self.threads)]
        work(0)
        for each in others:
            each.result()


def new_tables(rows: int, columns: int, dtype: Any) -> RegretTables:
    return RegretTables(*(aligned_zeros(rows, columns, dtype) for _ in RegretTables._fields))
