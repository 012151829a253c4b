"""`nashcheck snyd`: the arguments and the printout of Thomas Ahle's snyd_or.py."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import get_args

import click

from nashcheck.compare.document.digits import interval_text
from nashcheck.compare.workers.job import Job
from nashcheck.compare.workers.pool import Workers
from nashcheck.compare.workers.reaper import scratch_folder
from nashcheck.games import LiarsDice, TooLargeError
from nashcheck.games.analysis.playout import Playout
from nashcheck.games.builtin.liars_dice.game import CALL, Rule
from nashcheck.games.strategy import PublicStrategy
from nashcheck.games.support.numbers import fraction_text
from nashcheck.solvers import Solution
from nashcheck.solvers.registry import Solver, load_solver
from nashcheck.solvers.run.settings import Settings

from ..exit_codes import HOLDS, INCONCLUSIVE
from ..options import refine_option, settings_options, solver_option
from ..output import warn
from ..progress import run_job, status
from ..solved import was_given

# The printout has a figure for every pair of ordered rolls.
MAX_ROLL_PAIRS = 10_000_000
# Unless asked for more, `punish` gives up so little that its mixes round to an exact equilibrium.
_PUNISH_GAP = 1e-10


@click.command("snyd")
@click.argument("dice1", type=int)
@click.argument("dice2", type=int)
@click.argument("sides", type=int)
@click.argument("rule", type=click.Choice(get_args(Rule)), default="normal", metavar="[RULE]")
@solver_option
@refine_option
@settings_options()
def command(dice1: int, dice2: int, sides: int, rule: Rule, solver: str, settings: Settings) -> int:
    """Solve Liar's Dice, and print it as snyd does, with proved fractions.

    RULE is normal (the default), joker, stairs, joker-stairs or openspiel.
    """
    game, chosen = LiarsDice((dice1, dice2), sides, rule), load_solver(solver)
    if sides ** (dice1 + dice2) > MAX_ROLL_PAIRS:
        raise TooLargeError(
            f"this printout lists every pair of rolls, at most {MAX_ROLL_PAIRS:,}; "
            f"try: nashcheck show {game.name}"
        )
    settings = replace(settings, refine=chosen.refine or settings.refine)
    proved, printed = _solved(game, replace(chosen, refine=None), settings)
    if proved.exact is None or printed.status != "solved":
        failed, what = (
            (proved, "value was not proved")
            if proved.exact is None
            else (printed, "strategy was not refined")
        )
        warn(f"the {what}: {failed.reason}")
        if proved.lower is not None and proved.upper is not None:
            warn(f"the value is in {interval_text(proved.lower, proved.upper)}")
        return INCONCLUSIVE
    strategy = printed.strategies[0]
    assert isinstance(strategy, PublicStrategy)
    with status("finding a best response"):
        duel = Playout(strategy)
        payoffs = duel.payoffs()
    sys.stdout.writelines(f"{line}\n" for line in _printout(game, duel, payoffs, proved.exact))
    return HOLDS


def _solved(game: LiarsDice, solver: Solver, settings: Settings) -> tuple[Solution, Solution]:
    """The solution that proves the value, and the one to print."""
    with Workers() as workers, scratch_folder() as scratch:
        if settings.refine != "punish":
            proved = run_job(Job(game, solver, replace(settings, exact=True), True), workers)
            return proved, proved
        path = str(scratch / "proved.solution")
        proving = replace(settings, exact=True, refine=None)
        proved = run_job(Job(game, solver, proving, save=path), workers)
        if proved.exact is None:
            return proved, proved
        refining = settings if was_given("gap") else replace(settings, gap=_PUNISH_GAP)
        return proved, run_job(Job(game, solver, refining, True, resume=path), workers)


def _printout(
    game: LiarsDice, duel: Playout, payoffs: list[list[Fraction]], value: Fraction
) -> Iterator[str]:
    own, facing = _rolls(game, 0), list(_rolls(game, 1).values())
    total = Fraction(0)
    yield "Trees:"
    for roll, hand in own.items():
        values = [payoffs[hand][other] for other in facing]
        total += (expected := sum(values, Fraction(0)) / len(values))
        yield (
            f"Roll: {roll}, Expected: {fraction_text(expected)}, "
            f"Values: {', '.join(map(fraction_text, values))}"
        )
        for step in duel.steps(hand):
            move = "snyd" if step.label == CALL else step.label.replace("x", "")
            if step.chosen is None:
                note = f"p={fraction_text(step.probability)}"
            else:
                note = "".join("*" if step.chosen[other] else "_" for other in facing)
            yield f"{'|  ' * step.depth}{move} {note}"
    yield f"Value: {fraction_text(value)}"
    yield f"Score: {fraction_text(total / len(own))}"


def _rolls(game: LiarsDice, player: int) -> dict[tuple[int, ...], int]:
    """Every ordered roll, with the position of the hand that it makes."""
    position = {hand: place for place, hand in enumerate(game.dealt[player])}
    rolls = product(range(1, game.sides + 1), repeat=game.dice[player])
    return {roll: position[game.hand_of(roll)] for roll in rolls}
