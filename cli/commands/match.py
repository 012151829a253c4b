"""`nashcheck match`"""

import math
import sys
import time
from contextlib import ExitStack, redirect_stdout
from dataclasses import replace

import click

from nashcheck.compare.liars_dice.match.bounds import Match
from nashcheck.compare.liars_dice.match.keeping import kept_match, match_outputs
from nashcheck.compare.liars_dice.match.rounds import dice_text, load_rounds
from nashcheck.compare.liars_dice.match.solving import Solving, status_of
from nashcheck.compare.workers.cluster import Cluster
from nashcheck.compare.workers.local import SideBySide
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.settings import Settings
from nashcheck.support.document.writers import report_output, write_document
from nashcheck.support.files import check_outputs

from ..exit_codes import HOLDS, INCONCLUSIVE, REFUTED
from ..options import (
    SECONDS,
    command_line,
    exact_option,
    force_option,
    json_option,
    report_option,
    settings_options,
    side_by_side_options,
    solver_option,
    was_given,
)
from ..output import print_json, print_table, say, say_verdict, say_written, warn
from ..progress import status

_ROUND_SECONDS = 60


@click.command("match")
@click.argument("opener", metavar="D1", type=int, required=False)
@click.argument("other", metavar="D2", type=int, required=False)
@click.option("--sides", type=int, default=6, show_default=True, help="The faces of a die.")
@click.option(
    "--rule",
    default="normal",
    show_default=True,
    help="A rule of liars-dice, such as perudo or bluff, or your own as FILE.py:Name.",
)
@click.option("--save", metavar="FILE", help="Keep every round's strategies here, as they come.")
@click.option("--resume", metavar="FILE", help="Go on with a saved match, in its own file.")
@click.option("--total-time", type=SECONDS, help="For the whole match, as in 30, 5m or 2h.")
@side_by_side_options("rounds")
@solver_option
@exact_option
@settings_options(unset_time_limit=f"{_ROUND_SECONDS}; none with --total-time")
@report_option
@force_option
@json_option
def command(
    opener: int | None,
    other: int | None,
    sides: int,
    rule: str,
    save: str | None,
    resume: str | None,
    total_time: float | None,
    jobs: int,
    scheduler: str | None,
    solver: str,
    settings: Settings,
    reports: tuple[str, ...],
    as_json: bool,
) -> int:
    """The chance that a player who opens with D1 dice against D2 wins the whole match.

    The rule says how many dice a round's loser gives up, and who opens the next round. --gap is
    the target for the chance, and --time-limit and --memory-limit are for each round.
    """
    deadline = time.monotonic() + (math.inf if total_time is None else total_time)
    described = opener is not None or not resume or was_given("rule") or was_given("sides")
    if described and other is None:
        raise click.UsageError("give the dice D1 and D2, or only a match to --resume")
    if total_time is None:
        settings = replace(settings, time_limit=settings.time_limit or _ROUND_SECONDS)
    chosen = load_solver(solver)
    # What a house rule prints must not get into the JSON.
    with ExitStack() as at_end, status("loading") as show, redirect_stdout(sys.stderr):

        def on_progress(text: str) -> None:
            show(f"the match: {saved.match.chance()}; {text}")

        rounds = None
        if opener is not None and other is not None:
            rounds = load_rounds(
                (opener, other), sides, rule, settings, deadline - time.monotonic()
            )
        check_outputs([*match_outputs(save, resume), *map(report_output, reports)])
        with (
            Cluster(scheduler, warn) if scheduler else SideBySide(jobs, on_progress) as runner,
            kept_match(rounds, save, resume, chosen.name, settings.memory_limit, show) as saved,
        ):
            show("solving")
            match = Solving(saved, chosen, settings, runner, deadline).run()
            verdict = status_of(match, settings)
            # Also if a report fails, as the match may have taken hours and be saved nowhere.
            at_end.callback(_print_match, match, verdict, as_json)
            for report in reports:
                from nashcheck.compare.liars_dice.match.page import match_document

                show("writing the report")
                write_document(match_document(saved, command_line()), report)
    if not as_json:
        say_written(save or resume, *reports)
    return {"solved": HOLDS, "failed": REFUTED}.get(verdict, INCONCLUSIVE)


def _print_match(match: Match, verdict: str, as_json: bool) -> None:
    if as_json:
        print_json({"game": match.name, "status": verdict, **match.to_json()})
    else:
        _print_rounds(match)
        say_verdict(verdict, match.sentence)


def _print_rounds(match: Match) -> None:
    header = ["dice", "opener wins the round", "opener wins the match", "status"]
    rows = [
        [dice_text(d), str(match.alone(d)), str(match.chance(d)), r.run.reason or r.run.status]
        for d, r in match.records.items()
    ]
    if not all(each.stands_alone for each in match.rounds.values()):
        for row in (header, *rows):
            del row[1]
    print_table(header, rows)
    for dice, record in match.records.items():
        for claim in record.run.failed_claims:
            say(f"In {dice_text(dice)}, {record.run.solver} {claim}", "red")
