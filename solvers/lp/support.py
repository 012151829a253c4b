"""The LP on what CFR found.

One player, the hero, keeps only the sequences that a rough equilibrium plays, while the other
stays free. The hero's optimal strategy there is a strategy of the whole game with the same
guarantee, so one small LP for each player gives both bounds. Where they do not meet, the free
players show what the heroes lacked.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from nashcheck.games.sequence_form import SequenceForm, Treeplex
from nashcheck.games.strategy import Profile
from nashcheck.games.support.arrays import offsets

from ..interface import Answer
from ..run.clock import Clock
from .program import ProgramSolver, payoff_unit, sequence_form_program

_ZERO = 1e-12


class _Cut(NamedTuple):
    """The matrices of a sequence form that is cut down."""

    A: sparse.csr_array
    E: sparse.csr_array
    F: sparse.csr_array
    e: np.ndarray
    f: np.ndarray


class SupportLp:
    def __init__(self, form: SequenceForm, solve_program: ProgramSolver, clock: Clock) -> None:
        self._form, self._solve_program, self._clock = form, solve_program, clock
        self._unit = payoff_unit(form)
        self._wanted = [np.zeros(count, dtype=bool) for count in form.shape]

    def supports(self, rough: Profile, threshold: float) -> list[np.ndarray]:
        """For each hero: what is played above the threshold, or was missed in an earlier round."""
        supports = []
        for strategy, own, wanted in zip(rough, self._form.players, self._wanted, strict=True):
            behaviour = self._form.behaviour(strategy).astype(np.float64)
            kept = wanted | (own.plan(behaviour) > threshold)
            likeliest = behaviour == _greatest_at_infoset(own, behaviour)
            for infosets, sequences in own.levels:
                reached = np.repeat(kept[own.parent[infosets]], own.widths[infosets])
                kept[sequences] = reached & (kept[sequences] | likeliest[sequences])
            supports.append(kept)
        return supports

    def solve(self, supports: list[np.ndarray]) -> Answer:
        (lower, x, free_y), (upper, free_x, y) = (self._one_sided(p, supports[p]) for p in (0, 1))
        for wanted, plan in zip(self._wanted, (free_x, free_y), strict=True):
            wanted |= plan > _ZERO
        met = upper - lower <= _ZERO * self._unit * 100
        return Answer(
            self._form.profile(x, y),
            claimed=(lower + upper) / 2 if met else None,
            optimal=met,
            exploitability=(upper - lower) / 2,
        )

    def _one_sided(self, hero: int, support: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        form, free = self._form, self._form.players[1 - hero]
        # The free player needs only the infosets under which the hero's support has any payoff.
        facing = abs(form.A) @ support if hero else support @ abs(form.A)
        matters = _greatest_at_infoset(free, free.best_values(facing)) > 0
        matters[0] = True
        kept = (matters, support) if hero else (support, matters)
        rows, columns = map(np.flatnonzero, kept)
        first, second = map(_cut_down, form.players, kept)
        cut = _Cut(
            form.A[rows][:, columns],
            *(first.constraints, second.constraints, first.right_side, second.right_side),
        )
        optimum = self._solve_program(sequence_form_program(cut, self._unit), self._clock)
        x, y = np.zeros(form.shape[0]), np.zeros(form.shape[1])
        x[rows], y[columns] = optimum.primal[: len(rows)], optimum.dual[: len(columns)]
        return optimum.objective * self._unit, x, y


def _greatest_at_infoset(treeplex: Treeplex, values: np.ndarray) -> np.ndarray:
    if not len(treeplex.parent):
        return values
    greatest = np.maximum.reduceat(values, treeplex.first[:-1])
    return np.append(values[0], np.repeat(greatest, treeplex.widths))


def _cut_down(treeplex: Treeplex, kept: np.ndarray) -> Treeplex:
    widths = np.bincount(treeplex.infoset_of[1:][kept[1:]], minlength=len(treeplex.parent))
    number = np.cumsum(kept) - 1
    return Treeplex(offsets(widths[widths > 0], first=1), number[treeplex.parent[widths > 0]])
