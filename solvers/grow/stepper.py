"""`grow` as a stepper: rounds of CFR on trees that grow, and polishing where CFR is too slow."""

import math
import threading
from functools import partial
from typing import Self

import psutil

from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.strategy import as_public
from nashcheck.games.strategy import Profile

from ..double_oracle.centres import Centres, thread_for_each_player
from ..interface import Problem
from ..iterative import Checks, Stepper
from ..kernels.warm_up import WarmUpGame
from ..run.state import Arrays
from .growth import Growth
from .polishing import Polishing
from .progress import Progress
from .snapshot import Snapshot

# Polishing needs a centre with no more than this gap, as a share of the largest payoff.
_POLISH_BELOW = 5e-4
# It takes several times as long as CFR took to get there. So it starts only if CFR would have to
# double its iterations more than so many times.
_MOST_DOUBLINGS = 3
# New moves widen the gap until they are learnt, so a time limit's last few rounds take none.
_LAST_ROUNDS = 5


class Grow(Stepper):
    """Use it in a `with` block. Without a saved state, it resumes from the saved strategies.

    `backend` solves the LPs of the polishing. With None there is no polishing.
    """

    # Each round finds its own gap, and an answer takes long to build.
    checks = Checks(free=True, answer_share=1 / 16, spare_seconds=-0.01)
    interruptible = True

    def __init__(
        self, problem: Problem, game: PublicGame, backend: str | None, threads: int | None = None
    ) -> None:
        super().__init__(problem)
        self._game, self._clock = game, problem.clock
        self._backend = None if problem.iterations else backend  # a budget counts CFR alone
        self._best, self._progress = Centres(game), Progress()
        self._pool = thread_for_each_player(threads)
        self._ended = threading.Event()
        self._polishing: Polishing | None = None
        self._next_polishing = 0.0  # by the clock
        self._round_seconds = 0.0
        with self._clock.phase("setup"):
            self._compile_kernels()
        with self._clock.phase("build"):
            self._growth = Growth(game, self._bytes_for_trees())
            if problem.resume:
                self._consider(self._growth.start_from(self._pool, as_public(problem.resume)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._end()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def advance(self, most: float) -> None:
        """One round, of CFR or of polishing."""
        try:
            if not self._polish():
                count = int(min(most, self._growth.round_size))
                self.iterate(range(self.iterations + 1, self.iterations + count + 1))
                self.iterations += count
        except BaseException:
            self._end()  # the threads leave the cores to the last answer
            raise

    def iterate(self, steps: range) -> None:
        started = self._clock.used
        target = math.inf if self._is_near_its_end() else self.target / self._game.payoff_scale
        self._consider(self._growth.round(self._pool, self._must_stop, len(steps), target))
        self._round_seconds = self._clock.used - started
        self._progress.note(self._growth.iterations, self._growth.gap * self._game.payoff_scale)

    def profile(self) -> Profile:
        return self._best.profile

    def gap(self) -> float:
        return self._best.gap

    def state(self) -> Arrays:
        return self._growth.state()

    def restore(self, saved: Arrays) -> None:
        self._consider(self._growth.restore(saved))

    @property
    def signature(self) -> str:
        """Any run can go on from the trees, whatever its options, seed, target and budget."""
        return "grow 4"

    @property
    def nodes_touched(self) -> int:
        """A pass counts the grown tree's share of the whole one. Polishing is not counted."""
        return self._growth.visited * self._game.size.nodes // sum(self._game.graph.history_count)

    def _must_stop(self) -> bool:
        return self._ended.is_set() or self._clock.is_running_out

    def _is_near_its_end(self) -> bool:
        """Under a budget of iterations, the clock has no say in the result."""
        left = self._clock.left - self._clock.reserved
        return not self.problem.iterations and left < _LAST_ROUNDS * self._round_seconds

    def _compile_kernels(self) -> None:
        growth = Growth(WarmUpGame(), math.inf)
        for _ in range(2):  # the first round reshapes nothing
            growth.round(self._pool, self._ended.is_set, 1)

    def _bytes_for_trees(self) -> float:
        graph, used = self._game.graph, psutil.Process().memory_info().rss
        if graph.deal.has_blockers:
            # Each ending is then held hand against hand, for both players, and once more meanwhile.
            used += 32 * len(graph.payoffs) * math.prod(graph.hand_count)
            self.problem.require_memory(used, "the table of payoffs")
        return self.problem.memory_limit - used

    def _consider(self, snapshots: list[Snapshot]) -> None:
        for each in snapshots:
            conceded = each.conceded * self._game.payoff_scale
            self._best.consider(each.player, partial(each.strategy, self._game), conceded)

    def _polishing_is_due(self) -> bool:
        if self._backend is None or self._clock.used < self._next_polishing:
            return False
        is_near = self._best.gap < _POLISH_BELOW * self._game.payoff_scale
        return is_near and self._progress.doublings_to(self.target) > _MOST_DOUBLINGS

    def _new_polishing(self) -> Polishing:
        assert self._backend is not None
        centres = Centres.of(self._best.profile, self._best.conceded)
        return Polishing(self.problem, centres, self._backend, self._pool)

    def _polish(self) -> bool:
        """Returns whether that took this turn."""
        if self._polishing is None and self._polishing_is_due():
            self._polishing = self._new_polishing()
        if (polishing := self._polishing) is None:
            return False
        took_turn = polishing.advance(self._best)
        self.optimal = polishing.is_optimal
        if polishing.has_given_up:
            self._polishing, self._next_polishing = None, 2 * self._clock.used
        return took_turn

    def _end(self) -> None:
        self._ended.set()
        if self._polishing:
            self._polishing.stop()
