"""Whether the guarantees that a saved match states are true of its strategies."""

from nashcheck.support.files import PathLike

from ..liars_dice.match.checking import remeasured
from ..liars_dice.match.match_file import MatchFile
from ..workers.pool import Show
from .result import Verdict, Verification
from .saved import missed_target

# A chance is at most 1, and its bounds are widened by far less than this for rounding.
_ROUNDING = 1e-12


def verify_match(
    path: PathLike, target: float, memory_limit: float | None, show: Show
) -> Verification:
    """The bounds and the `target` for their gap are on the opener's chance of winning."""
    match, faults = remeasured(MatchFile(path, memory_limit), show)
    chance = match.chance()
    lower, upper = chance.floats
    verdict: Verdict = "holds"
    reason = f"the stored strategies secure what is stated of them: {match.sentence}"
    if faults:
        verdict, reason = "refuted", f"{'; '.join(faults)}."
    elif chance.exact is None and upper - lower > target:
        verdict, reason = missed_target(upper - lower, _ROUNDING, target)
    name = f"the match from {match.name}"
    return Verification(name, verdict, reason, lower, upper, upper - lower, chance.exact)
