"""Our own CFR."""

from collections.abc import Iterator

from ..interface import Answer, Problem
from .rules import RuleName
from .run import CfrRun


def solve(
    problem: Problem,
    *,
    gap: float,
    time_limit: float,
    rule: RuleName = "blend",
    threads: int | None = None,
) -> Iterator[Answer]:
    """Our own CFR, compiled with numba. Large games use all cores unless `threads` says less."""
    with CfrRun(problem, rule, threads) as descent:
        yield from descent.answers(gap)
