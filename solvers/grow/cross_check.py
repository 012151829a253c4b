"""Another backend's opinion of a game that only `grow` can hold, on the trees that it grew."""

from collections.abc import Iterator, Sequence
from typing import Any

from nashcheck.games.errors import TooLargeError
from nashcheck.games.sequence_form import SequenceForm
from nashcheck.games.strategy import PublicStrategy, Strategy

from ..cfr.run import CfrRun
from ..interface import Answer, Problem
from ..lp import program as lp
from .one_sided import one_sided_form

# The most sequences of both players in one tree that each backend solves in about a minute.
MOST_SEQUENCES = {"glop": 100_000, "cbc": 60_000, "highs": 100_000, "cfr": 2_000_000}

_FIRST_ITERATIONS = 32


def solve(
    grown: Sequence[PublicStrategy],
    backend: Any,
    problem: Problem,
    *,
    gap: float,
    time_limit: float,
) -> Iterator[Answer]:
    """Solves the two one-sided trees of `grown` afresh, taking only their moves from it.

    The claim is that the trees' values, as the backend finds them, are the bounds that the
    referee finds in the whole game.
    """
    most = MOST_SEQUENCES[backend]
    refusal = TooLargeError(
        f"a grown tree has more than {most:,} sequences, the limit of {backend}"
    )
    if max(strategy.probabilities.size for strategy in grown) > most:
        raise refusal
    with problem.clock.phase("build"):
        forms = [one_sided_form(problem, strategy) for strategy in grown]
    if max(sum(form.shape) for form in forms) > most:
        raise refusal
    if backend == "cfr":
        yield from _by_cfr(problem, forms)
        return
    first, second = (lp.solve_form(f, lp.program_solver(backend), problem.clock) for f in forms)
    assert first.claimed is not None
    assert second.claimed is not None
    profile = (first.profile[0], second.profile[1])
    yield Answer(profile, exploitability=(second.claimed - first.claimed) / 2)


def _by_cfr(problem: Problem, forms: Sequence[SequenceForm]) -> Iterator[Answer]:
    with CfrRun(problem, form=forms[0]) as first, CfrRun(problem, form=forms[1]) as second:
        until = _FIRST_ITERATIONS
        while True:
            x, y = (each.advance_to(until).average_profile() for each in (first, second))
            profile = (x[0], y[1])
            conceded = sum(map(_conceded, forms, profile))
            yield Answer(profile, exploitability=conceded / 2, iterations=first.iterations)
            until += until // 2


def _conceded(form: SequenceForm, hero: Strategy) -> float:
    """What the free player wins by a best response inside the tree."""
    plan = form.plan(hero)
    gains = form.A @ plan if hero.player else -(plan @ form.A)
    return float(form.players[1 - hero.player].best_values(gains)[0])
