"""Our own CFR."""

from collections.abc import Iterator

from .interface import Answer, Problem
from .regret.descent import Descent
from .regret.rules import RuleName


def solve(
    problem: Problem,
    *,
    gap: float,
    time_limit: float,
    rule: RuleName = "blend",
    threads: int | None = None,
) -> Iterator[Answer]:
    """Our own CFR, compiled with numba. Large games use all cores unless `threads` says less."""
    with Descent(problem, rule, threads) as descent:
        yield from descent.answers(gap)
