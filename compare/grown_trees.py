"""Cross-checks `grow` where no other backend holds the whole game: on the trees that it grew."""

from dataclasses import replace
from functools import partial
from typing import Any

from nashcheck.solvers.grow import cross_check
from nashcheck.solvers.registry import Solver


def on_grown_trees(solver: Solver, grown: Any) -> Solver | None:
    """The backend as a solver of the trees alone, if it can be one."""
    if solver.family not in cross_check.MOST_SEQUENCES:
        return None
    function = partial(cross_check.solve, grown, solver.family)
    return replace(solver, name=f"{solver.family} on grown trees", function=function, options={})
