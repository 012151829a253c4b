"""A player's best response to the opponent's reach, with all hands and all moves.

A move outside the tree meets the opponent's default, which ends the game. So it needs no node:
all such moves are compared at their parent, class by class. A response may have to pay for each
move that its hand does not hold yet.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nashcheck.support.jit import step, walk

from ..kernels.simd import (
    LANES,
    aligned_zeros,
    fill_row,
    keep_loops_rolled,
    load,
    spread,
    store,
)
from ..kernels.terminals import Terminals, by_hand
from .rules import Rules
from .sequences import Sequences
from .shape import Edges, Shape

# An unsigned index spares numba its check for a negative one.
_at = np.uint64


class Prices(NamedTuple):
    """Both are by edge, and for each hand that pays them."""

    opening: np.ndarray  # a move that no hand holds
    joining: np.ndarray  # one that other hands hold


class Response(NamedTuple):
    """Values are the player's own, given the hand, in units of the largest payoff."""

    player: int
    terminals: Terminals
    edges: Edges
    prices: Prices
    shape: Shape
    own: Sequences
    other: Sequences
    reach: np.ndarray  # by the opponent's sequence, with the weight of its hand
    mass: np.ndarray  # by node: the sum of that reach
    # A leaf's values are not kept. It has the row of its move while its parent is in hand.
    row: np.ndarray
    values: np.ndarray
    # For the node in hand, by class map and class:
    masses: np.ndarray
    offers: np.ndarray  # the best of the moves outside the tree. The last row is spare
    is_weighed: np.ndarray  # by class map: whether those two are filled
    pack: np.ndarray


def best_response(
    rules: Rules,
    player: int,
    prices: Prices,
    shape: Shape,
    sequences: Sequence[Sequences],
    reach: np.ndarray,
) -> Response:
    terminals, other = rules.terminals[player], sequences[1 - player]
    has_row = (shape.ending < 0) & (other.end > other.first)
    has_row[0] = True
    row = np.where(has_row, rules.edges.most_moves + np.cumsum(has_row) - 1, shape.move)
    maps = len(terminals.own_class)
    response = Response(
        player,
        terminals,
        rules.edges,
        prices,
        shape,
        sequences[player],
        other,
        reach,
        np.zeros(len(row)),
        row.astype(np.uint32),
        aligned_zeros(row.max() + 1, len(rules.weights[player]), np.float64),
        aligned_zeros(maps, terminals.other_classes, np.float64),
        aligned_zeros(maps + 1, terminals.own_classes, np.float64),
        np.zeros(maps, dtype=bool),
        aligned_zeros(1, LANES, np.float64),
    )
    _respond(response)
    return response


@walk
def _respond(response: Response) -> None:
    shape, other = response.shape, response.other
    for node in range(len(shape.parent) - 1, -1, -1):
        mass = 0.0
        for sequence in range(_at(other.first[node]), _at(other.end[node])):
            mass += response.reach[sequence]
        response.mass[node] = mass
        if mass > 0 and (shape.ending[node] < 0 or node == 0):
            fill_rows(response, node, True)


@step
def fill_rows(response: Response, node: int, itself: bool) -> None:
    """Those of the node's children that are leaves, and then its own if asked."""
    shape, end = response.shape, response.shape.first_child[node + 1]
    # One loop, as each call is compiled anew.
    for child in range(shape.first_child[node], end + itself):
        if child == end or (shape.ending[child] >= 0 and response.mass[child] > 0):
            _fill_row(response, node if child == end else child)


