"""Whether the figures that a solution states are true of its strategies."""

import copy
import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from nashcheck.games.builtin.holdem.game import pot_share
from nashcheck.games.catalog import name_notes
from nashcheck.games.referee import Bounds, measure, rounding_error
from nashcheck.games.strategy import Profile
from nashcheck.solvers import Solution
from nashcheck.solvers.interface import GaveUp, Problem
from nashcheck.solvers.run.clock import Clock
from nashcheck.solvers.run.record import Run, Status

from ..document.digits import gap_text, interval_text, short_fraction
from .result import Verification

# Up to this size even float strategies are measured in fractions, which leave no room for doubt.
_MOST_NODES_IN_FRACTIONS = 20_000
_MOST_ROWS_REFINED, _SECONDS_TO_REFINE = 3_000, 5.0
_UNCHECKED = "The file says that its strategies are refined ({}), which is unchecked."


def measure_closely(profile: Profile) -> Bounds:
    small = profile[0].game.size.nodes <= _MOST_NODES_IN_FRACTIONS
    return measure(profile, exact=small or all(strategy.exact for strategy in profile))


def _faults(solution: Solution) -> tuple[Bounds, list[str]]:
    run, profile = solution.run, solution.strategies
    bounds = measure_closely(profile)
    # Floats refute most false proofs, and far sooner.
    if run.exact is not None and not bounds.fractions and bounds.gap <= 4 * bounds.rounding:
        bounds = measure(profile, exact=True)
    faults = [*_false_proof(run, bounds)] or [*_false_figures(run, bounds, profile)]
    if run.refine == "quasi-perfect" and bounds.exact is None:
        faults.append(f"it calls strategies with a gap of {gap_text(bounds.gap)} quasi-perfect")
    return bounds, faults


def checked(solution: Solution) -> tuple[Solution, list[str]]:
    """A saved solution that is fit to be shown, and warnings of what its file had wrong."""
    (bounds, faults), run = _faults(solution), solution.run
    warnings = name_notes(solution.game)
    # Small float strategies were checked in fractions, and keep their figures if those held.
    if bounds.fractions is None or all(strategy.exact for strategy in solution.strategies):
        run = run.with_bounds(bounds)
    if faults:
        warnings.append(f"The file is wrong: {'; '.join(faults)}. These are the referee's figures.")
        status: Status = "stopped" if bounds.gap > (solution.gap or 0) else run.status
        reason = run.reason if status == run.status else "short of what its file states"
        run = replace(run.with_bounds(bounds), status=status, reason=reason, refine=None, curve=())
    elif run.refine and (confirmed := _is_refined_as_stated(solution)) is None:
        warnings.append(_UNCHECKED.format(run.refine))
    elif run.refine and not confirmed:
        warnings.append("The file calls this equilibrium quasi-perfect; we find another to be so.")
        run = replace(run, refine=None)
    return Solution(solution.game, run, solution.profile), warnings


def _is_refined_as_stated(solution: Solution) -> bool | None:
    """Whether refining gives the same strategies again. None where that cannot be told quickly."""
    if solution.run.refine != "quasi-perfect" or solution.game.size.lp_rows > _MOST_ROWS_REFINED:
        return None
    from nashcheck.solvers.refine.quasi_perfect import quasi_perfect

    try:
        again = quasi_perfect(Problem(solution.game, clock=Clock(_SECONDS_TO_REFINE)))
    except GaveUp:
        return None
    pairs = zip(again, solution.strategies, strict=True)
    return all(theirs.mix(name) == mix for ours, theirs in pairs for name, mix in ours.mixes())


def verify_saved(solution: Solution) -> Verification:
    run, (bounds, faults) = solution.run, _faults(solution)
    game = copy.copy(solution.game)
    misnamed = name_notes(game)
    if faults:
        reason = f"{'; '.join(faults)}."
    elif run.exact is not None:
        reason = (
            f"the value is exactly {short_fraction(run.exact)}: in fractions, each stored "
            "strategy secures it against a best response."
        )
    else:
        reason = (
            "the stated figures are true of the stored strategies: the value lies in "
            f"{interval_text(bounds.lower, bounds.upper)}."
        )
    notes = [f"When it ran, {run.solver} {claim}." for claim in run.failed_claims]
    if run.refine and not faults:
        notes.append(_UNCHECKED.format(run.refine))
    return Verification(
        game.name,
        "refuted" if faults else "holds",
        " ".join([reason, *misnamed]),
        bounds.lower,
        bounds.upper,
        bounds.gap,
        bounds.exact,
        notes=(*solution.game.notes, *notes, *pot_share(game, bounds.gap)),
    )


def _false_proof(run: Run, bounds: Bounds) -> Iterator[str]:
    if run.exact is None or run.exact == bounds.exact:
        return
    stated = f"it states the exact value {short_fraction(run.exact)}"
    if bounds.exact is not None:
        yield f"{stated}, but its strategies prove {short_fraction(bounds.exact)}"
        return
    lower, upper = bounds.fractions or (Fraction(bounds.lower), Fraction(bounds.upper))
    shortfalls = [
        f"player {player}'s strategy falls short of it by {gap_text(max(float(miss), 5e-324))}"
        for player, miss in ((1, run.exact - lower), (2, upper - run.exact))
        if miss > 0
    ]
    yield f"{stated}, but against a best response {' and '.join(shortfalls)}"


def _false_figures(run: Run, bounds: Bounds, profile: Profile) -> Iterator[str]:
    """A figure must be the referee's, to rounding; and in fractions no bound may be too tight."""
    rounding = 0.0 if run.exact is not None else max(map(rounding_error, profile))
    too_tight = {}
    if bounds.fractions and run.lower is not None and run.upper is not None:
        lower, upper = bounds.fractions
        too_tight = {"lower": run.lower > lower, "upper": run.upper < upper}
    for name in ("lower", "upper", "value", "gap", "exploitability"):
        stated, measured = getattr(run, name), getattr(bounds, name)
        tolerance = 4 * (rounding + math.ulp(max(abs(bounds.lower), abs(bounds.upper))))
        if stated is not None and (too_tight.get(name) or not abs(stated - measured) <= tolerance):
            yield f"it states {name} = {stated!r}, but the referee measures {measured!r}"
