"""A public game's states as flat arrays. Its histories are the paths from state 0."""

import graphlib
import hashlib
import json
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..definition import CHANCE, TERMINAL
from ..errors import EndlessGameError, PolicyError, TooLargeError
from ..game import Size
from ..support.arrays import offsets
from ..support.numbers import fraction_text
from ..support.options import unknown
from .deal import Deal
from .nodes import Ending, Hands, PublicChance, PublicDecision, PublicNode
from .payoffs import ReachedEnding, TerminalPayoffs

MAX_EDGES = 2_000_000


class _Place(NamedTuple):
    """A public state, with what public chance has done on the way to it."""

    state: Hashable
    chance: Fraction | int
    excluded: tuple[frozenset[int], frozenset[int]]


class PublicGraph:
    """Every edge leads to a later state. A *move* is an edge's position among its state's edges.

    `deal` says which hands are dealt, and `payoffs` what the ending `ending[state]` pays. Public
    chance is folded into the payoffs, so a walk only adds up the children of a chance state.
    """

    def __init__(
        self,
        root: Hashable,
        public_node: Callable[[Any], PublicNode],
        hands: tuple[Hands, Hands],
        clashes: Sequence[tuple[int, int]],
    ) -> None:
        self.hands = hands
        self.deal = Deal(hands, clashes)
        self.weights = self.deal.weights()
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

    @property
    def payoff_range(self) -> tuple[float, float]:
        return self.payoffs.range

    @cached_property
    def default_ending(self) -> np.ndarray:
        """For each state, the ending that it is or that its default move leads to; else -1."""
        ending, deciding = self.ending.copy(), np.flatnonzero(self.default >= 0)
        defaults = self.first_edge[deciding] + self.default[deciding]
        ending[deciding] = self.ending[self.target[defaults]]
        return ending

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
        blocked = (first[:, self.deal.blocked[:, 0]] & second[:, self.deal.blocked[:, 1]]).sum(1)
        deals = (held[0] * held[1] - blocked).tolist()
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
        """Saved solutions hold this hash, so what goes into it must never change."""
        digest, payoffs = hashlib.sha256(), self.payoffs
        class_map = np.append(payoffs.class_map, -1)[self.ending]
        for array in (self.kind, self.target, self.default, self.deal.blocked, class_map):
            digest.update(array.astype("<i4").tobytes())
        for array in (*payoffs.classes, self._mask, *self._masks):
            digest.update(array.astype("<i4").tobytes())
        exact = (*self.deal.weights(exact=True), payoffs.tables(exact=True))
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
        states = np.flatnonzero(self.kind == TERMINAL)
        self.ending = np.full(len(self.kind), -1, dtype=np.int32)
        self.ending[states] = np.arange(len(states))
        endings = [
            ReachedEnding(node, place.chance, (self.possible(0, s), self.possible(1, s)), code)
            for s, (node, place, code) in enumerate(
                zip(self.nodes, self._places, self._mask, strict=True)
            )
            if isinstance(node, Ending)
        ]
        self.payoffs = TerminalPayoffs(self.deal, endings, excludes=len(self._masks[0]) > 1)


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
