"""What a policy guarantees, and whether that is the game's value."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from nashcheck.games.display.units import exploitability_notes
from nashcheck.games.strategy import Strategy
from nashcheck.referee import Bounds, guarantee, rounding_error
from nashcheck.solvers import Solution
from nashcheck.solvers.claims import bounds_of
from nashcheck.solvers.loading import read_in_memory
from nashcheck.solvers.run.record import Run
from nashcheck.support.document.digits import bounds_text, gap_text, interval_text
from nashcheck.support.numbers import float_above, float_below

from ..evaluating.asking import listed
from ..evaluating.budget import Budget
from ..evaluating.evaluation import Evaluation, evaluation, gap_bounds
from ..evaluating.population import Seats
from ..evaluating.seats import PolicyReader
from ..evaluating.wording import floor_text
from .completions import possible_gain
from .reference import Reference, ending
from .result import StrategyReport, Verdict, Verification, Weakness
from .weaknesses import NEAR_ENOUGH, shortfall, weakness_of, weaknesses_of

# The most that is spent on the game's value, beside a search of one player's policy.
_SOLVING_SECONDS = 600.0
# The time limit of a run that only looks for weaknesses, once the verdict is known.
_ADVICE_SECONDS = 10.0
# Even a policy that holds is searched for weaknesses, if its gap is over this share of the payoffs.
_NOTABLE_GAP = 1e-3


def verify_policy(source: Any, reference: Reference) -> Verification:
    game, settings = reference.game, reference.settings
    with PolicyReader(game, settings.max_nodes, keep_fractions=True) as reader:
        seats = read_in_memory(reader.seats, source, settings)
        budget = Budget(settings, precision=settings.gap)
        found = {player: listed(game, player, own, budget) for player, own in seats.items()}
        strategies = [each for each in found.values() if each is not None]
        if len(strategies) < len(seats):
            verdict, weaknesses = _judge_searched(seats, found, budget, reference)
        else:
            judge = _judge_both if len(strategies) == 2 else _judge_one
            verdict, solution = judge(strategies, reference)
            weaknesses = {
                each.player: weaknesses_of(
                    each, _secured(verdict, each.player), solution, budget.asked > 0
                )
                for each in strategies
                if solution
            }
    if verdict.verdict == "refuted":
        verdict = _however_completed(verdict, seats, reference)
    reports = tuple(
        StrategyReport(
            player,
            _secured(verdict, player),
            max(each.missing for each in own),
            "default" if any(each.sparse for each in own) else "uniform",
            weaknesses.get(player, ()),
        )
        for player, own in seats.items()
    )
    notes = (
        *game.notes,
        *reader.notes,
        *settings.warnings(game),
        *exploitability_notes(game, verdict.gap),
    )
    return replace(verdict, strategies=reports, notes=notes, asked=budget.asked)


def _however_completed(refuted: Verification, seats: Seats, reference: Reference) -> Verification:
    """A refutation stands only if no other mixes, where we filled some in, would undo it."""
    least, target = refuted.least_gap or 0.0, reference.settings.gap
    for player, seat in seats.items():
        if least > target:
            least -= possible_gain(seat, _secured(refuted, player), least - target, reference)
    if least == refuted.least_gap:
        return refuted
    if least > target:
        more = f" Whatever is played at the missing infosets, it is at least {floor_text(least)}."
        return replace(refuted, reason=refuted.reason + more, least_gap=least)
    reason = (
        f"with uniform play at the missing infosets, {refuted.reason} Other mixes there may meet "
        'it. Give them, or ask for these: "missing": "uniform" in JSON, or the row "0,*,uniform,1" '
        "in CSV."
    )
    return replace(refuted, verdict="inconclusive", reason=reason, least_gap=max(least, 0.0))


def _secured(verdict: Verification, player: int) -> Any:
    """A given strategy's guarantee is its player's side of the bounds."""
    return verdict.upper if player else verdict.lower


def _judge_searched(
    seats: Seats,
    strategies: dict[int, Strategy | None],
    budget: Budget,
    reference: Reference,
) -> tuple[Verification, dict[int, tuple[Weakness, ...]]]:
    """A seat without a policy is taken by our own solution, which gets half of the time."""
    game, target = reference.game, reference.settings.gap
    ours = game.payoff_range
    if len(seats) == 1:
        seconds = min(budget.limit / 2, _SOLVING_SECONDS)
        run = reference.solve(lambda run: False, gap=target / 10, time_limit=seconds).run
        ours = ours if run.lower is None or run.upper is None else (run.lower, run.upper)

    def figures(found: Evaluation) -> tuple[Bounds, float]:
        first, second = (each or ours for each in found.guarantees)
        return Bounds(first[0], second[1], first[0]), gap_bounds(first, second)[0]

    def enough(found: Evaluation) -> bool:
        bounds, least = figures(found)
        gap = interval_text(least, bounds.gap)
        reference.workers.show(f"searching: {found.asked:,} infosets asked, gap in {gap}")
        return _settled(least, bounds.gap, target)

    found = evaluation(game, seats, strategies, budget, enough)
    bounds, least = figures(found)
    what = "the policy's gap" if len(seats) == 2 else "the policy's shortfall from the game's value"
    most = bounds_text(least, bounds.gap)[1]
    reasons = {
        "holds": f"{what} is at most {most}, within the target of {target:g}.",
        "refuted": f"{what} is at least {floor_text(least)}, above the target of {target:g}.",
        "inconclusive": f"{what} is from {floor_text(least)} to {most}, and the target is "
        f"{target:g} ({found.reason or 'the value is not known closely enough'}).",
    }
    weaknesses = {
        player: tuple(weakness_of(game, player, x, "best response") for x in found.leaks(player))
        for player in seats
        if least > 0 and found.was_read(player)
    }
    result = _verification(reference, bounds, least, reasons)
    return replace(result, value=found.value, complete=found.complete), weaknesses


_Judged = tuple[Verification, Solution | None]


def _judge_both(strategies: list[Strategy], reference: Reference) -> _Judged:
    game, target = reference.game, reference.settings.gap
    bounds = bounds_of((strategies[0], strategies[1]), target)
    gap = f"the policy's gap is {gap_text(bounds.gap)}"
    reasons = {
        "holds": f"{gap}, within the target of {target:g}.",
        "refuted": f"{gap}, above the target of {target:g}.",
        "inconclusive": f"{gap}, and floats cannot tell it from the target of {target:g}.",
    }
    result = _verification(reference, bounds, bounds.gap - 4 * bounds.rounding, reasons)
    solution = None
    if result.verdict == "refuted" or bounds.gap > _NOTABLE_GAP * game.payoff_scale:
        solution = reference.solve(
            lambda run: (run.gap or 0) <= NEAR_ENOUGH * bounds.gap,
            keep_profile=True,
            gap=min(target or 1, bounds.gap) * NEAR_ENOUGH,
            time_limit=min(reference.settings.time_limit or _ADVICE_SECONDS, _ADVICE_SECONDS),
        )
    return replace(result, value=bounds.value), solution


def _judge_one(strategies: list[Strategy], reference: Reference) -> _Judged:
    """The strategy is paired with our own for the other player, which bounds its shortfall."""
    (strategy,), game, target = strategies, reference.game, reference.settings.gap
    player, secured = strategy.player, float(guarantee(strategy))
    doubt = 2 * rounding_error(strategy)

    def settles(run: Run) -> bool:
        least, most = shortfall(player, secured, run)
        return _settled(least - doubt, most, target)

    # Where the target is finer than floats can measure, only a proof can meet it.
    fine = target < 100 * doubt
    solution = reference.solve(settles, keep_profile=True, gap=target / 10, exact=fine)
    run, whose = solution.run, f"player {player + 1}'s strategy"
    if run.lower is None or run.upper is None:
        reason = f"the game's value is not known, to hold {whose} against ({ending(run)})."
        lower, upper = (secured, None) if player == 0 else (None, secured)
        return Verification(game.name, "inconclusive", reason, lower, upper), solution
    if run.exact is not None:
        exactly = Fraction(guarantee(strategy, exact=True))
        pair = (exactly, run.exact) if player == 0 else (run.exact, exactly)
        bounds = Bounds(float_below(pair[0]), float_above(pair[1]), secured, fractions=pair)
        least = bounds.gap
    else:
        lower, upper = (secured, run.upper) if player == 0 else (run.lower, secured)
        bounds = Bounds(lower, upper, secured)
        least = shortfall(player, secured, run)[0] - doubt
    most = gap_text(bounds.gap)
    reasons = {
        "holds": f"{whose} is within {most} of the game's value; the target is {target:g}.",
        "refuted": f"{whose} falls short of the game's value by at least {floor_text(least)}, "
        f"above the target of {target:g}.",
        "inconclusive": f"{whose} is within {most} of the game's value, and may or may not be "
        f"within the target of {target:g} ({ending(run)}).",
    }
    return _verification(reference, bounds, least, reasons), solution


def _settled(least: float, most: float, target: float) -> bool:
    """Whether a shortfall meets the target, or misses it and is known closely enough."""
    return most <= target or (least > target and most - least <= NEAR_ENOUGH * least)


def _verification(
    reference: Reference, bounds: Bounds, least: float, reasons: dict[str, str]
) -> Verification:
    """The verdict on a shortfall from `least` to `bounds.gap`, with its reason."""
    game, target = reference.game.name, reference.settings.gap
    verdict: Verdict = "holds"
    if bounds.gap > target:
        verdict = "refuted" if least > target else "inconclusive"
    figures = (bounds.lower, bounds.upper, bounds.gap, bounds.exact)
    return Verification(game, verdict, reasons[verdict], *figures, least_gap=max(0.0, least))
