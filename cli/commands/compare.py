"""`nashcheck compare`"""

from dataclasses import replace

import click

from nashcheck.compare.comparison import Comparison, GameComparison
from nashcheck.compare.document.model import Document, check_report_path
from nashcheck.compare.report.mistakes import mistakes_blocks
from nashcheck.compare.results.findings import grouped
from nashcheck.compare.results.repeats import Repeats
from nashcheck.compare.results.run_table import TERMINAL_COLUMNS, run_table
from nashcheck.compare.running import COMPARE_GAP, COMPARE_TIME_LIMIT, TOUR, Plan
from nashcheck.solvers.run.settings import Settings

from ..exit_codes import OF_VERDICT
from ..options import (
    command_line,
    exact_option,
    json_option,
    refine_option,
    report_option,
    settings_options,
)
from ..output import print_json, say, say_verdict, say_written
from ..progress import progress_text, status
from ..views.document import print_document
from ..views.runs import print_runs


@click.command("compare")
@click.argument("games", nargs=-1, metavar="[GAME]...")
@click.option(
    "-s",
    "--solver",
    "solvers",
    multiple=True,
    help="A solver from `nashcheck list`; give it once for each.  [default: every backend]",
)
@click.option("--repeat", type=click.IntRange(min=1), default=1, help="Runs of each, for timing.")
@click.option("--mistakes", is_flag=True, help="Also measure each strategy against mistakes.")
@report_option
@exact_option
@refine_option
@settings_options(COMPARE_GAP, COMPARE_TIME_LIMIT)
@json_option
def command(
    games: tuple[str, ...],
    solvers: tuple[str, ...],
    repeat: int,
    mistakes: bool,
    report: str | None,
    settings: Settings,
    as_json: bool,
) -> int:
    """Solve each GAME with several backends, and cross-check their claims.

    With no GAME, a short tour of Liar's Dice and Kuhn poker.
    """
    if report:
        check_report_path(report)
    with status("loading") as show:
        plan = Plan.of(games or TOUR, solvers or None, settings, repeat, mistakes)
        comparison = plan.run(lambda progress: show(progress_text(progress)))
    comparison = replace(comparison, command=command_line())
    try:
        if report:
            with status("writing the report"):
                comparison.report(report)
    finally:
        if as_json:
            print_json(comparison.to_json())
        else:
            _print(comparison)
    if not as_json:
        say_written(report)
    return OF_VERDICT[comparison.verdict]


def _print(comparison: Comparison) -> None:
    for number, game in enumerate(comparison.games):
        if number:
            say()
        _print_game(game)
    if (count := len(comparison.games)) > 1:
        alike = sum(game.verdict == comparison.verdict for game in comparison.games)
        say()
        _print_shortfalls(comparison)
        every = "both games" if count == 2 else f"all {count} games"
        games = every if alike == count else f"{alike} of {count} games"
        say(f"Verdict on {games}: {comparison.verdict}", "bold")


def _print_game(game: GameComparison) -> None:
    say(game.game, "bold")
    rows = [Repeats(*each) for each in grouped(game.runs, lambda run: run.solver).items()]
    notes = [f"{run.solver}: {run.note}" for run in game.runs if run.note]
    notes += [f"note: {note}" for note in game.notes]
    print_runs(run_table(rows, TERMINAL_COLUMNS), game.runs, notes)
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
            if run.status != "solved":
                games_of.setdefault((run.solver, run.status), set()).add(game.game)
    for (solver, ending), games in games_of.items():
        where = next(iter(games)) if len(games) == 1 else f"{len(games)} games"
        say(f"{solver} {'was skipped' if ending == 'skipped' else ending} on {where}.", "yellow")
