"""The LP on what CFR found.

The restricted player keeps only the sequences that a rough equilibrium plays, and the other keeps
all. The restricted player's optimal strategy there has the same guarantee in the whole game, so
one small LP for each player gives both bounds. Where they do not meet, the unrestricted plans
show what the supports lacked.
"""

import numpy as np

from nashcheck.games.sequence_form import SequenceForm, Treeplex
from nashcheck.games.strategy import Profile

from ..interface import Answer
from ..run.clock import Clock
from .program import ProgramSolver, payoff_unit, sequence_form_program

_ZERO = 1e-12


class SupportLp:
    def __init__(self, form: SequenceForm, solve_program: ProgramSolver, clock: Clock) -> None:
        self._form, self._solve_program, self._clock = form, solve_program, clock
        self._unit = payoff_unit(form)
        self._wanted = [np.zeros(count, dtype=bool) for count in form.shape]

    def supports(self, rough: Profile, threshold: float) -> list[np.ndarray]:
        """For each player: what is played above the threshold, or an earlier round lacked."""
        supports = []
        for strategy, own, wanted in zip(rough, self._form.players, self._wanted, strict=True):
            behaviour = self._form.behaviour(strategy).astype(np.float64)
            kept = wanted | (own.plan(behaviour) > threshold)
            likeliest = behaviour == own.over_infoset(np.maximum, behaviour)
            for infosets, sequences in own.levels:
                reached = np.repeat(kept[own.parent[infosets]], own.widths[infosets])
                kept[sequences] = reached & (kept[sequences] | likeliest[sequences])
            supports.append(kept)
        return supports

    def solve(self, supports: list[np.ndarray]) -> Answer:
        lower, x, unrestricted_y = self._one_sided(0, supports[0])
        upper, unrestricted_x, y = self._one_sided(1, supports[1])
        for wanted, plan in zip(self._wanted, (unrestricted_x, unrestricted_y), strict=True):
            wanted |= plan > _ZERO
        met = upper - lower <= _ZERO * self._unit * 100
        return Answer(
            self._form.profile(x, y),
            claimed=(lower + upper) / 2 if met else None,
            optimal=met,
            exploitability=(upper - lower) / 2,
        )

    def _one_sided(self, player: int, support: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        form, other = self._form, self._form.players[1 - player]
        # The opponent needs only the infosets under which the support has any payoff.
        at_stake = abs(form.A) @ support if player else support @ abs(form.A)
        matters = other.over_infoset(np.maximum, other.best_values(at_stake)) > 0
        matters[0] = True
        kept = (matters, support) if player else (support, matters)
        rows, columns = map(np.flatnonzero, kept)
        players = list(map(Treeplex.restricted, form.players, kept))
        program = sequence_form_program(form.A[rows][:, columns], players, self._unit)
        optimum = self._solve_program(program, self._clock)
        x, y = np.zeros(form.shape[0]), np.zeros(form.shape[1])
        x[rows], y[columns] = optimum.primal[: len(rows)], optimum.dual[: len(columns)]
        return optimum.objective * self._unit, x, y
