"""Equilibria that also do well after the opponent's mistakes."""

from nashcheck.games.strategy import Profile

from ..interface import Problem
from ..run.settings import Refinement


def refine(problem: Problem, profile: Profile, kind: Refinement, gap: float) -> Profile:
    """New strategies of that kind. Raises `GaveUp` where they cannot be had."""
    if kind == "punish":
        from .punish import punish

        return punish(problem, profile, gap)
    from .quasi_perfect import quasi_perfect

    return quasi_perfect(problem)
