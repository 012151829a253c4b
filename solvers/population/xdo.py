"""The extensive-form double oracle (McAleer and others, 2021).

The *restricted game* allows at each infoset the moves of all best responses so far. CFR+ solves it
to a threshold, the responses to that solution add their moves, and CFR+ starts again. The threshold
is halved whenever the whole game meets it too.

An iteration is one of CFR+, and the answer is the last restricted game's solution.
"""

from collections.abc import Iterator

import numpy as np

from ..interface import Answer, Problem
from ..iterative import answers
from ..iterative.nodes import nodes_of
from ..iterative.on_sequences import Payoffs, SequenceStepper
from ..run.state import Arrays, UnfitStateError, array_like

# As in the authors' code, the restricted gap is found after 1, 51, 101 ... iterations.
_CHECK_EVERY = 50


def solve(problem: Problem, *, gap: float, time_limit: float) -> Iterator[Answer]:
    """XDO: the double oracle over moves, with CFR+ on its restricted games."""
    yield from answers(Xdo(problem), gap)


class Xdo(SequenceStepper):
    kept = ("allowed", "solution", "threshold", "age", "x", "regrets", "sums")

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.nodes = nodes_of(self.form, problem)
        least, most = problem.game.payoff_range
        self.threshold = (most - least) or problem.game.payoff_scale
        self.solution = [own.uniform().plan for own in self.players]
        self.allowed = [np.zeros(count) for count in self.form.shape]  # 1 for an allowed move
        self._add_responses()
        self._restrict()

    def iterate(self, steps: range) -> None:
        for _ in steps:
            self._cfr_plus()
            if self.age % _CHECK_EVERY != 1:
                continue
            averages = [total / total[0] for total in self.sums]
            self.touch(2 * self.inner_nodes)
            if self.inner_payoffs.gap(self.inner_players, averages) > self.threshold:
                continue
            for plan, reached, average in zip(self.solution, self.reached, averages, strict=True):
                plan[reached], plan[~reached] = average, 0
            self._add_responses()
            if not all(map(np.array_equal, self.reached, self._reached())):
                self._restrict()

    def _cfr_plus(self) -> None:
        x = self.x
        self.age += 1
        self.touch(2 * self.inner_nodes)
        for p, own in enumerate(self.inner_players):
            self.sums[p] += self.age * x[p].plan
            gains = self.inner_payoffs.gains(p, x[1 - p].plan)
            x[p] = own.match_regrets(self.regrets[p], x[p].behaviour, gains)

    def _add_responses(self) -> None:
        gap = 0.0
        for p, own in enumerate(self.players):
            response = own.best_response(self.gains(p, self.solution[1 - p]))
            gap += response.value
            np.maximum(self.allowed[p], response.behaviour, out=self.allowed[p])
        if gap <= self.threshold:
            self.threshold /= 2

    def _reached(self) -> list[np.ndarray]:
        """The sequences whose moves are all allowed."""
        return [own.point(self.allowed[p]).plan > 0 for p, own in enumerate(self.players)]

    def _restrict(self) -> None:
        self.reached = self._reached()
        self.inner_players = [own.restricted(self.reached[p]) for p, own in enumerate(self.players)]
        self.inner_payoffs = Payoffs(self.form.A[self.reached[0]][:, self.reached[1]])
        with self.problem.clock.phase("check"):
            self.inner_nodes = self.nodes.count_within(self.reached)
        self.age = 0  # the iterations on this restricted game
        self.x = [own.uniform() for own in self.inner_players]
        self.regrets = [np.zeros(own.sequence_count) for own in self.inner_players]
        self.sums = [np.zeros(own.sequence_count) for own in self.inner_players]

    def plans(self) -> list[np.ndarray]:
        return self.solution

    def restore(self, saved: Arrays) -> None:
        for p, own in enumerate(self.players):
            self.allowed[p] = array_like(self.allowed[p], saved, f"allowed_{p}").copy()
            if not np.all(own.over_infoset(np.maximum, self.allowed[p]) == 1):
                raise UnfitStateError("an infoset of its restricted game has no move")
        self._restrict()
        super().restore(saved)
