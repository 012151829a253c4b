"""The endings below a state as compiled code reads them, and their values against a reach."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from nashcheck.games.public.graph import PublicGraph
from nashcheck.games.public.nodes import AnyEnding, Ending, Showdown
from nashcheck.support.arrays import joint_ranks
from nashcheck.support.jit import part, step

_TOP = 1 << 30  # above every rank
# An unsigned index spares numba its check for a negative one.
_at = np.uint64


class HandOrder(NamedTuple):
    """One player's hands. The first two have a row for each grouping."""

    level: np.ndarray  # a hand's class, or at a showdown its rank; -1 if the board rules it out
    order: np.ndarray  # the hands by rising level
    subsets: np.ndarray  # as in `Deal`


class Endings(NamedTuple):
    """As one player sees them. A *grouping* is shared by endings that sort the hands alike."""

    number: np.ndarray  # from an ending of the graph to its place in the next three
    grouping: np.ndarray
    chance: np.ndarray
    # By own class and opposing class. A showdown has one row: for a loss, a tie and a win.
    pays: np.ndarray
    classes: np.ndarray  # by grouping: how many the opponent has; 0 at a showdown
    own: HandOrder
    other: HandOrder
    sign: np.ndarray  # as in `Deal`
    clashes: np.ndarray  # rows of (own hand, opposing hand)


def endings_of(graph: PublicGraph, states: np.ndarray) -> tuple[Endings, Endings]:
    """Each player's view of the endings among these states."""
    listed = graph.ending[states][graph.ending[states] >= 0]
    reached = [graph.payoffs.endings[each] for each in listed.tolist()]
    keys: dict[Hashable, int] = {}
    grouping = np.array(
        [keys.setdefault((_sorting(e.node), e.exclusion), len(keys)) for e in reached]
    )
    samples = [reached[each] for each in np.unique(grouping, return_index=True)[1]]
    levels = [_levels(each.node, graph) for each in samples]
    sides = []
    for player, masks in enumerate(graph.masks):
        left = masks[[each.exclusion for each in samples]]
        level = np.where(left, [each[player] for each in levels], -1).astype(np.int32)
        sides.append(HandOrder(level, level.argsort(axis=1), graph.deal.subsets[player].copy()))
    number = np.zeros(len(graph.payoffs), dtype=np.int64)
    number[listed] = np.arange(len(listed))
    chance = np.array([each.chance for each in reached], dtype=np.float64)

    def view(player: int) -> Endings:
        tables = [_pays(each.node, player) for each in reached]
        pays = np.zeros((len(tables), *np.max([each.shape for each in tables], axis=0)))
        for padded, table in zip(pays, tables, strict=True):
            padded[: table.shape[0], : table.shape[1]] = table
        classes = [
            0 if isinstance(each.node, Showdown) else _pays(each.node, player).shape[1]
            for each in samples
        ]
        clashes = np.ascontiguousarray(graph.deal.clashes[:, [player, 1 - player]])
        by_ending = number, grouping, chance, pays
        hands = sides[player], sides[1 - player], graph.deal.sign.astype(np.float64), clashes
        return Endings(*by_ending, np.array(classes), *hands)

    return view(0), view(1)


def _sorting(node: AnyEnding) -> Hashable:
    if isinstance(node, Ending):
        return id(node.classes), len(node.payoffs), len(node.payoffs[0])
    return id(node.strengths) if isinstance(node, Showdown) else None


def _levels(node: AnyEnding, graph: PublicGraph) -> list[np.ndarray]:
    if isinstance(node, Showdown):
        return np.split(joint_ranks(node.strengths), [graph.hand_count[0]])
    if isinstance(node, Ending):
        return [np.array(each) for each in node.classes]
    return [np.zeros(count, dtype=np.int64) for count in graph.hand_count]


def _pays(node: AnyEnding, player: int) -> np.ndarray:
    if isinstance(node, Showdown):
        amounts = np.array([node.amounts], dtype=np.float64)
        return -amounts[:, ::-1] if player else amounts
    table = np.array(node.payoffs if isinstance(node, Ending) else [[node.amount]], np.float64)
    return -table.T if player else table


def masses_for(endings: Endings) -> np.ndarray:
    """Room for the opponent's reach, by class and by set of cards. Set 0 stands for all hands.

    A last row is for the values of own classes.
    """
    _, own, other = endings.pays.shape
    return np.zeros((other + 1, max(len(endings.sign), own)))


@part
def payoff(endings: Endings, ending: int, own: int, other: int) -> float:
    """What two hands that can be dealt together get; NaN if the board rules out either."""
    number = endings.number[ending]
    grouping = endings.grouping[number]
    mine, theirs = endings.own.level[grouping, own], endings.other.level[grouping, other]
    if mine < 0 or theirs < 0:
        return np.nan
    if endings.classes[grouping]:
        return endings.pays[number, mine, theirs]
    return endings.pays[number, 0, 2 if mine > theirs else int(mine == theirs)]


