"""A public game's states as flat arrays. Its histories are the paths from state 0."""

import graphlib
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nashcheck.support.arrays import ReadOnlyArrays, offsets
from nashcheck.support.errors import EndlessGameError, PolicyError, TooLargeError

from ..definition import CHANCE, TERMINAL
from ..game import Size
from ..notation import unknown_move
from .deal import Deal
from .frozen import FrozenRules
from .nodes import AnyEnding, PublicChance, PublicDecision, PublicNode, Reveal
from .payoffs import ReachedEnding, TerminalPayoffs

MAX_EDGES = 2_000_000


class _Board(NamedTuple):
    """What public chance has done on the way to a state."""

    chance: Fraction
    excluded: tuple[frozenset[int], frozenset[int]]


class _Boards:
    """Numbers the different boards. On the first, only the hands of weight 0 are ruled out."""

    def __init__(self, rules: FrozenRules, deal: Deal) -> None:
        first, second = (
            frozenset(hand for hand, weight in enumerate(each.weights) if not weight)
            for each in rules.hands
        )
        self.all, self._deal = [_Board(Fraction(1), (first, second))], deal
        self._numbers = {self.all[0]: 0}
        self._after: dict[Hashable, int] = {}

    def after(self, number: int, shown: Reveal) -> int:
        if (key := (number, shown.probability, shown.excludes, shown.cards)) not in self._after:
            chance, excluded = self.all[number]
            first, second = (
                excluded[p] | shown.excludes[p] | self._deal.holding(p, shown.cards) for p in (0, 1)
            )
            board = _Board(chance * Fraction(shown.probability), (first, second))
            self._after[key] = self._numbers.setdefault(board, len(self.all))
            if self._after[key] == len(self.all):
                self.all.append(board)
        return self._after[key]


class PublicGraph(ReadOnlyArrays):
    """Every edge leads to a later state. A *move* is an edge's position among its state's edges.

    `deal` says which hands are dealt, and `payoffs` what the ending `ending[state]` pays. Public
    chance is folded into the payoffs, so a walk only adds up the children of a chance state.
    """

    nodes: Sequence[PublicNode]

    def __init__(self, rules: FrozenRules) -> None:
        hands = self.hands = rules.hands
        self.deal = Deal(hands, rules.clashes)
        self.weights = self.deal.weights()
        boards = _Boards(rules, self.deal)
        self._board, self.nodes, targets = _explore(rules, boards)
        self._boards = boards.all
        self.kind = np.array([_kind(node) for node in self.nodes], dtype=np.int8)
        self.labels = list(map(labels_of, self.nodes))
        self.move_count = np.array([len(each) for each in targets], dtype=np.int64)
        self.first_edge = offsets(self.move_count)
        self.target = np.array([state for each in targets for state in each], dtype=np.int32)
        self.default = np.array(list(map(default_of, self.nodes)), dtype=np.int32)
        self.hand_count = (len(hands[0].names), len(hands[1].names))
        self._index_possible_hands()
        self._index_endings()
        self.make_read_only()

    def successors(self, state: int) -> np.ndarray:
        return self.target[self.first_edge[state] : self.first_edge[state + 1]]

    def possible(self, player: int, states: int | np.ndarray) -> np.ndarray:
        """For each state given, which of the player's hands public chance has not ruled out."""
        return self.masks[player][self.exclusion[states]]

    def chance_of(self, state: int, move: int) -> float:
        """The probability of a move of public chance; 1 for a player's move."""
        node = self.nodes[state]
        return float(node.outcomes[move].probability) if isinstance(node, PublicChance) else 1.0

    def follow(self, history: Sequence[str]) -> tuple[list[int], int]:
        """The moves of a history given by its labels, and the state that it reaches."""
        moves, state = [], 0
        for step, label in enumerate(history):
            if label not in self.labels[state]:
                raise PolicyError(unknown_move(history[:step], label, self.labels[state]))
            moves.append(self.labels[state].index(label))
            state = int(self.successors(state)[moves[-1]])
        return moves, state

    def labels_after(self, history: Sequence[str]) -> tuple[str, ...]:
        """The labels of the moves that can follow a history."""
        _, state = self.follow(history)
        return self.labels[state]

    def mover_after(self, history: Sequence[str]) -> int | None:
        """The player to move after a history, if any."""
        _, state = self.follow(history)
        kind = int(self.kind[state])
        return kind if kind in (0, 1) else None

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
        sources = np.repeat(np.arange(len(counts)), self.move_count)
        for state, successor in zip(sources.tolist(), self.target.tolist(), strict=True):
            counts[successor] += counts[state]
        return counts

    @cached_property
    def size(self) -> Size:
        first, second = self.masks
        held = (first.sum(axis=1), second.sum(axis=1))
        deals = (self.deal.unblocked(0, second.astype(np.int64)) * first).sum(axis=1).tolist()
        nodes, terminals, infosets, sequences = 1, 0, [0, 0], [1, 1]
        for state, histories in enumerate(self.history_count):
            kind, mask = int(self.kind[state]), self.exclusion[state]
            nodes += histories * deals[mask]
            if kind == TERMINAL:
                terminals += histories * deals[mask]
            elif kind != CHANCE:
                infosets[kind] += histories * int(held[kind][mask])
                sequences[kind] += histories * int(held[kind][mask] * self.move_count[state])
        return Size(nodes, terminals, (infosets[0], infosets[1]), (sequences[0], sequences[1]))

    def _index_possible_hands(self) -> None:
        codes: dict[tuple[frozenset[int], frozenset[int]], int] = {}
        # The same number for the states at which the same hands are ruled out.
        self.exclusion = np.array(
            [codes.setdefault(self._boards[board].excluded, len(codes)) for board in self._board]
        )
        self.masks = [np.ones((len(codes), count), dtype=bool) for count in self.hand_count]
        for excluded, code in codes.items():
            for masks, hands in zip(self.masks, excluded, strict=True):
                masks[code, list(hands)] = False

    def _index_endings(self) -> None:
        states = np.flatnonzero(self.kind == TERMINAL)
        self.ending = np.full(len(self.kind), -1, dtype=np.int32)
        self.ending[states] = np.arange(len(states))
        endings = [
            ReachedEnding(node, self._boards[board].chance, code)
            for node, board, code in zip(
                self.nodes, self._board, self.exclusion.tolist(), strict=True
            )
            if isinstance(node, AnyEnding)
        ]
        self.payoffs = TerminalPayoffs(self.deal, endings, self.masks)


