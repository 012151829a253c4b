"""Whether the figures that a solution states are true of its strategies. No solver is asked."""

import math
from collections.abc import Iterator

from nashcheck.games.referee import Bounds, measure, rounding_error
from nashcheck.games.strategy import Profile
from nashcheck.solvers import Solution
from nashcheck.solvers.run.record import Run

from ..document.digits import gap_text, interval_text, short_fraction
from .result import Verification

# Up to this size even float strategies are measured in fractions, which leave no room for doubt.
_MOST_NODES_IN_FRACTIONS = 20_000


def measure_closely(profile: Profile) -> Bounds:
    small = profile[0].game.size.nodes <= _MOST_NODES_IN_FRACTIONS
    return measure(profile, exact=small or all(strategy.exact for strategy in profile))


def verify_saved(solution: Solution) -> Verification:
    run, profile = solution.run, solution.strategies
    bounds = measure_closely(profile) if run.exact is None else measure(profile, exact=True)
    faults = [*_false_proof(run, bounds)] or [*_false_figures(run, bounds, profile)]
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
    return Verification(
        solution.game.name,
        "refuted" if faults else "holds",
        reason,
        bounds.lower,
        bounds.upper,
        bounds.gap,
        bounds.exact,
        notes=(*solution.game.notes, *notes),
    )


def _false_proof(run: Run, bounds: Bounds) -> Iterator[str]:
    if run.exact is None or bounds.fractions is None or run.exact == bounds.exact:
        return
    stated = f"it states the exact value {short_fraction(run.exact)}"
    if bounds.exact is not None:
        yield f"{stated}, but its strategies prove {short_fraction(bounds.exact)}"
        return
    lower, upper = bounds.fractions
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
