"""One game played out move by move, and a player who follows a strategy."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..definition import CHANCE, TERMINAL, Number
from ..game import Game
from ..public.game import PublicGame
from ..public.nodes import Ending, PublicChance
from ..strategy import Strategy
from ..tree.tree import Tree, outcome_label

# `known_events` compares all the histories of an infoset, and gives up past this many.
_MOST_HISTORIES = 20_000


class Event(NamedTuple):
    """A move of player 0, player 1 or `CHANCE`. `label` is None where it is hidden."""

    mover: int
    label: str | None


class Bot:
    """It is told its own infosets and nothing else, and has its own random numbers."""

    def __init__(self, strategy: Strategy, seed: int) -> None:
        self._strategy, self._random = strategy, random.Random(f"bot {seed}")

    def move(self, infoset: str) -> str:
        mix = self._strategy.mix(infoset)
        return self._random.choices(list(mix), [float(p) for p in mix.values()])[0]


class Round(ABC):
    """Chance moves by itself, so a round is always either over or at a player's decision."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self.events: list[Event] = []
        # Each player's hand, by position. A `Tree` deals none, and may hide any event instead.
        self.hands: tuple[int, ...] = ()

    @property
    @abstractmethod
    def mover(self) -> int:
        """0 or 1, or `TERMINAL` once the round is over."""

    @property
    @abstractmethod
    def infoset(self) -> str: ...

    @property
    @abstractmethod
    def moves(self) -> Sequence[str]: ...

    @property
    @abstractmethod
    def payoff(self) -> Number:
        """The first player's, once the round is over."""

    @abstractmethod
    def known_events(self) -> list[Event]:
        """The events so far, as far as the player to move can know them."""

    @abstractmethod
    def _advance(self, move: int) -> None: ...

    @abstractmethod
    def _outcomes(self) -> list[tuple[str, Number]]: ...

    def play(self, label: str) -> None:
        move = self.moves.index(label)
        self.events.append(Event(self.mover, label))
        self._advance(move)
        self._let_chance_move()

    def _let_chance_move(self) -> None:
        while self.mover == CHANCE:
            labels, chances = zip(*self._outcomes(), strict=True)
            (outcome,) = self._chance.choices(range(len(labels)), list(map(float, chances)))
            self.events.append(Event(CHANCE, labels[outcome]))
            self._advance(outcome)


class PublicRound(Round):
    def __init__(self, game: PublicGame, chance: random.Random) -> None:
        super().__init__(chance)
        self._game, self._graph, self._state = game, game.graph, 0
        self.hands = self._deal()
        while self._graph.deal.has_blockers and not self._graph.deal.compatible[self.hands]:
            self.hands = self._deal()
        self._let_chance_move()

    def _deal(self) -> tuple[int, int]:
        first, second = (
            self._chance.choices(range(len(weights)), weights.tolist())[0]
            for weights in self._graph.weights
        )
        return first, second

    @property
    def mover(self) -> int:
        return int(self._graph.kind[self._state])

    @property
    def infoset(self) -> str:
        history = " ".join(str(event.label) for event in self.events)
        return self._game.infoset_name(self.mover, self.hands[self.mover], history)

    @property
    def moves(self) -> Sequence[str]:
        return self._graph.labels[self._state]

    @property
    def payoff(self) -> Number:
        ending = self._graph.nodes[self._state]
        assert isinstance(ending, Ending)
        return ending.payoff(*self.hands)

    def known_events(self) -> list[Event]:
        return list(self.events)

    def _advance(self, move: int) -> None:
        self._state = int(self._graph.successors(self._state)[move])

    def _outcomes(self) -> list[tuple[str, Number]]:
        node = self._graph.nodes[self._state]
        assert isinstance(node, PublicChance)
        return [
            (
                each.label,
                each.probability * all(self.hands[p] not in each.excludes[p] for p in (0, 1)),
            )
            for each in node.outcomes
        ]


class TreeRound(Round):
    def __init__(self, tree: Tree, chance: random.Random) -> None:
        super().__init__(chance)
        self._tree, self._node = tree, 0
        self._let_chance_move()

    @property
    def mover(self) -> int:
        return int(self._tree.kind[self._node])

    @property
    def infoset(self) -> str:
        return self._tree.infosets[self.mover].names[self._tree.infoset[self._node]]

    @property
    def moves(self) -> Sequence[str]:
        return self._tree.infosets[self.mover].actions[self._tree.infoset[self._node]]

    @property
    def payoff(self) -> Number:
        assert self.mover == TERMINAL
        return self._tree.payoff[self._node]

    def known_events(self) -> list[Event]:
        """What all the histories of the infoset have in common, which is what the mover knows."""
        tree = self._tree
        nodes = np.flatnonzero(
            (tree.kind == self.mover) & (tree.infoset == tree.infoset[self._node])
        )
        if len(nodes) > _MOST_HISTORIES:
            return []
        known = []
        for events in zip(*map(self._events_to, nodes.tolist()), strict=False):
            if len({event.mover for event in events}) > 1:
                break
            known.append(events[0] if len(set(events)) == 1 else Event(events[0].mover, None))
        return known

    def _events_to(self, node: int) -> list[Event]:
        return [Event(*step) for step in self._tree.steps_back(node)][::-1]

    def _advance(self, move: int) -> None:
        self._node = int(self._tree.first_child[self._node]) + move

    def _outcomes(self) -> list[tuple[str, Number]]:
        first, end = self._tree.first_child[self._node : self._node + 2].tolist()
        return [(outcome_label(n - first), self._tree.probability[n]) for n in range(first, end)]


def new_round(game: Game, chance: random.Random) -> Round:
    if isinstance(game, PublicGame):
        return PublicRound(game, chance)
    return TreeRound(game.flattened(), chance)


def own_payoff(game: Game, player: int, first_players: Number) -> Number:
    return game.constant_sum - first_players if player else first_players
