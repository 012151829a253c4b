"""The lines of betting: a game's histories with the cards left out."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from nashcheck.support.arrays import ReadOnlyArrays, along_paths, breadth_first_levels, offsets
from nashcheck.support.numbers import Number

from ...definition import CHANCE, TERMINAL
from ..nodes import Fold, PublicDecision


@dataclass(frozen=True)
class NextCard:
    """A card is dealt, and the betting goes on from `state`."""

    state: Hashable


@dataclass(frozen=True)
class ShowHands:
    """After the last card, the stronger hand wins the stake."""

    stake: Number

    @property
    def amounts(self) -> tuple[Number, Number, Number]:
        """The first player's, with the weaker hand, an equal one, and the stronger."""
        return -self.stake, 0, self.stake


BettingNode = PublicDecision | NextCard | ShowHands | Fold


class Lines(ReadOnlyArrays):
    """Breadth first, as in a `PublicTree`, but a deal has one child for all its cards.

    A line's `street` is the number of cards dealt in it.
    """

    def __init__(self, first: Hashable, betting_node: Callable[[Hashable], BettingNode]) -> None:
        self.states, parent = [first], [-1]
        self.nodes: list[BettingNode] = []
        for line, state in enumerate(self.states):
            self.nodes.append(node := betting_node(state))
            self.states += (after := _following(node))
            parent += [line] * len(after)
        self.parent = np.array(parent)
        self.kind = np.array([_kind(node) for node in self.nodes], dtype=np.int8)
        self.child_count = np.bincount(self.parent[1:], minlength=len(parent))
        self.first_child = offsets(self.child_count, first=1)
        self.levels = breadth_first_levels(self.first_child)
        self.mover = np.insert(self.kind[self.parent[1:]], 0, TERMINAL)
        self.street = along_paths(np.add, self, (self.mover == CHANCE).astype(np.int64))
        self.make_read_only()

    def __len__(self) -> int:
        return len(self.nodes)

    def children(self, line: int) -> range:
        return range(self.first_child[line], self.first_child[line + 1])

    def on_street_from(self, line: int) -> list[int]:
        """This line and those that follow it before the next card, breadth first."""
        found = [line]
        for each in found:
            if self.kind[each] != CHANCE:
                found += self.children(each)
        return found


def _following(node: BettingNode) -> Sequence[Hashable]:
    if isinstance(node, PublicDecision):
        return list(node.moves.values())
    return [node.state] if isinstance(node, NextCard) else []


def _kind(node: BettingNode) -> int:
    if isinstance(node, PublicDecision):
        return node.player
    return CHANCE if isinstance(node, NextCard) else TERMINAL
