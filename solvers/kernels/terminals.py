"""The compiled twin of `games/public/payoffs.py`: values an ending against a row of reach.

Values are the player's own, given the player's hand. The opponent's reach includes hand weights.
"""

from typing import Any, NamedTuple

import numpy as np

from nashcheck.games.public.graph import PublicGraph
from nashcheck.games.public.payoffs import LEAST_MASS
from nashcheck.support.jit import step

from .simd import (
    LANES,
    aligned_zeros,
    as_rows,
    load,
    padded,
    pick,
    spread,
    store,
    total,
)

# Up to this many hands, a row for each opposing hand is faster than summing them by class.
_FEW_HANDS = 2 * LANES
# Like `LEAST_MASS`, for float32.
_FLOAT32_MASS = 1 / 8

# An unsigned index spares numba its check for a negative one.
_at = np.uint64


class Terminals(NamedTuple):
    """The endings as one player sees them."""

    payoffs: np.ndarray  # a row for each ending and class of the opponent, over own classes
    dense: bool  # whether each hand is a class of its own
    own_classes: int
    other_classes: int
    class_map: np.ndarray  # by ending
    own_class: np.ndarray  # by class map and hand
    other_class: np.ndarray
    other_members: np.ndarray  # a row for each class map and class: 1 for the hands in it
    blocked: np.ndarray  # rows of (own hand, opposing hand) that `payoffs` wrongly includes


class Scratch(NamedTuple):
    """One thread's workspace for valuing endings."""

    masses: np.ndarray  # the opponent's reach by class map and class
    by_class: np.ndarray  # one row: the values of the player's own classes
    pack: np.ndarray


def precision_for(graph: PublicGraph, dtype: Any) -> Any:
    return dtype if graph.deal.mass >= _FLOAT32_MASS else np.float64


def terminals_of(
    graph: PublicGraph, player: int, unit: float, dtype: Any, by_class: bool = False
) -> Terminals:
    """Payoffs in multiples of `unit`. With `by_class`, the hands of a class are worth the same."""
    source, other, hands = graph.payoffs, 1 - player, max(graph.hand_count)
    payoffs = (-source.tables() if player else source.tables().transpose(0, 2, 1)) / unit
    own, opposing, class_map = source.classes[player], source.classes[other], source.class_map
    blocked = graph.deal.blocked[:, [player, other]]
    # Blockers make the hands of a class differ.
    dense = graph.deal.has_blockers if by_class else graph.hand_count[other] <= _FEW_HANDS
    if dense or graph.deal.mass < LEAST_MASS:
        dense = True
        endings = np.arange(len(payoffs))[:, None, None]
        payoffs = payoffs[endings, opposing[class_map, :, None], own[class_map, None, :]]
        payoffs[:, blocked[:, 1], blocked[:, 0]] = 0
        extra_rows = -payoffs.shape[1] % (LANES if hands <= LANES and not by_class else 2)
        payoffs = np.pad(payoffs, ((0, 0), (0, extra_rows), (0, hands - payoffs.shape[2])))
        own, opposing = (np.arange(graph.hand_count[p])[None] for p in (player, other))
        class_map, blocked = np.zeros_like(class_map), blocked[:0]
    _, other_classes, own_classes = payoffs.shape
    return Terminals(
        as_rows(payoffs, dtype),
        dense,
        own_classes,
        other_classes,
        class_map,
        as_rows(own, np.int32, hands),
        as_rows(opposing, np.int32),
        as_rows(opposing[:, None, :] == np.arange(other_classes)[:, None], dtype),
        np.array(blocked, np.uint32, order="C"),
    )


def scratch_for(*terminals: Terminals) -> Scratch:
    dtype, maps = terminals[0].payoffs.dtype, max(len(each.own_class) for each in terminals)
    classes = padded(max(max(each.own_classes, each.other_classes) for each in terminals))
    masses, by_class = aligned_zeros(maps, classes, dtype), aligned_zeros(1, classes, dtype)
    return Scratch(masses, by_class, aligned_zeros(1, LANES, dtype))


