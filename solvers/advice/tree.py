"""The adviser of a tree, which has no subgames: all that is off the lines is solved at once.

CFR with trembles gives a model of the opponent there. The advice is the best reply to that model
among the strategies that keep the solution's mixes on its lines, and its guarantee.
"""

import contextlib
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from nashcheck.games.sequence_form import TreeSequenceForm
from nashcheck.games.strategy import Mix, Profile
from nashcheck.games.tree.strategy import opposing_reach
from nashcheck.games.tree.tree import Tree
from nashcheck.referee.analysis.action_values import ActionValues
from nashcheck.referee.analysis.dominance import tree_dominance
from nashcheck.support.errors import TooLargeError

from ..interface import GaveUp
from ..lp.program import AnyLp, LpError, Program
from ..refine.trembling import trembling
from ..run.clock import Clock
from .adviser import ACCURACY, Advice, Adviser

_MOST_RARE = 1e-3  # a likelier infoset has converged as the whole game has
# CFR visits about this many sequences in all, in a number of iterations within these limits.
_CFR_WORK, _FEWEST_ITERATIONS, _MOST_ITERATIONS = 10_000_000, 10, 300
_MOST_LP_ENTRIES, _LP_SECONDS = 500_000, 20
_ROUNDING = 1e-9


class _Solved(NamedTuple):
    probabilities: np.ndarray
    values: ActionValues  # against the opponent that they were made for
    unsolved: np.ndarray  # by action: those of infosets that the LP could not be had for


