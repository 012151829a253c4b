"""What a policy that leaves infosets out could guarantee, however they were filled in.

With the mixes that it names as locks, a game's value is the guarantee of its best completion.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from nashcheck.games import TooLargeError
from nashcheck.games.forms import form_of
from nashcheck.games.policy.locks import locked_at
from nashcheck.games.strategy import Strategy
from nashcheck.solvers.run.record import Run

from ..evaluating.population import PopulationMember
from .reference import Reference

# The locked game is solved to this share of what the policy seems to lose.
_NEAR_ENOUGH = 0.005


def possible_gain(
    seat: Sequence[PopulationMember], secured: float, enough: float, reference: Reference
) -> float:
    """At most how much a seat's guarantee could improve on `secured`, with other mixes where we
    filled them in. It is sought only until it is known to be under `enough`."""
    if not any(map(_rests_on_filled_mixes, seat)):
        return 0.0
    strategy, named = seat[0].plays, seat[0].named
    if len(seat) > 1 or not isinstance(strategy, Strategy) or named is None:
        return math.inf
    player, game = strategy.player, reference.game

    def gain(run: Run) -> float:
        if run.lower is None or run.upper is None:
            return math.inf
        return max(0.0, secured - run.lower if player else run.upper - secured)

    try:
        locked = locked_at(game, player, named, reference.settings.max_nodes)
    except TooLargeError:
        return math.inf
    solving = replace(reference, game=locked)
    return gain(solving.solve(lambda run: gain(run) < enough, gap=_NEAR_ENOUGH * enough).run)


def _rests_on_filled_mixes(member: PopulationMember) -> bool:
    """Whether the player's own moves ever lead to an infoset that we filled in."""
    strategy, named = member.plays, member.named
    if named is None or not isinstance(strategy, Strategy):
        return False
    game = strategy.game
    anybody = form_of(game).strategy_from_mixes(1 - strategy.player, {}, game.has_default_moves)
    reached = zip(strategy.mixes(), strategy.reach_of_infosets(anybody)[1], strict=True)
    return any(reach > 0 and infoset not in named for (infoset, _), reach in reached)
