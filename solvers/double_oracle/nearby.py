"""Proves a public game from strategies that are optimal but for rounding, by hardly moving them.

An LP that may go anywhere forgets the answers to moves that it does not hold, and learns them again
round by round. Here no move's chance may fall by more than a little, so those answers stay.
"""

from dataclasses import replace

import numpy as np

from nashcheck.games.strategy import PublicStrategy
from nashcheck.games.support.numbers import exact_array

from ..exact.rational import Vector
from ..exact.simplex import Simplex
from ..exact_lp import GameProgram
from ..interface import Problem
from ..lp import highs
from .pricing import Reply
from .restricted_lp import RestrictedLp
from .selection import Selection
from .stakes import Stakes

_LEAST_REACH = 1e-9
# A power of two, so that the floors are short fractions.
_ROOM = 2.0**-16
# The least gain that floats take for real, as a share of the largest entry.
_TOLERANCE = 1e-11


def best_nearby(
    problem: Problem, profile: tuple[PublicStrategy, PublicStrategy], player: int
) -> PublicStrategy:
    """The player's best strategy in fractions near the given one, as far as floats can tell."""
    given, game = profile[player], profile[player].game
    stakes = Stakes.within_limit(problem, game.graph, exact=False)
    selection = Selection.of_supports(profile, _LEAST_REACH)
    while True:
        narrowed = RestrictedLp(selection)
        narrowed.require_memory(problem)
        program = narrowed.program(stakes, player)
        floors = _floors(program, narrowed.plan(given))
        floats = program.in_floats()
        bounded = replace(
            floats,
            lower=floats.lower + floors[: program.width],
            row_upper=floats.row_upper - floors[program.width :],
        )
        optimum, basic = highs.optimal_vertex(bounded, problem.clock)
        reach = narrowed.reach(player, optimum.primal[program.x])
        reply = Reply(selection, stakes, 1 - player, reach)
        new = reply.new_moves(_TOLERANCE * np.abs(stakes.blocks).max())
        if not len(new.nodes):
            break
        selection, _ = selection.with_moves(new)
    program = narrowed.program(Stakes.within_limit(problem, game.graph, exact=True), player)
    least, width = Vector.of(exact_array(floors)), program.width
    right_side = program.right_side - program.matrix @ least[:width] - least[width:]
    simplex = Simplex(program.matrix, problem.clock, basic)
    vertex = simplex.maximise(right_side, program.cost, program.kinds)
    plan = (vertex.values + least)[program.x].fractions()
    return narrowed.strategy(game, player, narrowed.reach(player, plan))


def _floors(program: GameProgram, plan: np.ndarray) -> np.ndarray:
    """The least value of each variable: the plan's, and what it leaves over, less some room."""
    floors = np.zeros(len(program.kinds))
    floors[program.x] = plan
    floors[program.leaks] = program.own.right_side - program.own.constraints @ plan
    return np.maximum(np.floor(floors / _ROOM) - 1, 0) * _ROOM