class TreeAdviser(Adviser):
    """An array *by action* is laid out as a strategy. One by sequence leaves out locked moves."""

    game: Tree

    def __init__(self, profile: Profile, gap: float, solving: bool = True) -> None:
        super().__init__(profile, gap, solving)
        self._is_settled, self._solved = cache(self._find_settled), cache(self._solve)
        self._better = cache(self._find_better)

    def mix(self, player: int, infoset: str) -> Mix:
        stored, actions = self.profile[player].mix(infoset), self._actions(player, infoset)
        if not self.solving:
            return stored
        given = np.array(list(stored.values()), dtype=np.float64)
        mix: np.ndarray = given
        if not self._is_settled(player)[actions.start]:
            mix = self._solved(player).probabilities[actions]
        mix = np.bincount(self._better(player)[actions] - actions.start, mix, len(mix))
        is_stored = abs(mix - given).max() < _ROUNDING and (mix > 0)[given > 0].all()
        return stored if is_stored else dict(zip(stored, mix.tolist(), strict=True))

    def at(self, player: int, infoset: str) -> Advice:
        mix, first = self.mix(player, infoset), self._actions(player, infoset).start
        changed = mix != self.profile[player].mix(infoset)
        if self._is_settled(player)[first]:
            return super().at(player, infoset)._replace(solved_here=changed, unsolved=False)
        solved = self._solved(player)
        unsolved = self.solving and bool(solved.unsolved[first])
        return Advice(mix, solved.values.at(infoset).worths, changed, unsolved=unsolved)

    def _actions(self, player: int, infoset: str) -> slice:
        infosets = self.game.infosets[player]
        position = infosets.position(infoset)
        return slice(*infosets.first_action[position : position + 2].tolist())

    def _by_action(self, player: int, by_infoset: np.ndarray) -> np.ndarray:
        return np.repeat(by_infoset, np.diff(self.game.infosets[player].first_action))

    def _is_free(self, player: int) -> np.ndarray:
        lock = self.game.locks.get(player)
        return ~lock.fixed if lock else np.ones(self.game.size.sequences[player] - 1, dtype=bool)

    def _by_sequence(self, player: int, by_action: np.ndarray) -> np.ndarray:
        return np.insert(by_action[self._is_free(player)], 0, 1)

    def _find_better(self, player: int) -> np.ndarray:
        """By action: one that plainly dominates it, or itself."""
        own = np.arange(self.game.size.sequences[player] - 1)
        with contextlib.suppress(TooLargeError):
            better = tree_dominance(TreeSequenceForm(self.game), player).better[1:] - 1
            return np.where(self._is_free(player), better, own)
        return own

    def _find_settled(self, player: int) -> np.ndarray:
        """By action: whether both players' moves lead to its infoset often enough."""
        tree, nodes = self.game, self.game.kind == player
        both, _ = self.profile[player].reach_of_infosets(self.profile[1 - player])
        by_chance = np.bincount(tree.infoset[nodes], tree.chance_reach()[nodes])
        rare = min(max(self.gap / ACCURACY, _ROUNDING), _MOST_RARE)
        return self._by_action(player, (both > rare * by_chance) | (by_chance == 0))

    def _stored(self, player: int) -> np.ndarray:
        return self._by_sequence(player, self.profile[player].probabilities.astype(np.float64))

    def _unsettled(self, player: int) -> np.ndarray:
        return ~self._by_sequence(player, self._is_settled(player))

    @cached_property
    def _models(self) -> list[np.ndarray]:
        """Each player's plan, with trembles, after CFR+ at the unsettled infosets."""
        form, stored = self.game.sequence_form, [self._stored(player) for player in (0, 1)]
        unsettled = [self._unsettled(player) for player in (0, 1)]
        played = list(map(trembling, form.players, stored))
        intended = stored.copy()
        regrets = [np.zeros(count) for count in form.shape]
        sums = [np.zeros(count) for count in form.shape]
        iterations = min(max(_CFR_WORK // sum(form.shape), _FEWEST_ITERATIONS), _MOST_ITERATIONS)
        for iteration in range(1, iterations + 1):
            for p, own in enumerate(form.players):
                opposing_plan = form.players[1 - p].plan(played[1 - p])
                values = form.counterfactual_values(p, played[p], opposing_plan)
                regrets[p] = np.maximum(regrets[p] + own.regrets(intended[p], values), 0)
                intended[p] = np.where(unsettled[p], own.behaviour(regrets[p]), stored[p])
                played[p] = trembling(own, intended[p])
                sums[p] += iteration**2 * own.plan(played[p])
        return [each / each[0] for each in sums]

    def _solve(self, player: int) -> _Solved:
        form = self.game.sequence_form
        own, belief = form.players[player], self._models[1 - player]
        behaviour, unsettled = self._stored(player), self._unsettled(player)
        floor = self._guarantee(player, behaviour) - _ROUNDING * self.unit
        best, failed = self._improved(player, behaviour, belief, unsettled), False
        if self.solving and self._guarantee(player, best) < floor:
            try:
                plan, on_purpose = self._best_safe(player, own.plan(behaviour), belief, floor)
                is_led = own.over_infoset(np.add, plan) > _ROUNDING
                behaviour = np.where(is_led & unsettled, own.behaviour(plan), behaviour)
                belief = belief + on_purpose
                best = self._improved(player, behaviour, belief, unsettled)
            except (GaveUp, LpError, TooLargeError):
                failed = True
            if self._guarantee(player, best) < floor - _ROUNDING * self.unit:
                strayed = own.over_infoset(np.add, own.plan(behaviour)) <= _ROUNDING
                best = self._improved(player, behaviour, belief, unsettled & strayed)
        probabilities = form.strategy(player, best).probabilities
        unchanged = abs(probabilities - self.profile[player].probabilities) < _ROUNDING
        values = ActionValues(form.strategy(1 - player, belief))
        return _Solved(probabilities, values, unchanged & failed)

    def _guarantee(self, player: int, behaviour: np.ndarray) -> float:
        form = self.game.sequence_form
        gains = form.gains(1 - player, form.players[player].plan(behaviour))
        return -float(form.players[1 - player].best_values(gains)[0])

    def _improved(
        self, player: int, behaviour: np.ndarray, belief: np.ndarray, where: np.ndarray
    ) -> np.ndarray:
        """Each of these infosets keeps those of its moves that are best, or takes the best."""
        form = self.game.sequence_form
        own, opposing = form.players[player], form.strategy(1 - player, belief)
        values = own.best_values(form.gains(player, belief / belief[0]))
        reach = self._by_action(player, opposing_reach(self.game, opposing))
        allowed = ACCURACY * self.unit * self._by_sequence(player, reach)
        losses = own.over_infoset(np.maximum, values) - values
        kept = behaviour * (losses <= allowed)
        kept = np.where(own.over_infoset(np.add, kept) > 0, kept, losses == 0)
        return np.where(where, own.behaviour(kept), behaviour)

    def _best_safe(
        self, player: int, plan: np.ndarray, belief: np.ndarray, floor: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """The best plan `x`, and from the duals, the opposing plan that holds it to the floor:

        maximise belief'Gx   subject to   F'q - Gx <= 0,   f'q >= floor,   Ex = e,   x >= 0
        """
        form = self.game.sequence_form
        if form.A.nnz > _MOST_LP_ENTRIES:
            raise TooLargeError("the LP is too large")
        own, other, free = form.players[player], form.players[1 - player], self._unsettled(player)
        G, e, f = (-form.A if player else form.A.T) / self.unit, own.right_side, other.right_side
        blocks = [
            [-G, other.constraints.T],
            [None, sparse.csr_array(f[None])],
            [own.constraints, None],
        ]
        zeros, no_limit = np.zeros(other.sequence_count), np.full(len(f), np.inf)
        program = Program(
            cost=np.append(belief @ G, 0 * f),
            matrix=sparse.block_array(blocks, format="csr"),
            row_lower=np.concatenate((zeros - np.inf, [floor / self.unit], e)),
            row_upper=np.concatenate((zeros, [np.inf], e)),
            lower=np.append(np.where(free, 0, plan), -no_limit),
            upper=np.append(np.where(free, np.inf, plan), no_limit),
        )
        optimum = AnyLp("highs")(program, Clock(_LP_SECONDS))
        return np.maximum(optimum.primal[: len(plan)], 0), np.maximum(optimum.dual[: len(zeros)], 0)
