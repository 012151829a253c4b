"""A public game's states as flat arrays. Its histories are the paths from state 0."""

import graphlib
import hashlib
import json
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq

from ..definition import CHANCE, TERMINAL
from ..errors import EndlessGameError, PolicyError, TooLargeError
from ..game import Size
from ..support.arrays import offsets
from ..support.numbers import checked_number, exact_array, fraction_text
from ..support.options import unknown
from .nodes import Ending, Hands, PublicChance, PublicDecision, PublicNode

MAX_EDGES = 2_000_000


class _Place(NamedTuple):
    """A public state, with what public chance has done on the way to it."""

    state: Hashable
    chance: Fraction | int
    excluded: tuple[frozenset[int], frozenset[int]]


class PublicGraph:
    """Every edge leads to a later state. A *move* is an edge's position among its state's edges.

    At an ending `s`, with `k = class_map[s]`, hands `g` and `h` add to the game's value

        weights[0][g] * weights[1][h] * tables[ending[s], classes[0][k, g], classes[1][k, h]]

    times both players' own reach, unless `(g, h)` is a row of `clashes`. Public chance is folded
    into the tables, and hands that it rules out fall in a last class that pays 0. So whoever
    walks the graph only adds up the children of a chance state.
    """

    def __init__(
        self,
        root: Hashable,
        public_node: Callable[[Any], PublicNode],
        hands: tuple[Hands, Hands],
        clashes: Sequence[tuple[int, int]],
    ) -> None:
        self.hands = hands
        self.clashes = np.array(sorted(set(clashes)), dtype=np.int64).reshape(-1, 2)
        self._places, self.nodes, targets = _explore(root, public_node)
        self.kind = np.array([_kind(node) for node in self.nodes], dtype=np.int8)
        self.labels = [_labels(node) for node in self.nodes]
        self.move_count = np.array([len(each) for each in targets], dtype=np.int64)
        self.first_edge = offsets(self.move_count)
        self.target = np.array([state for each in targets for state in each], dtype=np.int32)
        self.default = np.array(
            [
                labels.index(node.default) if isinstance(node, PublicDecision) else -1
                for node, labels in zip(self.nodes, self.labels, strict=True)
            ],
            dtype=np.int32,
        )
        self.hand_count = (len(hands[0].names), len(hands[1].names))
        self._index_possible_hands()
        self._index_endings()

    def successors(self, state: int) -> np.ndarray:
        return self.target[self.first_edge[state] : self.first_edge[state + 1]]

    def possible(self, player: int, states: int | np.ndarray) -> np.ndarray:
        """For each state given, which of the player's hands public chance has not ruled out."""
        return self._masks[player][self._mask[states]]

    def follow(self, history: Sequence[str]) -> tuple[list[int], int]:
        """The moves of a history given by its labels, and the state that it reaches."""
        moves, state = [], 0
        for step, label in enumerate(history):
            if label not in self.labels[state]:
                place = f"after {' '.join(history[:step])!r}" if step else "at the start"
                raise PolicyError(unknown(f"move {place}:", label, self.labels[state]))
            moves.append(self.labels[state].index(label))
            state = int(self.successors(state)[moves[-1]])
        return moves, state

    @cached_property
    def exact_weights(self) -> tuple[np.ndarray, np.ndarray]:
        first, second = (exact_array(each.weights) / sum(each.weights) for each in self.hands)
        return first, second

    @cached_property
    def weights(self) -> tuple[np.ndarray, np.ndarray]:
        first, second = self.exact_weights
        return first.astype(np.float64), second.astype(np.float64)

    @cached_property
    def exact_tables(self) -> np.ndarray:
        first, second = self.exact_weights
        dealt = mpq(1) - sum(first[g] * second[h] for g, h in self.clashes)
        tables = exact_array(np.zeros((len(self._endings), *self.class_count), dtype=np.int8))
        for table, (state, ending) in zip(tables, self._endings.items(), strict=True):
            payoffs = exact_array(
                [[checked_number(p, "a payoff") for p in row] for row in ending.payoffs]
            )
            rows, columns = payoffs.shape
            table[:rows, :columns] = payoffs * (self._places[state].chance / dealt)
        return tables

    @cached_property
    def tables(self) -> np.ndarray:
        return self.exact_tables.astype(np.float64)

    def chances(self, exact: bool) -> tuple[tuple[np.ndarray, np.ndarray], np.ndarray]:
        """The hands' weights and the endings' tables, exactly or as floats."""
        return (self.exact_weights, self.exact_tables) if exact else (self.weights, self.tables)

    @cached_property
    def payoff_range(self) -> tuple[float, float]:
        rows = [row for ending in self._endings.values() for row in ending.payoffs]
        return float(min(map(min, rows))), float(max(map(max, rows)))

    @cached_property
    def history_count(self) -> list[int]:
        """How many public histories reach each state."""
        counts = [1] + [0] * (len(self.kind) - 1)
        for state in range(len(counts)):
            for successor in self.successors(state).tolist():
                counts[successor] += counts[state]
        return counts

    @cached_property
    def size(self) -> Size:
        first, second = self._masks
        held = (first.sum(axis=1), second.sum(axis=1))
        clashing = (first[:, self.clashes[:, 0]] & second[:, self.clashes[:, 1]]).sum(axis=1)
        deals = (held[0] * held[1] - clashing).tolist()
        nodes, terminals, infosets, sequences = 1, 0, [0, 0], [1, 1]
        for state, histories in enumerate(self.history_count):
            kind, mask = int(self.kind[state]), self._mask[state]
            nodes += histories * deals[mask]
            if kind == TERMINAL:
                terminals += histories * deals[mask]
            elif kind != CHANCE:
                infosets[kind] += histories * int(held[kind][mask])
                sequences[kind] += histories * int(held[kind][mask] * self.move_count[state])
        return Size(nodes, terminals, (infosets[0], infosets[1]), (sequences[0], sequences[1]))

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for array in (self.kind, self.target, self.default, self.clashes, self.class_map):
            digest.update(array.astype("<i4").tobytes())
        for array in (*self.classes, self._mask, *self._masks):
            digest.update(array.astype("<i4").tobytes())
        exact = (*self.exact_weights, self.exact_tables)
        numbers = [list(map(fraction_text, array.flat)) for array in exact]
        names = [list(each.names) for each in self.hands]
        digest.update(json.dumps([self.labels, names, numbers]).encode())
        return digest.hexdigest()

    def _index_possible_hands(self) -> None:
        codes: dict[tuple[frozenset[int], frozenset[int]], int] = {}
        self._mask = np.array([codes.setdefault(p.excluded, len(codes)) for p in self._places])
        self._masks = [np.ones((len(codes), count), dtype=bool) for count in self.hand_count]
        for excluded, code in codes.items():
            for masks, hands in zip(self._masks, excluded, strict=True):
                masks[code, list(hands)] = False

    def _index_endings(self) -> None:
        self._endings = {s: node for s, node in enumerate(self.nodes) if isinstance(node, Ending)}
        any_excluded = len(self._masks[0]) > 1
        self.class_count = (
            max(len(ending.payoffs) for ending in self._endings.values()) + any_excluded,
            max(len(ending.payoffs[0]) for ending in self._endings.values()) + any_excluded,
        )
        self.ending = np.full(len(self.kind), -1, dtype=np.int32)
        self.class_map = np.full(len(self.kind), -1, dtype=np.int32)
        codes: dict[Hashable, int] = {}
        classes: tuple[list[np.ndarray], list[np.ndarray]] = ([], [])
        for number, (state, ending) in enumerate(self._endings.items()):
            self.ending[state] = number
            self.class_map[state] = codes.setdefault(
                (ending.classes, self._mask[state]), len(codes)
            )
            if len(codes) > len(classes[0]):
                for player, rows in enumerate(classes):
                    possible, void = self.possible(player, state), self.class_count[player] - 1
                    rows.append(np.where(possible, ending.classes[player], void))
        self.classes = (np.array(classes[0], np.int32), np.array(classes[1], np.int32))


