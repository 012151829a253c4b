"""The moves of a public game that are in the LP, hand by hand."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from nashcheck.games.public_graph import PublicGraph
from nashcheck.games.public_tree import PublicTree
from nashcheck.games.strategy import PublicStrategy

from ..growing import trees


class Moves(NamedTuple):
    """Hand `hands[i]` of the player makes the move numbered `moves[i]` at node `nodes[i]`."""

    player: int
    nodes: np.ndarray
    moves: np.ndarray
    hands: np.ndarray


@dataclass(frozen=True, eq=False)
class Selection:
    """`chosen[player][node, hand]` allows that hand the move to that node.

    A default move is always allowed. Any move that `tree` lacks ends the game, at once or by the
    opponent's default, so its worth is known without looking further.
    """

    tree: PublicTree
    chosen: tuple[np.ndarray, ...]

    @classmethod
    def of_defaults(cls, graph: PublicGraph) -> Self:
        root = np.array([-1])
        tree, _ = trees.completed(graph, root, root, _required_edges(graph))
        return cls(tree, tuple(np.zeros((len(tree), count), bool) for count in graph.hand_count))

    @cached_property
    def mover(self) -> np.ndarray:
        """Whose move leads to each node."""
        return np.append(-1, self.tree.kind[self.tree.parent[1:]])

    @cached_property
    def default(self) -> np.ndarray:
        return trees.is_default(self.tree)

    def allowed(self, player: int) -> np.ndarray:
        """For each node and hand, whether the player lets the last move be made."""
        return self.chosen[player] | (self.default | (self.mover != player))[:, None]

    def with_support(self, strategy: PublicStrategy, least: float) -> "Selection":
        """Also the moves that a hand comes to make with more than this chance."""
        tree, player = strategy.tree, strategy.player
        reach = np.ones((len(tree), tree.graph.hand_count[player]))
        reach[tree.moves_of(player)] = strategy.probabilities
        for level in tree.levels:
            reach[level] *= reach[tree.parent[level]]
        made = (reach > least) & ((strategy.row >= 0) & ~trees.is_default(tree))[:, None]
        kept = trees.with_ancestors(tree, made.any(axis=1))
        support = trees.cut(tree, kept)
        parent = np.where(support.parent > 0, support.parent + len(self.tree) - 1, 0)
        wider, number = self._with_nodes(parent[1:], support.move[1:])
        wider.chosen[player][number[len(self.tree) :]] |= made[kept][1:]
        return wider

    def with_moves(self, new: Moves) -> tuple["Selection", np.ndarray]:
        """Also these moves; and the new number of each node."""
        wider, number = self._with_nodes(new.nodes, new.moves)
        wider.chosen[new.player][number[len(self.tree) :], new.hands] = True
        return wider, number[: len(self.tree)]

    def _with_nodes(self, parent: np.ndarray, move: np.ndarray) -> tuple["Selection", np.ndarray]:
        old, graph = self.tree, self.tree.graph
        parent, move = np.concatenate((old.parent, parent)), np.concatenate((old.move, move))
        tree, number = trees.completed(graph, parent, move, _required_edges(graph))
        chosen = tuple(np.zeros((len(tree), count), bool) for count in graph.hand_count)
        for table, before in zip(chosen, self.chosen, strict=True):
            table[number[: len(old)]] = before
        return Selection(tree, chosen), number


def _required_edges(graph: PublicGraph) -> np.ndarray:
    return trees.unavoidable_edges(graph) | (trees.quick_endings(graph) < 0)
