"""Index arithmetic on flat arrays."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np


def offsets(counts: np.ndarray, first: int = 0) -> np.ndarray:
    """Where each of several runs starts when they lie end to end, and where the last ends."""
    return np.concatenate(([0], np.cumsum(counts, dtype=np.int64))) + first


def runs(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """`range(start, start + count)` for each pair, end to end."""
    bounds = offsets(counts)
    return np.repeat(starts - bounds[:-1], counts) + np.arange(bounds[-1])


def depths(parent: np.ndarray) -> np.ndarray:
    """The depth of each node of a forest whose roots have parent -1, in logarithmic passes."""
    depth = (parent >= 0).astype(np.int64)
    ancestor = parent.astype(np.int64)
    while (climbing := np.flatnonzero(ancestor >= 0)).size:
        above = ancestor[climbing]
        depth[climbing] += depth[above]
        ancestor[climbing] = ancestor[above]
    return depth


def groups(keys: np.ndarray, count: int = 0) -> list[np.ndarray]:
    """For each key from 0 up, the positions that hold it, in rising order."""
    order = np.argsort(keys, kind="stable")
    bounds = offsets(np.bincount(keys, minlength=count)).tolist()
    return [order[start:end] for start, end in pairwise(bounds)]


def breadth_first_levels(first_child: np.ndarray) -> list[slice]:
    """The nodes of each depth below the root, in a tree stored breadth first."""
    levels, start = [], 1
    while (end := int(first_child[start])) > start:
        levels.append(slice(start, end))
        start = end
    return levels


def along_paths(combine: np.ufunc, tree: Any, values: np.ndarray) -> np.ndarray:
    """Combines each node's value, in place, with those of all the nodes above it.

    The tree has `parent` and `levels`. With `np.multiply`, chances of moves become reaches.
    """
    for level in tree.levels:
        combine(values[level], values[tree.parent[level]], out=values[level])
    return values


def last_marked(tree: Any, marked: np.ndarray) -> np.ndarray:
    """The last marked node on the way to each node, itself included; else the root."""
    return along_paths(np.maximum, tree, np.arange(len(marked)) * marked)


def subtree_sums(tree: Any, values: np.ndarray) -> np.ndarray:
    """Adds to each node's value, in place, those of all the nodes below it."""
    for level in reversed(tree.levels):
        np.add.at(values, tree.parent[level], values[level])
    return values


def even_shares(loads: np.ndarray, count: int) -> np.ndarray:
    """Which of `count` runs each load falls in, if the runs are to weigh about the same."""
    shares = (np.cumsum(loads) - loads / 2) * count // (loads.sum() or 1)
    return np.minimum(shares, count - 1).astype(np.int64)


def are_columns(*arrays: np.ndarray) -> bool:
    """Whether all are lists of integers, of one length."""
    return all(array.shape == (arrays[0].size,) and array.dtype.kind == "i" for array in arrays)


def read_only(array: np.ndarray) -> np.ndarray:
    """The same array, which now refuses to be changed in place."""
    array.flags.writeable = False
    return array


class ReadOnlyArrays:
    """Makes an object's arrays read-only again when it is unpickled, as in a worker."""

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self.make_read_only()

    def make_read_only(self) -> None:
        """For the attributes that are arrays, or lists or tuples of arrays."""
        for value in vars(self).values():
            listed = isinstance(value, list | tuple) and value and isinstance(value[0], np.ndarray)
            for each in value if listed else [value]:
                if isinstance(each, np.ndarray):
                    read_only(each)


def joint_ranks(rows: Sequence[Sequence[int]]) -> np.ndarray:
    """The rank of each whole number among them all, from 0, with the rows end to end."""
    numbers = np.concatenate(rows)
    if numbers.dtype.kind == "f":  # NumPy rounds them, if some need all 64 bits and others do not.
        numbers = np.array([number for row in rows for number in row], dtype=object)
    return np.unique(numbers, return_inverse=True)[1]
