"""Predictive CFR+ on the grown game, with tables that outlast its changes."""

from typing import NamedTuple

import numpy as np

from nashcheck.support.jit import step, walk

from ...kernels.predictive import make_plan, match_regrets
from .form import GrownForm

# The share of the average that a round keeps. The game changes, so old strategies soon mislead.
# The regrets are not discounted: with equal weights, the iterates themselves converge.
_KEPT = 0.6


class Learner(NamedTuple):
    """One player's treeplex, their payoffs, and what they have learnt, all by variable."""

    first: np.ndarray
    parent: np.ndarray
    # A sparse matrix with a row for each of the opponent's variables.
    row_start: np.ndarray
    columns: np.ndarray
    payoffs: np.ndarray
    regret: np.ndarray
    mix: np.ndarray
    average: np.ndarray
    plan: np.ndarray
    values: np.ndarray


class Regrets:
    def __init__(self) -> None:
        self._form: GrownForm | None = None
        self._learners: list[Learner] = []
        self._tables = [np.zeros((1, 3)), np.zeros((1, 3))]

    @property
    def tables(self) -> list[np.ndarray]:
        """For each player and each sequence of their tree: its regret, mix and average."""
        if self._form is None:
            return self._tables
        tables = []
        for choices, learner in zip(self._form.choices, self._learners, strict=True):
            # A move that is no choice yet has been made whenever the last choice was.
            table, in_play = np.zeros((len(choices.variable), 3)), choices.variable >= 0
            table[in_play, 1], table[in_play, 2] = 1, learner.average[choices.variable[in_play]]
            table[choices.sequence, 0], table[choices.sequence, 1] = learner.regret, learner.mix
            tables.append(table)
        return tables

    def restore(self, tables: list[np.ndarray]) -> None:
        self._form, self._tables = None, tables

    def start_round(self, form: GrownForm) -> None:
        if form is not self._form:
            self._learners = [_learner(form, p, table) for p, table in enumerate(self.tables)]
            self._form = form
        for learner in self._learners:
            learner.average[:] *= _KEPT

    def iterate(self, count: int) -> None:
        _iterate(*self._learners, count)

    def weights(self, player: int, least: float) -> np.ndarray:
        """The average, without the moves that have less than this share of their infoset's top."""
        assert self._form is not None
        learner = self._learners[player]
        top = self._form.players[player].over_infoset(np.maximum, learner.average)
        return np.where(top == 0, learner.mix, learner.average * (learner.average >= least * top))


def _learner(form: GrownForm, player: int, table: np.ndarray) -> Learner:
    choices, gains = form.choices[player], -form.A if player else form.A.tocsc()
    known = choices.sequence < len(table)
    regret, mix, average, plan, values = np.zeros((5, len(known)))
    regret[known], mix[known], average[known] = table[choices.sequence[known]].T
    plan[0] = 1
    return Learner(
        choices.first,
        choices.parent,
        gains.indptr.astype(np.uint32),
        gains.indices.astype(np.uint32),
        gains.data / form.game.payoff_scale,
        regret,
        form.players[player].behaviour(mix),
        average,
        plan,
        values,
    )


@walk
def _iterate(one: Learner, two: Learner, count: int) -> None:
    make_plan(two, 0.0)
    for turn in range(2 * count):
        own, other = (two, one) if turn % 2 else (one, two)
        _find_gains(own, other.plan)
        match_regrets(own)
        make_plan(own, 1.0)


@step
def _find_gains(own: Learner, opposing_plan: np.ndarray) -> None:
    for move in range(len(own.values)):
        own.values[move] = 0
    for row in range(len(opposing_plan)):
        reach = opposing_plan[row]
        if reach:
            for at in range(own.row_start[row], own.row_start[row + 1]):
                own.values[own.columns[at]] += reach * own.payoffs[at]
