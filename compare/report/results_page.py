"""The report of a study or a comparison."""

from collections.abc import Iterator

from nashcheck.support.document.model import (
    Block,
    CellValue,
    Code,
    Document,
    Heading,
    Paragraph,
    Table,
)
from nashcheck.support.grouping import grouped

from ..results.game_runs import GameRuns
from ..results.result_set import ResultSet, machine_key
from ..results.timing import races
from .curves.options import FigureOptions
from .curves.pictures import curves_blocks, main_picture
from .data import data_table, machine_text
from .runs import every_run, game_blocks, summary_blocks
from .speed import fastest_blocks, speed_blocks
from .values import openings_blocks, values_blocks
from .verdicts import claims_blocks, verdict_blocks

# Up to this many games, each gets a section of its own.
_MOST_GAMES_IN_FULL = 8
# With more games, only this many do.
_NOTABLE_GAMES = 3


def results_document(
    result_set: ResultSet, changes: list[Block] | None = None, options: FigureOptions | None = None
) -> Document:
    options = options or FigureOptions()
    described = filter(str.strip, result_set.origin.description.split("\n\n"))
    every_race, several_games = races(result_set), len(result_set.games) > 1
    blocks = [
        *verdict_blocks(result_set),
        *fastest_blocks(every_race),
        *(changes or []),
        *map(Paragraph, described),
        *curves_blocks(result_set, options.axis),
        *(values_blocks(result_set) if several_games else []),
        *openings_blocks(result_set),
        *(speed_blocks(result_set, every_race) if several_games else []),
        *_games_blocks(result_set),
        *claims_blocks(result_set),
        *_provenance_blocks(result_set),
    ]
    figure = main_picture(result_set, options)
    return Document(result_set.origin.title or "Results", blocks, data_table(result_set), figure)


def summary_document(result_set: ResultSet) -> Document:
    """The verdict, any curves and the tables of runs, for a notebook."""
    tables = [block for game in result_set.games for block in summary_blocks(result_set, game)]
    blocks = [*verdict_blocks(result_set), *curves_blocks(result_set, None), *tables]
    return Document(result_set.origin.title, blocks)


def _games_blocks(result_set: ResultSet) -> Iterator[Block]:
    yield Heading("Runs")
    games = result_set.games
    if len(games) > _MOST_GAMES_IN_FULL:
        yield every_run(result_set)
        games = sorted(games, key=_interest, reverse=True)[:_NOTABLE_GAMES]
        yield Paragraph(
            "Some games in full: first any on which a check failed, then the largest that the "
            "most solvers answered."
        )
    for game in result_set.games:
        if game not in games and game.mistakes:
            yield from summary_blocks(result_set, game)
    for game in games:
        yield from game_blocks(result_set, game)


def _interest(game: GameRuns) -> tuple[bool, int, float]:
    answered = {result.run.solver for result in game.results if result.run.lower is not None}
    return game.verdict == "disagree", len(answered), game.nodes


def _provenance_blocks(result_set: ResultSet) -> Iterator[Block]:
    yield Heading("How this was made")
    if result_set.origin.command:
        yield Code(result_set.origin.command)
    if days := sorted({str(r.finished)[:10] for r in result_set.results if r.finished}):
        when = f"on {days[0]}" if len(days) == 1 else f"from {days[0]} to {days[-1]}"
        yield Paragraph(f"The runs ended {when} (UTC).")
    rows: list[list[CellValue]] = []
    for key, results in grouped(result_set.results, machine_key).items():
        versions = dict.fromkeys(f"{n} {v}" for r in results for n, v in r.libraries.items())
        alone = sum(result.alone for result in results)
        name, machine = result_set.machines[key], machine_text(results[0])
        rows.append([name, machine, ", ".join(versions), len(results), alone])
    columns = ["name", "machine", "versions", "runs", "ran alone"]
    yield Table(columns, rows, "Machines and versions")
