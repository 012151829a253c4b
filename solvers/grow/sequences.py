"""One player's sequences on a tree: which hands may make which of its moves.

Each hand has a sequence at the root. Wherever it comes to a decision with children it has one for
the default move, which also stands for the infoset, and one for each move that it has been given.
"""

from typing import NamedTuple

import numpy as np

from nashcheck.support.errors import TooLargeError
from nashcheck.support.jit import step, walk

from .shape import Edges, Shape

# In place of a sequence's number on the tree before.
_NEW, _ABSENT = -1, -2
_TYPES = (np.uint32,) * 4 + (np.float64, np.float64, np.bool_)


class Sequences(NamedTuple):
    """They are numbered decision by decision, the default move's first, and then by hand."""

    # By node: the range of those that come to it.
    first: np.ndarray
    end: np.ndarray
    # By sequence:
    node: np.ndarray
    hand: np.ndarray
    parent: np.ndarray
    default: np.ndarray  # that of the same infoset
    regret: np.ndarray
    average: np.ndarray  # the average mix is in proportion to this
    is_made: np.ndarray  # whether the last iteration made it


class Changes(NamedTuple):
    """How a player's sequences differ from those on the tree before."""

    first_child: np.ndarray  # of that tree
    move: np.ndarray
    old: Sequences
    kept: np.ndarray  # by old sequence
    new: np.ndarray  # rows of (old node, move, hand), rising by node
    replies: bool  # whether each hand gets all the replies at a new node


def no_sequences(nodes: int) -> Sequences:
    return Sequences(*np.zeros((2, nodes), np.uint32), *(np.zeros(0, each) for each in _TYPES))


def sequences_on(
    shape: Shape, edges: Edges, player: int, hands: int, since: Changes, most: float
) -> Sequences:
    """Raises `TooLargeError` if they would be more than `most`."""
    origins = np.zeros((edges.most_moves, hands), dtype=np.int32)
    room = 2 * (len(since.kept) + len(since.new)) + origins.size + hands
    while True:
        by_node = np.empty((2, len(shape.parent)), np.uint32)
        found = Sequences(*by_node, *(np.empty(room, each) for each in _TYPES))
        count = _fill(found, shape, edges, player, since, origins)
        if 0 < count <= most:
            return Sequences(*by_node, *(column[:count] for column in found[2:]))
        if count or room > most:
            raise TooLargeError(f"the tree would pass {most:,.0f} sequences")
        room *= 2


@walk
def _fill(
    own: Sequences, shape: Shape, edges: Edges, player: int, since: Changes, origins: np.ndarray
) -> int:
    """Returns the number of sequences; 0 if there is no room for them.

    `origins` is room for one node's, by move and hand.
    """
    count, next_new = origins.shape[1], 0
    own.first[0], own.end[0] = 0, count
    for hand in range(count):
        own.node[hand] = 0
        own.hand[hand] = own.parent[hand] = own.default[hand] = hand
        _inherit(own, since.old, hand, hand if len(since.kept) else _NEW)
    for node in range(len(shape.parent)):
        first, end = own.first[node], own.end[node]
        children = range(shape.first_child[node], shape.first_child[node + 1])
        if shape.kind[node] != player or first == end or not len(children):
            for child in children:
                own.first[child], own.end[child] = first, end
            continue
        if count + len(children) * (end - first) >= len(own.hand):
            return 0
        next_new = _find_origins(own, shape, edges, since, origins, node, next_new)
        defaults = count
        count = _add_move(own, since.old, shape, origins, shape.default[node], defaults, count)
        for child in children:
            if child != shape.default[node]:
                count = _add_move(own, since.old, shape, origins, child, defaults, count)
    return count


