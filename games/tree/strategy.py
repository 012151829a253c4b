"""A strategy in a flattened tree: a probability for every action of every infoset."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nashcheck.support.arrays import along_paths, groups
from nashcheck.support.numbers import Number

from ..strategy import (
    LEAST_REACHED,
    GivenMix,
    Mix,
    Strategy,
    Turn,
    by_position,
    turns_named,
    uniform_except,
)
from .tree import Tree


@dataclass(eq=False)
class TreeStrategy(Strategy):
    game: Tree
    player: int
    probabilities: np.ndarray  # the actions of all the player's infosets, end to end

    def __post_init__(self) -> None:
        lock = self.game.locks.get(self.player)
        if lock and lock.probabilities.shape == self.probabilities.shape:
            self.probabilities = lock.written_into(self.probabilities, slice(None))

    def mix(self, infoset: str) -> Mix:
        infosets = self.game.infosets[self.player]
        position = infosets.position(infoset)
        start, end = infosets.first_action[position : position + 2]
        numbers = self._plain(self.probabilities[start:end])
        return dict(zip(infosets.actions[position], numbers, strict=True))

    def mixes(self) -> Iterator[tuple[str, Mix]]:
        return ((name, self.mix(name)) for name in self.game.infosets[self.player].names)

    def first_turns(self, history: Sequence[str], hand: int | str | None) -> list[Turn]:
        tree, names = self.game, self.game.infosets[self.player].names
        nodes = tree.first_decisions(tree.nodes_after(history), (self.player,))
        # Under perfect recall, the player's own reach is the same at all nodes of an infoset.
        is_reached = self.reach()[nodes] > LEAST_REACHED
        reached = dict(zip(tree.infoset[nodes].tolist(), is_reached, strict=True))
        turns = [Turn(names[i], names[i], reached=bool(reached[i])) for i in sorted(reached)]
        return turns_named(turns, hand)

    def turns_after(self, infoset: str, hand: int | None, move: str) -> list[Turn]:
        infosets = self.game.infosets[self.player]
        position = infosets.position(infoset)
        number = infosets.first_action[position] + infosets.actions[position].index(move)
        return [Turn(infosets.names[i], infosets.names[i]) for i in self._following[number]]

    def reach(self) -> np.ndarray:
        """For each node, the chance that the player makes all own moves to there."""
        reached, moves = self.game.moves_of(self.player)
        reach = np.ones(len(self.game.kind))
        reach[reached] = self.probabilities[moves]
        return along_paths(np.multiply, self.game, reach)

    def reach_of_infosets(self, opposing: "TreeStrategy") -> tuple[np.ndarray, np.ndarray]:
        own = self.reach()[self.game.first_nodes(self.player)]
        return own * opposing_reach(self.game, opposing), own

    @cached_property
    def _following(self) -> list[np.ndarray]:
        """For each move, the infosets at which the player moves next."""
        before = self.game.last_moves(self.player)[self.game.first_nodes(self.player)]
        return groups(before + 1, len(self.probabilities) + 1)[1:]


def opposing_reach(tree: Tree, opposing: TreeStrategy) -> np.ndarray:
    """For each infoset of the other player, the chance that chance and `opposing` lead there."""
    nodes = tree.kind == 1 - opposing.player
    return np.bincount(tree.infoset[nodes], (tree.chance_reach() * opposing.reach())[nodes])


def from_mixes(game: Tree, player: int, mixes: Mapping[str, GivenMix]) -> TreeStrategy:
    infosets = game.infosets[player]
    places: list[int] = []
    given: list[Number] = []
    for name, mix in mixes.items():
        position = infosets.position(str(name))
        places += range(*infosets.first_action[position : position + 2])
        found = by_position(name, mix, infosets.actions[position])
        given += [found.get(move, 0) for move in range(len(infosets.actions[position]))]
    widths = np.diff(infosets.first_action)
    return TreeStrategy(game, player, uniform_except(np.repeat(widths, widths), places, given))
