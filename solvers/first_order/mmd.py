"""Magnetic mirror descent (Sokota and others, 2023), with the dilated entropy `psi` as its magnet.

Each step maximises `eta <gains, x> - eta alpha psi(x) - D(x, x_t)`. With a constant `alpha` it
tends to the quantal response equilibrium, at a linear rate if `eta <= alpha / L^2`.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from nashcheck.support.errors import InputError

from ..interface import Answer, Problem
from ..iterative import SequenceStepper, answers
from .step_size import check_steps

# Annealing reviews the run after this many times `1 / (eta alpha)` iterations. By then the
# regularised gap should be this share of the true one, or else of what it was at the last review.
_PATIENCE, _SOLVED, _PROGRESS = 0.5, 0.1, 0.9


def solve(
    problem: Problem,
    *,
    gap: float,
    time_limit: float,
    alpha: float | None = None,
    eta: float | None = None,
    step: float = 1.0,
) -> Iterator[Answer]:
    """Magnetic mirror descent. Unless `alpha` is given, it is annealed."""
    yield from answers(Mmd(problem, alpha, eta, step), gap)


def check_options(options: dict[str, Any]) -> None:
    check_steps("mmd", options)
    if options.get("alpha", 0) < 0:
        raise InputError(f"mmd: alpha must not be below 0, as {options['alpha']:g} is")
    if options.get("alpha") == 0 and "eta" not in options:
        raise InputError("mmd: with alpha=0 no step size is safe, so give eta too")


class Mmd(SequenceStepper):
    kept = ("x", "alpha", "eta", "next_review", "reviewed_gap")

    def __init__(
        self, problem: Problem, alpha: float | None, eta: float | None, step: float
    ) -> None:
        super().__init__(problem)
        coupling = self.coupling
        if alpha is None:
            self.eta = step * (eta or 1 / coupling)
            self.alpha = 1 / self.eta
        else:
            self.alpha, self.eta = alpha, step * (eta or alpha / coupling / coupling)
        self.next_review = 1.0 if alpha is None else math.inf  # an iteration
        self.reviewed_gap = math.inf  # the regularised one, at the last review
        self.x = [own.uniform() for own in self.players]

    def iterate(self, steps: range) -> None:
        x = self.x
        for t in steps:
            alpha, eta = self.alpha, self.eta
            g = [self.gains(p, x[1 - p].plan) for p in (0, 1)]
            if t >= self.next_review:
                self._anneal(t, g)
            for p, own in enumerate(self.players):
                # On the treeplex, the gradient of `psi` is the logarithm of the behaviour.
                x[p] = own.soft_response((np.log(x[p].behaviour) + eta * g[p]) / (1 + eta * alpha))
        self.note = f"alpha = {self.alpha:.4g} and eta = {self.eta:.4g}"

    def _anneal(self, t: int, g: list[np.ndarray]) -> None:
        """Halves `alpha` once the regularised game is nearly solved, and `eta` if play circles."""
        gap = regularised = 0.0
        for own, point, gains in zip(self.players, self.x, g, strict=True):
            psi = point.plan @ np.log(point.behaviour)
            gap += own.best_response(gains).value
            regularised += self.alpha * (own.soft_response(gains / self.alpha).value + psi)
        if regularised <= _SOLVED * gap:
            self.alpha, regularised = self.alpha / 2, math.inf
        elif regularised > _PROGRESS * self.reviewed_gap:
            self.eta /= 2
        self.next_review, self.reviewed_gap = t + _PATIENCE / (self.eta * self.alpha), regularised

    def plans(self) -> list[np.ndarray]:
        return [point.plan for point in self.x]