@step
def _fill_row(response: Response, node: int) -> None:
    """Fills a node's row of values, from those of its children."""
    keep_loops_rolled()
    shape, values, row = response.shape, response.values, response.row[node]
    decides = shape.kind[node] == response.player
    forget_masses(response)
    if shape.ending[node] >= 0:
        class_map = value_ending(response, node, shape.ending[node], 0.0)
        for h in range(0, values.shape[1], LANES):
            store(values, row, h, _by_hand(response, len(response.masses), class_map, h))
    else:
        fill_row(values, row, values.shape[1], -np.inf if decides else 0.0)
    for child in range(shape.first_child[node], shape.first_child[node + 1]):
        if decides:
            _take_if_better(response, node, child)
        elif response.mass[child] > 0:
            for h in range(0, values.shape[1], LANES):
                store(values, row, h, load(values, row, h) + load(values, response.row[child], h))
    if decides:
        _take_outside_moves(response, node)


@step
def price_of(response: Response, node: int, child: int) -> float:
    edge = response.edges.first[response.shape.state[node]] + response.shape.move[child]
    is_held = response.own.end[child] > response.own.first[child]
    return response.prices.joining[edge] if is_held else response.prices.opening[edge]


@step
def _take_if_better(response: Response, node: int, child: int) -> None:
    keep_loops_rolled()
    values, own, price = response.values, response.own, price_of(response, node, child)
    row, below = response.row[node], response.row[child]
    for h in range(0, values.shape[1], LANES):
        paid = load(values, below, h) - spread(values, price)
        store(values, row, h, max(load(values, row, h), paid))
    if price > 0:
        for sequence in range(_at(own.first[child]), _at(own.end[child])):
            hand = own.hand[sequence]
            values[row, hand] = max(values[row, hand], values[below, hand])


@step
def _take_outside_moves(response: Response, node: int) -> None:
    keep_loops_rolled()
    shape, edges, offers, values = response.shape, response.edges, response.offers, response.values
    state, child, spare = shape.state[node], shape.first_child[node], len(offers) - 1
    for move in range(edges.first[state + 1] - edges.first[state]):
        edge = edges.first[state] + move
        if child < shape.first_child[node + 1] and shape.move[child] == move:
            child += 1
        elif may_pay(response, node, edge):
            price = response.prices.opening[edge]
            class_map = value_ending(response, node, edges.quick_ending[edge], price)
            for c in range(0, offers.shape[1], LANES):
                store(offers, class_map, c, max(load(offers, class_map, c), load(offers, spare, c)))
    row = response.row[node]
    for class_map in range(spare):
        if response.is_weighed[class_map]:
            for h in range(0, values.shape[1], LANES):
                offered = _by_hand(response, class_map, class_map, h)
                store(values, row, h, max(load(values, row, h), offered))


@step
def may_pay(response: Response, node: int, edge: int) -> bool:
    """No move gains more than from the least payoff to the greatest."""
    return response.prices.opening[edge] < 2 * response.mass[node]


@step
def forget_masses(response: Response) -> None:
    keep_loops_rolled()
    for class_map in range(len(response.is_weighed)):
        response.is_weighed[class_map] = False


@step
def value_ending(response: Response, node: int, ending: int, price: float) -> Any:
    """Leaves each class's value in the spare row of `offers`. Returns the ending's class map."""
    keep_loops_rolled()
    terminals, other, masses = response.terminals, response.other, response.masses
    class_map, offers = _at(terminals.class_map[_at(ending)]), response.offers
    if not response.is_weighed[class_map]:
        response.is_weighed[class_map] = True
        fill_row(offers, class_map, offers.shape[1], -np.inf)
        fill_row(masses, class_map, masses.shape[1], 0)
        for sequence in range(_at(other.first[node]), _at(other.end[node])):
            other_class = _at(terminals.other_class[class_map, other.hand[sequence]])
            masses[class_map, other_class] += response.reach[sequence]
    first = ending * terminals.other_classes
    for c in range(0, offers.shape[1], LANES):
        value = spread(offers, -price)
        for k in range(terminals.other_classes):
            mass = spread(offers, masses[class_map, _at(k)])
            value = value + mass * load(terminals.payoffs, first + k, c)
        store(offers, len(masses), c, value)
    return class_map


@step
def _by_hand(response: Response, row: int, class_map: int, h: int) -> Any:
    return by_hand(response.terminals, response.offers, row, class_map, h, response.pack)
