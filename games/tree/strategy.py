"""A strategy in a flattened tree: a probability for every action of every infoset."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..definition import Number
from ..strategy import GivenMix, Mix, Strategy, Turn, by_position, uniform_except
from ..support.arrays import groups

if TYPE_CHECKING:
    from .tree import Tree


@dataclass(eq=False)
class TreeStrategy(Strategy):
    game: "Tree"
    player: int
    probabilities: np.ndarray  # the actions of all the player's infosets, end to end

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
        turns = [
            Turn(names[i], names[i], reached=self._reach(i) > 1e-9)
            for i in np.unique(tree.infoset[nodes]).tolist()
        ]
        if hand is None:
            return turns
        named = [turn for turn in turns if turn.infoset == hand]
        return named or [turn for turn in turns if str(hand) in turn.infoset]

    def turns_after(self, infoset: str, hand: int | None, move: str) -> list[Turn]:
        infosets = self.game.infosets[self.player]
        position = infosets.position(infoset)
        number = infosets.first_action[position] + infosets.actions[position].index(move)
        return [Turn(infosets.names[i], infosets.names[i]) for i in self._following[number]]

    @cached_property
    def _move_before(self) -> np.ndarray:
        """For each infoset, the player's last move on the way to it, or -1."""
        tree, own = self.game, self.game.kind == self.player
        before = np.full(len(tree.infosets[self.player]), -1)
        before[tree.infoset[own]] = tree.last_moves(self.player)[own]
        return before

    @cached_property
    def _following(self) -> list[np.ndarray]:
        """For each move, the infosets at which the player moves next."""
        return groups(self._move_before + 1, len(self.probabilities) + 1)[1:]

    def _reach(self, position: int) -> float:
        """The chance that the player makes all own moves on the way to an infoset."""
        reach, first_action = 1.0, self.game.infosets[self.player].first_action
        while (move := self._move_before[position]) >= 0:
            reach *= float(self.probabilities[move])
            position = int(np.searchsorted(first_action, move, side="right")) - 1
        return reach


def from_mixes(game: "Tree", player: int, mixes: Mapping[str, GivenMix]) -> TreeStrategy:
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
