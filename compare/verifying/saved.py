"""Whether the figures that a solution states are true of its strategies."""

import copy
import math
from dataclasses import replace
from fractions import Fraction

from nashcheck.games.catalog import name_notes
from nashcheck.games.display.units import exploitability_notes
from nashcheck.referee import Bounds
from nashcheck.solvers import Solution
from nashcheck.solvers.interface import GaveUp, Problem
from nashcheck.solvers.run.clock import Clock
from nashcheck.solvers.run.record import Run
from nashcheck.solvers.stored.stated import false_fields
from nashcheck.support.document.digits import gap_text, interval_text, short_fraction

from .result import Verdict, Verification

_MOST_ROWS_REFINED, _SECONDS_TO_REFINE = 3_000, 5.0
_UNCHECKED = "The file says that its strategies are refined ({}), which is unchecked."


def checked(solution: Solution) -> tuple[Solution, list[str]]:
    """A saved solution that is fit to be shown, and warnings of what its file had wrong."""
    run, warnings = solution.run, name_notes(solution.game)
    if faults := _faults(solution):
        warnings.append(f"The file is wrong: {'; '.join(faults)}. These are the referee's figures.")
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


def verify_saved(solution: Solution, target: float = math.inf) -> Verification:
    """`target` is a gap that the user asks of it too."""
    run, bounds, faults = solution.stated_run, solution.bounds, _faults(solution)
    game = copy.copy(solution.game)
    misnamed = name_notes(game)
    verdict: Verdict = "refuted" if faults else "holds"
    if faults:
        reason = f"{'; '.join(faults)}."
    elif bounds.gap > target:
        verdict, reason = missed_target(bounds.gap, 4 * bounds.rounding, target)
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
        verdict,
        " ".join([reason, *misnamed]),
        bounds.lower,
        bounds.upper,
        bounds.gap,
        bounds.exact,
        notes=(*solution.game.notes, *notes, *exploitability_notes(game, bounds.gap)),
    )


def missed_target(gap: float, rounding: float, target: float) -> tuple[Verdict, str]:
    """The verdict and its reason, where the figures are true but their gap is too wide."""
    reason = (
        f"the stated figures are true, but the gap of {gap_text(gap)} does not meet "
        f"the target of {target:g}."
    )
    return "refuted" if gap - rounding > target else "inconclusive", reason


def _faults(solution: Solution) -> list[str]:
    run, bounds = solution.stated_run, solution.bounds
    return [_fault(name, run, bounds) for name in false_fields(run, bounds, solution.strategies)]


def _fault(field: str, run: Run, bounds: Bounds) -> str:
    if field == "exact" and run.exact is not None:
        return _false_proof(run.exact, bounds)
    if field == "refine":
        return f"it calls strategies with a gap of {gap_text(bounds.gap)} quasi-perfect"
    if field == "status":
        missed = "a claim failed" if run.failed_claims else f"its target was {run.target:g}"
        return f"it calls a run with a gap of {gap_text(bounds.gap)} solved, though {missed}"
    stated, measured = getattr(run, field), getattr(bounds, field)
    return f"it states {field} = {stated!r}, but the referee measures {measured!r}"


def _false_proof(exact: Fraction, bounds: Bounds) -> str:
    stated = f"it states the exact value {short_fraction(exact)}"
    if bounds.exact is not None:
        return f"{stated}, but its strategies prove {short_fraction(bounds.exact)}"
    lower, upper = bounds.fractions or (Fraction(bounds.lower), Fraction(bounds.upper))
    shortfalls = [
        f"player {player}'s strategy falls short of it by {gap_text(max(float(miss), 5e-324))}"
        for player, miss in ((1, exact - lower), (2, upper - exact))
        if miss > 0
    ]
    return f"{stated}, but against a best response {' and '.join(shortfalls)}"
