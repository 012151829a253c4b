"""`nashcheck play`"""

import secrets

import click

from nashcheck.compare.cached import UNSET_TIME_LIMIT
from nashcheck.solvers.run.settings import Settings

from ..exit_codes import HOLDS, INCONCLUSIVE
from ..options import no_cache_option, refine_option, settings_options, solver_option, was_given
from ..output import say
from ..progress import load_source
from ..views.runs import figures_text
from ..views.sitting import Sitting

_SEATS = {"1": (0,), "2": (1,), "both": (0, 1)}
_STRATEGIES = {
    "quasi-perfect": "a quasi-perfect strategy, which does its best after any mistake",
    "punish": "a strategy refined to punish mistakes",
    None: "a plain, unrefined strategy, which may hand a mistake back",
}


@click.command("play")
@click.argument("name", metavar="GAME|SAVED")
@click.option(
    "--seat",
    type=click.Choice(list(_SEATS)),
    default="1",
    help="The player you are; 'both' changes seats after each round.  [default: 1]",
)
@click.option("--rounds", type=click.IntRange(min=1), help="Stop after this many.")
@solver_option
@refine_option
@no_cache_option
@settings_options(unset_time_limit=UNSET_TIME_LIMIT, unset_seed="a fresh one")
def command(
    name: str, seat: str, rounds: int | None, solver: str, no_cache: bool, settings: Settings
) -> int:
    """Play GAME against the solved strategy, or against the one in a SAVED solution.

    Type a move, `hint`, `help` or `quit`. Without --seed, every sitting has fresh deals.
    """
    source = load_source(name, solver, settings, no_cache)
    if (solution := source.solution(refine_if_quick=True)) is None:
        return INCONCLUSIVE
    seed = settings.seed if was_given("seed") else secrets.randbelow(10**6)
    say(f"{solution.game.name}: {figures_text(solution)}", "bold")
    if solution.game.rules:
        say(solution.game.rules)
    say(f"The program plays {_STRATEGIES.get(solution.run.refine, _STRATEGIES[None])}.")
    say(f"Type a move, hint, help or quit. For these deals again, use --seed {seed}.")
    Sitting(solution, seed).play(_SEATS[seat], rounds)
    return HOLDS
