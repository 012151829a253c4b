"""A whole game flattened to arrays, breadth first."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from nashcheck.support.arrays import (
    ReadOnlyArrays,
    along_paths,
    breadth_first_levels,
    offsets,
    read_only,
    runs,
)
from nashcheck.support.errors import ImperfectRecallError, InputError
from nashcheck.support.numbers import Numbers, fraction_text

from ..definition import CHANCE, TERMINAL, Chance, Decision, Node, Terminal
from ..game import Game, Size
from ..lock import locked_fingerprint, under_locks
from ..notation import unknown_move
from .infosets import Infosets
from .notation import TreeNotation

_MOST_STEPS_SHOWN = 12
_RULES = ("kind", "child_count", "infoset", "probability", "payoff", "infosets")


@dataclass(eq=False, repr=False)
class Tree(Game, ReadOnlyArrays):
    """A game whose states are node numbers. Node 0 is the root, and siblings are adjacent."""

    form_name = "tree"

    kind: np.ndarray  # 0, 1, CHANCE or TERMINAL
    child_count: np.ndarray
    infoset: np.ndarray  # the position among the mover's infosets, else -1
    probability: Numbers  # of the chance move that leads to the node, else 1
    payoff: Numbers  # 0 at inner nodes
    infosets: tuple[Infosets, Infosets]
    openspiel: str | None = None
    # Of a game of OpenSpiel's: whether its tensors, not its strings, tell its infosets apart;
    # and whether it was given as a simultaneous game.
    by_tensor: bool = False
    made_in_turns: bool = False

    def __post_init__(self) -> None:
        """Solvers and the referee read the same tree, so none of it can be changed in place."""
        vars(self).update(probability=self.probability.frozen(), payoff=self.payoff.frozen())
        self.make_read_only()

    def __setattr__(self, name: str, value: object) -> None:
        if name in _RULES and name in vars(self):
            raise AttributeError(f"a loaded game's {name} cannot be changed")
        super().__setattr__(name, value)

    @property
    def start(self) -> int:
        return 0

    def node(self, state: int) -> Node:
        kind = int(self.kind[state])
        children = range(self.first_child[state], self.first_child[state + 1])
        if kind == TERMINAL:
            return Terminal(self.payoff[state])
        if kind == CHANCE:
            return Chance([(self.probability[child], child) for child in children])
        infosets, position = self.infosets[kind], self.infoset[state]
        moves = dict(zip(infosets.actions[position], children, strict=True))
        return under_locks(self.locks, Decision(kind, infosets.names[position], moves))

    @property
    def notation(self) -> TreeNotation:
        return TreeNotation(self.infosets, self.nodes_after)

    @cached_property
    def first_child(self) -> np.ndarray:
        """The children of `n` are `first_child[n]` up to `first_child[n + 1]`."""
        return read_only(offsets(self.child_count, first=1))

    @cached_property
    def parent(self) -> np.ndarray:
        parents = np.repeat(np.arange(len(self.kind)), self.child_count)
        return read_only(np.concatenate(([-1], parents)))

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes of each depth, from depth 1."""
        return breadth_first_levels(self.first_child)

    def moves_of(self, player: int) -> tuple[np.ndarray, np.ndarray]:
        """The nodes that a move of `player` leads to, and that move's number among all theirs."""
        reached = 1 + np.flatnonzero(self.kind[self.parent[1:]] == player)
        source = self.parent[reached]
        first = self.infosets[player].first_action[self.infoset[source]]
        return reached, first + reached - self.first_child[source]

    def last_moves(self, player: int) -> np.ndarray:
        """For each node, the number of the player's last move on the way to it, or -1."""
        last_move = np.full(len(self.kind), -1)
        reached, moves = self.moves_of(player)
        last_move[reached] = moves
        for level in self.levels:
            own = last_move[level]
            np.copyto(own, last_move[self.parent[level]], where=own < 0)
        return last_move

    def first_nodes(self, player: int) -> np.ndarray:
        """The first node of each of the player's infosets."""
        nodes = np.flatnonzero(self.kind == player)
        return nodes[np.unique(self.infoset[nodes], return_index=True)[1]]

    def chance_reach(self, exact: bool = False) -> np.ndarray:
        """For each node, the product of chance's probabilities on the way to it."""
        return along_paths(np.multiply, self, self.probability.array(exact).copy())

    def nodes_after(self, history: Sequence[str]) -> np.ndarray:
        """The nodes that the players' moves of these labels lead to, whatever chance does."""
        nodes = np.array([0])
        for step, label in enumerate(history):
            nodes = self.first_decisions(nodes, (0, 1))
            places = zip(self.kind[nodes].tolist(), self.infoset[nodes].tolist(), strict=True)
            actions = [self.infosets[player].actions[infoset] for player, infoset in places]
            moves = np.array([each.index(label) if label in each else -1 for each in actions], int)
            if not (moves >= 0).any():
                legal = dict.fromkeys(action for each in actions for action in each)
                raise InputError(unknown_move(history[:step], label, legal))
            nodes = (self.first_child[nodes] + moves)[moves >= 0]
        return nodes

    def first_decisions(self, nodes: np.ndarray, players: tuple[int, ...]) -> np.ndarray:
        """The first nodes at or under `nodes` where one of these players moves."""
        found = [nodes[:0]]
        while nodes.size:
            arrived = np.isin(self.kind[nodes], players)
            found.append(nodes[arrived])
            nodes = runs(self.first_child[nodes[~arrived]], self.child_count[nodes[~arrived]])
        return np.concatenate(found)

    @cached_property
    def size(self) -> Size:
        first, second = self.infosets
        return Size(
            nodes=len(self.kind),
            terminals=int(np.count_nonzero(self.kind == TERMINAL)),
            infosets=(len(first), len(second)),
            sequences=(int(first.first_action[-1]) + 1, int(second.first_action[-1]) + 1),
        )

    @cached_property
    def payoff_range(self) -> tuple[float, float]:
        payoffs = self.payoff.floats[self.kind == TERMINAL]
        return float(payoffs.min()), float(payoffs.max())

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        codes = (self.probability.codes, self.payoff.codes)
        for array in (self.kind, self.child_count, self.infoset, *codes):
            digest.update(array.astype("<i4").tobytes())
        values = [list(map(fraction_text, each.values)) for each in (self.probability, self.payoff)]
        labels = [(list(each.names), list(each.actions)) for each in self.infosets]
        digest.update(json.dumps([values, labels]).encode())
        return locked_fingerprint(digest.hexdigest(), self.locks)

    def steps_back(self, node: int) -> Iterator[tuple[int, str]]:
        """The mover and the label of each move on the way to a node, the last one first."""
        while node:
            source = int(self.parent[node])
            mover, move = int(self.kind[source]), node - int(self.first_child[source])
            if mover == CHANCE:
                yield mover, outcome_label(move)
            else:
                yield mover, self.infosets[mover].actions[self.infoset[source]][move]
            node = source

    def history(self, node: int) -> str:
        """The moves that lead to a node, for messages."""
        return history_text(self.steps_back(node))

    def check_recall(self) -> None:
        """Refuse the game unless all nodes of an infoset follow the same last own move."""
        for player, infosets in enumerate(self.infosets):
            last_move = self.last_moves(player)
            nodes = np.flatnonzero(self.kind == player)
            twin = self.first_nodes(player)[self.infoset[nodes]]
            forgetful = np.flatnonzero(last_move[nodes] != last_move[twin])
            if forgetful.size:
                node, other = int(nodes[forgetful[0]]), int(twin[forgetful[0]])
                raise ImperfectRecallError(
                    f"{self.name} has imperfect recall: at infoset "
                    f"{infosets.names[self.infoset[node]]!r}, player {player + 1} cannot tell "
                    f"[{self.history(other)}] from [{self.history(node)}], although their own "
                    "earlier moves or knowledge differ. Give the two histories separate infosets. "
                    "If you wrote positions in Python, and players should remember what they saw, "
                    "make your class a subclass of StateGame."
                )


def outcome_label(position: int) -> str:
    return f"outcome {position + 1}"


def history_text(steps_back: Iterable[tuple[int, str]]) -> str:
    """The end of a line of play, given as movers and labels from the last move back."""
    last = islice(steps_back, _MOST_STEPS_SHOWN + 1)
    steps = [f"chance {label}" if mover == CHANCE else label for mover, label in last]
    if len(steps) > _MOST_STEPS_SHOWN:
        steps[-1] = "..."
    return " > ".join(reversed(steps)) or "the start"
