"""`nashcheck verify`"""

import click

from nashcheck.compare.document.digits import bounds_text, gap_text, interval_text, short_fraction
from nashcheck.compare.verifying import VERIFY_TIME_LIMIT, verification
from nashcheck.compare.verifying.result import StrategyReport, Verification, Weakness
from nashcheck.games.game import count_text
from nashcheck.solvers.run.settings import Settings

from ..exit_codes import OF_VERDICT
from ..options import json_option, settings_options, solver_option
from ..output import print_json, print_table, say, say_verdict, warn
from ..progress import progress_text, status

_MOST_MOVES_SHOWN = 3


@click.command("verify")
@click.argument("subject", metavar="SAVED|GAME")
@click.option("--value", metavar="V", help="A claimed value of GAME, such as -1/9 or -0.111.")
@click.option("--policy", metavar="FILE", help="A JSON or CSV policy, for one player or both.")
@solver_option
@settings_options(time_limit=VERIFY_TIME_LIMIT)
@json_option
def command(
    subject: str,
    value: str | None,
    policy: str | None,
    solver: str,
    settings: Settings,
    as_json: bool,
) -> int:
    """Judge a SAVED solution from the file alone, or a claimed value or policy of GAME.

    A fraction is proved or refuted exactly, and a decimal is tested to the digits given. A policy
    holds if it is within --gap of optimal.
    """
    with status("checking") as show:
        found = verification(
            subject, value, policy, solver, settings, lambda p: show(progress_text(p))
        )
    for note in found.notes:
        warn(note)
    if as_json:
        print_json(found.to_json())
    else:
        _print(found)
    return OF_VERDICT[found.verdict]


def _print(found: Verification) -> None:
    rows = [("game", found.game)]
    if found.exact is not None:
        rows.append(("exact", f"{short_fraction(found.exact)}, proved"))
    if found.lower is not None and found.upper is not None and found.gap is not None:
        rows += [("bounds", interval_text(found.lower, found.upper)), ("gap", gap_text(found.gap))]
    print_table(None, rows)
    for report in found.strategies:
        say()
        _print_strategy(report)
    if found.strategies:
        say()
    say_verdict(found.verdict, found.reason)


def _print_strategy(report: StrategyReport) -> None:
    bound = bounds_text(report.guarantee, report.guarantee)[report.player]
    secures = ("guarantees at least", "concedes at most")[report.player]
    say(f"Player {report.player + 1} {secures} {bound} against a best response.", "bold")
    if report.missing:
        count = (
            "1 infoset is" if report.missing == 1 else f"{count_text(report.missing)} infosets are"
        )
        how = "uniformly" if report.missing_play == "uniform" else "with the default move"
        say(f"{count} missing, and played {how}.")
    if report.weaknesses:
        header = ("infoset", "reached", "plays", "better", "loses", "against")
        print_table(header, map(_row, report.weaknesses), right=(1, 4))


def _row(weakness: Weakness) -> tuple[str, ...]:
    played = sorted(((p, move) for move, p in weakness.mix.items() if p), key=lambda e: -e[0])
    moves = [f"{move} {100 * p:.3g}%" for p, move in played[:_MOST_MOVES_SHOWN]]
    return (
        weakness.infoset or '""',
        f"{100 * weakness.reach:.3g}%",
        ", ".join(moves + ["..."] * (len(played) > len(moves))),
        weakness.better,
        f"{weakness.loss:.3g}",
        weakness.against,
    )
