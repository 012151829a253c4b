"""`nashcheck show`"""

import math

import click

from nashcheck.compare.cached import UNSET_TIME_LIMIT, Source
from nashcheck.compare.evaluating.response import earnings_text
from nashcheck.compare.exploit import exploited_player
from nashcheck.compare.liars_dice.match.match_file import MatchFile, is_match_file
from nashcheck.compare.liars_dice.match.one_round import SavedRound
from nashcheck.compare.showing.differences import check_comparable, differences
from nashcheck.compare.showing.forms import PRESENTATIONS, adviser_of
from nashcheck.compare.showing.overview import Contents, Detail, Overview
from nashcheck.compare.showing.strategy_tree import Choice
from nashcheck.games import InputError
from nashcheck.games.game import Game
from nashcheck.solvers.advice.adviser import Advice, Adviser
from nashcheck.solvers.interface import GaveUp, Problem
from nashcheck.solvers.run.clock import Clock
from nashcheck.solvers.run.settings import Settings
from nashcheck.support.file_kinds import FIGURE
from nashcheck.support.files import Output, check_output

from ..exit_codes import HOLDS, INCONCLUSIVE
from ..options import (
    as_stored_option,
    exact_option,
    force_option,
    json_option,
    lock_option,
    no_cache_option,
    picture_option,
    refine_option,
    settings_options,
    solver_option,
    was_given,
)
from ..output import print_json, say, say_written, warn
from ..progress import status
from ..views.contents import print_contents
from ..views.contents_json import contents_json
from ..views.differences import differences_json, print_differences
from ..views.runs import figures_text
from ..views.strategy import can_draw

_EXAMPLES = """\b
How to open with two dice against two, holding 3 and 5:
  nashcheck show liars-dice:2v2 --hand 3,5
Every hand's reply to "two fives", as a picture:
  nashcheck show liars-dice:2v2 --after 2x5 --picture reply.svg
The best reply in a match, with three dice left against the opener's two:
  nashcheck show perudo.match --dice-left 2v3 --after '2 aces' --hand 1,4,4
A river's 13 x 13 grid after a bet, and the combos of one cell:
  nashcheck show holdem:river.toml --after bet50
  nashcheck show holdem:river.toml --after bet50 --hand AKs
What a lock has changed after a check:
  nashcheck show locked.solution --after check --against plain.solution
"""
_MOST_WITH_WORTHS = 12
_UNADAPTED = "a player who does not adapt to the locks"


