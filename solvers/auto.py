"""Picks among the backends by the game's size and the target."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace

from nashcheck.games.public.game import PublicGame

from . import grow
from .cfr.run import CfrRun
from .interface import Answer, Problem
from .lp import glop, highs
from .lp.program import MAX_ROWS, LpError, solve_form
from .lp.support import SupportLp

# Up to this size, the whole LP is solved in less time than numba takes to load.
_SMALL_ROWS, _SMALL_TERMINALS = 5_000, 50_000
# Past this many rows, the trees of `grow` are far smaller than a public game's whole tree.
_GROW_ROWS = 200_000
# CFR reaches a gap of this share of the largest payoff sooner than any LP would end.
_CFR_ALONE = 1e-4
# CFR hands over to the LP at this gap, as such a share, or after this many iterations.
_ROUGH, _MOST_ROUGH_ITERATIONS = 5e-4, 5_000
# The first support holds the sequences that CFR plays with more than this chance.
_FIRST_THRESHOLD = 3e-3
# A support that holds more of the sequences than this saves too little to solve two LPs.
_MOST_SUPPORT = 0.5


def solve(
    problem: Problem, *, gap: float, time_limit: float, threads: int | None = None
) -> Iterator[Answer]:
    """The LP for small games, grow for large Liar's Dice, else CFR and the LP on its support."""
    game = problem.game
    rows = max(game.size.lp_rows, game.size.lp_columns)
    if rows <= _SMALL_ROWS and game.size.terminals <= _SMALL_TERMINALS:
        try:
            yield from _by("glop", [glop.solve(problem, gap=gap, time_limit=time_limit)])
        except (LpError, ImportError):
            yield from _by("highs", [highs.solve(problem, gap=gap, time_limit=time_limit)])
    elif isinstance(game, PublicGame) and rows > _GROW_ROWS:
        yield from _by("grow", grow.solve(problem, gap=gap, time_limit=time_limit))
    else:
        with CfrRun(problem, threads=threads) as cfr:
            if gap >= _CFR_ALONE * game.payoff_scale:
                yield from _by("cfr", cfr.answers(gap))
            else:
                yield from _cfr_then_lp(problem, cfr, gap)


def _cfr_then_lp(problem: Problem, cfr: CfrRun, gap: float) -> Iterator[Answer]:
    form = problem.sequence_form
    support_lp, threshold = SupportLp(form, glop.solve_program, problem.clock), _FIRST_THRESHOLD
    first_target = _ROUGH * problem.game.payoff_scale
    rough = yield from _by("cfr", cfr.answers(first_target, _MOST_ROUGH_ITERATIONS))
    while True:
        supports = support_lp.supports(rough.profile, threshold)
        kept = sum(int(support.sum()) for support in supports)
        if kept > _MOST_SUPPORT * sum(form.shape) or kept > MAX_ROWS or threshold < 1e-12:
            break
        answer = replace(support_lp.solve(supports), iterations=cfr.iterations)
        yield from _by("cfr, then glop on its support", [answer])
        if answer.optimal:
            return
        closer = max(gap, (rough.exploitability or 0) / 2)
        rough = yield from _by("cfr", cfr.answers(closer, until=2 * cfr.iterations))
        threshold /= 5
    if max(problem.game.size.lp_rows, problem.game.size.lp_columns) <= MAX_ROWS:
        yield from _by("glop", [solve_form(form, glop.solve_program, problem.clock)])
    else:
        yield from _by("cfr", cfr.answers(gap))


def _by(who: str, answers: Iterable[Answer]) -> Generator[Answer, None, Answer]:
    """Notes who found each answer, and returns the last."""
    for answer in answers:
        yield replace(answer, note="; ".join(filter(None, (f"by {who}", answer.note))))
    return answer
