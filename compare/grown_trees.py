"""Cross-checks `grow` where no other backend holds the whole game: on the trees that it grew."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from nashcheck.games.strategy import Profile
from nashcheck.solvers.growing import cross_check
from nashcheck.solvers.interface import Answer, Problem
from nashcheck.solvers.registry import Solver


def on_grown_trees(solver: Solver, grown: Profile) -> Solver | None:
    """The backend as a solver of the trees alone, if it can be one."""
    if solver.family not in cross_check.MOST_SEQUENCES:
        return None
    function = partial(_solve, solver.family, grown)
    return replace(solver, name=f"{solver.family} on grown trees", function=function, options={})


def _solve(
    backend: str, grown: Profile, problem: Problem, *, gap: float, time_limit: float
) -> Iterator[Answer]:
    given = replace(problem, resume=grown)
    return cross_check.solve(given, gap=gap, time_limit=time_limit, backend=backend)
