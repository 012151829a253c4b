"""The gaps that runs under a budget end with, and the solvers ranked by them."""

import math
import statistics
from collections.abc import Sequence

from nashcheck.games.builtin.suites import SUITES
from nashcheck.support.document.digits import gap_text
from nashcheck.support.document.model import Cell, CellValue, Table

from ...results.rematch import LEAST_GAP
from ...results.result import Result
from ...results.result_set import ResultSet


def title_of(game: str, result_set: ResultSet) -> str:
    """As papers call it, where all of several games are theirs."""
    titles, games = SUITES["papers"], result_set.games
    return titles[game] if len(games) > 1 and all(each.game in titles for each in games) else game


def final_gaps(results: Sequence[Result]) -> list[float]:
    """Empty unless every run finished: a run that was cut short is not ranked."""
    gaps = [each.run.last_gap for each in results if each.run.finished]
    return [gap for gap in gaps if gap is not None] if len(gaps) == len(results) else []


def ranking_table(result_set: ResultSet) -> Table | None:
    """The final gaps of the runs under a budget, with the solvers in order of merit."""
    by_game: dict[str, dict[str, float]] = {}
    for game in result_set.games:
        for name, results in result_set.series(game, timed=False).items():
            if results[0].settings.budget_only:
                row = by_game.setdefault(title_of(game.game, result_set), {})
                row[name] = statistics.median(final_gaps(results) or [math.inf])
    if not by_game:
        return None
    means = {}
    for name in dict.fromkeys(name for row in by_game.values() for name in row):
        gaps = [max(row.get(name, math.inf), LEAST_GAP) for row in by_game.values()]
        means[name] = statistics.geometric_mean(gaps)
    names = sorted(means, key=lambda name: means[name])
    if len(by_game) > 1:
        by_game["geometric mean"] = means
    body = [[title, *(_cell(row, name) for name in names)] for title, row in by_game.items()]
    return Table(["game", *names], body, "The final gap, best solver first")


def _cell(row: dict[str, float], name: str) -> CellValue:
    if (gap := row.get(name)) is None:
        return None
    if gap == math.inf:
        return Cell("unfinished", gap, tone="unsure")
    return Cell(gap_text(gap), gap, strong=gap <= max(min(row.values()), LEAST_GAP))
