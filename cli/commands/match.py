"""`nashcheck match`"""

from typing import get_args

import click

from nashcheck.compare.document.digits import interval_text, short_fraction
from nashcheck.compare.match import Odds, round_odds, solve_match
from nashcheck.games.builtin.liars_dice.rules import RuleName
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.settings import Settings

from ..exit_codes import HOLDS, INCONCLUSIVE
from ..options import exact_option, json_option, settings_options, solver_option
from ..output import print_json, print_table, say_verdict
from ..progress import progress_text, status

_ROUND_SECONDS = 60


@click.command("match")
@click.argument("opener", metavar="D1", type=int)
@click.argument("other", metavar="D2", type=int)
@click.option("--sides", type=int, default=6, show_default=True, help="The faces of a die.")
@click.option(
    "--rule",
    type=click.Choice(get_args(RuleName)),
    default="normal",
    show_default=True,
    help="What a hand is worth.",
)
@solver_option
@exact_option
@settings_options(time_limit=_ROUND_SECONDS)
@json_option
def command(
    opener: int, other: int, sides: int, rule: str, solver: str, settings: Settings, as_json: bool
) -> int:
    """The chance that a player who opens with D1 dice against D2 wins the whole match.

    A round's loser gives up a die and opens the next round. --gap is the target for the chance,
    and the limits are for each round.
    """
    chosen = load_solver(solver)
    with status("loading") as show:
        match = solve_match(
            (opener, other), sides, rule, chosen, settings, lambda now: show(progress_text(now))
        )
    if as_json:
        print_json(match.to_json())
    else:
        rows = [
            (f"{a}v{b}", _text(round_odds(run)), _text(match.odds[a, b]), run.reason or run.status)
            for (a, b), run in match.runs.items()
        ]
        print_table(("dice", "opener wins the round", "opener wins the match", "status"), rows)
        odds = match.odds[match.start]
        chance = f"{'in' if odds.exact is None else 'of exactly'} {_text(odds)}"
        say_verdict(
            "solved" if match.solved else "stopped",
            f"the opener of {opener}v{other} wins the match with a chance {chance}.",
        )
    return HOLDS if match.solved else INCONCLUSIVE


def _text(odds: Odds) -> str:
    return interval_text(*odds.floats) if odds.exact is None else short_fraction(odds.exact)
