"""`nashcheck play`"""

import os
import secrets

import click

from nashcheck.compare.cached import UNSET_TIME_LIMIT, Source
from nashcheck.compare.liars_dice.match.checking import check_guarantees
from nashcheck.compare.liars_dice.match.match_file import MatchFile, is_match_file
from nashcheck.compare.showing.forms import adviser_of
from nashcheck.games import InputError
from nashcheck.solvers import Solution
from nashcheck.solvers.run.settings import Settings
from nashcheck.support.document.digits import interval_text

from ..exit_codes import HOLDS, INCONCLUSIVE
from ..options import (
    as_stored_option,
    lock_option,
    no_cache_option,
    refine_option,
    settings_options,
    solver_option,
    was_given,
)
from ..output import say, warn
from ..progress import status
from ..views.match_session import MatchSession
from ..views.play_session import PlaySession, is_near_equilibrium
from ..views.runs import figures_text

# Checking a larger match would keep the player waiting.
_MOST_BYTES_CHECKED = 20 * 2**20
_SEATS = {"1": (0,), "2": (1,), "both": (0, 1)}
_STRATEGIES = {
    "quasi-perfect": "a quasi-perfect strategy, which does its best after any mistake",
    "punish": "a strategy refined to punish mistakes",
    None: "a plain, unrefined strategy",
}


@click.command("play")
@click.argument("name", metavar="GAME|SAVED")
@click.option(
    "--seat",
    type=click.Choice(list(_SEATS)),
    default="1",
    help="The player you are; 'both' changes seats after each round.  [default: 1]",
)
@click.option(
    "--rounds", type=click.IntRange(min=1), help="Stop after this many rounds or matches."
)
@as_stored_option
@lock_option
@solver_option
@refine_option
@no_cache_option
@settings_options(unset_time_limit=UNSET_TIME_LIMIT, unset_seed="a fresh one")
def command(
    name: str,
    seat: str,
    rounds: int | None,
    as_stored: bool,
    lock: str | None,
    solver: str,
    no_cache: bool,
    settings: Settings,
) -> int:
    """Play GAME against the solved strategy, or against that of a SAVED solution or match.

    Type a move, `hint`, `help` or `quit`. Without --seed, every session has fresh deals.
    """
    seed = settings.seed if was_given("seed") else secrets.randbelow(10**6)
    if is_match_file(name):
        if settings.refine or lock:
            raise InputError("a saved match is played as it was solved: drop --refine and --lock")
        session = _match_session(name, settings, seed, as_stored)
    else:
        with status("loading") as show:
            source = Source(name, solver, settings, no_cache, was_given("gap"), warn, lock)
            solution = source.solution(show, refine_if_quick=True)
        if solution is None:
            return INCONCLUSIVE
        session = _session(solution, seed, as_stored)
    say(f"Type a move, hint, help or quit. For these deals again, use --seed {seed}.")
    session.play(_SEATS[seat], rounds)
    return HOLDS


def _session(solution: Solution, seed: int, as_stored: bool) -> PlaySession:
    figures, run = figures_text(solution), solution.run
    if not is_near_equilibrium(solution.game, run):
        figures = (
            f"these strategies are no equilibrium. Player 1 gets {run.value:z.3g} when they meet, "
            f"and the game's value lies in {interval_text(run.lower or 0, run.upper or 0)}"
        )
    say(f"{solution.game.name}: {figures}", "bold")
    if solution.game.rules:
        say(solution.game.rules)
    adviser = adviser_of(solution, as_stored)
    say(f"The program plays {_STRATEGIES.get(solution.run.refine, _STRATEGIES[None])}.")
    if adviser.solving:
        say("Where play leaves that strategy's lines, it solves the position afresh.")
    session = PlaySession(solution.game, solution.run, seed)
    session.use(adviser, seed)
    return session


def _match_session(path: str, settings: Settings, seed: int, as_stored: bool) -> PlaySession:
    saved = MatchFile(path, settings.memory_limit)
    match = saved.match
    if any(None in record.guarantees for record in match.records.values()):
        raise InputError(f"{path} has unsolved rounds: run `nashcheck match --resume {path}`")
    if checked := os.path.getsize(path) <= _MOST_BYTES_CHECKED:
        with status() as show:
            check_guarantees(saved, show)
    say(f"{match.name}: {match.sentence}", "bold")
    if not checked:
        say("That is what the file states, unchecked; `nashcheck verify` measures it.")
    say(match.rounds[match.start].game.rules)
    return MatchSession(saved, seed, solving=not as_stored)
