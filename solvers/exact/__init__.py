"""Proofs: two strategies in fractions whose best responses meet, which the referee then checks."""

from nashcheck.games.errors import TooLargeError
from nashcheck.games.public import PublicGame
from nashcheck.games.strategy import Profile

from .. import lp
from ..interface import GaveUp, Problem
from .program import GameProgram
from .simplex import Simplex
from .widening import Widening


def prove(problem: Problem, profile: Profile) -> Profile:
    """An exact equilibrium. `profile`, which need only be near one, says where to look."""
    try:
        if isinstance(problem.game, PublicGame):
            return Widening(problem, profile).proof()
        form = lp.checked_form(problem)
        program = GameProgram.of_form(form)
        simplex = Simplex(program.matrix, problem.clock)
        vertex = simplex.maximise(program.right_side, program.cost, program.kinds)
        return form.profile(*program.plans(vertex))
    except (GaveUp, TooLargeError) as stop:
        raise GaveUp(f"no proof: {stop}") from None
