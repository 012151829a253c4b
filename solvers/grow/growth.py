"""The two one-sided trees, solved and grown round by round, each on its own thread."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor

import numpy as np

from nashcheck.games.public import subtrees as trees
from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.strategy import PublicStrategy

from ..kernels.simd import LANES
from .arrays import view_of
from .layout import Snapshot
from .side import OneSidedTree
from .threshold import Threshold

_LEAST_ITERATIONS, _GROWTH_PER_ROUND = 10, 0.02
# A given profile counts as the work of so many iterations.
_RESUMED_ITERATIONS = 300
# A best response is followed as long as it gives up no more than this share of the gap.
_MARGIN = 0.3


class Growth:
    """Gaps and thresholds here are in units of the largest payoff."""

    def __init__(
        self,
        game: PublicGame,
        dtype: type,
        most_nodes: float,
        start: Sequence[PublicStrategy] | None = None,
        gap: float = 2.0,
    ) -> None:
        graph = game.graph
        views = [view_of(graph, player, game.payoff_scale, dtype) for player in (0, 1)]
        required = trees.required_edges(graph)
        root = np.array([-1])
        tree = trees.completed(graph, root, root, required, most_nodes)[0]
        self.dtype, self.most_nodes = dtype, most_nodes
        self.iterations, self._cheap_nodes = 0, max(graph.hand_count) <= LANES
        self._threshold = Threshold(gap)
        if start:
            tree = trees.joined([trees.support(each) for each in start], required)
            self.iterations = _RESUMED_ITERATIONS
        self.sides = [OneSidedTree(restricted, views, tree, required) for restricted in (0, 1)]
        if start:
            for side in self.sides:
                side.start_from(start, self.iterations, 4 * self._threshold.level)

    @property
    def nodes(self) -> int:
        return sum(len(side.layout.tree) for side in self.sides)

    def round(self, pool: Executor, gap: float, stop: Callable[[], bool]) -> Sequence[Snapshot]:
        """Solves both trees a little further, measures their strategies, and trades moves."""
        count = int(max(_LEAST_ITERATIONS, _GROWTH_PER_ROUND * self.iterations))
        threshold, sizes = self._threshold.level, [len(side.layout.tree) for side in self.sides]

        def solve(side: OneSidedTree) -> tuple[float, Snapshot]:
            # The smaller tree gets more iterations, so that both threads end together.
            value = side.iterate(int(count * min(2, max(sizes) / sizes[side.restricted])), stop)
            return value, side.survey(threshold, _MARGIN * gap)

        values, snapshots = zip(*pool.map(solve, self.sides), strict=True)
        self.iterations += count
        if stop():
            return snapshots
        self._threshold.lower(self.iterations, sum(s.conceded for s in snapshots), sum(values))
        offers = [side.offer(threshold) for side in self.sides]

        def reshape(side: OneSidedTree) -> None:
            # Where many moves are equally good, the restricted player can keep moving to new
            # nodes, at which the opponent has not yet been given any reply.
            if self._cheap_nodes or self._threshold.has_stalled:
                side.hold_all_replies(self.most_nodes / 2)
            side.reshape(offers[side.unrestricted], threshold, self.most_nodes / 2)

        list(pool.map(reshape, self.sides))
        return snapshots