@step
def value_ending(
    terminals: Terminals,
    scratch: Scratch,
    ending: int,
    reach: np.ndarray,
    row: int,
    values: np.ndarray,
    slot: int,
) -> None:
    """Sets `values[slot]` to each hand's value against `reach[row]`."""
    if terminals.dense:
        _value_classes(terminals, ending, reach, row, values, slot)
        return
    class_map = terminals.class_map[ending]
    _weigh_classes(terminals, scratch, class_map, reach, row)
    _value_classes(terminals, ending, scratch.masses, class_map, scratch.by_class, 0)
    for h in range(0, terminals.own_class.shape[1], LANES):
        store(values, slot, h, by_hand(terminals, scratch.by_class, 0, class_map, h, scratch.pack))
    for i in range(len(terminals.blocked)):
        own, other = terminals.blocked[i, 0], terminals.blocked[i, 1]
        payoff_row = ending * terminals.other_classes + terminals.other_class[class_map, other]
        payoff = terminals.payoffs[_at(payoff_row), _at(terminals.own_class[class_map, own])]
        values[slot, own] -= reach[row, other] * payoff


@step
def value_one_pack(terminals: Terminals, ending: int, reach: np.ndarray, row: int) -> Any:
    """`value_ending` with no loop, where neither player has more hands than a pack has lanes."""
    payoffs, first = terminals.payoffs, ending * LANES
    low = _two_rows(payoffs, first, reach, row, 0) + _two_rows(payoffs, first, reach, row, 2)
    high = _two_rows(payoffs, first, reach, row, 4) + _two_rows(payoffs, first, reach, row, 6)
    return low + high


@step
def _two_rows(payoffs: np.ndarray, first: int, reach: np.ndarray, row: int, hand: int) -> Any:
    even = spread(payoffs, reach[_at(row), _at(hand)]) * load(payoffs, first + hand, 0)
    odd = spread(payoffs, reach[_at(row), _at(hand + 1)]) * load(payoffs, first + hand + 1, 0)
    return even + odd


@step
def _weigh_classes(
    terminals: Terminals, scratch: Scratch, class_map: int, reach: np.ndarray, row: int
) -> None:
    """Adds up the opponent's reach by class, two classes at a time."""
    members, count, masses = terminals.other_members, terminals.other_classes, scratch.masses
    for c in range(0, count, 2):
        following = min(c + 1, count - 1)
        mass = next_mass = spread(reach, 0)
        for h in range(0, members.shape[1], LANES):
            held = load(reach, row, h)
            mass = mass + held * load(members, class_map * count + c, h)
            next_mass = next_mass + held * load(members, class_map * count + following, h)
        masses[_at(class_map), _at(c)] = total(mass)
        masses[_at(class_map), _at(following)] = total(next_mass)


@step
def _value_classes(
    terminals: Terminals, ending: int, masses: np.ndarray, row: int, values: np.ndarray, slot: int
) -> None:
    """Sets `values[slot]` to each own class's value against the classes' reach, `masses[row]`."""
    payoffs, count = terminals.payoffs, terminals.other_classes
    first = ending * count
    for own in range(0, payoffs.shape[1], LANES):
        # Two sums, so that neither waits for the other.
        even = odd = spread(payoffs, 0)
        for pair in range(count >> 1):
            c = 2 * pair
            mass, next_mass = masses[_at(row), _at(c)], masses[_at(row), _at(c + 1)]
            even = even + spread(payoffs, mass) * load(payoffs, first + c, own)
            odd = odd + spread(payoffs, next_mass) * load(payoffs, first + c + 1, own)
        if count & 1:
            last = spread(payoffs, masses[_at(row), _at(count - 1)])
            even = even + last * load(payoffs, first + count - 1, own)
        store(values, slot, own, even + odd)


@step
def by_hand(
    terminals: Terminals, by_class: np.ndarray, row: int, class_map: int, h: int, spare: np.ndarray
) -> Any:
    """A pack of hands' entries in a row over classes. `spare` is room for one pack."""
    if terminals.own_classes <= LANES:
        return pick(load(by_class, row, 0), load(terminals.own_class, class_map, h))
    for lane in range(LANES):
        spare[0, lane] = by_class[row, terminals.own_class[class_map, h + lane]]
    return load(spare, 0, 0)