@part
def value_ending(
    endings: Endings, ending: int, reach: np.ndarray, masses: np.ndarray, values: np.ndarray
) -> None:
    """Sets each own hand's value against `reach`, with public chance folded in."""
    number = endings.number[ending]
    if endings.classes[endings.grouping[number]]:
        _value_table(endings, number, reach, masses, values)
    else:
        _value_showdown(endings, number, reach, masses[0], values)
    for clash in range(len(endings.clashes)):
        own, other = endings.clashes[clash, 0], endings.clashes[clash, 1]
        paid = payoff(endings, ending, own, other)
        if not np.isnan(paid):
            values[own] -= endings.chance[number] * reach[other] * paid


@part
def weigh_classes(endings: Endings, grouping: int, reach: np.ndarray, masses: np.ndarray) -> None:
    level, subsets = endings.other.level[grouping], endings.other.subsets
    for each in range(endings.classes[grouping]):
        for cards in range(masses.shape[1]):
            masses[each, cards] = 0
    for hand in range(len(level)):
        if level[hand] >= 0:
            masses[_at(level[hand]), 0] += reach[hand]
    for k in range(subsets.shape[1]):
        for hand in range(len(level)):
            if level[hand] >= 0 and subsets[hand, k]:
                masses[_at(level[hand]), _at(subsets[hand, k])] += reach[hand]


@part
def _value_table(
    endings: Endings, number: int, reach: np.ndarray, masses: np.ndarray, values: np.ndarray
) -> None:
    grouping, pays, chance = endings.grouping[number], endings.pays[number], endings.chance[number]
    weigh_classes(endings, grouping, reach, masses)
    level, subsets, by_class = endings.own.level[grouping], endings.own.subsets, masses[-1]
    for own in range(len(pays)):
        by_class[own] = 0
        for each in range(endings.classes[grouping]):
            by_class[own] += chance * pays[own, each] * masses[each, 0]
    for hand in range(len(level)):
        values[hand] = by_class[_at(level[hand])] if level[hand] >= 0 else 0.0
    for each in range(endings.classes[grouping] if subsets.shape[1] else 0):
        for hand in range(len(level)):
            if level[hand] >= 0:
                blocked = _with_cards(endings.sign, subsets, hand, masses[each])
                values[hand] += chance * pays[_at(level[hand]), each] * blocked


@step
def _with_cards(sign: np.ndarray, subsets: np.ndarray, hand: int, masses: np.ndarray) -> float:
    """What card removal adds to a sum of opposing reach."""
    total = 0.0
    for k in range(subsets.shape[1]):
        cards = _at(subsets[_at(hand), k])
        total += sign[cards] * masses[cards]
    return total


@part
def _value_showdown(
    endings: Endings, number: int, reach: np.ndarray, masses: np.ndarray, values: np.ndarray
) -> None:
    """Adds up the opposing hands by rising rank. Each own hand reads the sums three times."""
    grouping, chance = endings.grouping[number], endings.chance[number]
    pays = endings.pays[number, 0]
    lose, tie, win = pays[0], pays[1], pays[2]
    own_level, own_order = endings.own.level[grouping], endings.own.order[grouping]
    level, order = endings.other.level[grouping], endings.other.order[grouping]
    own_subsets, subsets, sign = endings.own.subsets, endings.other.subsets, endings.sign
    for cards in range(len(masses)):
        masses[cards] = 0
    total, weaker_read, equal_read = 0.0, 0, 0
    for place in range(len(order) + 1):
        rank = level[_at(order[place])] if place < len(order) else _TOP
        while weaker_read < len(own_order) and own_level[_at(own_order[weaker_read])] <= rank:
            hand = own_order[weaker_read]
            values[hand] = (win - tie) * (total + _with_cards(sign, own_subsets, hand, masses))
            weaker_read += 1
        while equal_read < len(own_order) and own_level[_at(own_order[equal_read])] < rank:
            hand = own_order[equal_read]
            values[hand] += (tie - lose) * (total + _with_cards(sign, own_subsets, hand, masses))
            equal_read += 1
        if 0 <= rank < _TOP:
            other = _at(order[place])
            total += reach[other]
            for k in range(subsets.shape[1]):
                masses[_at(subsets[other, k])] += reach[other]
    for hand in range(len(own_level)):
        met = total + _with_cards(sign, own_subsets, hand, masses)
        values[hand] = chance * (values[hand] + lose * met) if own_level[hand] >= 0 else 0.0
