"""A batch of infosets, as a policy function sees it and as its answer is read."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from nashcheck.support.arrays import offsets
from nashcheck.support.errors import PolicyError
from nashcheck.support.foreign import as_array

from ..precision import SINGLE_TOLERANCE, tolerance_of
from .labelled import frame_of, in_order

# A mask made by subtracting from the logits leaves traces on illegal moves. These are dropped.
_TRACE = 1e-9
_FEW_ROWS = 16


class ShapeError(PolicyError):
    """A function's answer is no table of its batch's shape."""


class BatchRows:
    """Some of one player's infosets. Their actions lie end to end, each in one of the columns."""

    infosets: Sequence[str]
    hands: Sequence[str] | None = None
    histories: Sequence[tuple[str, ...]] | None = None
    tensors: np.ndarray | None = None
    has_ids = False

    def __init__(
        self, player: int, actions: tuple[str, ...], widths: np.ndarray, columns: np.ndarray
    ) -> None:
        self.player, self.actions, self.widths = player, actions, widths
        self.shape, self.starts = (len(widths), len(actions)), offsets(widths)[:-1]
        self.places = np.repeat(np.arange(len(widths)) * len(actions), widths) + columns

    @cached_property
    def keys(self) -> Sequence[list[Any]]:
        """The ways to name all the actions, end to end: by label, and by any ids of OpenSpiel's."""
        return [[self.actions[column] for column in (self.places % self.shape[1]).tolist()]]

    def legal(self) -> np.ndarray:
        legal = np.zeros(self.shape, dtype=bool)
        legal.ravel()[self.places] = True
        return legal

    def ask(self, function: Callable[["Batch"], Any]) -> np.ndarray:
        """The function's probabilities of the legal actions, end to end, and not yet rescaled."""
        table = self._table(function(Batch(self)))
        given = table.ravel()[self.places]
        some_illegal = np.count_nonzero(table != 0) > np.count_nonzero(given != 0)
        if some_illegal or not self.are_mixes(given):
            self._check(table, tolerance_of(given))
        return given

    def are_mixes(self, given: np.ndarray) -> bool:
        misses = np.abs(np.add.reduceat(given, self.starts, dtype=np.float64) - 1)
        return bool(given.min() >= 0 and misses.max() <= SINGLE_TOLERANCE)

    def action_name(self, place: int) -> str:
        """The action at this position among all, with its infoset."""
        row, column = divmod(int(self.places[place]), self.shape[1])
        return f"{self.actions[column]!r} at {self._name(row)}"

    @cached_property
    def last_few(self) -> "BatchRows | None":
        """At most half of the rows. None if that is one, which a network may refuse."""
        count = min(self.shape[0] // 2, _FEW_ROWS)
        return self._last(count) if count > 1 else None

    def _last(self, count: int) -> "BatchRows":
        columns = self.places[self.starts[-count] :] % self.shape[1]
        few = BatchRows(self.player, self.actions, self.widths[-count:], columns)
        few.has_ids = self.has_ids
        for name in ("infosets", "hands", "histories", "tensors"):
            if (whole := getattr(self, name)) is not None:
                setattr(few, name, whole[-count:])
        return few

    def _table(self, answer: Any) -> np.ndarray:
        try:
            frame = frame_of(answer, self)
            table = as_array(answer) if frame is None else in_order(frame, self)
            if table.dtype.kind in "cSU" or answer is None:
                raise TypeError
            table = table if table.dtype == np.float32 else table.astype(np.float64, copy=False)
            if table.shape == self.shape:
                return table
            found = f"the shape {table.shape}"
        except PolicyError as error:
            raise PolicyError(f"in the batch that starts with {self._name(0)}, {error}") from None
        except (TypeError, ValueError, RuntimeError):
            found = f"a {type(answer).__name__} that is no array of numbers"
        raise ShapeError(
            f"the policy returned {found} for the batch that starts with {self._name(0)}. It must "
            f"return an array of the shape of batch.legal, {self.shape}"
        )

    def _check(self, table: np.ndarray, tolerance: float) -> None:
        legal = self.legal()
        for faulty, fault in (
            (~np.isfinite(table), "no finite number"),
            (table < 0, "negative"),
            (~legal & (table > _TRACE), "on an illegal move: see batch.legal"),
        ):
            if faulty.any():
                row, column = np.argwhere(faulty)[0]
                raise PolicyError(
                    f"at {self._name(row)}, the policy gives {self.actions[column]!r} the "
                    f"probability {table[row, column]:.6g}, which is {fault}"
                )
        sums = table.sum(axis=1, dtype=np.float64, where=legal)
        if (wrong := np.flatnonzero(np.abs(sums - 1) > tolerance)).size:
            raise PolicyError(
                f"at {self._name(wrong[0])}, the policy's probabilities add to "
                f"{sums[wrong[0]]:.8g}, not to 1"
            )

    def _name(self, row: int) -> str:
        return f"player {self.player + 1}'s infoset {self.infosets[row]!r}"


class Batch:
    """What a policy function is given: a row for each of some infosets of one `player`.

    `actions` labels the columns. What the game's form does not have is None.
    """

    def __init__(self, rows: BatchRows) -> None:
        self.player, self.actions, self._rows = rows.player, rows.actions, rows

    # The arrays are the function's own, so that it may change them.
    @cached_property
    def legal(self) -> np.ndarray:
        return self._rows.legal()

    @cached_property
    def tensors(self) -> np.ndarray | None:
        return None if self._rows.tensors is None else self._rows.tensors.copy()

    @property
    def infosets(self) -> Sequence[str]:
        return self._rows.infosets

    @property
    def hands(self) -> Sequence[str] | None:
        return self._rows.hands

    @property
    def histories(self) -> Sequence[tuple[str, ...]] | None:
        return self._rows.histories

    def __len__(self) -> int:
        return self._rows.shape[0]

    def __repr__(self) -> str:
        return f"<Batch of {len(self):,} infosets of player {self.player}>"


def columns_of(menus: Sequence[tuple[str, ...]]) -> tuple[tuple[str, ...], np.ndarray]:
    """All the labels of these lists of actions, and each action's column, end to end."""
    actions = _merged(dict.fromkeys(menus))
    column = {label: number for number, label in enumerate(actions)}
    return actions, np.array([column[label] for menu in menus for label in menu], dtype=np.int64)


def _merged(menus: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    """A new label goes after the one that it follows in its menu, or last if it comes first."""
    following: dict[str | None, str | None] = {None: None}
    last = None
    for menu in menus:
        before = last
        for label in menu:
            if label not in following:
                following[label], following[before] = following[before], label
                last = label if before == last else last
            before = label
    order, current = [], following[None]
    while current is not None:
        order.append(current)
        current = following[current]
    return tuple(order)
