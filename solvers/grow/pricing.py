"""The new moves that a best response wants, hand by hand.

A hand is followed along the moves that it makes, and along those that give up little. Where a move
leads those that it holds, it takes one that will do: first from the tree, and otherwise the one
that leaves the least play. A strong hand has many safe bids, and if it took the lowest, the tree
would fill with what follows.
"""

from typing import NamedTuple

import numpy as np

from nashcheck.support.jit import step, walk

from ..kernels.simd import keep_loops_rolled
from .responses import Response, fill_rows, forget_masses, may_pay, price_of, value_ending

# A move will do for a hand if it falls short of the best by no more than this share of the lead.
_SPARED_LEAD = 0.35

# An unsigned index spares numba its check for a negative one.
_at = np.uint64


class Terms(NamedTuple):
    """On which moves enter."""

    weights: np.ndarray  # of the hands
    is_played: np.ndarray  # by sequence: whether to follow it, whatever it gives up
    margin: float  # what any other line may give up
    least_lead: float  # of a hand's best move over those that it holds
    least_gain: np.ndarray  # by edge: over all hands, of a move that no hand holds
    takes_all: bool  # whether a hand takes every move of the tree that will do, or only one


class _Followed(NamedTuple):
    # By node, a range of the other arrays.
    first: np.ndarray
    end: np.ndarray
    hand: np.ndarray
    margin: np.ndarray  # what is left of it
    sequence: np.ndarray  # the last one on the way that the hand holds
    # By hand, at the node in hand:
    best_held: np.ndarray
    needed: np.ndarray  # the value of a move that will do
    held: np.ndarray  # its sequence for the move in hand
    took: np.ndarray  # the child whose move it has just been given
    lacks_best: np.ndarray  # whether none of its moves has yet been found to be its best


class Wanted(NamedTuple):
    moves: np.ndarray  # rows of (node, move, hand), rising by node
    after: np.ndarray  # the last sequence on the way to each
    is_relied_on: np.ndarray  # by sequence: a hand's best, on a line that gives up little


def empty_wanted(moves: int, sequences: int) -> Wanted:
    rows = np.empty((moves, 3), np.int32)
    return Wanted(rows, np.empty(moves, np.uint32), np.zeros(sequences, dtype=bool))


def wanted_moves(response: Response, terms: Terms) -> Wanted:
    nodes, hands = len(response.row), len(terms.weights)
    # Twice what the player holds, and all that the root may need.
    room = 2 * len(terms.is_played) + 4 * nodes + (response.edges.most_moves + 2) * hands
    followed = _Followed(
        first=np.zeros(nodes, np.uint32),
        end=np.zeros(nodes, np.uint32),
        hand=np.empty(room, np.uint32),
        margin=np.empty(room),
        sequence=np.empty(room, np.uint32),
        best_held=np.zeros(hands),
        needed=np.zeros(hands),
        held=np.zeros(hands, np.uint32),
        took=np.zeros(hands, np.uint32),
        lacks_best=np.zeros(hands, dtype=bool),
    )
    wanted = empty_wanted(room, len(terms.is_played))
    count = _find(response, terms, followed, wanted)
    return wanted._replace(moves=wanted.moves[:count].copy(), after=wanted.after[:count].copy())


@walk
def _find(response: Response, terms: Terms, followed: _Followed, wanted: Wanted) -> int:
    """Returns how many moves are wanted. Where room runs out, the deepest wait for a round."""
    keep_loops_rolled()
    shape, count, wanted_count = response.shape, len(terms.weights), 0
    followed.end[0] = count
    for hand in range(count):
        followed.hand[hand] = followed.sequence[hand] = hand
        followed.margin[hand] = terms.margin
    for node in range(len(shape.parent)):
        first, end = followed.first[node], followed.end[node]
        if first == end or response.mass[node] == 0:
            continue
        first_child, end_child = shape.first_child[node], shape.first_child[node + 1]
        if shape.kind[node] != response.player:
            for child in range(first_child, end_child):
                followed.first[child], followed.end[child] = first, end
            continue
        most_rows = (end_child - first_child + 1) * (end - first)
        if max(count, wanted_count) + most_rows > len(followed.hand):
            break
        fill_rows(response, node, first_child == end_child)
        wanting = _rate_hands(response, terms, followed, node)
        for child in range(end_child - 1, first_child - 1, -1):
            if wanting:
                wanted_count = _join(response, terms, followed, wanted, child, wanted_count)
            count = _follow(response, terms, followed, wanted, child, count)
        if wanting:
            wanted_count = _open(response, terms, followed, wanted, node, wanted_count)
    return wanted_count


@step
def _rate_hands(response: Response, terms: Terms, followed: _Followed, node: int) -> int:
    """Fills `best_held`, `needed` and `lacks_best`. Returns how many hands want a move."""
    keep_loops_rolled()
    shape, own, values = response.shape, response.own, response.values
    here = range(_at(followed.first[node]), _at(followed.end[node]))
    if shape.ending[node] >= 0:
        class_map = value_ending(response, node, shape.ending[node], 0.0)
        for i in here:
            hand = followed.hand[i]
            followed.best_held[hand] = _offered(response, class_map, hand)
    else:
        forget_masses(response)  # They are a child's. Only a leaf's own have just been weighed.
        for i in here:
            hand = followed.hand[i]
            followed.best_held[hand] = values[response.row[shape.default[node]], hand]
    for child in range(shape.first_child[node], shape.first_child[node + 1]):
        if child != shape.default[node]:
            for sequence in range(_at(own.first[child]), _at(own.end[child])):
                hand = own.hand[sequence]
                value = values[response.row[child], hand]
                followed.best_held[hand] = max(followed.best_held[hand], value)
    wanting = 0
    for i in here:
        hand = followed.hand[i]
        best = values[response.row[node], hand]
        lead = best - followed.best_held[hand]
        followed.needed[hand] = best - _SPARED_LEAD * lead if lead > terms.least_lead else np.inf
        followed.lacks_best[hand] = True
        wanting += lead > terms.least_lead
    return wanting


