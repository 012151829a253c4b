"""`nashcheck compare`"""

from dataclasses import replace

import click

from nashcheck.compare.comparison import Comparison
from nashcheck.compare.exploit import locked_source
from nashcheck.compare.report.curves.final_gaps import ranking_table
from nashcheck.compare.report.mistakes import mistakes_blocks
from nashcheck.compare.report.run_table import TERMINAL_COLUMNS, columns_for, run_table
from nashcheck.compare.report.verdicts import overall_verdict
from nashcheck.compare.results.game_runs import GameRuns
from nashcheck.compare.results.repeats import Repeats
from nashcheck.compare.running import COMPARE_TIME_LIMIT, TOUR, Plan
from nashcheck.games.builtin.suites import with_suites_opened
from nashcheck.solvers.run.settings import COMPARE_GAP, Settings
from nashcheck.support.document.model import Document
from nashcheck.support.grouping import grouped

from ..exit_codes import OF_VERDICT
from ..options import (
    budget_options,
    command_line,
    exact_option,
    json_option,
    lock_option,
    refine_option,
    report_option,
    settings_options,
    solvers_option,
)
from ..output import print_json, say, say_verdict, say_written
from ..progress import status
from ..result_files import ResultFiles, result_files_options
from ..views.document import print_cells, print_document
from ..views.runs import print_runs


@click.command("compare")
@click.argument("games", nargs=-1, metavar="[GAME]...")
@solvers_option(
    help="A solver from `nashcheck list`; give it once for each.  [default: every backend]",
)
@click.option("--repeat", type=click.IntRange(min=1), default=1, help="Runs of each, for timing.")
@click.option("--seeds", type=click.IntRange(min=1), default=1, help="Run so many, from --seed on.")
@click.option("--mistakes", is_flag=True, help="Also measure each strategy against mistakes.")
@budget_options
@report_option
@result_files_options
@lock_option
@exact_option
@refine_option
@settings_options(COMPARE_GAP, COMPARE_TIME_LIMIT)
@json_option
def command(
    games: tuple[str, ...],
    solvers: tuple[str, ...],
    repeat: int,
    mistakes: bool,
    seeds: int,
    lock: str | None,
    files: ResultFiles,
    settings: Settings,
    as_json: bool,
) -> int:
    """Solve each GAME with several backends, and cross-check their claims.

    With no GAME, a short tour of Liar's Dice and Kuhn poker. The GAME suite:papers stands
    for the seven games of papers on CFR.
    """
    with status("loading") as show:
        sources = [locked_source(name, lock) for name in with_suites_opened(games or TOUR)]
        plan = Plan.of(sources, solvers or None, settings, repeat, mistakes, seeds)
        files.check()
        comparison = plan.run(show)
    comparison = replace(comparison, command=command_line())
    try:
        files.write(comparison)
    finally:
        if as_json:
            print_json(comparison.to_json())
        else:
            _print(comparison)
    if not as_json:
        say_written(*files.paths)
    return OF_VERDICT[comparison.verdict]


def _print(comparison: Comparison) -> None:
    for number, game in enumerate(comparison.games):
        if number:
            say()
        _print_game(game)
    if comparison.settings.budget_only:
        _print_ranking(comparison)
    elif (count := len(comparison.games)) > 1:
        alike = sum(game.verdict == comparison.verdict for game in comparison.games)
        say()
        _print_shortfalls(comparison)
        every = "both games" if count == 2 else f"all {count} games"
        games = every if alike == count else f"{alike} of {count} games"
        say(f"Verdict on {games}: {comparison.verdict}", "bold")


def _print_ranking(comparison: Comparison) -> None:
    result_set = comparison.result_set
    if ranking := ranking_table(result_set):
        say()
        print_cells(ranking)
    if len(comparison.games) > 1:
        _print_shortfalls(comparison)
        say_verdict(*overall_verdict(result_set))


def _print_game(game: GameRuns) -> None:
    say(game.game, "bold")
    rows = [Repeats(*each) for each in grouped(game.runs, lambda run: run.solver).items()]
    notes = [f"{run.solver}: {run.note}" for run in game.runs if run.note]
    notes += [f"note: {note}" for note in game.notes]
    print_runs(run_table(rows, columns_for(TERMINAL_COLUMNS, game.runs)), game.runs, notes)
    if game.mistakes:
        say()
        print_document(Document("", mistakes_blocks(game.mistakes)))
        say()
    say_verdict(game.verdict, game.judgement.sentence)


def _print_shortfalls(comparison: Comparison) -> None:
    """Two backends are enough to agree, so the last verdict alone would hide a third's failure."""
    games_of: dict[tuple[str, str], set[str]] = {}
    for game in comparison.games:
        for run in game.runs:
            if not run.finished:
                games_of.setdefault((run.solver, run.status), set()).add(game.game)
    for (solver, ending), games in games_of.items():
        where = next(iter(games)) if len(games) == 1 else f"{len(games)} games"
        say(f"{solver} {'was skipped' if ending == 'skipped' else ending} on {where}.", "yellow")
