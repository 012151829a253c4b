"""The excessive gap technique (Nesterov, 2005), as Kroer, Farina and Sandholm run it (2018).

Player `p`'s best response is smoothed by `mu[p]` times the dilated entropy. While the two smoothed
values add to at most 0, which is the *excessive gap condition*, the true gap is at most the sum of
`mu[p]` times the entropy's range. Each step shrinks the larger `mu` by a share `tau`, and `tau` is
halved whenever the condition would break.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from nashcheck.games.sequence_form.treeplex import Point

from ..interface import Answer, Problem
from ..iterative import SequenceStepper, answers
from .step_size import check_steps

# As a share of the largest payoff. Less smoothing than this is lost in rounding.
_LEAST_MU = 1e-15

check_options = partial(check_steps, "egt")


def solve(
    problem: Problem, *, gap: float, time_limit: float, step: float = 1.0
) -> Iterator[Answer]:
    """The excessive gap technique with the dilated entropy, and aggressive step sizes."""
    yield from answers(Egt(problem, step), gap)


class Iterate(NamedTuple):
    """Each has a part for each player."""

    plans: list[np.ndarray]
    gains: list[np.ndarray]  # against the other's plan
    mu: np.ndarray


class Egt(SequenceStepper):
    kept = ("now", "tau")

    def __init__(self, problem: Problem, step: float) -> None:
        super().__init__(problem)
        least, most = problem.game.payoff_range
        # The condition provably holds from this `mu` up, so beyond it only rounding can break it.
        self.safe_mu = max((most - least) / 2, self.coupling)
        self.least_mu = _LEAST_MU * problem.game.payoff_scale
        self.centres = [own.soft_response(np.zeros(own.sequence_count)) for own in self.players]
        self.tau = 0.5
        mu = self.coupling / step
        self.now = self._start(mu)
        while mu < self.safe_mu and self.excess(self.now) > 0:
            mu *= 2
            self.now = self._start(mu)
        self.note = f"the first mu = {mu:.4g}"

    def iterate(self, steps: range) -> None:
        for _ in steps:
            mu = self.now.mu
            p, tau = int(mu.argmax()), self.tau
            safe = np.prod(mu / self.safe_mu)
            following = self._shrunk(p, tau)
            while tau**2 / (1 - tau) > safe and self.excess(following) > 0:
                tau /= 2
                following = self._shrunk(p, tau)
            self.now, self.tau = following, tau

    def excess(self, at: Iterate) -> float:
        """The sum of the smoothed values, with the entropy counted from its greatest."""
        return sum(at.mu[p] * (self._smoothed(at, p).value - self.centres[p].value) for p in (0, 1))

    def _smoothed(self, at: Iterate, p: int) -> Point:
        return self.players[p].soft_response(at.gains[p] / at.mu[p])

    def _start(self, mu: float) -> Iterate:
        y = self.players[1].soft_response(self.gains(1, self.centres[0].plan) / mu).plan
        against_y = self.gains(0, y)
        x = self.players[0].prox(self.centres[0].behaviour, against_y / mu).plan
        return Iterate([x, y], [against_y, self.gains(1, x)], np.array([mu, mu]))

    def _shrunk(self, p: int, tau: float) -> Iterate:
        """Nesterov's step. Gains are linear in the plan, so a blend's gains need no pass."""
        now, q = self.now, 1 - p

        def blend(old: np.ndarray, new: np.ndarray) -> np.ndarray:
            return (1 - tau) * old + tau * new

        plans, gains, mu = list(now.plans), list(now.gains), now.mu.copy()
        mu[p] = max((1 - tau) * mu[p], self.least_mu)
        response = self._smoothed(now, p)
        against_blend = blend(now.gains[q], self.gains(q, response.plan))
        reply = self.players[q].soft_response(against_blend / mu[q]).plan
        against_reply = self.gains(p, reply)
        moved = self.players[p].prox(response.behaviour, tau / mu[p] * against_reply).plan
        plans[p], gains[q] = blend(plans[p], moved), blend(gains[q], self.gains(q, moved))
        plans[q], gains[p] = blend(plans[q], reply), blend(gains[p], against_reply)
        return Iterate(plans, gains, mu)

    def plans(self) -> list[np.ndarray]:
        return self.now.plans