def _kind(node: PublicNode) -> int:
    if isinstance(node, PublicDecision):
        return node.player
    return CHANCE if isinstance(node, PublicChance) else TERMINAL


def labels_of(node: object) -> tuple[str, ...]:
    if isinstance(node, PublicDecision):
        return tuple(node.moves)
    return tuple(shown.label for shown in node.outcomes) if isinstance(node, PublicChance) else ()


def default_of(node: object) -> int:
    """The position of a decision's default move; -1 for any other node."""
    return list(node.moves).index(node.default) if isinstance(node, PublicDecision) else -1


def _explore(
    rules: FrozenRules, boards: _Boards
) -> tuple[list[int], list[PublicNode], list[list[int]]]:
    """Each pair of a state and a board: that board, the node and the successors. Edges lead on."""
    places = [(rules.root, 0)]
    numbers = {places[0]: 0}
    nodes, edges = [], 0
    targets: list[list[int]] = []
    order: graphlib.TopologicalSorter[int] = graphlib.TopologicalSorter({0: ()})
    for number, (state, board) in enumerate(places):
        node = rules.node(state)
        nodes.append(node)
        following = []
        if isinstance(node, PublicDecision):
            following = [(after, board) for after in node.moves.values()]
        elif isinstance(node, PublicChance):
            following = [(shown.state, boards.after(board, shown)) for shown in node.outcomes]
        edges += len(following)
        if edges > MAX_EDGES:
            raise TooLargeError(f"the public states have more than {MAX_EDGES:,} moves, the limit")
        targets.append([])
        for successor in following:
            if (target := numbers.setdefault(successor, len(places))) == len(places):
                places.append(successor)
            order.add(target, number)
            targets[-1].append(target)
    try:
        ordered = list(order.static_order())
    except graphlib.CycleError as cycle:
        state = places[cycle.args[1][0]][0]
        raise EndlessGameError(f"the public state {state!r} leads back to itself") from None
    rank = {old: new for new, old in enumerate(ordered)}
    return (
        [places[old][1] for old in ordered],
        [nodes[old] for old in ordered],
        [[rank[target] for target in targets[old]] for old in ordered],
    )