@click.command("show", epilog=_EXAMPLES)
@click.argument("name", metavar="GAME|SAVED")
@click.option("--player", type=click.IntRange(1, 2), help="Only this player's strategy.")
@click.option("--hand", help="Only this hand, as in 3,5, K or AKs; or part of an infoset.")
@click.option("--after", metavar="MOVES", default="", help="Start here, as in '1x2 1x5'.")
@click.option(
    "--dice-left", help="In a saved match, the dice that are left, the opener's first: 3v2."
)
@click.option("--depth", type=click.IntRange(min=1), help="Own moves deep.  [default: a screenful]")
@click.option(
    "--min-prob",
    type=click.FloatRange(0, 1),
    default=0.0005,
    help="Leave out rarer moves; 0 shows all.  [default: 0.0005]",
)
@picture_option(help="Draw the table, grid or tree: .svg, .png or .pdf.")
@click.option("--tree", is_flag=True, help="Draw the game tree, as for a game without hands.")
@click.option("--ranges", is_flag=True, help="Each first move's range over all equilibria.")
@as_stored_option
@lock_option
@click.option(
    "--exploit", is_flag=True, help="The best response to a locked player who does not adapt."
)
@click.option(
    "--against", metavar="GAME|SAVED", help="Also list what has changed from it, as by a lock."
)
@solver_option
@exact_option
@refine_option
@no_cache_option
@settings_options(unset_time_limit=UNSET_TIME_LIMIT)
@force_option
@json_option
def command(
    name: str,
    player: int | None,
    hand: str | None,
    after: str,
    dice_left: str | None,
    depth: int | None,
    min_prob: float,
    picture: str | None,
    tree: bool,
    ranges: bool,
    as_stored: bool,
    lock: str | None,
    exploit: bool,
    against: str | None,
    solver: str,
    no_cache: bool,
    settings: Settings,
    as_json: bool,
) -> int:
    """Print the strategies of GAME, or of a SAVED solution or match.

    Liar's Dice gets a heat map of hands by bids, and trees with --hand, --player or --depth.
    Hold'em gets a 13 x 13 grid, and any other game of many hands a summary.
    A position that the solution does not play to is solved when it is asked for.
    A game is solved for up to a minute, or --time-limit, and kept in your cache folder.
    """
    if math.isnan(min_prob):
        raise InputError("--min-prob must be a number from 0 to 1")
    if ranges and (after or picture or settings.refine or against):
        raise InputError(
            "--ranges covers all equilibria's first moves: "
            "drop --after, --picture, --refine and --against"
        )
    if tree and not picture:
        raise InputError("--tree draws a picture: name its file with --picture")
    is_match = is_match_file(name)
    if dice_left and not is_match:
        raise InputError("--dice-left picks a round of a saved match; a game names its dice")
    if is_match and (settings.refine or settings.exact or lock or against):
        raise InputError(
            "a saved match is shown as it was solved: drop --refine, --exact, --lock and --against"
        )
    if exploit and ranges:
        raise InputError("--ranges covers equilibria, and an exploit is none: drop one of the two")
    with status("loading"):
        source = (
            SavedRound(MatchFile(name, settings.memory_limit), dice_left)
            if is_match
            else Source(name, solver, settings, no_cache, was_given("gap"), warn, lock)
        )
        other = None
        if against:
            other = Source(against, solver, settings, no_cache, was_given("gap"), warn)
            check_comparable(source.game, other.game, settings.max_nodes)
    if picture:
        check_output(Output(picture, FIGURE))
    game, seat = source.game, player - 1 if player else None
    overview = PRESENTATIONS.of(game).overview(game, after, seat, hand)
    if ranges:
        return _show_ranges(game, overview, settings, as_json)
    overview.check_somebody_moves()
    if picture:
        overview.check_drawable(tree)
    exploited = exploited_player(game, seat) if exploit else None
    with status() as show:
        if exploited is not None and isinstance(source, Source):
            solution = source.exploit_of(exploited, show)
        else:
            solution = source.solution(show)
        earlier = other.solution(show) if other and solution else None
    if solution is None or (other and earlier is None):
        return INCONCLUSIVE
    detailed = any(map(was_given, ("player", "hand", "depth", "min_prob")))
    detail = Detail(depth, min_prob, beside_table=detailed, only_trees=as_json, symbols=can_draw())
    with status("working out the advice"):
        adviser = adviser_of(solution, as_stored)
        contents = overview.contents(adviser, detail)
        advised = _advised(adviser, contents, as_json)
        if earlier:
            changes = differences(overview, contents, adviser_of(earlier, as_stored), adviser)
    if picture:
        from nashcheck.support.document.picture_file import write_picture

        write_picture(overview.figure(adviser, tree), picture)
    if as_json:
        marks = {"unchecked": True} if isinstance(source, Source) and source.unchecked else {}
        compared = {"against": differences_json(earlier, changes)} if earlier else {}
        print_json(contents_json(solution, overview, contents, advised) | marks | compared)
    else:
        refined = f", refined: {solution.run.refine}" if solution.run.refine else ""
        earnings = earnings_text(solution, _UNADAPTED) if exploit else earnings_text(solution)
        say(f"{game.name}: {earnings or figures_text(solution)}{refined}")
        if is_match:
            say("Player 1 opens this round. Values are for the match: 1 for a win, -1 for a loss.")
        print_contents(overview, contents, advised, adviser.places)
        if earlier:
            print_differences(earlier, changes, adviser.places)
        say_written(picture)
    return INCONCLUSIVE if source.fell_short or (other and other.fell_short) else HOLDS


def _advised(adviser: Adviser, contents: Contents, everywhere: bool) -> dict[Choice, Advice]:
    """The advice at each decision of the trees, or at their first ones if those are few."""
    return {
        choice: adviser.at(player, choice.infoset)
        for player, tree in contents.trees.items()
        if everywhere or len(tree.choices) <= _MOST_WITH_WORTHS
        for choice in (tree.walk() if everywhere else tree.choices)
        if not choice.left_out
    }


def _show_ranges(game: Game, overview: Overview, settings: Settings, as_json: bool) -> int:
    from nashcheck.solvers.refine.ranges import ranges

    from ..views.ranges import print_ranges

    player = overview.players[0]
    clock = Clock(settings.time_limit or math.inf)
    problem = Problem(game, settings.seed, settings.memory_bytes(), settings.max_nodes, clock=clock)
    try:
        with status("solving exactly") as show:
            found = ranges(problem, player, lambda done, total: show(f"move {done + 1} of {total}"))
    except GaveUp as stop:
        warn(f"the ranges were not found: {stop}")
        return INCONCLUSIVE
    found = [each for each in found if overview.is_chosen(player, each.infoset)]
    if as_json:
        rows = [each._asdict() for each in found]
        print_json({"game": game.name, "player": player, "ranges": rows})
    else:
        print_ranges(player, found)
    return HOLDS
