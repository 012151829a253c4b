"""`grow` on a state game as a stepper: rounds of CFR and pricing, and the LP where they stall."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self, cast

import numpy as np

from nashcheck.games.state.graph import StateGraph
from nashcheck.support.per_object import PerObject

from ...interface import GaveUp, Problem, check_time
from ...iterative import Checks, Stepper
from ...lp.program import LpError, program_solver
from ...run.clock import Clock
from ...run.state import Arrays, UnfitStateError, array_like
from .grown import Best, GrownGame, Pausing, Snapshot, finished
from .kernels.tree import Listed, Tree, restored
from .polishing import ROUNDING_GAP, lp_rounds
from .regrets import Regrets
from .warm_up import warm_up

# Gaps here are in units of the largest payoff.
# CFR gets about as long as the last pricing took: so many of its steps for each entry moved there.
_STEPS_PER_ENTRY, _STEPS_PER_VARIABLE = 30, 8
# Each round that adds no move lengthens the next, so that the average covers ever more iterations.
_FIRST_ITERATIONS, _LENGTHENING = 16, 1.1
_STEPS_BETWEEN_PAUSES = 50_000_000
# A strategy leaves out the moves that are rarer than this share of the gap.
_LEAST_MOVE = 1 / 8
# The LP is tried below this gap, once the work has grown by this factor without halving it.
_POLISH_BELOW, _STALLED = 1e-4, 1.5
# It may take as long as the run has, and at least so many seconds.
_LEAST_SECONDS = 10.0
# An LP that no response can add to is optimal, if it leaves no more than its own tolerance.
_LP_TOLERANCE = 1e-8
# What the kernels' copy of the rules takes, for each state and each image of a view's move.
_STATE_BYTES, _MOVE_BYTES = 24, 24
_STATE_VERSION = 1


def _new_grown_game(problem: Problem) -> GrownGame:
    game = cast(StateGraph, problem.game)
    moves = sum(int(views.first_action[-1]) for views in game.views) * (1 + len(game.symmetries))
    needed = game.child.nbytes + _STATE_BYTES * len(game.kind) + _MOVE_BYTES * moves
    problem.require_memory(needed, f"growing {game.name}")
    with problem.clock.phase("setup"):
        warm_up()
    with problem.clock.phase("build"):
        return GrownGame(game, problem.memory_limit)


# A proof goes on with the game that the run has grown.
_grown_game = PerObject(_new_grown_game)


class GrowStates(Stepper):
    """Use it in a `with` block. `backend` solves the LPs; with None there are none."""

    # Each round finds its own gap, and the referee's search costs as much as a few rounds.
    checks = Checks(free=True, answer_share=1 / 8, spare_seconds=-0.01)

    def __init__(self, problem: Problem, backend: str | None, threads: int | None) -> None:
        super().__init__(problem)
        self.grown = _grown_game(problem)
        if threads:
            self.grown.threads = min(threads, self.grown.threads)
        self._backend = None if problem.budget else backend  # a budget counts CFR alone
        self._clock, self._best, self._regrets = problem.clock, Best(self.grown), Regrets()
        self._halved_to, self._halved_at = math.inf, 0  # a gap, and the work by then
        self._pricing_work = self._cfr_work = 0
        self._least_iterations = _FIRST_ITERATIONS
        self._next_polishing, self._most = 0.0, math.inf
        self._work = self._rounds()
        self.interruptible = True  # until there is a first answer, and during the LP

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._work.close()

    def advance(self, most: float) -> None:
        """Up to the next pause, once there are strategies to answer with."""
        self._most = most
        try:
            next(self._work)
            while self._best.gap == math.inf:
                check_time(self._clock)
                next(self._work)
        except MemoryError:
            self.interruptible = True  # the best strategies are whole, and are still to be given
            raise

    def iterate(self, steps: range) -> None:
        self._regrets.iterate(len(steps))

    def profile(self) -> Any:
        return self._best.profile()

    def gap(self) -> float:
        return self._best.gap * self.grown.game.payoff_scale

    @property
    def nodes_touched(self) -> int:
        """The states that the walks moved, and the leaves and moves that CFR passed."""
        return self.grown.work + self._cfr_work

    def _rounds(self) -> Pausing[None]:
        yield from self.grown.rebuild()
        while True:
            yield from self._cfr_round()
            self.optimal = self._best.gap <= ROUNDING_GAP
            self.interruptible = False
            yield
            if not (yield from self.grown.grow()):
                self._least_iterations = int(_LENGTHENING * self._least_iterations)
            if self._polishing_is_due():
                self.interruptible = True
                yield
                yield from self._polish()
                self.interruptible = False
                yield

    def _cfr_round(self) -> Pausing[None]:
        grown, form = self.grown, self.grown.form
        steps = form.A.nnz + _STEPS_PER_VARIABLE * sum(form.shape)
        count = max(_STEPS_PER_ENTRY * self._pricing_work // steps, self._least_iterations)
        count = int(min(count, self._most))
        self._regrets.start_round(form)
        for done in range(0, count, at_once := 1 + _STEPS_BETWEEN_PAUSES // steps):
            if done:
                yield
            self.iterate(range(done, min(done + at_once, count)))
        least, before = _LEAST_MOVE * min(self._best.gap, 2), grown.work
        weights = [self._regrets.weights(player, least) for player in (0, 1)]
        self._best.consider((yield from grown.price(weights)))
        grown.closest = min(grown.closest, self._best.gap)
        self._pricing_work = grown.work - before
        self._cfr_work += count * (2 * form.A.nnz + sum(form.shape))
        self.iterations += count
        if self._best.gap <= self._halved_to / 2:
            self._halved_to, self._halved_at = self._best.gap, self.nodes_touched

    def _polishing_is_due(self) -> bool:
        if self._backend is None or self._clock.used < self._next_polishing:
            return False
        stalled = self.nodes_touched > _STALLED * self._halved_at
        return stalled and self._best.gap < _POLISH_BELOW

    def _polish(self) -> Iterator[None]:
        assert self._backend is not None
        budget = Clock(min(max(self._clock.used, _LEAST_SECONDS), self._clock.left))
        try:
            for _ in lp_rounds(self.grown, self._best, program_solver(self._backend), budget):
                yield
            self.optimal = self._best.gap <= _LP_TOLERANCE
        except (GaveUp, LpError, ImportError):
            pass
        self._next_polishing = 2 * self._clock.used

    @property
    def signature(self) -> str:
        symmetries = self.grown.trees[0].views.view_image.shape[1]
        budget = "a budget" if self.problem.budget else "no budget"
        return f"grow {_STATE_VERSION} on states, {symmetries} symmetries, {budget}"

    def state(self) -> Arrays:
        counts = (self.grown.work, self._cfr_work, self._pricing_work, self._least_iterations)
        arrays = {
            "work": np.array(counts, np.int64),
            "conceded": np.array([snapshot.conceded for snapshot in self._best.snapshots]),
        }
        for p, (tree, table) in enumerate(zip(self.grown.trees, self._regrets.tables, strict=True)):
            arrays[f"parents{p}"] = tree.infosets["parent"].copy()
            arrays[f"views{p}"] = tree.infosets["seen"].copy()
            arrays[f"active{p}"] = tree.active.view(np.uint8)
            arrays[f"usual{p}"] = tree.listed.usual
            arrays[f"tables{p}"], arrays[f"best{p}"] = table.ravel(), self._best.snapshots[p].shares
        return arrays

    def restore(self, saved: Arrays) -> None:
        own = self.state()
        counts = array_like(own["work"], saved, "work").tolist()
        conceded = array_like(own["conceded"], saved, "conceded").tolist()
        try:
            tables = [saved[f"tables{p}"].astype(np.float64).reshape(-1, 3) for p in (0, 1)]
            best = [Snapshot(saved[f"best{p}"].astype(np.float64), conceded[p]) for p in (0, 1)]
            trees = [_saved_tree(tree, p, saved) for p, tree in enumerate(self.grown.trees)]
        except (KeyError, ValueError) as fault:
            raise UnfitStateError(str(fault)) from None
        for tree, listed in zip(self.grown.trees, trees, strict=True):
            tree.listed = listed
        self._regrets.restore(tables)
        self._best.consider(best)
        self.grown.work, self._cfr_work, self._pricing_work, self._least_iterations = counts
        self.grown.closest, self.interruptible = self._best.gap, False


def _saved_tree(tree: Tree, player: int, saved: Arrays) -> Listed:
    parents, seen = (saved[f"{name}{player}"].astype(np.int64) for name in ("parents", "views"))
    usual = array_like(tree.listed.usual, saved, f"usual{player}")
    return restored(tree.views, parents, seen, saved[f"active{player}"] != 0, usual)


def grown_enough(problem: Problem) -> GrownGame:
    """The run's grown game, once CFR has found nearly all the moves that an LP will need."""
    with GrowStates(problem, None, None) as stepper:
        if (saved := problem.handover.saved) and saved.signature == stepper.signature:
            with suppress(UnfitStateError):
                stepper.restore(saved.arrays)
                stepper.iterations = saved.iterations
        while stepper.grown.closest > _POLISH_BELOW:
            check_time(problem.clock)
            stepper.advance(math.inf)
    finished(stepper.grown.rebuild(), problem.clock)
    return stepper.grown
