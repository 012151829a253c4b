"""Runs one player's walks, and finds them the room that they need."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .kernels.rules import Rules
from .kernels.tree import Tree
from .kernels.walks import walk_tree
from .kernels.workspace import KNOWN, Full, Side, doubled, workspace

# The transposition table has a slot for so many entries that the last search moved, up to a size
# past which misses of the cache cost what it saves.
_WORK_PER_SLOT, _MOST_SLOTS = 32, 1 << 22


class Walked(NamedTuple):
    """What a walk found. The arrays hold until the next one."""

    value: float  # what a best response wins, in units of the largest payoff
    steps: np.ndarray
    branches: np.ndarray
    leaves: np.ndarray
    work: int


class Walker:
    """`reserve` is told of the bytes that the walker is about to take, and may refuse them."""

    def __init__(
        self,
        rules: Rules,
        trees: tuple[Tree, Tree],
        player: int,
        depth: int,
        reserve: Callable[[int], None],
    ) -> None:
        self._rules, self._trees, self._player, self._reserve = rules, trees, player, reserve
        own = trees[player]
        self.space = workspace(own.views, own.listed.usual.copy(), depth)
        self._salts = itertools.count(1)

    def price(self, shares: list[np.ndarray]) -> Walked:
        """Best responses to the opponent's shares, from each infoset that the player's reach."""
        walked = self._walk(shares, pricing=True)
        slots = min(1 << (walked.work // _WORK_PER_SLOT).bit_length(), _MOST_SLOTS)
        if slots > len(self.space.known):
            self._reserve(slots * KNOWN.itemsize)
            self.space = self.space._replace(known=np.zeros(slots, KNOWN))
        return walked

    def list_leaves(self) -> Walked:
        every_active_move = [tree.active.astype(np.float64) for tree in self._trees]
        return self._walk(every_active_move, pricing=False)

    def _walk(self, shares: list[np.ndarray], pricing: bool) -> Walked:
        own, other = (
            Side(player, self._trees[player].views, self._trees[player].listed, shares[player])
            for player in (self._player, 1 - self._player)
        )
        while True:
            space = self.space
            space.turns.view(np.uint8).fill(0)
            space.tally["salt"] = next(self._salts) * 0x9E3779B97F4A7C15 % 2**64
            try:
                value = walk_tree(self._rules, own, other, space, pricing)
            except Full as full:
                self._reserve(4 * getattr(space, full.args[0]).nbytes)
                self.space = doubled(space, full.args[0])
            else:
                tally = space.tally[0]
                return Walked(
                    value,
                    space.steps[: tally["steps"]],
                    space.branches[: tally["branches"]],
                    space.leaves[: tally["leaves"]],
                    int(tally["work"]),
                )