@step
def _offered(response: Response, class_map: int, hand: int) -> float:
    own_class = _at(response.terminals.own_class[class_map, hand])
    return response.offers[_at(len(response.masses)), own_class]


@step
def _join(
    response: Response, terms: Terms, followed: _Followed, wanted: Wanted, child: int, count: int
) -> int:
    """Gives a move of the tree to the hands for which it will do."""
    keep_loops_rolled()
    node, before, gain = response.shape.parent[child], count, 0.0
    price, move = price_of(response, node, child), response.shape.move[child]
    for i in range(_at(followed.first[node]), _at(followed.end[node])):
        hand = followed.hand[i]
        value = response.values[response.row[child], hand]
        if value - price >= followed.needed[hand]:
            gain += terms.weights[hand] * (value - followed.best_held[hand])
            count = _want(followed, wanted, node, move, i, count)
    is_held = response.own.end[child] > response.own.first[child]
    edge = response.edges.first[response.shape.state[node]] + move
    if not is_held and gain <= terms.least_gain[edge]:
        return before
    for row in range(before, count):
        followed.took[wanted.moves[row, 2]] = child
        if not terms.takes_all:
            followed.needed[wanted.moves[row, 2]] = np.inf
    return count


@step
def _open(
    response: Response, terms: Terms, followed: _Followed, wanted: Wanted, node: int, count: int
) -> int:
    """Gives moves outside the tree to the hands that still want one."""
    keep_loops_rolled()
    edges, state = response.edges, response.shape.state[node]
    here = range(_at(followed.first[node]), _at(followed.end[node]))
    best_of = response.values[response.row[node]]
    waiting, left = 0, 0.0  # the hands that want a move, and the sum of their leads
    for i in here:
        hand = followed.hand[i]
        if followed.needed[hand] < np.inf:
            waiting += 1
            left += terms.weights[hand] * (best_of[hand] - followed.best_held[hand])
    for place in range(edges.first[state], edges.first[state + 1]):
        move = edges.by_size[place]
        edge = edges.first[state] + move
        price = response.prices.opening[edge]
        if not waiting:
            break
        is_too_dear = left + price <= terms.least_gain[edge] or not may_pay(response, node, edge)
        if is_too_dear or _has_child(response, node, move):
            continue
        class_map = value_ending(response, node, edges.quick_ending[edge], price)
        before, gain = count, 0.0
        for i in here:
            hand = followed.hand[i]
            value = _offered(response, class_map, hand)
            if value >= followed.needed[hand]:
                gain += terms.weights[hand] * (value + price - followed.best_held[hand])
                count = _want(followed, wanted, node, move, i, count)
        if gain <= terms.least_gain[edge]:
            count = before
        for row in range(before, count):
            hand = wanted.moves[row, 2]
            waiting -= 1
            left -= terms.weights[hand] * (best_of[hand] - followed.best_held[hand])
            followed.needed[hand] = np.inf
    return count


@step
def _has_child(response: Response, node: int, move: int) -> bool:
    shape = response.shape
    for child in range(shape.first_child[node], shape.first_child[node + 1]):
        if shape.move[child] == move:
            return True
    return False


@step
def _want(followed: _Followed, wanted: Wanted, node: int, move: int, i: int, count: int) -> int:
    wanted.moves[count, 0], wanted.moves[count, 1] = node, move
    wanted.moves[count, 2], wanted.after[count] = followed.hand[i], followed.sequence[i]
    return count + 1


@step
def _follow(
    response: Response, terms: Terms, followed: _Followed, wanted: Wanted, child: int, count: int
) -> int:
    """Carries to a child the hands that hold its move and give up little, or just took it."""
    keep_loops_rolled()
    shape, own, values = response.shape, response.own, response.values
    node = shape.parent[child]
    followed.first[child] = count
    for sequence in range(_at(own.first[child]), _at(own.end[child])):
        followed.held[own.hand[sequence]] = sequence
    for i in range(_at(followed.first[node]), _at(followed.end[node])):
        hand = followed.hand[i]
        loss = values[response.row[node], hand] - values[response.row[child], hand]
        sequence, margin = followed.held[hand], followed.margin[i] - loss
        if own.first[child] <= sequence < own.end[child] and own.hand[sequence] == hand:
            follows = margin >= 0 or terms.is_played[sequence]
            is_best = values[response.row[child], hand] >= followed.best_held[hand]
            if margin >= 0 and is_best and followed.lacks_best[hand]:
                wanted.is_relied_on[sequence], followed.lacks_best[hand] = True, False
        else:
            sequence = followed.sequence[i]
            follows = child == shape.default[node] and margin >= 0
            follows |= followed.took[hand] == child
        followed.hand[count], followed.sequence[count] = hand, sequence
        followed.margin[count] = max(margin, 0.0)
        count += follows
    followed.end[child] = count
    return count
