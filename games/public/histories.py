"""Any chosen set of public histories, flattened to arrays that numba can walk."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from nashcheck.support.arrays import breadth_first_levels, depths, groups, offsets, runs
from nashcheck.support.errors import PolicyError

from ..definition import TERMINAL
from .graph import PublicGraph


class PublicTree:
    """Histories that include their own beginnings, breadth first, siblings by rising move.

    Node 0 is the empty history, with parent and move -1. Any other node `n` is `parent[n]`
    followed by the move numbered `move[n]`, and lies in the graph's state `state[n]`.
    The tree of a subgame starts in the state `root`.
    """

    def __init__(
        self, graph: PublicGraph, parent: np.ndarray, move: np.ndarray, root: int = 0
    ) -> None:
        self.graph = graph
        self.parent, self.move = np.asarray(parent, np.int64), np.asarray(move, np.int32)
        self._width = int(graph.move_count.max()) + 1
        self._keys = self.parent * self._width + self.move
        count = len(self.parent)
        if (
            count == 0
            or (self.parent[0], self.move[0]) != (-1, -1)
            or np.any((self.parent[1:] < 0) | (self.parent[1:] >= np.arange(1, count)))
            or np.any(np.diff(self._keys) <= 0)
        ):
            raise PolicyError("the histories do not form a tree in breadth-first order")
        self.child_count = np.bincount(self.parent[1:], minlength=count)
        self.first_child = offsets(self.child_count, first=1)
        self.levels = breadth_first_levels(self.first_child)
        self.state = np.full(count, root, dtype=np.int32)
        for level in self.levels:
            source, moves = self.state[self.parent[level]], self.move[level]
            if np.any((moves < 0) | (moves >= graph.move_count[source])):
                raise PolicyError("a history holds a move that the game does not have")
            self.state[level] = graph.target[graph.first_edge[source] + moves]
        self.kind = graph.kind[self.state]

    @classmethod
    def whole(cls, graph: PublicGraph) -> Self:
        """Every history. Check the game's size first."""
        parents, moves = [np.array([-1])], [np.array([-1])]
        states, first = np.array([0]), 0
        while states.size:
            counts = graph.move_count[states]
            parents.append(np.repeat(first + np.arange(len(states)), counts))
            moves.append(runs(np.zeros_like(counts), counts))
            first += len(states)
            states = graph.target[runs(graph.first_edge[states], counts)]
        return cls(graph, np.concatenate(parents), np.concatenate(moves))

    @classmethod
    def sorted_from(
        cls, graph: PublicGraph, parent: np.ndarray, move: np.ndarray
    ) -> tuple[Self, np.ndarray]:
        """The tree of nodes given in any order, root first, and each given node's new number."""
        number = np.zeros(len(parent), dtype=np.int64)
        first = 1
        for level in groups(depths(parent))[1:]:
            ordered = level[np.lexsort((move[level], number[parent[level]]))]
            number[ordered] = first + np.arange(len(level))
            first += len(level)
        order = np.argsort(number)
        return cls(graph, np.append(-1, number[parent[order[1:]]]), move[order]), number

    @classmethod
    def of_histories(
        cls, graph: PublicGraph, histories: Iterable[Sequence[int]]
    ) -> tuple[Self, np.ndarray]:
        """The least tree that holds these lists of moves, and the node of each."""
        nodes, ends = {(-1, -1): 0}, []
        for history in histories:
            node = 0
            for move in history:
                node = nodes.setdefault((node, move), len(nodes))
            ends.append(node)
        parent, moves = np.array(list(nodes)).T
        tree, number = cls.sorted_from(graph, parent, moves)
        return tree, number[np.array(ends, dtype=np.int64)]

    def with_moves(self, nodes: np.ndarray, moves: np.ndarray) -> Self:
        """The tree that also holds each of these moves, from its node."""
        lacking = self.child(nodes, moves) < 0
        parent, move = np.append(self.parent, nodes[lacking]), np.append(self.move, moves[lacking])
        return self.sorted_from(self.graph, parent, move)[0]

    def __len__(self) -> int:
        return len(self.parent)

    def child(self, nodes: np.ndarray, moves: np.ndarray | int) -> np.ndarray:
        """The child of each node by a move; -1 where the tree lacks it, or the node is -1."""
        keys = nodes * self._width + moves
        found = np.minimum(np.searchsorted(self._keys, keys), len(self) - 1)
        return np.where((self._keys[found] == keys) & (nodes >= 0), found, -1)

    def is_leaf(self, nodes: np.ndarray) -> np.ndarray:
        """Where the tree holds no next move. That is also so at node -1, outside it."""
        return (nodes < 0) | (self.child_count[nodes] == 0)

    def twins(self, other: "PublicTree", start: int = 0) -> np.ndarray:
        """For each node, the node of `other` that the same moves lead to from `start`, or -1."""
        twin = np.full(len(self), start, dtype=np.int64)
        for level in self.levels:
            twin[level] = other.child(twin[self.parent[level]], self.move[level])
        return twin

    def find(self, moves: Sequence[int]) -> int:
        """The node of a history, or -1."""
        node = 0
        for move in moves:
            first = int(self.first_child[node])
            held = self.move[first : self.first_child[node + 1]].tolist()
            if move not in held:
                return -1
            node = first + held.index(move)
        return node

    def moves_of(self, player: int) -> np.ndarray:
        """The nodes that a move of `player` leads to."""
        return np.flatnonzero(self.mover == player)

    def decisions_of(self, player: int) -> np.ndarray:
        """The nodes at which the tree holds moves of `player`."""
        return np.flatnonzero((self.kind == player) & (self.child_count > 0))

    def sibling_sums(self, player: int, rows: np.ndarray) -> np.ndarray:
        """Given a row for each of the player's moves, the sum of those from the same node."""
        widths = self.child_count[self.decisions_of(player)]
        return np.repeat(np.add.reduceat(rows, offsets(widths)[:-1]), widths, axis=0)

    @cached_property
    def mover(self) -> np.ndarray:
        """Whose move leads to each node. The root has `TERMINAL`, which never moves."""
        return np.insert(self.kind[self.parent[1:]], 0, TERMINAL)

    @cached_property
    def is_whole(self) -> bool:
        return np.array_equal(self.child_count, self.graph.move_count[self.state])

    @cached_property
    def by_state(self) -> list[np.ndarray]:
        """For each state of the graph, the nodes that lie in it."""
        return groups(self.state, len(self.graph.kind))

    @cached_property
    def move_labels(self) -> list[str]:
        """The label of the move that leads to each node."""
        sources, labels = self.state[self.parent[1:]].tolist(), self.graph.labels
        return ["", *(labels[s][m] for s, m in zip(sources, self.move[1:].tolist(), strict=True))]

    @cached_property
    def histories(self) -> list[str]:
        """Each node's history as it stands in an infoset's name."""
        texts = [""]
        for parent, label in zip(self.parent[1:].tolist(), self.move_labels[1:], strict=True):
            texts.append(f"{texts[parent]} {label}" if parent else label)
        return texts


def is_default(tree: PublicTree) -> np.ndarray:
    """Which nodes a default move leads to."""
    return np.append(False, tree.move[1:] == tree.graph.default[tree.state[tree.parent[1:]]])
