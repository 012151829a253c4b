"""The finish: the LP on each one-sided tree, which are grown until their values meet."""

from collections.abc import Iterator
from concurrent.futures import Executor

from nashcheck.games.sequence_form import SequenceForm
from nashcheck.games.strategy import Profile

from .. import lp
from ..clock import Clock
from ..interface import Answer, Problem
from .one_sided import Forms, grown_forms, one_sided_forms


def lp_rounds(
    problem: Problem,
    profile: Profile,
    threshold: float,
    backend: lp.LpBackend,
    seconds: float,
    pool: Executor,
) -> Iterator[Profile]:
    """The two heroes after each round. The last pair is an equilibrium.

    Raises `GaveUp` when the seconds are spent, and `TooLargeError` past the memory limit.
    """
    budget, solve_program = Clock(seconds), lp.program_solver(backend)
    solved: dict[SequenceForm, Answer] = {}

    def solve(form: SequenceForm) -> Answer:
        return solved.get(form) or lp.solve_form(form, solve_program, Clock(budget.left))

    forms: Forms | None = one_sided_forms(problem, profile, threshold)
    while forms:
        solved = dict(zip(forms, list(pool.map(solve, forms)), strict=True))
        first, second = (solved[form].profile for form in forms)
        yield first[0], second[1]
        forms = grown_forms(problem, forms, (first, second))
