"""The infosets and views that a strategy lists, and which of them serves after any history."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from nashcheck.support.arrays import are_columns, offsets

from ..strategy import misfit
from ..tree.infosets import Infosets
from .names import ANY_HISTORY, SEPARATOR, written

# In the place of a row's parent: the player has not moved yet; the row serves its view anywhere.
FIRST, ANYWHERE = -1, -2
NO_ROW = -1


class Rows:
    """Each row has a view, and its moves lie end to end with those of the others.

    A row's *parent* is the player's last move, as a position among those. A player's *memory* is
    the same thing, and is `ANYWHERE` once play has left the listed infosets.
    """

    def __init__(self, views: Infosets, player: int, parent: np.ndarray, view: np.ndarray) -> None:
        if not are_columns(parent, view) or np.any((view < 0) | (view >= len(views))):
            raise misfit(player)
        self.views, self.parent, self.view = views, parent.astype(np.int64), view.astype(np.int64)
        self.widths = np.diff(views.first_action)[view]
        self.first = offsets(self.widths)
        self.owner = np.repeat(np.arange(len(view)), self.widths)  # the row of each move
        if np.any((parent < ANYWHERE) | (parent >= self.first[:-1])):
            raise misfit(player)
        keys = self._key(self.parent, self.view)
        self.by_parent = np.argsort(keys)
        self._keys = keys[self.by_parent]
        follows_view = parent[self.owner[parent[parent >= 0]]] == ANYWHERE
        if follows_view.any() or np.any(self._keys[1:] == self._keys[:-1]):
            raise misfit(player)

    def __len__(self) -> int:
        return len(self.view)

    def _key(self, parent: np.ndarray, view: np.ndarray) -> np.ndarray:
        return (parent - ANYWHERE) * len(self.views) + view

    @cached_property
    def of_view(self) -> np.ndarray:
        """The row that serves each view at the infosets that are not listed, or `NO_ROW`."""
        found, rows = np.full(len(self.views), NO_ROW), np.flatnonzero(self.parent == ANYWHERE)
        found[self.view[rows]] = rows
        return found

    @cached_property
    def memory_after(self) -> np.ndarray:
        """For each move, itself if some row follows it, and otherwise `ANYWHERE`."""
        memory, followed = np.full(self.first[-1], ANYWHERE), self.parent[self.parent >= 0]
        memory[followed] = followed
        return memory

    def serving(self, memory: np.ndarray, view: np.ndarray) -> np.ndarray:
        """The row that is played with each memory and view, or `NO_ROW`."""
        if not len(self):
            return np.full(len(view), NO_ROW)
        keys = self._key(memory.astype(np.int64), view)
        places = np.minimum(np.searchsorted(self._keys, keys), len(self) - 1)
        return np.where(self._keys[places] == keys, self.by_parent[places], self.of_view[view])

    @cached_property
    def listed(self) -> dict[tuple[int, int], int]:
        """Each row, by its parent and view."""
        pairs = zip(self.parent.tolist(), self.view.tolist(), strict=True)
        return {pair: row for row, pair in enumerate(pairs)}

    def row_at(self, memory: int, view: int) -> int:
        """`serving`, for one memory and view."""
        return self.listed.get((memory, view), self.listed.get((ANYWHERE, view), NO_ROW))

    def recall(self, memory: int, moves: Iterable[tuple[int, int]]) -> int:
        """The memory after more moves, each a view and a position among its moves."""
        for view, move in moves:
            row = self.listed.get((memory, view))
            memory = ANYWHERE if row is None else int(self.memory_after[self.first[row] + move])
        return memory

    def name(self, row: int) -> str:
        steps = [written(self.views.names[self.view[row]])]
        if self.parent[row] == ANYWHERE:
            return ANY_HISTORY + steps[0]
        while (move := self.parent[row]) != FIRST:
            row = self.owner[move]
            label = self.views.actions[self.view[row]][move - self.first[row]]
            steps += [written(label), written(self.views.names[self.view[row]])]
        return SEPARATOR.join(reversed(steps))

    def own_reach(self, probabilities: np.ndarray) -> np.ndarray:
        """For each row, the chance that the player makes their own moves to there."""
        reach, move = np.ones(len(self)), self.parent.copy()
        while (going := np.flatnonzero(move >= 0)).size:
            reach[going] *= probabilities[move[going]]
            move[going] = self.parent[self.owner[move[going]]]
        return reach
