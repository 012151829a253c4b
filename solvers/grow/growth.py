"""The two trees of one run, solved and grown round by round, each on its own thread.

Each player is restricted in one tree, and the answer is the two restricted players' strategies.
What those lack shows as the trees' values lying *apart*. The rest of the gap is for CFR to close,
and new moves would only set it back. So that share of the gap decides whether they get moves at
all, and whether the prices of moves fall.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import suppress

import numpy as np

from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.strategy import PublicStrategy
from nashcheck.support.errors import TooLargeError

from ..run.state import Arrays, UnfitStateError, saved_array
from . import saved_trees
from .rules import Rules
from .snapshot import Snapshot
from .tree import GrownTree

# A round has so many iterations, and this share of those so far.
_LEAST_ITERATIONS, _ROUND_SHARE = 12, 0.015
# The smaller tree gets up to so many times as many, so that both threads end together.
_MOST_EXTRA = 1.5
# Moves that are still being learnt keep the values apart by about this share of the gap.
_USUAL_APART = 0.4
# While the gap stands still, that share is taken of less and less of it, down to this much.
_LEAST_STANDING = 0.7
# The restricted players' sequences should grow by the excess, in each round. The price falls by
# this share of what they lack of that. Growth follows late, so a faster fall would overshoot.
_FALL = 0.5
# It does not fall while a tree promises more than so many gaps. Such gains are mostly those of
# bids that are not answered yet, and more of them would hide the true ones from the pricing.
_MOST_PROMISE = 8
# Nor does that of the dearest move fall below this share of the gap, where it holds nothing back.
_LEAST_PRICE = 1e-3
# Where memory is short it rises by this factor a round, so that the room goes to the best moves.
_RISE = 1.1
# No move is sold once the values lie within this share of the target, as CFR can do the rest.
_NEAR_ENOUGH = 0.6
# The first price is this much, over a power of the highest cost.
_FIRST_PRICE, _FIRST_PRICE_POWER = 0.15, 0.6
# A given profile counts as so many iterations over the square root of its gap, up to a limit.
_ITERATIONS_BY_GAP, _MOST_CREDITED = 50, 10_000
# Below this, gains are rounding.
_LEAST_UNIT = 1e-10


class Growth:
    """Gaps here are in units of the largest payoff."""

    def __init__(self, game: PublicGame, most_bytes: float) -> None:
        self._rules, self._most_bytes = Rules(game), most_bytes
        self.trees = self._new_trees()
        self.iterations = self.visited = 0  # the second counts public histories, pass by pass
        self._conceded = [math.inf, math.inf]
        self._apart = self._unit = 1.0
        self._highest_cost = self._rules.cost.max(initial=1)
        self.prices = np.full(2, _FIRST_PRICE / self._highest_cost**_FIRST_PRICE_POWER)  # by tree

    @property
    def gap(self) -> float:
        return min(2.0, max(sum(self._conceded), float(np.finfo(float).eps)))

    @property
    def round_size(self) -> int:
        return int(_LEAST_ITERATIONS + _ROUND_SHARE * self.iterations)

    def start_from(self, pool: Executor, profile: Sequence[PublicStrategy]) -> list[Snapshot]:
        """Goes on from two strategies, unless they leave no room to."""
        trees = self._new_trees()
        with suppress(TooLargeError):
            saved_trees.start_from(trees, profile)
            self.trees = trees
        snapshots = self._record(pool.map(GrownTree.survey, self.trees))
        self.iterations = int(min(_ITERATIONS_BY_GAP / math.sqrt(self.gap), _MOST_CREDITED))
        self._apart, self._unit = 0.0, max(self.gap, _LEAST_UNIT)
        self.prices = np.minimum(self.prices, [tree.price_paid for tree in self.trees])
        return snapshots

    def state(self) -> dict[str, np.ndarray]:
        arrays = {
            "counts": np.array([self.iterations, self.visited]),
            "figures": np.array([*self._conceded, self._apart, self._unit]),
            "prices": self.prices,
        }
        for tree in self.trees:
            arrays |= saved_trees.arrays_of(tree)
        return arrays

    def restore(self, saved: Arrays) -> list[Snapshot]:
        self.iterations, self.visited = saved_array(saved, "counts", np.int64, (2,)).tolist()
        figures = saved_array(saved, "figures", float, (4,))
        *self._conceded, self._apart, self._unit = figures.tolist()
        self.prices = saved_array(saved, "prices", float, (2,))
        is_finite = np.isfinite([*figures, *self.prices]).all()
        if not is_finite or min(self.iterations, self._unit, *self.prices) < 0:
            raise UnfitStateError("its figures are not those of any run")
        for tree in self.trees:
            saved_trees.restore(tree, saved)
        return [tree.survey() for tree in self.trees]

    def round(
        self,
        pool: Executor,
        stop: Callable[[], bool],
        most_iterations: float = math.inf,
        target: float = 0.0,
    ) -> list[Snapshot]:
        """Reshapes the trees, solves them a little further, and measures their strategies."""
        count = int(min(most_iterations, self.round_size))
        largest = max(tree.size for tree in self.trees)
        lacks_moves = self._apart > max(_USUAL_APART, _NEAR_ENOUGH * target / self._due_gap)

        def solve(tree: GrownTree) -> Snapshot:
            own_count = int(count * min(_MOST_EXTRA, largest / tree.size))
            tree.reshape(self.prices[tree.restricted] if lacks_moves else None, self._unit)
            return tree.solve(own_count, self._unit, stop)

        snapshots = self._record(pool.map(solve, self.trees))
        self.visited += sum(tree.visited for tree in self.trees)
        self.iterations += count
        # The thresholds fall even if the gap does not, so that they cannot be what holds it up.
        fallen = self._unit * self.iterations / (self.iterations + count)
        self._unit = max(min(self.gap, fallen), _LEAST_UNIT)
        before, self._apart = self._apart, sum(tree.value for tree in self.trees) / self._due_gap
        if any(tree.was_full for tree in self.trees):
            self.prices = np.minimum(self.prices * _RISE, _FIRST_PRICE)
        elif lacks_moves:
            self._lower_prices(min(before, self._apart, 1))  # one round may be a passing upset
        return snapshots

    @property
    def _due_gap(self) -> float:
        return max(self._unit, _LEAST_STANDING * self.gap)

    def _new_trees(self) -> list[GrownTree]:
        return [GrownTree(self._rules, player, self._most_bytes / 2) for player in (0, 1)]

    def _lower_prices(self, apart: float) -> None:
        # A hundred more, or the first few moves would seem a flood.
        held = 100 + sum(tree.kept for tree in self.trees)
        growth = sum(tree.added for tree in self.trees) / held
        lacking = apart - _USUAL_APART - growth
        may_fall = [tree.promise < _MOST_PROMISE * self._due_gap for tree in self.trees]
        lowered = self.prices * np.where(may_fall, math.exp(-_FALL * max(lacking, 0)), 1)
        self.prices = np.maximum(lowered, _LEAST_PRICE * self._unit / self._highest_cost)

    def _record(self, measured: Iterable[Snapshot]) -> list[Snapshot]:
        snapshots = list(measured)
        for each in snapshots:
            self._conceded[each.player] = min(self._conceded[each.player], each.conceded)
        return snapshots
