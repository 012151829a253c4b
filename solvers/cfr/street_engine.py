"""Lays a game of streets out for the kernel for showdowns. A street's boards share its units."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any

import numpy as np

from nashcheck.games.definition import CHANCE
from nashcheck.games.public.nodes import Fold
from nashcheck.games.public.streets.game import StreetGame
from nashcheck.games.public.streets.lines import ShowHands
from nashcheck.games.public.streets.locks import locked_lines
from nashcheck.games.public.streets.strategy import Blocks, StreetStrategy, cut_rows
from nashcheck.games.strategy import Profile
from nashcheck.support.arrays import offsets, runs

from ..kernels.boards import StreetBoards
from ..kernels.merged import Merged
from ..kernels.simd import aligned_zeros, padded
from ..kernels.terminals import precision_for
from ..run.state import Arrays, array_like
from . import showdown_kernel as kernel
from .rules import AVERAGE, NEXT_AVERAGE
from .showdown_engine import Layout, ShowdownEngine, as_single_row, weight_tables
from .street_cuts import write_cuts
from .units import Units

# Regrets and averages are kept at these multiples of the largest payoff and of all reach, which
# puts them within the range of float16.
_REGRET_SCALE, _AVERAGE_SCALE = 64, 256.0
_GOLDEN_RATIO = (5**0.5 - 1) / 2


class StreetEngine(ShowdownEngine):
    """A table is one row. Each kept board has a block in it, as wide as the board has classes.

    An average is kept over the weight of its last term, so that it stays in range.
    """

    _first_weight = _AVERAGE_SCALE

    def __init__(
        self,
        game: StreetGame,
        dtype: Any,
        pool: Executor,
        threads: int,
        predicts: bool,
        looks_ahead: bool = False,
        check_size: Callable[[int], None] = lambda sequences: None,
    ) -> None:
        """If it `looks_ahead`, the last street is valued by its policies after their update.

        `check_size` gets the number of sequences that merging leaves, before they are held.
        """
        self._game, lines, boards = game, game.lines, StreetBoards(game)
        dtype = precision_for(game.graph, dtype)
        merged = Merged(boards, np.promote_types(dtype, np.float32))
        self._kept, self._model = np.array(boards.kept), np.searchsorted(boards.kept, boards.model)
        self._street = game.runouts.street[self._kept]
        self._columns = [each.astype(np.uint16) for each in merged.class_of]
        self._widths = [padded(np.maximum(each.used, 1)) for each in merged.classes]
        self._units = Units(lines, lines.street, range(game.runouts.streets), merged.width)
        self._first_unit = self._units.board.searchsorted(range(game.runouts.streets + 1))
        self._origins, sizes = zip(*map(self._blocks, (0, 1)), strict=True)
        check_size(sum(sizes))
        self._locks: list[tuple[int, np.ndarray, np.ndarray]] = []
        super().__init__(self._layout(merged, looks_ahead), merged, pool, threads)
        del boards, merged
        first, second = (weight_tables(1, size, dtype, predicts) for size in sizes)
        self.tables = (first, second)
        # The iterations done, and how the weight of the last term compares with the next one's.
        self._averaging = np.array([0.0, 1.0])

    def warm_up(self) -> None:
        super().warm_up()
        nothing = np.zeros((0, 0), dtype=np.int64)
        self._write_cuts(self.weights()[0], nothing, nothing, self._room_for_cuts(0))

    def profile(self, weights: tuple[np.ndarray, np.ndarray]) -> Profile:
        return self._strategy(0, weights[0]), self._strategy(1, weights[1])

    def rescale(self, regret_factor: float, average_factor: float) -> None:
        super().rescale(regret_factor, 1)

    def take_over(self, other: Any) -> None:
        super().take_over(other)
        self._averaging[:] = other._averaging

    def state(self) -> dict[str, np.ndarray]:
        return {**super().state(), "averaging": self._averaging}

    def restore(self, saved: Arrays) -> None:
        super().restore(saved)
        self._averaging[:] = array_like(self._averaging, saved, "averaging")

    def _rates(self, schedule: np.ndarray) -> np.ndarray:
        rates, (terms, last_fading) = super()._rates(schedule), self._averaging
        # The first player's average is one term ahead of the second's.
        scales = _scale_of_average(terms + np.arange(-1, len(rates) + 1))
        fading = np.append(last_fading, rates[:, AVERAGE] / rates[:, NEXT_AVERAGE])
        self._averaging[:] = terms + len(rates), fading[-1]
        fading *= scales[1:] / scales[:-1]
        rates[:, kernel.FADING], rates[:, kernel.NEXT_FADING] = fading[:-1], fading[1:]
        rates[:, AVERAGE], rates[:, NEXT_AVERAGE] = scales[1:-1], scales[2:]
        return rates

    def _write_locks(self, weights: tuple[np.ndarray, np.ndarray]) -> None:
        for player, places, chances in self._locks:
            weights[player][0, places] = chances

    def _blocks(self, player: int) -> tuple[np.ndarray, int]:
        """By kept board, where in a table its row 0 would lie; and the size of that table."""
        first_row, width = self._units.first_rows(player)[self._first_unit], self._widths[player]
        starts = offsets(np.diff(first_row)[self._street] * width)
        return starts[:-1] - first_row[self._street] * width, int(starts[-1])

    def _layout(self, merged: Merged, looks_ahead: bool) -> Layout:
        game, units, street = self._game, self._units, self._street
        lines, runouts = game.lines, game.runouts
        shows = np.array([0 if isinstance(node, ShowHands) else -1 for node in lines.nodes])
        endings, first_pack = units.packed_endings(shows)
        amounts, dtype = self._amounts(), merged.classes[0].shares.dtype
        first, second = (
            units.packs(player, endings, shows[endings[:, 0]], amounts, dtype) for player in (0, 1)
        )
        roots, first_roots = units.packed_roots()
        nodes, first_nodes, locked = self._node_tables(merged.width)

        counts = np.diff(self._first_unit)[street]
        board = np.repeat(np.arange(len(street)), counts)
        unit = runs(self._first_unit[street], counts)
        deals = np.bincount(lines.street, lines.kind == CHANCE).astype(np.int64)
        exit_shift = offsets(deals[street])[:-1] - offsets(deals)[street]
        before = self._model[np.maximum(runouts.parent[self._kept], 0)]
        gains = [int(_REGRET_SCALE / runouts.chance_of_board(s)) for s in range(runouts.streets)]
        table = kernel.unit_table(
            board=board,
            nodes=[first_nodes[board] + units.first_node[unit + end] for end in (0, 1)],
            packs=[first_pack[unit + end] for end in (0, 1)],
            roots=[first_roots[unit + end] for end in (0, 1)],
            origins=[each[board] for each in self._origins],
            strides=[each[board] for each in self._widths],
            shifts=(exit_shift[before[board]], exit_shift[board]),
            looks_ahead=(unit >= units.trunk) & looks_ahead,
            gain=np.array(gains)[street[board]],
        )
        trunk = int(np.count_nonzero(unit < units.trunk))
        return Layout(nodes, table, trunk, roots, (first, second), locked)

    def _amounts(self) -> np.ndarray:
        """By line: the first player's for a loss, a tie and a win, times the cards' chance."""
        game, amounts = self._game, np.zeros((len(self._game.lines), 3))
        for row, node in zip(amounts, game.lines.nodes, strict=True):
            if isinstance(node, Fold | ShowHands):
                row[:] = node.amounts
        chances = [float(game.runouts.chance_of_board(s)) for s in range(game.runouts.streets)]
        unit = float(game.graph.deal.mass) * game.payoff_scale
        return amounts * np.array(chances)[game.lines.street, None] / unit

    def _node_tables(self, width: int) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
        """The table of nodes, where each kept board's starts in it, and the locked chances.

        A board with locks has nodes of its own.
        """
        game, lines, units = self._game, self._game.lines, self._units
        locks = [locked_lines(game, player) for player in (0, 1)]
        tables, starts = [units.node_table(np.full(len(lines), -1))], np.zeros_like(self._kept)
        by_class = [np.full((len(each.chances), width), -1.0) for each in locks]
        for kept in np.flatnonzero(sum(each.table[self._kept] for each in locks)).tolist():
            board, first_locked = self._kept[kept], np.full(len(lines), -1)
            for player, lock in enumerate(locks):
                moves = np.flatnonzero(lock.rows[lock.table[board]] >= 0)
                rows, deciding = lock.rows[lock.table[board], moves], lines.parent[moves]
                move = moves - lines.first_child[deciding]
                first_locked[deciding[move == 0]] = rows[move == 0]
                row, hand = np.nonzero(lock.chances[rows] >= 0)
                column, chances = self._columns[player][board, hand], lock.chances[rows[row], hand]
                by_class[player][rows[row], column] = chances
                table_row = (units.row[deciding] + move)[row]
                places = self._origins[player][kept] + table_row * self._widths[player][kept]
                self._locks.append((player, places + column, chances))
            starts[kept] = len(tables) * len(lines)
            tables.append(units.node_table(first_locked))
        return np.concatenate(tables), starts, by_class

    def _strategy(self, player: int, weights: np.ndarray) -> StreetStrategy:
        lines, widths = self._game.lines, self._widths[player]
        first_cut, rows = cut_rows(lines, player)
        starts = offsets(rows[self._street] * widths)
        cuts = self._room_for_cuts(starts[-1])
        deciding = self._units.nodes[lines.kind[self._units.nodes] == player]
        decisions = np.stack((self._units.row, lines.child_count, first_cut), axis=1)[deciding]
        first = lines.street[deciding].searchsorted([self._street, self._street + 1])
        boards = np.stack((*first, self._origins[player], widths, starts[:-1]), axis=1)
        shares = [
            np.ascontiguousarray(boards[each :: self.threads]) for each in range(self.threads)
        ]
        self._on_all_threads(lambda each: self._write_cuts(weights, shares[each], decisions, cuts))
        width = widths.astype(np.uint16)[self._model]
        blocks = Blocks(cuts, starts[self._model], width, self._columns[player])
        return StreetStrategy(self._game, player, blocks)

    def _room_for_cuts(self, count: int) -> np.ndarray:
        return np.empty(count, np.uint16 if self.weights()[0].dtype == np.float16 else np.uint32)

    def _write_cuts(
        self, weights: np.ndarray, boards: np.ndarray, decisions: np.ndarray, cuts: np.ndarray
    ) -> None:
        widest = max(each.max() for each in self._widths)
        scratch = aligned_zeros(1, widest, np.promote_types(weights.dtype, np.float32))
        whole = float(np.iinfo(cuts.dtype).max)
        write_cuts(as_single_row(weights), boards, decisions, whole, scratch, cuts)


def _scale_of_average(terms: np.ndarray) -> np.ndarray:
    """It keeps changing, or float16 would round a small step the same way each time."""
    return _AVERAGE_SCALE * (1 + terms * _GOLDEN_RATIO % 1)
