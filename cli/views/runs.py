"""Runs as the terminal shows them."""

import statistics
from collections.abc import Sequence

from rich.text import Text

from nashcheck.compare.comparison import GameComparison
from nashcheck.compare.document.digits import (
    gap_text,
    interval_text,
    seconds_text,
    short_fraction,
    value_text,
)
from nashcheck.solvers.run.record import PHASES, PRECISION, Run

from ..output import VERDICT_STYLES, print_table, say, say_verdict

_WHY_PRECISION = "floats cannot close the gap on these payoffs. The bounds are true; try --exact."


def reason_text(run: Run) -> str:
    return f"{run.reason}: {_WHY_PRECISION}" if run.reason == PRECISION else str(run.reason)


def print_run(game: str, run: Run) -> None:
    rows = [("game", game), ("solver", run.solver + (f" ({run.note})" if run.note else ""))]
    if run.exact is not None:
        rows.append(("exact", f"{short_fraction(run.exact)}, proved"))
    if run.value is not None and run.lower is not None and run.upper is not None:
        rows += [
            ("value", value_text(run.value, run.lower, run.upper)),
            ("bounds", interval_text(run.lower, run.upper)),
            ("gap", gap_text(run.gap or 0)),
        ]
    if run.refine:
        rows.append(("refined", run.refine))
    if run.status != "skipped":
        times = (f"{phase} {_median_seconds([run], phase)}" for phase in PHASES)
        rows.append(("seconds", ", ".join(times)))
    print_table(None, rows)
    for claim in run.failed_claims:
        say(f"{run.solver} {claim}", "red")
    solved = "the referee finds the target met, by best response."
    say_verdict(run.status, solved if run.status == "solved" else reason_text(run))


def print_game_comparison(game: GameComparison) -> None:
    by_solver: dict[str, list[Run]] = {}
    for run in game.runs:
        by_solver.setdefault(run.solver, []).append(run)
    say(game.game, "bold")
    header = ["solver", "status", "value", "gap", "build s", "solve s", "check s", "MB"]
    print_table(header, map(_row, by_solver.values()), right=range(2, len(header)))
    remarks = [f"{run.solver}: {reason_text(run)}" for run in game.runs if run.reason]
    remarks += [f"{run.solver}: {run.note}" for run in game.runs if run.note]
    for remark in (*dict.fromkeys(remarks), *(f"note: {note}" for note in game.notes)):
        say(remark, "dim")


def _row(repeats: Sequence[Run]) -> list[str | Text]:
    """The worst of the repeats, with their median times."""
    run = max(repeats, key=lambda each: (each.status != "solved", each.gap or 0))
    value = gap = ""
    if run.value is not None and run.lower is not None and run.upper is not None:
        value, gap = value_text(run.value, run.lower, run.upper), gap_text(run.gap or 0)
    if run.exact is not None:
        value = short_fraction(run.exact)
    status = Text(run.status, VERDICT_STYLES[run.status])
    if run.status == "skipped":
        return [run.solver, status]
    build, solve, check = (_median_seconds(repeats, phase) for phase in PHASES)
    if len(solving := _seconds(repeats, "solve")) > 1:
        solve += f" ({seconds_text(min(solving))}-{seconds_text(max(solving))})"
    memory = max(each.peak_memory_mb or 0 for each in repeats)
    return [run.solver, status, value, gap, build, solve, check, f"{memory:.0f}" if memory else ""]


def _seconds(runs: Sequence[Run], phase: str) -> list[float]:
    return [seconds for run in runs if (seconds := run.seconds[phase]) is not None]


def _median_seconds(runs: Sequence[Run], phase: str) -> str:
    seconds = _seconds(runs, phase)
    return seconds_text(statistics.median(seconds)) if seconds else "-"
