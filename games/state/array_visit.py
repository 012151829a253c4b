"""Visits the states of a definition many at a time, through its `nodes`."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from numbers import Integral
from typing import Any

import numpy as np

from nashcheck.support.errors import InputError, PlayerCountError
from nashcheck.support.python_source import users_code
from nashcheck.support.text import quoted, state_text

from ..definition import CHANCE, TERMINAL
from .arrays import MAX_DEPTH
from .builder import GraphBuilder
from .definition import StateGame, StateNodes
from .kernels import KEYS_AT_ONCE, list_moves, number_keys
from .survey import too_deep

# One call's table of next states holds about so many, which keeps it in the processor's cache.
_CELLS_PER_CALL, _MOST_STATES_PER_CALL = 1 << 18, 1 << 16


class _Numbering:
    """Numbers whole numbers in the order in which they first come."""

    def __init__(self) -> None:
        self.count, self._known, self._slots = 0, np.empty(0, np.int64), np.empty(0, np.int32)

    @property
    def keys(self) -> np.ndarray:
        return self._known[: self.count]

    def numbers(self, keys: np.ndarray) -> np.ndarray:
        if self.count + len(keys) > len(self._known):
            held, room = self.keys, 1 << (self.count + len(keys)).bit_length()
            self.count, self._known = 0, np.empty(room, np.int64)
            self._slots = np.full(2 * room, -1, np.int32)
            self.numbers(held)
        numbers, found = np.empty(len(keys), np.int32), np.empty(KEYS_AT_ONCE, np.int64)
        self.count = number_keys(keys, self._slots, self._known, self.count, numbers, found)
        return numbers


class ArrayVisit:
    def __init__(self, definition: StateGame, builder: GraphBuilder) -> None:
        self._definition, self._builder = definition, builder
        with self._asking("labels"):
            self._labels = [str(each) for each in definition.labels]
        if not self._labels:
            raise InputError(f"{builder.name}: `nodes` needs `labels`, one for each of its columns")
        self._states, self._views = _Numbering(), (_Numbering(), _Numbering())
        # For each player, the moves of each view as bits.
        self._legal = [np.empty((0, (len(self._labels) + 7) // 8), np.uint8) for _ in (0, 1)]
        self._labels_of: dict[bytes, tuple[str, ...]] = {}
        self._first = 0  # the number of the first state of the latest call
        builder.state_of = lambda number: int(self._states.keys[number])

    def run(self, start: Any) -> None:
        builder, states = self._builder, self._states
        if not isinstance(start, Integral) or not 0 <= int(start) < 2**63:
            raise InputError(
                f"{builder.name}: with `nodes`, `start` must be a whole number from 0 to 2^63 - 1, "
                f"not {state_text(start)}"
            )
        states.numbers(np.array([start], np.int64))
        step = min(_CELLS_PER_CALL // len(self._labels) + 1, _MOST_STATES_PER_CALL)
        for _ in range(MAX_DEPTH + 1):
            end = states.count
            for first in range(len(builder.kind), end, step):
                self._first = first
                self._visit(states.keys[first : min(first + step, end)].copy())
                builder.check_size(states.count)
            if states.count == end:
                builder.view_keys = [views.keys.copy() for views in self._views]
                self._check_names()
                return
        raise builder.located(too_deep(), len(builder.kind))

    def _visit(self, states: np.ndarray) -> None:
        builder = self._builder
        with self._asking("nodes()"):
            given = self._definition.nodes(states)
        nodes = self._checked(given, states)
        kind, entry = nodes.player, np.zeros(len(states), np.int32)
        bits, widths, following = _moves_of(nodes)
        self._read_payoffs(nodes, np.flatnonzero(kind == TERMINAL), entry)
        self._read_chances(nodes, np.flatnonzero(kind == CHANCE), entry)
        movers = [np.flatnonzero(kind == player) for player in (0, 1)]
        for player, rows in enumerate(movers):
            self._read_views(player, nodes, rows, bits, entry)
        builder.kind.frombytes(kind.astype(np.int8).tobytes())
        builder.entry.frombytes(entry.tobytes())
        builder.width.frombytes(widths.tobytes())
        builder.child.frombytes(self._states.numbers(following).tobytes())
        for player, rows in enumerate(movers):
            differs = self._legal[player].take(entry[rows], axis=0) != bits.take(rows, axis=0)
            if differs.any():
                row = rows[differs.any(axis=1).argmax()]
                error = builder.other_moves(player, entry[row], self._moves(bits[row]))
                raise self._located(error, row)

    def _checked(self, nodes: Any, states: np.ndarray) -> StateNodes:
        """The same nodes, as arrays of the full shapes."""
        if not isinstance(nodes, StateNodes):
            raise self._refusal(f"nodes() must return StateNodes, not {state_text(nodes)}")
        column, table = (len(states),), (len(states), len(self._labels))
        player = self._whole("player", nodes.player, column)
        if (unknown := (player < 0) | (player > TERMINAL)).any():
            row = unknown.argmax()
            error = PlayerCountError(
                f"a player must be 0, 1, CHANCE or TERMINAL, not {player[row]}"
            )
            raise self._located(error, row)
        following = self._whole("following", nodes.following, table)
        if following.min() < -1 and (wrong := (following.min(1) < -1) & (player != TERMINAL)).any():
            row = wrong.argmax()
            error_text = f"a next state is {following[row].min()}: states lie from 0 to 2^63 - 1"
            raise self._located(InputError(error_text), row)
        return StateNodes(
            player,
            self._whole("view", nodes.view, column),
            following,
            self._shaped("payoff", nodes.payoff, column),
            self._shaped("probability", nodes.probability, table),
        )

    def _shaped(self, field: str, given: Any, shape: tuple[int, ...]) -> np.ndarray:
        try:
            return np.broadcast_to(given, shape)
        except ValueError:
            found = getattr(given, "shape", "another shape")
            raise self._refusal(f"nodes() must give `{field}` as {shape}, not {found}") from None

    def _whole(self, field: str, given: Any, shape: tuple[int, ...]) -> np.ndarray:
        array = self._shaped(field, given, shape)
        if array.dtype.kind not in "biu":
            raise self._refusal(f"nodes() must give `{field}` as whole numbers, not {array.dtype}")
        return array.astype(np.int64, copy=False)

    def _read_payoffs(self, nodes: StateNodes, rows: np.ndarray, entry: np.ndarray) -> None:
        firsts, alike = _distinct(nodes.payoff[rows, None])
        numbers = [
            self._at(row, self._builder.payoff_number, nodes.payoff[row]) for row in rows[firsts]
        ]
        entry[rows] = np.array(numbers, np.int32)[alike]

    def _read_chances(self, nodes: StateNodes, rows: np.ndarray, entry: np.ndarray) -> None:
        def number(row: int) -> int:
            probabilities = nodes.probability[row][nodes.following[row] >= 0].tolist()
            return self._builder.distribution_number(probabilities, self._first + row)

        legal = nodes.following[rows] >= 0
        if (kind := nodes.probability.dtype).kind not in "biufO":
            raise self._refusal(f"nodes() must give `probability` as numbers, not {kind}")
        firsts, alike = _distinct(np.hstack((np.where(legal, nodes.probability[rows], 0), legal)))
        numbers = [self._at(row, number, row) for row in rows[firsts]]
        entry[rows] = np.array(numbers, np.int32)[alike]

    def _read_views(
        self, player: int, nodes: StateNodes, rows: np.ndarray, bits: np.ndarray, entry: np.ndarray
    ) -> None:
        views, known = self._views[player], self._views[player].count
        entry[rows] = views.numbers(nodes.view[rows])
        if views.count == known:
            return
        new = rows[entry[rows] >= known]
        firsts = new[np.unique(entry[new], return_index=True)[1]]
        self._legal[player] = np.concatenate((self._legal[player], bits[firsts]))
        keys = nodes.view[firsts]
        with self._asking("view_names()"):
            names = list(map(str, self._definition.view_names(player, keys)))
        if len(names) != len(keys):
            raise self._refusal(f"view_names() gave {len(names)} names for {len(keys)} views")
        for row, name in zip(firsts.tolist(), names, strict=True):
            self._at(row, self._builder.add_view, player, name, self._moves(bits[row]))

    def _moves(self, bits: np.ndarray) -> tuple[str, ...]:
        if (key := bits.tobytes()) not in self._labels_of:
            columns = np.flatnonzero(np.unpackbits(bits))
            self._labels_of[key] = tuple(self._labels[column] for column in columns)
        return self._labels_of[key]

    def _check_names(self) -> None:
        for player, names in enumerate(self._builder.view_names):
            seen: set[str] = set()
            for name in names:
                if name in seen:
                    raise self._refusal(f"player {player + 1} has two views named {quoted(name)}")
                seen.add(name)

    def _asking(self, member: str) -> AbstractContextManager[None]:
        return users_code(f"{self._builder.name}: {member}")

    def _at(self, row: int, read: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return read(*arguments)
        except InputError as error:
            raise self._located(error, row) from None

    def _located(self, error: InputError, row: Any) -> InputError:
        return self._builder.located(error, self._first + int(row))

    def _refusal(self, message: str) -> InputError:
        return InputError(f"{self._builder.name}: {message}")


def _moves_of(nodes: StateNodes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's moves as bits, their count, and the next states of all the rows."""
    rows, columns = nodes.following.shape
    bits, widths = np.zeros((rows, (columns + 7) // 8), np.uint8), np.zeros(rows, np.int32)
    states = np.empty(rows * columns, np.int64)
    return bits, widths, states[: list_moves(nodes.player, nodes.following, bits, widths, states)]


def _distinct(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each kind, and each row's kind. Rows of objects all count as distinct."""
    if table.dtype == object or not len(table):
        return np.arange(len(table)), np.arange(len(table))
    rows = np.ascontiguousarray(table).view(f"V{table.itemsize * table.shape[1]}")[:, 0]
    _, firsts, alike = np.unique(rows, return_index=True, return_inverse=True)
    # In the order of the rows, as a plain definition's would be numbered.
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[alike]
