"""What the kernels work on: a game's endings, a tree's shape, and room for the work."""

import math
from typing import NamedTuple

import numpy as np

from nashcheck.games.definition import TERMINAL
from nashcheck.games.public.graph import PublicGraph
from nashcheck.games.public.histories import PublicTree
from nashcheck.games.public.subtrees import is_default, quick_endings

from ..kernels.simd import aligned_zeros, padded


def table(rows: int, columns: int, dtype: type) -> np.ndarray:
    return aligned_zeros(rows, padded(columns), dtype)


def as_table(numbers: np.ndarray, dtype: type) -> np.ndarray:
    result = table(math.prod(numbers.shape[:-1]), numbers.shape[-1], dtype)
    result[:, : numbers.shape[-1]] = numbers.reshape(-1, numbers.shape[-1])
    return result


class View(NamedTuple):
    """The game as one player sees it. Payoffs are that player's, in units of the largest."""

    player: int
    own_weights: np.ndarray  # one row
    other_weights: np.ndarray
    own_classes: int
    other_classes: int
    own_class: np.ndarray  # by class map and hand
    other_members: np.ndarray  # a row for each class map and class: 1 for the hands in it
    payoffs: np.ndarray  # a row for each ending and class of the opponent, over own classes
    class_map: np.ndarray  # by ending
    first_edge: np.ndarray  # by state
    quick_ending: np.ndarray  # by edge


def views_of(graph: PublicGraph, unit: float, dtype: type) -> tuple[View, View]:
    class_map = graph.class_map[graph.kind == TERMINAL]
    classes, payoffs = graph.classes, graph.tables / unit
    if len(graph.clashes):
        # Hands of one class differ in whom they clash with, so each is a class of its own.
        endings = np.arange(len(payoffs))[:, None, None]
        payoffs = payoffs[endings, classes[0][class_map, :, None], classes[1][class_map, None, :]]
        payoffs[:, graph.clashes[:, 0], graph.clashes[:, 1]] = 0
        first, second = (np.arange(count, dtype=np.int32)[None] for count in graph.hand_count)
        classes, class_map = (first, second), np.zeros_like(class_map)
    counts = payoffs.shape[1:]
    weights = [as_table(each, dtype) for each in graph.weights]
    members = [
        as_table(classes[p][:, None, :] == np.arange(counts[p])[:, None], dtype) for p in (0, 1)
    ]
    one, two = (
        View(
            *(p, weights[p], weights[1 - p], counts[p], counts[1 - p]),
            *(as_table(classes[p], np.int32), members[1 - p], as_table(gains, dtype), class_map),
            *(graph.first_edge, quick_endings(graph)),
        )
        for p, gains in enumerate((payoffs.transpose(0, 2, 1), -payoffs))
    )
    return one, two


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
    masses: np.ndarray  # the opponent's reach by class map and class
    by_class: np.ndarray  # values by class map and own class; the last row is for passing use
    pack: np.ndarray  # two packs for passing use


def workspace(tree: PublicTree, view: View) -> Workspace:
    dtype, depth = view.payoffs.dtype.type, len(tree.levels) + 1
    hands, maps = max(tree.graph.hand_count), len(view.own_class)
    classes = max(view.own_classes, view.other_classes)
    reach = table(depth, hands, dtype)
    reach[0, : view.other_weights.shape[1]] = view.other_weights
    return Workspace(
        reach,
        table(depth, hands, dtype),
        np.zeros(depth, dtype=np.int64),
        table(1 + depth * int(tree.graph.move_count.max()), hands, dtype),
        table(maps, classes, dtype),
        table(maps + 1, classes, dtype),
        table(2, 1, dtype),
    )
