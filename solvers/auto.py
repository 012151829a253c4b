"""Picks a backend by the game's size and the target."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from nashcheck.games.game import Game

from .interface import Answer, Problem
from .registry import backend

# Up to here the LP answers before numba has loaded.
_SMALL_LP_ROWS = 5_000
_LARGE_LP_ROWS = 200_000
# CFR reaches this share of the largest payoff sooner than the LP ends.
_LOOSE_GAP = 1e-5


def choose(game: Game, gap: float) -> str:
    rows = max(game.size.lp_rows, game.size.lp_columns)
    if rows <= _SMALL_LP_ROWS:
        return "glop"
    if gap >= _LOOSE_GAP * game.payoff_scale or rows > _LARGE_LP_ROWS:
        return "cfr"
    return "glop"


def solve(problem: Problem, *, gap: float, time_limit: float) -> Iterator[Answer]:
    """Whichever backend should be fastest for the game's size and the target."""
    name = choose(problem.game, gap)
    answers = backend(name)(problem, gap=gap, time_limit=time_limit)
    for answer in answers if isinstance(answers, Iterable) else [answers]:
        yield replace(answer, note="; ".join(filter(None, (f"by {name}", answer.note))))
