"""What a policy guarantees, whether that is the game's value, and where it loses."""

import math
from dataclasses import replace
from decimal import ROUND_FLOOR, Context
from fractions import Fraction
from typing import Any

from nashcheck.games.analysis.action_values import ActionValues
from nashcheck.games.errors import PolicyError
from nashcheck.games.game import Game
from nashcheck.games.policy import Policy, load_policy
from nashcheck.games.referee import Bounds, guarantee, rounding_error
from nashcheck.games.strategy import Strategy
from nashcheck.games.support.numbers import float_above, float_below
from nashcheck.solvers import Solution
from nashcheck.solvers.claims import bounds_of
from nashcheck.solvers.run.record import Run

from ..document.digits import gap_text
from .reference import Reference, ending
from .result import Opponent, StrategyReport, Verdict, Verification, Weakness

_MOST_WEAKNESSES = 5
# The time limit of a run that only looks for weaknesses, once the verdict is known.
_ADVICE_SECONDS = 10.0
# Even a policy that holds is searched for weaknesses, if its gap is over this share of the payoffs.
_NOTABLE_GAP = 1e-3
# Our solution is near enough once its gap is this share of the policy's shortfall.
_NEAR_ENOUGH = 0.05
# Losses under this share of the payoffs are not worth a line.
_NOISE = 1e-10


def verify_policy(source: Any, reference: Reference) -> Verification:
    game, settings = reference.game, reference.settings
    policy = _policy_of(game, source, settings.max_nodes)
    judge = _judge_both if len(policy.strategies) == 2 else _judge_one
    found, secured, solution = judge(policy.strategies, reference)
    reports = tuple(
        StrategyReport(
            strategy.player,
            bound,
            missing,
            "default" if sparse else "uniform",
            _weaknesses(strategy, bound, solution) if solution else (),
        )
        for strategy, bound, missing, sparse in zip(
            policy.strategies, secured, policy.missing, policy.sparse, strict=True
        )
    )
    notes = (*game.notes, *policy.notes, *settings.warnings(game))
    return replace(found, strategies=reports, notes=notes)


def _policy_of(game: Game, source: Any, max_nodes: int) -> Policy:
    if not isinstance(source, Solution):
        return load_policy(game, source, max_nodes)
    if source.game.fingerprint != game.fingerprint:
        raise PolicyError(f"that is a solution of {source.game.name}, not of {game.name}")
    return Policy(source.strategies, (0, 0), (False, False))


_Judged = tuple[Verification, list[float], Solution | None]


def _judge_both(strategies: tuple[Strategy, ...], reference: Reference) -> _Judged:
    game, target = reference.game, reference.settings.gap
    bounds = bounds_of((strategies[0], strategies[1]), target)
    verdict = _verdict(bounds.gap - 4 * bounds.rounding, bounds.gap, target)
    gap = f"the policy's gap is {gap_text(bounds.gap)}"
    reason = {
        "holds": f"{gap}, within the target of {target:g}.",
        "refuted": f"{gap}, above the target of {target:g}.",
        "inconclusive": f"{gap}, and floats cannot tell it from the target of {target:g}.",
    }[verdict]
    solution = None
    if verdict == "refuted" or bounds.gap > _NOTABLE_GAP * game.payoff_scale:
        solution = reference.solve(
            lambda run: (run.gap or 0) <= _NEAR_ENOUGH * bounds.gap,
            keep_profile=True,
            gap=min(target or 1, bounds.gap) * _NEAR_ENOUGH,
            time_limit=min(reference.settings.time_limit or _ADVICE_SECONDS, _ADVICE_SECONDS),
        )
    return _verification(game, verdict, reason, bounds), [bounds.lower, bounds.upper], solution


