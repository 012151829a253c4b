"""Tables of single runs, and a game's own section."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from nashcheck.support.document.model import (
    Block,
    Bullets,
    Heading,
    Picture,
    Table,
)
from nashcheck.support.grouping import grouped

from ..results.game_runs import GameRuns
from ..results.repeats import Repeats, badness
from ..results.result import Result
from ..results.result_set import ResultSet
from .figures import bounds_figure, gap_figure
from .mistakes import mistakes_blocks
from .run_table import REPORT_COLUMNS, columns_for, run_table
from .verdicts import standing_paragraph

_MOST_SERIES = 24
_MOST_CURVE_FIGURES = 2


def _repeats(named: Mapping[str, Sequence[Result]]) -> list[Repeats]:
    return [Repeats(name, [result.run for result in each]) for name, each in named.items()]


def summary_blocks(result_set: ResultSet, game: GameRuns) -> Iterator[Block]:
    named = result_set.series(game)
    yield Heading(game.game, 3)
    if len(result_set.games) > 1 and (len(named) > 1 or game.verdict == "disagree"):
        yield standing_paragraph(game.judgement)
    yield run_table(_repeats(named), columns_for(REPORT_COLUMNS, game.runs))
    remarks = [
        f"{name}: {text}"
        for name, repeats in named.items()
        for result in repeats
        for text in (result.run.reason, result.run.note)
        if text
    ]
    remarks += [f"Note: {note}" for note in game.notes]
    if remarks:
        yield Bullets(list(dict.fromkeys(remarks)))
    if game.mistakes:
        yield from mistakes_blocks(game.mistakes)


def game_blocks(result_set: ResultSet, game: GameRuns) -> Iterator[Block]:
    yield from summary_blocks(result_set, game)
    if all(result.settings.budget_only for result in game.results):
        return  # the grid of curves shows these runs
    named = result_set.series(game)
    worst = {name: max(each, key=lambda r: badness(r.run)) for name, each in named.items()}
    answered = [(name, r) for name, r in worst.items() if r.run.lower is not None][:_MOST_SERIES]
    if len(answered) > 1:
        runs = {name: result.run for name, result in answered}
        caption = "Each backend's bounds. The true value lies within all of them."
        yield Picture(partial(bounds_figure, runs), f"bounds {game.game}", caption)
    by_conditions = grouped(answered, lambda item: result_set.conditions(item[1]))
    for conditions, members in list(by_conditions.items())[:_MOST_CURVE_FIGURES]:
        curves = {name: result for name, result in members if result.run.curve}
        if sum(len(result.run.curve) for result in curves.values()) > 1:
            where = f" ({conditions})" if len(by_conditions) > 1 else ""
            caption = f"The referee's gap against time on {game.game}{where}."
            yield Picture(
                partial(gap_figure, curves, result_set.solvers), f"gap {game.game}", caption
            )


def every_run(result_set: ResultSet) -> Table:
    every = [
        (game.game, repeats)
        for game in result_set.games
        for repeats in _repeats(result_set.series(game))
    ]
    table = run_table((repeats for _, repeats in every), REPORT_COLUMNS)
    rows = [
        [game, *row, repeats.worst.reason]
        for (game, repeats), row in zip(every, table.rows, strict=True)
    ]
    columns = ["game", *table.columns, "reason"]
    return Table(columns, rows, "Every solver on every game", folded=True)
