"""What several runs on one game say together."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from nashcheck.solvers.backends import BACKENDS
from nashcheck.solvers.run.record import PRECISION, Run

from .document.digits import interval_text, short_fraction, value_text

Verdict = Literal["agree", "inconclusive", "disagree"]

_BEST_TO_WORST: tuple[Verdict, ...] = ("agree", "inconclusive", "disagree")


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    # The tightest bounds of any runs, which all hold at once.
    lower: float | None
    upper: float | None
    exact: Fraction | None
    sentence: str


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=_BEST_TO_WORST.index, default="inconclusive")


def judge(runs: Sequence[Run]) -> Judgement:
    lower = max((run.lower for run in runs if run.lower is not None), default=None)
    upper = min((run.upper for run in runs if run.upper is not None), default=None)
    proved = {run.exact for run in runs if run.exact is not None}
    exact = next(iter(proved)) if len(proved) == 1 else None
    faults = [f"{run.solver} {claim}" for run in runs for claim in run.failed_claims]
    if len(proved) > 1:
        faults.append("two different values were proved, so the referee is at fault")
    if lower is not None and upper is not None and lower > upper:
        faults.append(
            f"the bounds miss each other by {lower - upper:.3g}, so the referee is at fault"
        )
    if faults:
        return Judgement("disagree", lower, upper, exact, "; ".join(dict.fromkeys(faults)) + ".")
    if lower is None or upper is None:
        return Judgement("inconclusive", None, None, None, "no backend gave an answer.")
    solved = list(dict.fromkeys(_backend(run) for run in runs if run.status == "solved"))
    value = _value_clause(lower, upper, exact)
    if len(solved) >= 2:
        sentence = f"{len(solved)} backends reached the target and every claim held; {value}."
        return Judgement("agree", lower, upper, exact, sentence)
    who = f"only {solved[0]}" if solved else "no backend"
    sentence = f"{who} reached the target; {value}. The bounds are proved but not cross-checked."
    if any(run.reason == PRECISION for run in runs):
        sentence += " Floats cannot close the gap on these payoffs: try --exact."
    return Judgement("inconclusive", lower, upper, exact, sentence)


def _backend(run: Run) -> str:
    """One of our backends is one opinion, whatever its options."""
    family = re.split("[: ]", run.solver)[0]
    return family if family in BACKENDS else run.solver


def _value_clause(lower: float, upper: float, exact: Fraction | None) -> str:
    if exact is not None:
        return f"the value is exactly {short_fraction(exact)}"
    if upper - lower <= 1e-11 * max(abs(lower), abs(upper)):
        return f"the value is {value_text((lower + upper) / 2, lower, upper)} to the digits shown"
    return f"the value lies in {interval_text(lower, upper)}"
