"""Strategies that keep their guarantee and, within it, earn the most from mistakes.

The opponent they are made for responds best, except that at each decision, with the chance
`TREMBLE`, they move at random. One LP finds the best strategy against them. Where the game is too
large for that, replies to mistakes are found by CFR and grafted on wherever that is safe.
"""

import numpy as np

from nashcheck.games.arrays import offsets
from nashcheck.games.dominance import dominance
from nashcheck.games.errors import TooLargeError
from nashcheck.games.facing import Facing, facing, trembling_values
from nashcheck.games.public import PublicGame
from nashcheck.games.referee import measure
from nashcheck.games.sequence_form import Treeplex
from nashcheck.games.strategy import Profile, Strategy

from ..interface import GaveUp, Problem
from .punish_graft import grafted_plan, widened
from .punish_lp import best_safe_plan
from .trembling import trembling

# A public game is grafted if its LP has more rows than this, or than the time left allows.
MAX_LP_ROWS = 40_000
_LP_ROWS_PER_SECOND = 700
# The share of the unused gap that each player may spend. The rest covers the LP's tolerance.
_SHARE_OF_SLACK = 0.45
_BYTES_PER_SEQUENCE = 400


def punish(problem: Problem, profile: Profile, gap: float) -> Profile:
    """A profile within `gap`, from one that is. Raises `GaveUp` if that cannot be had."""
    with problem.clock.phase("check"):
        unused = gap - measure(profile).gap
    if unused <= 0:
        raise GaveUp("punishing mistakes needs a target gap above the rounding error of floats")
    size, slack = problem.game.size, _SHARE_OF_SLACK * unused
    most_rows = min(MAX_LP_ROWS, _LP_ROWS_PER_SECOND * problem.clock.left)
    grafting = isinstance(problem.game, PublicGame) and size.lp_rows > most_rows
    try:
        first, second = (
            _punishing(problem, profile[hero], profile[1 - hero], slack, grafting)
            for hero in (0, 1)
        )
    except TooLargeError as error:
        raise GaveUp(f"too large to refine: {error}") from None
    return first, second


def _punishing(
    problem: Problem, strategy: Strategy, opposing: Strategy, slack: float, grafting: bool
) -> Strategy:
    view = (
        widened(strategy, opposing) if grafting else Facing(problem.sequence_form, strategy.player)
    )
    problem.require_memory(sum(view.form.shape) * _BYTES_PER_SEQUENCE, "punishing mistakes")
    old, opponent = view.own.plan(view.behaviour(strategy)), view.behaviour(opposing)
    floor = _guarantee(view, old) - slack
    if grafting:
        plan = grafted_plan(view, old, opponent, slack, problem.clock)
    else:
        plan = best_safe_plan(view, floor, problem.clock)
    plan = view.own.plan(view.own.behaviour(plan))
    if (missing := floor - _guarantee(view, plan)) > 0:
        # The guarantee is concave, so this much of the old plan restores it.
        plan += (old - plan) * missing / (missing + slack)
    # Where the plan's own moves never lead, any move is safe.
    unreached = np.append(False, np.repeat(plan[view.own.parent] == 0, view.own.widths))
    gains = view.gains(view.hero, view.other.plan(trembling(view.other, opponent)))
    behaviour = np.where(unreached, _best_moves(view.own, gains), view.own.behaviour(plan))
    # Several mistakes deep, the weights sink under any solver's tolerance.
    behaviour = np.bincount(dominance(view.form, view.hero).better, behaviour, len(behaviour))
    refined = view.form.strategy(view.hero, behaviour)
    if grafting:
        pruned = facing(refined)
        return pruned.form.strategy(view.hero, pruned.behaviour(refined))
    return refined


def _guarantee(view: Facing, plan: np.ndarray) -> float:
    return float(trembling_values(view.other, view.gains(1 - view.hero, plan), tremble=0)[0])


def _best_moves(treeplex: Treeplex, gains: np.ndarray) -> np.ndarray:
    """The behaviour that shares each infoset evenly among its best moves."""
    values = treeplex.best_values(gains)
    if not len(treeplex.parent):
        return np.ones(1)
    best = np.maximum.reduceat(values[1:], offsets(treeplex.widths)[:-1])
    return treeplex.behaviour(np.append(1.0, values[1:] == np.repeat(best, treeplex.widths)))
