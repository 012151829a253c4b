"""A strategy in a flattened tree: a probability for every action of every infoset."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..definition import Number
from ..strategy import GivenMix, Mix, Strategy, by_position, uniform_except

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
