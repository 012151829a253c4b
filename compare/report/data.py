"""Results as plain rows, unrounded, for CSV files and data frames."""

from nashcheck.solvers.run.record import PHASES, Measured
from nashcheck.support.document.model import Cell, CellValue, Table
from nashcheck.support.numbers import fraction_text

from ..results.game_runs import GameRuns
from ..results.result import Result
from ..results.result_set import ResultSet

_MACHINE = {
    "processor": "{}",
    "cores": "{} cores",
    "memory_gb": "{} GB",
    "system": "{}",
    "python": "Python {}",
}


def data_table(result_set: ResultSet) -> Table:
    """A row for each run."""
    rows = [_data_row(game, result) for game in result_set.games for result in game.results]
    return Table(list(rows[0]) if rows else [], [list(row.values()) for row in rows])


def _data_row(game: GameRuns, result: Result) -> dict[str, CellValue]:
    run, settings = result.run, result.settings
    plain = ("status", "reason", "value", "claimed", "lower", "upper", "gap", "exploitability")
    return {
        "game": game.game,
        "verdict": game.verdict,
        "nodes": int(game.nodes) if game.nodes < 2**53 else game.nodes,
        "solver": run.solver,
        "version": run.version,
        "repeat": result.repeat,
        **{key: getattr(run, key) for key in plain},
        "exact": None if run.exact is None else Cell(fraction_text(run.exact), float(run.exact)),
        "iterations": run.iterations,
        **{f"{phase}_seconds": run.seconds[phase] for phase in PHASES},
        "cpu_seconds": run.cpu_seconds,
        "peak_memory_mb": run.peak_memory_mb,
        "failed_claims": "; ".join(map(str, run.failed_claims)),
        "target_gap": settings.gap,
        "time_limit": settings.time_limit,
        "seed": settings.seed,
        "machine": machine_text(result),
        "alone": result.alone,
        "last_gap": run.last_gap,
        "budget": settings.iterations,
        "code": run.code,
        "nodes_touched": run.nodes_touched,
        "nodes_budget": settings.nodes_touched,
    }


def machine_text(result: Result) -> str:
    facts = [
        form.format(result.machine[key]) for key, form in _MACHINE.items() if key in result.machine
    ]
    return ", ".join(facts) or "unknown"


def curves_table(result_set: ResultSet) -> Table:
    """A row for each answer that the referee measured."""
    columns = ["game", "solver", "seed", "iteration", "seconds", "gap", "exploitability"]
    columns += ["nodes_touched", "cpu_seconds"]
    rows = [
        [game.game, name, result.settings.seed, *_figures(point)]
        for game in result_set.games
        for name, results in result_set.series(game).items()
        for result in results
        for point in result.run.points()
    ]
    return Table(columns, rows)


def _figures(point: Measured) -> list[CellValue]:
    gaps = point.gap, point.gap / 2
    return [point.iteration, point.seconds, *gaps, point.nodes_touched, point.cpu_seconds]
