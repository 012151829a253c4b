"""`nashcheck dice`"""

import click

from nashcheck.compare.pairwise.dice.analysis import DiceAnalysis, OutcomeTable, analyse_dice
from nashcheck.compare.pairwise.dice.document import dice_document, search_paragraph
from nashcheck.compare.pairwise.dice.search import SEARCH_TIME_LIMIT, DiceSearch, search_dice
from nashcheck.games.dice.odds import parse_rolls
from nashcheck.games.dice.sources import dice_of_arguments
from nashcheck.support.document.writers import report_output, write_document
from nashcheck.support.files import check_outputs
from nashcheck.support.tables.options import TableOptions

from ..exit_codes import HOLDS, INCONCLUSIVE
from ..options import SECONDS, picture_option, was_given
from ..output import print_json, say, say_written, warn
from ..pairwise_options import pairwise_options
from ..progress import status
from ..views.document import print_document

_OF_SEARCH = ("count", "faces", "time_limit", "seed")


@click.command("dice")
@click.argument("words", metavar="[SET | FILE | NAME=FACES...]", nargs=-1)
@click.option("--rolls", default="1", help="Add up rolls: a number, or a sweep such as 1-50.")
@click.option("--table", is_flag=True, help="Show +1, 0 or -1 for each face against each.")
@picture_option(help="Draw the graph, tables and chances: .svg, .png or .pdf.")
@click.option("--search", is_flag=True, help="Find the cycle with the strongest weakest link.")
@click.option("--dice", "count", default=3, show_default=True, help="For --search: how many.")
@click.option("--faces", default=6, show_default=True, help="For --search: of each die.")
@click.option(
    "--time-limit",
    type=SECONDS,
    default=SEARCH_TIME_LIMIT,
    help=f"For --search, as in 30, 5m or 2h.  [default: {SEARCH_TIME_LIMIT:g}]",
)
@click.option("--seed", default=0, show_default=True, help="For --search.")
@pairwise_options
def command(
    words: tuple[str, ...],
    rolls: str,
    table: bool,
    picture: str | None,
    search: bool,
    count: int,
    faces: int,
    time_limit: float,
    seed: int,
    cycles: int,
    options: TableOptions,
    reports: tuple[str, ...],
    as_json: bool,
) -> int:
    """Exact win chances, cycles and best replies of a set of dice.

    The dice are a built-in SET (classic, efron, miwin, grime or oskar), a CSV or .xlsx FILE, or
    typed as A=3,3,3,3,3,6 B=2,2,2,5,5,5 C=1,4,4,4,4,4. Exit code 3: a search or a sweep that was
    cut short.
    """
    if search and words:
        raise click.UsageError("--search makes its own dice: size them with --dice and --faces")
    if not search and any(map(was_given, _OF_SEARCH)):
        raise click.UsageError("--dice, --faces, --time-limit and --seed go with --search")
    parse_rolls(rolls)  # before a long search
    with status("working") as show:
        found = None
        dice = None if search else dice_of_arguments(words, options)
        paths = [path for path in (*reports, picture) if path]
        check_outputs(map(report_output, paths))
        if search:
            found = search_dice(count, faces, time_limit=time_limit, seed=seed, on_progress=show)
            dice = found.dice
        analysis = analyse_dice(dice, rolls, cycles=cycles, on_progress=show) if dice else None
    if analysis:
        tables = analysis.outcome_tables() if table else []
        _print(analysis, tables, found, as_json)
        _write(analysis, tables, found, reports, picture)
        if not as_json:
            say_written(*paths)
    elif found:
        _print_empty_search(found, paths, as_json)
    unfinished = (found and not found.finished) or (analysis and analysis.interrupted)
    return INCONCLUSIVE if unfinished else HOLDS


def _print(
    analysis: DiceAnalysis, tables: list[OutcomeTable], search: DiceSearch | None, as_json: bool
) -> None:
    for note in analysis.dice.notes:
        warn(note)
    if analysis.interrupted:
        warn(f"interrupted after {max(analysis.rounds):,} rolls")
    if not as_json:
        return print_document(dice_document(analysis, False, tables, search))
    content = analysis.to_json()
    if search:
        content["search"] = search.to_json()
    if tables:
        content["tables"] = [each.to_json() for each in tables]
    print_json(content)


def _write(
    analysis: DiceAnalysis,
    tables: list[OutcomeTable],
    search: DiceSearch | None,
    reports: tuple[str, ...],
    picture: str | None,
) -> None:
    with status("drawing"):
        for report in reports:
            write_document(dice_document(analysis, True, tables, search), report)
        if picture:
            from nashcheck.compare.pairwise.dice.figures import dice_picture
            from nashcheck.support.document.picture_file import write_picture

            write_picture(dice_picture(analysis), picture)


def _print_empty_search(search: DiceSearch, paths: list[str], as_json: bool) -> None:
    if as_json:
        print_json({"pairs": [], "search": search.to_json()})
    else:
        say(search_paragraph(search).text)
    for path in paths:
        warn(f"there are no dice, so {path} was not written")
