"""Proofs: two strategies in fractions whose best responses meet, which the referee then checks."""

from typing import Any

from nashcheck.games.errors import TooLargeError
from nashcheck.games.public.game import PublicGame
from nashcheck.games.referee import measure
from nashcheck.games.strategy import Profile

from .double_oracle.nearby import best_nearby
from .double_oracle.widening import Widening
from .exact.simplex import Simplex
from .exact_lp import GameProgram
from .interface import GaveUp, Problem
from .lp.program import LpError, checked_form

# Strategies with a smaller gap, as a share of the largest payoff, are optimal but for rounding.
_ROUNDING_GAP = 1e-9


def prove(problem: Problem, profile: Profile) -> Profile:
    """An exact equilibrium. `profile`, which need only be near one, says where to look."""
    try:
        if isinstance(problem.game, PublicGame):
            return _proof_nearby(problem, profile) or Widening(problem, profile).proof()
        form = checked_form(problem)
        program = GameProgram.of_form(form)
        simplex = Simplex(program.matrix, problem.clock)
        vertex = simplex.maximise(program.right_side, program.cost, program.kinds)
        return form.profile(*program.plans(vertex))
    except (GaveUp, TooLargeError) as stop:
        raise GaveUp(f"no proof: {stop}") from None


def _proof_nearby(problem: Problem, profile: Any) -> Profile | None:
    if measure(profile).gap > _ROUNDING_GAP * problem.game.payoff_scale:
        return None
    try:
        found = best_nearby(problem, profile, 0), best_nearby(problem, profile, 1)
    except LpError:
        return None
    return None if measure(found, exact=True).exact is None else found
