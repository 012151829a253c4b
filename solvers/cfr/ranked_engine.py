"""Lays the whole tree of a game's histories out for the kernel for showdowns."""

from concurrent.futures import Executor
from typing import Any

import numpy as np

from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.histories import PublicTree
from nashcheck.games.public.lock import public_locks
from nashcheck.games.public.strategy import PublicStrategy
from nashcheck.games.strategy import Profile

from ..kernels.boards import TreeBoards
from ..kernels.merged import Merged
from ..kernels.terminals import precision_for
from . import showdown_kernel as kernel
from .locked_classes import LockedClasses
from .showdown_engine import Layout, ShowdownEngine, weight_tables
from .units import Units

# A strategy of more numbers than this is kept in the kernel's own precision.
_LARGE_STRATEGY = 2_000_000


class RankedEngine(ShowdownEngine):
    """A table has a row for each move on a kept board, and a column for each class."""

    def __init__(
        self, game: PublicGame, dtype: Any, pool: Executor, threads: int, predicts: bool
    ) -> None:
        ranked, dtype = game.graph.payoffs.ranked, precision_for(game.graph, dtype)
        assert ranked is not None
        self._game, self._tree = game, PublicTree.whole(game.graph)
        self._boards = boards = TreeBoards(self._tree, ranked, public_locks(game).values())
        self._merged = merged = Merged(boards, dtype)
        units = Units(self._tree, boards.of_node, boards.kept, merged.width)
        self._row = units.row
        self._locked = LockedClasses(public_locks(game), boards, merged, units.row)
        super().__init__(self._layout(units, dtype), merged, pool, threads)
        first, second = (
            weight_tables(units.first_rows(p)[-1], merged.width, dtype, predicts) for p in (0, 1)
        )
        self.tables = (first, second)

    def profile(self, weights: tuple[np.ndarray, np.ndarray]) -> Profile:
        self._write_locks(weights)  # also where a player's own moves never lead
        return self._strategy(0, weights[0]), self._strategy(1, weights[1])

    def _write_locks(self, weights: tuple[np.ndarray, np.ndarray]) -> None:
        self._locked.write_into(weights)

    def _layout(self, units: Units, dtype: Any) -> Layout:
        boards, merged = self._boards, self._merged
        endings, first_pack = units.packed_endings(boards.ranking)
        pairs = zip(
            *(a[endings[:, 0]].tolist() for a in (boards.of_node, boards.ranking)), strict=True
        )
        sweeps = np.array([merged.sweeps[b, r] if r >= 0 else -1 for b, r in pairs])
        amounts = boards.amounts / self._game.payoff_scale
        first, second = (units.packs(p, endings, sweeps, amounts, dtype) for p in (0, 1))
        roots, first_roots = units.packed_roots()
        table = kernel.unit_table(
            board=np.searchsorted(boards.kept, units.board),
            nodes=(units.first_node[:-1], units.first_node[1:]),
            packs=(first_pack[:-1], first_pack[1:]),
            roots=(first_roots[:-1], first_roots[1:]),
            strides=(merged.width, merged.width),
        )
        nodes = units.node_table(self._locked.first_row)
        return Layout(nodes, table, units.trunk, roots, (first, second), self._locked.chances)

    def _strategy(self, player: int, weights: np.ndarray) -> PublicStrategy:
        tree, boards = self._tree, self._boards
        moves = tree.moves_of(player)
        shape = (len(moves), tree.graph.hand_count[player])
        large = shape[0] * shape[1] > _LARGE_STRATEGY
        probabilities = np.empty(shape, weights.dtype if large else np.float64)
        for model in boards.kept:
            nodes = boards.nodes[model]
            made = tree.mover[nodes] == player
            parents = tree.parent[nodes[made]]
            table = weights[self._row[parents] + tree.move[nodes[made]]]
            mixes = _mixes(table, tree.move[nodes[made]], probabilities.dtype)
            for board in np.flatnonzero(np.equal(boards.model, model)).tolist():
                rows = moves.searchsorted(boards.nodes[board][made])
                probabilities[rows] = mixes.take(self._merged.class_of[player][board], axis=1)
        return PublicStrategy(self._game, player, tree, probabilities)


def _mixes(weights: np.ndarray, moves: np.ndarray, dtype: Any) -> np.ndarray:
    """Rows in proportion to these, by decision. In float32 they add to exactly 1."""
    mixes = np.maximum(weights, 0, dtype=np.float64)
    starts = np.flatnonzero(moves == 0)
    counts = np.diff(starts, append=len(moves))
    for count in set(counts.tolist()):
        rows = starts[counts == count] + np.arange(count)[:, None]
        block = mixes[rows]
        block += block.sum(axis=0) == 0
        if dtype == np.float64:
            mixes[rows] = block / block.sum(axis=0)
        else:
            for move in range(1, count):
                block[move] += block[move - 1]
            grid = 1 / np.finfo(dtype).epsneg
            mixes[rows] = np.diff(np.rint(block * (grid / block[-1])), axis=0, prepend=0) / grid
    return mixes.astype(dtype, copy=False)