def _kind(node: PublicNode) -> int:
    if isinstance(node, PublicDecision):
        return node.player
    return CHANCE if isinstance(node, PublicChance) else TERMINAL


def _labels(node: PublicNode) -> tuple[str, ...]:
    if isinstance(node, PublicDecision):
        return tuple(node.moves)
    return tuple(shown.label for shown in node.outcomes) if isinstance(node, PublicChance) else ()


def _next_places(place: _Place, node: PublicNode) -> list[_Place]:
    if isinstance(node, PublicDecision):
        return [_Place(state, place.chance, place.excluded) for state in node.moves.values()]
    if isinstance(node, Ending):
        return []
    first, second = place.excluded
    return [
        _Place(
            shown.state,
            place.chance * shown.probability,
            (first | shown.excludes[0], second | shown.excludes[1]),
        )
        for shown in node.outcomes
    ]


def _explore(
    root: Hashable, public_node: Callable[[Any], PublicNode]
) -> tuple[list[_Place], list[PublicNode], list[list[int]]]:
    """Every place with its node and successors, in an order in which edges lead forward."""
    places = [_Place(root, 1, (frozenset(), frozenset()))]
    numbers = {places[0]: 0}
    nodes, targets, edges = [], [], 0
    order: graphlib.TopologicalSorter[int] = graphlib.TopologicalSorter({0: ()})
    for number, place in enumerate(places):
        nodes.append(public_node(place.state))
        following = _next_places(place, nodes[-1])
        edges += len(following)
        if edges > MAX_EDGES:
            raise TooLargeError(f"the public states have more than {MAX_EDGES:,} moves, the limit")
        for successor in following:
            if numbers.setdefault(successor, len(places)) == len(places):
                places.append(successor)
            order.add(numbers[successor], number)
        targets.append([numbers[successor] for successor in following])
    try:
        ordered = list(order.static_order())
    except graphlib.CycleError as cycle:
        state = places[cycle.args[1][0]].state
        raise EndlessGameError(f"the public state {state!r} leads back to itself") from None
    rank = {old: new for new, old in enumerate(ordered)}
    return (
        [places[old] for old in ordered],
        [nodes[old] for old in ordered],
        [[rank[target] for target in targets[old]] for old in ordered],
    )
