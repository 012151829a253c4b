"""What the kernels work on: a game's endings, a tree's shape, and room for the work."""

from typing import NamedTuple

import numpy as np

from nashcheck.games.public.graph import PublicGraph
from nashcheck.games.public.histories import PublicTree
from nashcheck.games.public.subtrees import is_default, quick_endings

from ..kernels.simd import aligned_zeros, as_rows
from ..kernels.terminals import Scratch, Terminals, scratch_for, terminals_of


class View(NamedTuple):
    """The game as one player sees it. Payoffs are that player's, in units of the largest."""

    player: int
    own_weights: np.ndarray  # one row
    other_weights: np.ndarray
    terminals: Terminals
    first_edge: np.ndarray  # by state
    quick_ending: np.ndarray  # by edge


def view_of(graph: PublicGraph, player: int, unit: float, dtype: type) -> View:
    own, other = (as_rows(graph.weights[p], dtype) for p in (player, 1 - player))
    terminals = terminals_of(graph, player, unit, dtype, offers=True)
    return View(player, own, other, terminals, graph.first_edge, quick_endings(graph))


class Shape(NamedTuple):
    """A tree by node. A *leaf* is an ending, or a decision whose one move leads to an ending."""

    parent: np.ndarray
    first_child: np.ndarray
    kind: np.ndarray
    state: np.ndarray
    move: np.ndarray
    ending: np.ndarray  # of a leaf; else -1
    default: np.ndarray  # which child the default move leads to, from 0
    row: np.ndarray  # of the move that leads here, in its player's tables; else -1
    slot: np.ndarray  # the row of the workspace that holds the node's values


def shape_of(tree: PublicTree) -> Shape:
    count, parent = len(tree), tree.parent[1:]
    ending = tree.graph.ending[tree.state]
    default = np.full(count, -1)
    defaults = np.flatnonzero(is_default(tree))
    default[tree.parent[defaults]] = defaults
    bare = 1 + np.flatnonzero((tree.child_count[1:] == 1) & (default[1:] > 0))
    ending[bare] = ending[default[bare]]
    default -= tree.first_child[:-1]
    row = np.full(count, -1)
    for player in (0, 1):
        moves = 1 + np.flatnonzero((tree.kind[parent] == player) & (ending[parent] < 0))
        row[moves] = np.arange(len(moves))
    slot = np.append(0, np.arange(1, count) - tree.first_child[parent])
    for depth, level in enumerate(tree.levels):
        slot[level] += 1 + depth * int(tree.graph.move_count.max())
    columns = (tree.parent, tree.first_child, tree.kind, tree.state, tree.move)
    return Shape(*(each.astype(np.int32) for each in (*columns, ending, default, row, slot)))


class Workspace(NamedTuple):
    """One thread's room. A walk keeps only the path that it is on, and that path's siblings."""

    reach: np.ndarray  # of the opponent, by depth
    share: np.ndarray  # by depth: that reach, over the sum of the opponent's weights on moves
    reach_row: np.ndarray  # by depth: a node shares its parent's row unless the opponent moved
    values: np.ndarray  # by slot
    scratch: Scratch
    pack: np.ndarray  # two packs for passing use


def workspace(tree: PublicTree, view: View) -> Workspace:
    dtype, depth, hands = view.own_weights.dtype, len(tree.levels) + 1, max(tree.graph.hand_count)
    reach = aligned_zeros(depth, hands, dtype)
    reach[0, : view.other_weights.shape[1]] = view.other_weights
    return Workspace(
        reach,
        aligned_zeros(depth, hands, dtype),
        np.zeros(depth, dtype=np.int64),
        aligned_zeros(1 + depth * int(tree.graph.move_count.max()), hands, dtype),
        scratch_for(view.terminals),
        aligned_zeros(2, 1, dtype),
    )
