"""The `cfr` backend: its discount rules, and a kernel each for the public and the sequence form."""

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
    with CfrRun(problem, rule, threads) as run:
        yield from run.answers(gap)