@step
def _find_origins(
    own: Sequences,
    shape: Shape,
    edges: Edges,
    since: Changes,
    origins: np.ndarray,
    node: int,
    next_new: int,
) -> int:
    """Returns how far the rows of new moves have been read."""
    old, old_node, new = since.old, shape.origin[node], since.new
    for child in range(shape.first_child[node], shape.first_child[node + 1]):
        move = shape.move[child]
        is_reply = old_node < 0 and edges.reply[edges.first[shape.state[node]] + move]
        for_all = child == shape.default[node] or (is_reply and since.replies)
        for arriving in range(own.first[node], own.end[node]):
            origins[move, own.hand[arriving]] = _NEW if for_all else _ABSENT
    if old_node < 0:
        return next_new
    for child in range(since.first_child[old_node], since.first_child[old_node + 1]):
        for sequence in range(old.first[child], old.end[child]):
            if since.kept[sequence] or old.default[sequence] == sequence:
                origins[since.move[child], old.hand[sequence]] = sequence
    while next_new < len(new) and new[next_new, 0] <= old_node:
        if new[next_new, 0] == old_node:
            origins[new[next_new, 1], new[next_new, 2]] = _NEW
        next_new += 1
    return next_new


@step
def _add_move(
    own: Sequences,
    old: Sequences,
    shape: Shape,
    origins: np.ndarray,
    child: int,
    defaults: int,
    count: int,
) -> int:
    node, move = shape.parent[child], shape.move[child]
    own.first[child] = count
    for arriving in range(own.first[node], own.end[node]):
        hand = own.hand[arriving]
        if origins[move, hand] != _ABSENT:
            own.node[count], own.hand[count], own.parent[count] = child, hand, arriving
            own.default[count] = defaults + arriving - own.first[node]
            _inherit(own, old, count, origins[move, hand])
            count += 1
    own.end[child] = count
    return count


@step
def _inherit(own: Sequences, old: Sequences, sequence: int, origin: int) -> None:
    own.is_made[sequence] = True  # until CFR has run
    if origin == _NEW:
        own.regret[sequence] = own.average[sequence] = 0
    else:
        own.regret[sequence], own.average[sequence] = old.regret[origin], old.average[origin]


def mixes_of(own: Sequences, reach: np.ndarray) -> np.ndarray:
    """By sequence, from their chances given the hand. They are 0 where the hand never comes."""
    before = reach[own.parent]
    return np.divide(reach, before, out=np.zeros_like(reach), where=before > 0)


class Reach(NamedTuple):
    """The chance of each sequence under the average mixes."""

    given_hand: np.ndarray
    weighted: np.ndarray  # with the weight of its hand


def reach_of(own: Sequences, weights: np.ndarray) -> Reach:
    """A hand with no average on any move makes the default."""
    reach = Reach(np.empty(len(own.hand)), np.empty(len(own.hand)))
    _fill_reach(own, weights, reach)
    return reach


@walk
def _fill_reach(own: Sequences, weights: np.ndarray, reach: Reach) -> None:
    given_hand, sums = reach  # the second is free until the end
    for sequence in range(len(sums)):
        sums[sequence] = 0
        sums[own.default[sequence]] += own.average[sequence]
    for hand in range(len(weights)):
        given_hand[hand] = 1
    for sequence in range(len(weights), len(sums)):
        default = own.default[sequence]
        share = own.average[sequence] / sums[default] if sums[default] > 0 else sequence == default
        given_hand[sequence] = given_hand[own.parent[sequence]] * share
    for sequence in range(len(sums)):
        reach.weighted[sequence] = given_hand[sequence] * weights[own.hand[sequence]]


@walk
def mark_needed(
    own: Sequences, kept: np.ndarray, after: np.ndarray, kept_nodes: np.ndarray
) -> None:
    """Marks all that leads to the `kept` sequences, and to those that new moves come `after`.

    A default move holds nothing in the tree by itself.
    """
    for sequence in range(len(kept)):
        kept[sequence] &= own.default[sequence] != sequence
    for sequence in after:
        kept[sequence] = True
    for sequence in range(len(kept) - 1, -1, -1):
        kept[own.parent[sequence]] |= kept[sequence]
        kept_nodes[own.node[sequence]] |= kept[sequence]
