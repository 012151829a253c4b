"""What locks do to a game, beside its new equilibrium."""

import math

from nashcheck.compare.exploit import LockEffects
from nashcheck.games.game import Game
from nashcheck.solvers.run.record import Run
from nashcheck.solvers.run.wording import run_figures

from ..output import say

_DIGITS = 6  # of the largest payoff


def print_lock_effects(game: Game, run: Run, effects: LockEffects) -> None:
    figures = run_figures(effects.unlocked, game)
    say()
    if run.status == "solved":
        say("That is the new equilibrium, in which all that is not locked adapts.")
    else:
        say("Those are bounds on the value where all that is not locked adapts.")
    say(f"Without the locks the value is {figures['value'].text}, in {figures['bounds'].text}.")
    places = _DIGITS - math.ceil(math.log10(game.payoff_scale))
    for player, value in effects.exploits.items():
        say(
            f"The exploit: if player {player + 1} otherwise plays as without the locks, "
            f"player {2 - player}'s best response makes it {round(value, places):z.{_DIGITS}g}."
        )
