"""Runs the kernel for showdowns and folds, however the game was laid out for it."""

from abc import abstractmethod
from concurrent.futures import Executor
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from nashcheck.games.definition import CHANCE
from nashcheck.support.arrays import offsets
from nashcheck.support.jit import typed_once

from ..kernels.merged import Merged
from ..kernels.showdowns import Packs
from ..kernels.simd import LANES, aligned_zeros, padded
from . import showdown_kernel as kernel
from .engine import Engine
from .matching import RegretTables
from .rules import NEXT_AVERAGE, NO_DISCOUNTS

_NUMBERS_PER_THREAD = 200_000


class Layout(NamedTuple):
    """See the kernel's `PlayerView`. The pairs are by player."""

    nodes: np.ndarray
    units: np.ndarray
    trunk: int  # how many of the units have exits
    roots: kernel.Roots
    packs: tuple[Packs, Packs]
    locked: list[np.ndarray]


class ShowdownEngine(Engine):
    """`tables[p].policy` holds weights, not mixes. Unless the rule predicts, it is the regret."""

    _first_weight = 1.0  # of the first term of an average

    def __init__(self, layout: Layout, merged: Merged, pool: Executor, threads: int) -> None:
        nodes, units, self._trunk = layout.nodes, layout.units, layout.trunk
        width, dtype = merged.width, merged.classes[0].shares.dtype
        sizes = units[:, kernel.END_NODE] - units[:, kernel.FIRST_NODE]
        classes = (merged.classes[0].used + merged.classes[1].used)[units[:, kernel.BOARD]]
        leaves = offsets((sizes * classes)[self._trunk :])
        useful = min(len(leaves) - 1, int(leaves[-1]) // (2 * _NUMBERS_PER_THREAD))
        super().__init__(pool, max(1, min(threads, useful)))
        shares = leaves.searchsorted(np.linspace(0, leaves[-1], self.threads + 1))
        self._shares = (self._trunk + shares).tolist()
        self._kernel, self._more_keys = typed_once(kernel.sweep), merged.more_keys
        last_exit = nodes[nodes[:, kernel.KIND] == CHANCE, kernel.ROW].max(initial=0)
        exits = padded(last_exit + units[:, kernel.EXIT_SHIFT].max() + LANES)
        exit_reach = aligned_zeros(width, exits, dtype)
        exit_reach[:, 0] = 1
        exit_values = aligned_zeros(self.threads * width, exits, dtype).reshape(-1, width, exits)
        self._views = tuple(
            kernel.PlayerView(
                player,
                nodes,
                units,
                layout.trunk,
                layout.roots,
                merged.classes[player],
                merged.classes[1 - player],
                layout.packs[player],
                exit_reach,
                exit_values,
                layout.locked[player].astype(dtype),
            )
            for player in (0, 1)
        )
        self._workspaces = [
            kernel.Workspace(thread, aligned_zeros(sizes.max() + 2, width, dtype), merged.lanes())
            for thread in range(self.threads)
        ]

    def warm_up(self) -> None:
        self._sweep(self.tables, self._rates(np.zeros((0, len(NO_DISCOUNTS)))), best=False)

    def start(self) -> None:
        self._write_locks(self.weights(last=True))
        rates = kernel.NO_RATES.copy()
        rates[NEXT_AVERAGE] = self._first_weight  # only the first player's average begins
        self._sweep(self.tables, rates[None], best=True)

    def iterate(self, schedule: np.ndarray) -> None:
        self._sweep(self.tables, self._rates(schedule), best=False)

    def gap(self, weights: tuple[np.ndarray, np.ndarray]) -> float:
        tables = tuple(t._replace(policy=w) for t, w in zip(self.tables, weights, strict=True))
        gains = self._views[0].exit_values[:, 0, :1]
        gains[:] = 0
        self._sweep(tables, kernel.NO_RATES[None], best=True)
        return float(gains.sum())

    @abstractmethod
    def _write_locks(self, weights: tuple[np.ndarray, np.ndarray]) -> None:
        """Makes the locked mixes the weights, in a table of each player."""

    def _rates(self, schedule: np.ndarray) -> np.ndarray:
        """The schedule, with the further columns that the kernel reads."""
        rates = np.tile(kernel.NO_RATES, (len(schedule), 1))
        rates[:, : schedule.shape[1]] = schedule
        return rates

    def _sweep(self, tables: tuple[RegretTables, ...], rates: np.ndarray, best: bool) -> None:
        views, trunk = self._views, self._trunk
        tables = tuple(map(_as_single_rows, tables))

        def run(units: kernel.SweepRange, rows: np.ndarray, thread: int = 0) -> None:
            self._kernel(views, tables, self._workspaces[thread], units, rows, self._more_keys)

        def run_share(player: int, rows: np.ndarray, thread: int) -> None:
            start, end = self._shares[thread : thread + 2]
            run(kernel.SweepRange(player, player, 0, start, end, best), rows, thread)

        if self.threads == 1 or not len(rates):
            run(kernel.SweepRange(0, 1, trunk, 0, len(views[0].units), best), rates)
            return
        for rows, player in product(rates[:, None], (0, 1)):
            run(kernel.SweepRange(player, player, trunk, 0, 0, best), rows)
            self._on_all_threads(partial(run_share, player, rows))
            run(kernel.SweepRange(player, player, 0, 0, trunk, best), rows)


def weight_tables(rows: int, columns: int, dtype: Any, predicts: bool) -> RegretTables:
    regret, average = aligned_zeros(rows, columns, dtype), aligned_zeros(rows, columns, dtype)
    policy = aligned_zeros(rows, columns, dtype) if predicts else regret
    return RegretTables(regret, policy, average)


def as_single_row(table: np.ndarray) -> np.ndarray:
    """As kernels take a table, which is float16 in the guise of uint16."""
    return (table.view(np.uint16) if table.dtype == np.float16 else table).reshape(1, -1)


def _as_single_rows(tables: RegretTables) -> RegretTables:
    return RegretTables(*map(as_single_row, tables))
