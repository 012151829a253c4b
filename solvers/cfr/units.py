"""Cuts a tree into the units of the kernel for showdowns, and packs their endings."""

from typing import Any

import numpy as np

from nashcheck.games.definition import CHANCE, TERMINAL
from nashcheck.support.arrays import last_marked, offsets

from ..kernels.showdowns import Packs
from ..kernels.simd import LANES, as_rows
from .showdown_kernel import Roots

# A unit takes further subtrees until its rows hold about this many numbers.
_UNIT_SIZE = 1 << 16


class Units:
    """`tree` is a `PublicTree` or `Lines`, and `board` is by node. Only `kept` boards get units.

    `nodes` lists the tree's nodes unit by unit. The first `trunk` units have exits, and come from
    the top down. By node, `row` is its first in the mover's tables, or the number of its exit.
    """

    def __init__(self, tree: Any, board: np.ndarray, kept: Any, width: int) -> None:
        self._tree, self._width = tree, width
        root = last_marked(tree, tree.mover == CHANCE)
        nodes = np.flatnonzero(np.isin(board, kept))
        sizes = np.bincount(root[nodes], minlength=len(tree)) * width
        is_leaf = np.bincount(root, tree.kind == CHANCE, len(tree)) == 0
        roots = nodes[root[nodes] == nodes]
        roots = roots[np.lexsort((board[roots], is_leaf[roots]))]
        # Sizes count from each board's start, so that like boards are cut alike.
        fresh = np.diff(2 * board[roots] + is_leaf[roots], prepend=-1) != 0
        part = _since_last(fresh, offsets(sizes[roots])[:-1]) // _UNIT_SIZE
        unit = np.zeros(len(tree), dtype=np.int64)
        unit[roots] = np.cumsum(fresh | (np.diff(part, prepend=0) != 0)) - 1
        self._unit = unit[root]
        self.nodes = nodes = nodes[np.argsort(self._unit[nodes], kind="stable")]
        self.first_node = offsets(np.bincount(self._unit[nodes]))
        self.board = board[nodes[self.first_node[:-1]]]  # by unit
        self.trunk = int(unit[roots][~is_leaf[roots]].max(initial=-1)) + 1
        self._slot, self.row = np.zeros((2, len(tree)), dtype=np.int64)
        self._slot[nodes] = np.arange(len(nodes)) - self.first_node[self._unit[nodes]]
        for player in (0, 1):
            deciding = nodes[tree.kind[nodes] == player]
            self.row[deciding] = offsets(tree.child_count[deciding])[:-1]
        # Exits are numbered as the roots below them come, so that those of a unit are a run.
        exits, first = np.unique(tree.parent[roots[1:]], return_index=True)
        self.row[exits[np.argsort(first)]] = 1 + np.arange(len(exits))
        self._roots, self.spare_row = roots, int(np.diff(self.first_node).max())
        # A node shares its parent's row of opposing reach unless the opponent or chance moved.
        self._reach = [self._slot[last_marked(tree, tree.mover != player)] for player in (0, 1)]

    def node_table(self, first_locked: np.ndarray) -> np.ndarray:
        """The kernel's. `first_locked` has its column `LOCK`, by node of the tree."""
        tree = self._tree
        first_child = np.append(self._slot, 0)[tree.first_child[:-1]]
        columns: list[Any] = [tree.kind, tree.child_count, first_child, self.row]
        return np.stack([*columns, first_locked, *self._reach], axis=1, dtype=np.int32)[self.nodes]

    def first_rows(self, player: int) -> np.ndarray:
        """Where each unit's rows start in the player's tables, and where the last ends."""
        counts = self._tree.child_count[self.nodes] * (self._tree.kind[self.nodes] == player)
        return offsets(counts)[self.first_node]

    def packed_roots(self) -> tuple[Roots, np.ndarray]:
        """And each unit's first pack of them."""
        roots, units = self._roots, self._unit[self._roots]
        entries = np.append(0, self.row[self._tree.parent[roots[1:]]])
        starts = (np.diff(units, prepend=-1) > 0) | (np.diff(entries, prepend=0) != 1)
        slots, is_first = _in_packs(self._slot[roots], starts)
        # A lane with no root writes to a spare row, and reads the row of zeros after that.
        targets, sources = (np.where(slots >= 0, slots, self.spare_row + k) for k in (0, 1))
        packs = Roots(entries[is_first], targets * self._width, sources * self._width)
        return packs, units[is_first].searchsorted(np.arange(len(self.first_node)))

    def packed_endings(self, ranking: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each pack's endings or -1, and each unit's first pack. Folds fill up the showdowns'."""
        endings = self.nodes[self._tree.kind[self.nodes] == TERMINAL]
        endings = endings[np.lexsort((-ranking[endings], self._unit[endings]))]
        units, rankings = self._unit[endings], ranking[endings]
        new_unit = np.diff(units, prepend=-1) > 0
        new_ranking = (np.diff(rankings, prepend=-1) != 0) & (rankings >= 0)
        packs, is_first = _in_packs(endings, new_unit | new_ranking)
        return packs, units[is_first].searchsorted(np.arange(len(self.first_node)))

    def packs(
        self, player: int, endings: np.ndarray, sweeps: np.ndarray, amounts: np.ndarray, dtype: Any
    ) -> Packs:
        """`amounts` has the first player's for a loss, a tie and a win, by node."""
        # A lane with no ending reads the unit's first row, pays 0, and writes to a spare row.
        paid = (amounts[endings] * (endings >= 0)[..., None]).transpose(0, 2, 1)
        targets = np.where(endings >= 0, self._slot[endings], self.spare_row)
        return Packs(
            sweeps,
            as_rows((-paid[:, ::-1] if player else paid).reshape(-1, 3 * LANES), dtype),
            np.where(endings >= 0, self._reach[player][endings], 0) * self._width,
            targets * self._width,
        )


def _in_packs(items: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By pack and lane, with -1 to fill; and which items begin a pack, as each of `starts` does."""
    lane = _since_last(starts, np.arange(len(items))) % LANES
    packs = np.full((np.count_nonzero(lane == 0), LANES), -1)
    packs[np.cumsum(lane == 0) - 1, lane] = items
    return packs, lane == 0


def _since_last(starts: np.ndarray, rising: np.ndarray) -> np.ndarray:
    """How far each of some rising numbers lies above the one at the last of the `starts`."""
    return rising - np.maximum.accumulate(np.where(starts, rising, 0))