def _judge_one(strategies: tuple[Strategy, ...], reference: Reference) -> _Judged:
    """The strategy is paired with our own for the other player, which bounds its shortfall."""
    (strategy,), game, target = strategies, reference.game, reference.settings.gap
    player, secured = strategy.player, float(guarantee(strategy))
    doubt = 2 * rounding_error(strategy)

    def settles(run: Run) -> bool:
        least, most = _shortfall(player, secured, run)
        return most <= target or (least - doubt > target and most - least <= _NEAR_ENOUGH * least)

    # Where the target is finer than floats can measure, only a proof can meet it.
    fine = target < 100 * doubt
    solution = reference.solve(settles, keep_profile=True, gap=target / 10, exact=fine)
    run, whose = solution.run, f"player {player + 1}'s strategy"
    if run.lower is None or run.upper is None:
        reason = f"the game's value is not known, to hold {whose} against ({ending(run)})."
        lower, upper = (secured, None) if player == 0 else (None, secured)
        return Verification(game.name, "inconclusive", reason, lower, upper), [secured], solution
    if run.exact is not None:
        exactly = Fraction(guarantee(strategy, exact=True))
        pair = (exactly, run.exact) if player == 0 else (run.exact, exactly)
        bounds = Bounds(float_below(pair[0]), float_above(pair[1]), secured, fractions=pair)
        secured, least = (bounds.lower, bounds.upper)[player], bounds.gap
    else:
        lower, upper = (secured, run.upper) if player == 0 else (run.lower, secured)
        bounds = Bounds(lower, upper, secured)
        least = _shortfall(player, secured, run)[0] - doubt
    verdict, most = _verdict(least, bounds.gap, target), gap_text(bounds.gap)
    reason = {
        "holds": f"{whose} is within {most} of the game's value; the target is {target:g}.",
        "refuted": f"{whose} falls short of the game's value by at least {_floor(least)}, "
        f"above the target of {target:g}.",
        "inconclusive": f"{whose} is within {most} of the game's value, and may or may not be "
        f"within the target of {target:g} ({ending(run)}).",
    }[verdict]
    return _verification(game, verdict, reason, bounds), [secured], solution


def _floor(shortfall: float) -> str:
    return f"{float(Context(prec=3, rounding=ROUND_FLOOR).create_decimal(shortfall)):.3g}"


def _verdict(least: float, most: float, target: float) -> Verdict:
    return "holds" if most <= target else "refuted" if least > target else "inconclusive"


def _verification(game: Game, verdict: Verdict, reason: str, bounds: Bounds) -> Verification:
    figures = (bounds.lower, bounds.upper, bounds.gap, bounds.exact)
    return Verification(game.name, verdict, reason, *figures)


def _shortfall(player: int, secured: float, run: Run) -> tuple[float, float]:
    """The least and the most by which a guarantee can miss the value."""
    if run.lower is None or run.upper is None:
        return -math.inf, math.inf
    if player == 0:
        return run.lower - secured, run.upper - secured
    return secured - run.upper, secured - run.lower


def _weaknesses(strategy: Strategy, secured: float, solution: Solution) -> tuple[Weakness, ...]:
    """First the moves that lose even to optimal play, then those that a best response exploits.

    Even an optimal strategy could do better against the best response to it, so that list is
    given only for a strategy that falls short, and by more than the first list explains.
    """
    least, most = _shortfall(strategy.player, secured, solution.run)
    noise = _NOISE * strategy.game.payoff_scale
    near = solution.profile is not None and most - least <= least
    if least <= noise and solution.gap is not None and most <= 2 * max(noise, solution.gap):
        return ()
    found: dict[str, Weakness] = {}

    def look(opposing: Strategy, against: Opponent, floor: float) -> None:
        for loss in ActionValues(opposing).losses(strategy, 2 * _MOST_WEAKNESSES):
            if loss.loss > floor:
                found.setdefault(loss.infoset, Weakness(**vars(loss), against=against))

    if near:
        look(solution.strategies[1 - strategy.player], "optimal play", max(noise, most - least))
    if sum(each.loss for each in found.values()) < (1 - _NEAR_ENOUGH) * most:
        look(ActionValues(strategy).best_response(), "best response", noise)
    return tuple(found.values())[:_MOST_WEAKNESSES]
