"""A strategy in a game of streets, with like boards and like hands stored once."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nashcheck.support.arrays import groups, read_only
from nashcheck.support.errors import TooLargeError
from nashcheck.support.machine import free_bytes

from ...strategy import misfit
from ..histories import PublicTree
from ..strategy import PublicStrategy
from .game import StreetGame
from .lines import Lines
from .locks import LockedLines, locked_lines

# Work on the probabilities in full takes about this much for each of them, with its own tables.
_BYTES_IN_FULL = 48


class Blocks(NamedTuple):
    """Each board has a block of `cuts`: a row for each of `cut_rows`, and `width[board]` columns.

    Boards that play alike share a block, and hands that do share a column. A mix of `n` moves is
    `n - 1` cuts through the range of the unsigned type, each at least as high as those before it.
    A lower one counts as that high, so any numbers at all are a probability distribution.
    """

    cuts: np.ndarray
    start: np.ndarray
    width: np.ndarray
    column: np.ndarray  # by board and hand


def cut_rows(lines: Lines, player: int) -> tuple[np.ndarray, np.ndarray]:
    """By line, the row of its first cut; and by street, how many rows a block has."""
    cuts = (lines.kind == player) * (lines.child_count - 1)
    first = np.zeros(len(lines), dtype=np.int64)
    for on_street in groups(lines.street):
        first[on_street] = np.cumsum(cuts[on_street]) - cuts[on_street]
    return first, np.bincount(lines.street, cuts).astype(np.int64)


class StreetStrategy(PublicStrategy):
    """It holds every history. `tree` and `probabilities` are made only when they are read."""

    game: StreetGame

    def __init__(self, game: StreetGame, player: int, blocks: Blocks) -> None:
        self.game, self.player = game, player
        self.first_cut, rows = cut_rows(game.lines, player)
        if not _fits(blocks, rows[game.runouts.street], len(game.hands[player].names)):
            raise misfit(player)
        self.blocks = Blocks(*(read_only(np.ascontiguousarray(each).view()) for each in blocks))

    @property
    def tree(self) -> PublicTree:  # type: ignore[override]
        return self.game.whole_tree

    @cached_property
    def probabilities(self) -> np.ndarray:  # type: ignore[override]
        if (needed := self.size * _BYTES_IN_FULL) > free_bytes():
            raise TooLargeError(
                f"this needs all {self.size:,} of player {self.player + 1}'s probabilities at "
                f"once, and about {needed / 2**20:,.0f} MB; {free_bytes() / 2**20:,.0f} MB are free"
            )
        return read_only(self.rows_at(self.tree.moves_of(self.player)))

    @cached_property
    def locked(self) -> LockedLines:
        return locked_lines(self.game, self.player)

    @property
    def size(self) -> int:
        lines, boards = self.game.lines, np.diff(self.game.runouts.first_board)
        moves = int(boards[lines.street[lines.mover == self.player]].sum())
        return moves * self.blocks.column.shape[1]

    @property
    def exact(self) -> bool:
        return False

    @property
    def sparse(self) -> bool:
        return False

    @property
    def compact_arrays(self) -> dict[str, np.ndarray]:
        return self.blocks._asdict()

    def table(self, node: int, state: int) -> np.ndarray:
        moves = []
        while node > 0:
            moves.append(int(self.tree.move[node]))
            node = self.tree.parent[node]
        return self.table_after(moves[::-1], state)

    def table_after(self, moves: Sequence[int], state: int) -> np.ndarray:
        line, board = self.game.place_after(moves)
        return self._tables_on(line, np.array([board]))[:, 0]

    def rows_at(self, nodes: np.ndarray) -> np.ndarray:
        lines, boards = (each[self.tree.parent[nodes]] for each in self.game.places)
        rows = np.empty((len(nodes), self.blocks.column.shape[1]))
        for line, chosen in enumerate(groups(lines)):
            if len(chosen):
                distinct, board = np.unique(boards[chosen], return_inverse=True)
                rows[chosen] = self._tables_on(line, distinct)[self.tree.move[nodes[chosen]], board]
        return rows

    def _tables_on(self, line: int, boards: np.ndarray) -> np.ndarray:
        """The probabilities at one of the player's decisions, by move, board and hand."""
        cuts, start, width, column = self.blocks
        children, whole = self.game.lines.children(line), np.iinfo(cuts.dtype).max
        rows = self.first_cut[line] + np.arange(len(children) - 1)[:, None]
        places = (start[boards] + rows * width[boards])[..., None] + column[boards]
        rising = np.maximum.accumulate(cuts[places], axis=0, dtype=np.int64)
        tables = np.diff(rising, axis=0, prepend=0, append=whole) / whole
        locked = self.locked.rows[self.locked.table[boards], np.array(children)[:, None]]
        chances = self.locked.chances[locked[locked >= 0]]
        tables[locked >= 0] = np.where(chances >= 0, chances, tables[locked >= 0])
        return tables

    def __repr__(self) -> str:
        return f"<strategy of player {self.player} in {self.game.name}>"


def _fits(blocks: Blocks, rows: np.ndarray, hands: int) -> bool:
    """Whether every hand's cuts lie within the array. `rows` is by board."""
    cuts, start, width, column = blocks
    return bool(
        (cuts.ndim, start.shape, width.shape) == (1, rows.shape, rows.shape)
        and column.shape == (len(rows), hands)
        and cuts.dtype in (np.uint16, np.uint32)
        and (start.dtype, width.dtype, column.dtype) == (np.int64, np.uint16, np.uint16)
        and np.all(column.max(axis=1) < width)
        and np.all((start >= 0) & (start <= len(cuts) - rows * width))
    )
