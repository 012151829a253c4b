"""The table of runs, for reports and the terminal. A row is the worst of a solver's repeats."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import median
from typing import TypeVar

from nashcheck.solvers.run.record import PHASES, Run
from nashcheck.support.document.cells import EN_DASH, seconds_cell, value_cell, word_cell
from nashcheck.support.document.digits import gap_text, short_fraction, value_text
from nashcheck.support.document.model import Cell, CellValue, Table

from ..results.repeats import Repeats

Row = TypeVar("Row", bound=Repeats)
Column = Callable[[Repeats], CellValue]


def run_table(rows: Iterable[Row], columns: Mapping[str, Callable[[Row], CellValue]]) -> Table:
    """The solver and its status, then `columns`, each a heading with the maker of its cells."""
    body: list[list[CellValue]] = []
    for row in rows:
        status = row.worst.status
        figures = [None if status == "skipped" else cell(row) for cell in columns.values()]
        body.append([row.solver, word_cell(status), *figures])
    return Table(["solver", "status", *columns], body)


def columns_for(columns: Mapping[str, Column], runs: Sequence[Run]) -> Mapping[str, Column]:
    """Under a budget, the iterations and the final gap take the place of the least gap."""
    if not any(run.budget_only for run in runs):
        return columns
    rest = {name: column for name, column in columns.items() if name not in ("value", "gap")}
    first = {"value": columns["value"], "iterations": lambda repeats: repeats.worst.iterations}
    if any(run.nodes_budget or run.sampled for run in runs):
        first["nodes touched"] = lambda repeats: repeats.worst.nodes_touched
    return first | {"final gap": _final_gap} | rest


def _final_gap(repeats: Repeats) -> CellValue:
    gaps = [run.last_gap for run in repeats.counted if run.last_gap is not None]
    return Cell(gap_text(median(gaps)), median(gaps)) if gaps else None


def seconds(what: str, dash: str | None = None) -> Column:
    """The median. With a `dash`, the range of any repeats follows it."""
    return lambda repeats: seconds_cell(repeats.times(what), dash)


def gap(repeats: Repeats) -> CellValue:
    widest = repeats.worst.gap
    return None if widest is None else Cell(gap_text(widest), widest)


def memory(repeats: Repeats) -> CellValue:
    return round(max(run.peak_memory_mb or 0 for run in repeats.runs)) or None


def _bounds(repeats: Repeats) -> CellValue:
    run = repeats.worst
    return value_cell(run.lower, run.upper, run.exact)


def _value(repeats: Repeats) -> CellValue:
    run = repeats.worst
    if run.exact is not None:
        return Cell(short_fraction(run.exact), float(run.exact))
    if run.value is None or run.lower is None or run.upper is None:
        return None
    return Cell(value_text(run.value, run.lower, run.upper), run.value)


def _claimed(repeats: Repeats) -> CellValue:
    run = repeats.worst
    if run.claimed is None or run.lower is None or run.upper is None:
        return None
    if any(claim.claim == "value" for claim in run.failed_claims):
        return Cell(f"{run.claimed:.10g} (wrong)", run.claimed, tone="bad")
    return Cell(value_text(run.claimed, run.lower, run.upper), run.claimed)


REPORT_COLUMNS: dict[str, Column] = {
    "value": _bounds,
    "gap": gap,
    "claimed": _claimed,
    **{f"{phase} s": seconds(phase, EN_DASH) for phase in PHASES},
    "MB": memory,
}
TERMINAL_COLUMNS: dict[str, Column] = {
    "value": _value,
    "gap": gap,
    "build s": seconds("build"),
    "solve s": seconds("solve", "-"),
    "check s": seconds("check"),
    "MB": memory,
}
