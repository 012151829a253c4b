"""Another backend's opinion of a game that only `grow` can hold, on the trees that it grew."""

from collections.abc import Iterator
from dataclasses import replace

from nashcheck.games.errors import InputError, TooLargeError
from nashcheck.games.names import unknown
from nashcheck.games.sequence_form import SequenceForm
from nashcheck.games.strategy import PublicStrategy, Strategy

from .. import cfr, lp
from ..interface import Answer, Problem
from .one_sided import Forms, one_sided_forms

# The most sequences of both players in one tree that each backend solves in about a minute.
MOST_SEQUENCES = {"glop": 100_000, "cbc": 60_000, "highs": 100_000, "cfr": 2_000_000}

_NOTE = "on the grown trees"


def solve(problem: Problem, *, gap: float, time_limit: float, backend: str) -> Iterator[Answer]:
    """Solves the two one-sided trees of `problem.resume` afresh, taking only their moves from it.

    The claim is that the trees' values, as the backend finds them, are the bounds that the
    referee finds in the whole game.
    """
    if backend not in MOST_SEQUENCES:
        raise InputError(unknown("backend for grown trees", backend, MOST_SEQUENCES))
    if not (problem.resume and isinstance(problem.resume[0], PublicStrategy)):
        raise TooLargeError("there are no grown trees to solve")
    most, hands = MOST_SEQUENCES[backend], min(problem.game.graph.hand_count)  # type: ignore[attr-defined]
    refusal = TooLargeError(
        f"a grown tree has more than {most:,} sequences, the limit of {backend}"
    )
    if max(len(strategy.probabilities) for strategy in problem.resume) * hands > most:
        raise refusal
    with problem.clock.phase("build"):
        forms = one_sided_forms(problem, problem.resume)
    if max(sum(form.shape) for form in forms) > most:
        raise refusal
    if backend == "cfr":
        yield from _by_cfr(problem, forms)
        return
    solve_program = lp.program_solver(backend)  # type: ignore[arg-type]
    first, second = (lp.solve_form(form, solve_program, problem.clock) for form in forms)
    assert first.claimed is not None
    assert second.claimed is not None
    profile = (first.profile[0], second.profile[1])
    yield Answer(profile, exploitability=(second.claimed - first.claimed) / 2, note=_NOTE)


def _by_cfr(problem: Problem, forms: Forms) -> Iterator[Answer]:
    runs = []
    for form in forms:
        part = replace(problem, resume=None)
        part.sequence_form = form
        runs.append(cfr.solve(part, gap=0, time_limit=problem.clock.left))
    for first, second in zip(*runs, strict=False):
        profile = (first.profile[0], second.profile[1])
        conceded = sum(map(_conceded, forms, profile))
        yield Answer(profile, exploitability=conceded / 2, iterations=first.iterations, note=_NOTE)


def _conceded(form: SequenceForm, hero: Strategy) -> float:
    """What the free player wins by a best response inside the tree."""
    plan = form.plan(hero)
    gains = form.A @ plan if hero.player else -(plan @ form.A)
    return float(form.players[1 - hero.player].best_values(gains)[0])
