"""Proves public games of any size from the few moves that an equilibrium needs.

The LP holds a selection of moves, at first those that the given profile makes. While a best reply
in the whole game beats the LP's answer, its moves join the selection (a double oracle). That is
done in floats until they see no more, and then in fractions.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from nashcheck.games.public.game import PublicGame
from nashcheck.games.referee import measure
from nashcheck.games.strategy import Profile

from ..exact.simplex import Simplex
from ..exact_lp import GameProgram
from ..interface import Problem
from ..lp import highs
from ..lp.program import LpError
from .pricing import Reply
from .restricted_lp import RestrictedLp
from .selection import Selection
from .stakes import Stakes

# Rarer moves of the profile are mostly noise, and come back if they are needed.
_LEAST_REACH = 1e-3
# The least gain that floats take for real, as a share of the largest entry.
_TOLERANCE = 1e-9


class Widening:
    def __init__(self, problem: Problem, profile: Sequence[Any]) -> None:
        assert isinstance(problem.game, PublicGame)
        self._problem, self._game = problem, problem.game
        self._narrowed = RestrictedLp(Selection.of_supports(profile, _LEAST_REACH))
        self._basic: np.ndarray | None = None
        self._player = 0

    def proof(self) -> Profile:
        with suppress(LpError):
            self._in_floats()
        return self._in_fractions()

    def _in_floats(self) -> None:
        stakes = Stakes.within_limit(self._problem, self._game.graph, exact=False)
        tolerance = _TOLERANCE * np.abs(stakes.blocks).max()
        while True:
            program = self._program(stakes)
            optimum, self._basic = highs.optimal_vertex(
                program.in_floats(), self._problem.clock, self._basic
            )
            plans = optimum.primal[program.x], optimum.dual[: program.other.sequence_count]
            reaches = [self._narrowed.reach(player, plan) for player, plan in enumerate(plans)]
            if not self._widened(stakes, reaches, tolerance):
                return

    def _in_fractions(self) -> Profile:
        stakes = Stakes.within_limit(self._problem, self._game.graph, exact=True)
        while True:
            narrowed, program = self._narrowed, self._program(stakes)
            simplex = Simplex(program.matrix, self._problem.clock, self._basic)
            vertex = simplex.maximise(program.right_side, program.cost, program.kinds)
            self._basic = vertex.basis.basic
            reaches = [narrowed.reach(*each) for each in enumerate(program.plans(vertex))]
            first, second = (narrowed.strategy(self._game, *each) for each in enumerate(reaches))
            # The referee is the faster, and nearly always has the last word.
            proved = measure((first, second), exact=True).exact is not None
            if proved or not self._widened(stakes, reaches, 0):
                return first, second

    def _program(self, stakes: Stakes) -> GameProgram:
        self._narrowed.require_memory(self._problem)
        return self._narrowed.program(stakes)

    def _widened(self, stakes: Stakes, reaches: list[np.ndarray], tolerance: float) -> bool:
        """Adds one player's moves: with both at once, the basis would suit neither simplex."""
        old = self._narrowed
        for player in (self._player, 1 - self._player):
            new = Reply(old.selection, stakes, player, reaches[1 - player]).new_moves(tolerance)
            if len(new.nodes):
                selection, number = old.selection.with_moves(new)
                self._narrowed, self._player = RestrictedLp(selection), 1 - player
                if self._basic is not None:
                    self._basic = self._narrowed.basis_after(old, self._basic, number)
                return True
        return False
