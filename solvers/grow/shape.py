"""A tree as the kernels see it, and how it changes from one round to the next."""

from typing import NamedTuple

import numpy as np

from nashcheck.games.public import subtrees as trees
from nashcheck.games.public.graph import PublicGraph
from nashcheck.support.errors import TooLargeError
from nashcheck.support.jit import walk

# Each pair of a state's moves is compared, among the first so many.
_MOST_COMPARED = 64


class Edges(NamedTuple):
    """A game's graph. The first four arrays are by state, and the rest by edge."""

    first: np.ndarray
    kind: np.ndarray
    default: np.ndarray
    default_ending: np.ndarray
    target: np.ndarray
    quick_ending: np.ndarray
    required: np.ndarray  # which moves no tree may lack, the default aside
    reply: np.ndarray  # which moves a player needs against an opponent who then stops
    size: np.ndarray  # log2 of the number of histories that follow
    by_size: np.ndarray  # each state's moves, those that leave the least play first
    most_moves: int  # of any state


def edges_of(graph: PublicGraph) -> Edges:
    source, size = trees.edge_sources(graph), trees.play_sizes(graph)[graph.target]
    move = np.arange(len(source)) - graph.first_edge[source]
    optional, quick = move != graph.default[source], trees.quick_endings(graph)
    by_state = graph.first_edge, graph.kind, graph.default, graph.default_ending
    numbers = [each.astype(np.int32) for each in (*by_state, graph.target, quick)]
    required, reply = trees.required_edges(graph) & optional, _undominated(graph, quick) & optional
    by_size, most_moves = move[np.lexsort((size, source))], int(graph.move_count.max())
    return Edges._make((*numbers, required, reply, size, by_size, most_moves))


def _undominated(graph: PublicGraph, quick: np.ndarray) -> np.ndarray:
    """Which moves no other beats in every deal, if the opponent answers with the default.

    Of the bids on one face, that is the lowest.
    """
    kept = np.zeros(len(graph.target), dtype=bool)
    for state in np.flatnonzero(graph.default >= 0):
        edges = np.arange(graph.first_edge[state], graph.first_edge[state + 1])
        edges = edges[quick[edges] >= 0][:_MOST_COMPARED]
        no_worse = graph.payoffs.no_worse(int(graph.kind[state]), quick[edges])
        kept[edges] = ~(no_worse & (~no_worse.T | (edges[:, None] > edges))).any(axis=0)
    return kept


class Shape(NamedTuple):
    """A tree by node, breadth first. At a leaf the game is over, or the default move ends it."""

    parent: np.ndarray
    first_child: np.ndarray
    kind: np.ndarray
    state: np.ndarray
    move: np.ndarray
    ending: np.ndarray  # of a leaf; else -1
    default: np.ndarray  # at a decision, the child that the default move leads to
    depth: np.ndarray
    origin: np.ndarray  # the same history's node in the tree before; else -1


def regrown(
    edges: Edges,
    first_child: np.ndarray,
    move: np.ndarray,
    kept: np.ndarray,
    new: np.ndarray,
    replying: int,
    most_nodes: float,
) -> Shape:
    """A tree's `kept` nodes with their ancestors, the `new` moves, and all that these require.

    A row of `new` starts with a node and a move, and the rows rise by node. A new node at which
    the player `replying` moves comes with the replies.
    """
    old = first_child.astype(np.int32), move.astype(np.int32), kept.copy()
    old[2][new[:, 0]] = True
    by_move = np.zeros((2, edges.most_moves), dtype=np.int32)
    room = 2 * len(move) + by_move.size
    while True:
        columns = np.empty((len(Shape._fields), room + 1), dtype=np.int32)
        count = _fill(Shape(*columns), edges, *old, new, replying, *by_move)
        if 0 < count <= most_nodes:
            return Shape(*columns[:, :count].copy())._replace(
                first_child=columns[1, : count + 1].copy()
            )
        if room > most_nodes:
            raise TooLargeError(f"the tree would pass {most_nodes:,.0f} public histories")
        room *= 2


@walk
def _fill(
    shape: Shape,
    edges: Edges,
    first_child: np.ndarray,
    old_move: np.ndarray,
    kept: np.ndarray,
    new: np.ndarray,
    replying: int,
    held: np.ndarray,
    origin: np.ndarray,
) -> int:
    """Returns the number of nodes; 0 if `shape` has no room for them.

    The last two arrays are room for one node's moves.
    """
    for old in range(len(kept) - 1, -1, -1):
        for child in range(first_child[old], first_child[old + 1]):
            kept[old] |= kept[child]
    shape.parent[0] = shape.move[0] = -1
    shape.state[0] = shape.depth[0] = shape.origin[0] = 0
    node, count, next_new = 0, 1, 0
    while node < count:
        state, old = shape.state[node], shape.origin[node]
        kind, default, first = edges.kind[state], edges.default[state], edges.first[state]
        moves, fresh = edges.first[state + 1] - first, old < 0 and kind == replying
        if count + moves >= len(shape.parent):
            return 0
        for move in range(moves):
            held[move] = edges.required[first + move] or (fresh and edges.reply[first + move])
            origin[move] = -1
        if old >= 0:
            for child in range(first_child[old], first_child[old + 1]):
                held[old_move[child]] |= kept[child]
                origin[old_move[child]] = child
            while next_new < len(new) and new[next_new, 0] <= old:
                held[new[next_new, 1]] |= new[next_new, 0] == old
                next_new += 1
        if default >= 0:
            held[default] = edges.default_ending[state] < 0
            for move in range(moves):
                held[default] |= held[move]
        shape.kind[node], shape.first_child[node] = kind, count
        for move in range(moves):
            if held[move]:
                if move == default:
                    shape.default[node] = count
                shape.parent[count], shape.move[count] = node, move
                shape.state[count], shape.origin[count] = edges.target[first + move], origin[move]
                shape.depth[count] = shape.depth[node] + 1
                count += 1
        shape.ending[node] = -1 if count > shape.first_child[node] else edges.default_ending[state]
        node += 1
    shape.first_child[count] = count
    return count
