"""Mixes that are fixed by the rules. A locked move is a move of chance that keeps its name."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property

import numpy as np

from nashcheck.support.arrays import ReadOnlyArrays, offsets
from nashcheck.support.errors import PolicyError
from nashcheck.support.numbers import as_kind, fraction_text, is_exact, to_fraction

from .definition import Chance, Decision, Node

# Floats become whole numbers of these parts, which float64 adds with no rounding.
_PARTS = 2.0**52
_SUM_TOLERANCE = 1e-9


class Lock(ReadOnlyArrays, ABC):
    """One player's locked mixes.

    `probabilities` is laid out as a strategy's, with a run of `widths` rows for each decision.
    A free infoset has only zeros, and any other adds to exactly 1, even in floats.
    """

    def __init__(self, player: int, probabilities: np.ndarray, widths: np.ndarray) -> None:
        self.player, starts = player, offsets(widths)[:-1]
        sums = np.add.reduceat(probabilities, starts)
        tolerance = 0 if is_exact(probabilities) else _SUM_TOLERANCE
        if not (np.all(probabilities >= 0) and np.all((sums == 0) | (abs(sums - 1) <= tolerance))):
            raise PolicyError(f"a locked mix of player {player + 1} is no probability distribution")
        self.count = int(np.count_nonzero(sums))  # of the locked infosets
        self.fixed = np.repeat(sums != 0, widths, axis=0)
        if not is_exact(probabilities):
            probabilities = _in_whole_parts(probabilities, widths)
        self.probabilities = probabilities
        self.make_read_only()

    @abstractmethod
    def _rows(self) -> Iterator[tuple[str, tuple[str, ...], np.ndarray]]:
        """The name, the actions and the probabilities of each locked infoset."""

    @property
    def index_arrays(self) -> dict[str, np.ndarray]:
        """What `Form.lock_from_arrays` needs, besides `probabilities`, to make this again."""
        return {}

    @property
    def exact(self) -> bool:
        return is_exact(self.probabilities)

    @cached_property
    def mixes(self) -> dict[str, dict[str, Fraction]]:
        return {
            name: dict(zip(actions, map(to_fraction, row.tolist()), strict=True))
            for name, actions, row in self._rows()
        }

    @cached_property
    def floats(self) -> np.ndarray:
        """The probabilities as kernels read them: -1 at a free infoset."""
        return np.where(self.fixed, as_kind(self.probabilities, exact=False), -1.0)

    def written_into(self, table: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
        """A strategy's probabilities with the locked mixes in these rows. `table` is not changed.

        A table of short floats that is right to its own precision stays as short as it is.
        """
        exact, own = is_exact(table), table[rows]
        wanted = np.where(self.fixed, as_kind(self.probabilities, exact), own)
        is_short = table.dtype in (np.float16, np.float32)
        if np.all(abs(wanted - own) <= (4 * np.finfo(table.dtype).eps if is_short else 0)):
            return table
        table = np.array(table, dtype=object if exact else np.float64)
        table[rows] = wanted
        return table


def under_locks(locks: Mapping[int, Lock], decision: Decision) -> Node:
    """The decision, or the chance node that a lock makes of it."""
    lock = locks.get(decision.player)
    if lock is None or (mix := lock.mixes.get(decision.infoset)) is None:
        return decision
    return Chance([(mix[label], state) for label, state in decision.moves.items()])


def locked_fingerprint(unlocked: str, locks: Mapping[int, Lock]) -> str:
    """Saved solutions hold it, so what goes into it must never change."""
    if not locks:
        return unlocked
    digest = hashlib.sha256(unlocked.encode())
    for player, lock in sorted(locks.items()):
        digest.update(f"player {player}, {lock.probabilities.shape}".encode())
        for array in lock.index_arrays.values():
            digest.update(np.asarray(array, "<i4").tobytes())
        floats = np.asarray(lock.probabilities, "<f8") + 0.0  # which has no -0.0
        digest.update(floats.tobytes())
        rounded = lock.probabilities[lock.probabilities != floats]
        digest.update(" ".join(map(fraction_text, rounded)).encode())
    return digest.hexdigest()


def _in_whole_parts(probabilities: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """Each mix is rounded down, and its likeliest move gets what that leaves over."""
    starts = offsets(widths)[:-1]

    def over_mix(combine: np.ufunc, values: np.ndarray) -> np.ndarray:
        return np.repeat(combine.reduceat(values, starts), widths, axis=0)

    parts = np.floor(as_kind(probabilities, exact=False) * _PARTS)
    sums = over_mix(np.add, parts)
    row = np.arange(len(parts)).reshape(-1, *[1] * (parts.ndim - 1))
    likeliest = over_mix(np.minimum, np.where(parts == over_mix(np.maximum, parts), row, np.inf))
    return (parts + np.where((row == likeliest) & (sums > 0), _PARTS - sums, 0)) / _PARTS
