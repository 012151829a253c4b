"""A public history as one player sees it who has followed the advice so far.

All that is decided here depends on the history alone, and never on the hand or the clock. So the
advice at all positions together is one strategy, which a referee can measure.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nashcheck.games.public import subtrees
from nashcheck.support.arrays import along_paths
from nashcheck.support.errors import TooLargeError

from ...refine.trembling import TREMBLE
from ..adviser import ACCURACY, Adviser
from .solving import CELLS_PER_SECOND, MOST_CELLS, ROUNDING, Solved, Task, solve
from .subgame import Plan, Subgame
from .walks import Walks, values_against

# A line that both players follow with this chance has converged as the whole game has.
_LIKELY = 0.05
# A rarer one has if its own gap is within this many times the whole's, up to a limit in units.
_GAP_FACTOR, _MOST_GAP = 5, 0.03
# A best response is found on a stored tree of up to this many nodes times hands.
_MOST_VALUED = 80_000_000
_COMPARED_PER_SECOND = 10_000_000  # states times hands, in looking for dominated moves
# A hand that is this much held, against the most held, may lose so many times the allowed gap.
_HELD, _HAND_FACTOR = 0.05, 4
# A subgame is solved to half the whole game's gap, and at least to this.
_WIDEST_TARGET = 2e-3
# A ceiling may be passed by this share of the whole's gap: CFR never quite gets to a tight one.
_LEEWAY = 0.01
# Where a grown solution has this many nodes times hands, it has had more work than is done here.
_WELL_GROWN = 500_000


@dataclass(frozen=True)
class Side:
    """What is supposed of one player: their plan, and the weight of each hand that got here."""

    plan: Plan
    range: np.ndarray
    # As if each of their moves since the last solving had been a random one now and then.
    trembling: np.ndarray

    def after(self, move: int, table: np.ndarray | None, possible: np.ndarray) -> "Side":
        """`table` holds the mixes, if it is this player who moves."""
        chance = possible if table is None else possible * table[move]
        slip = possible if table is None else possible / len(table)
        trembled = (1 - TREMBLE) * chance + TREMBLE * slip
        return Side(self.plan.after(move), self.range * chance, self.trembling * trembled)

    def holding(self, weights: np.ndarray) -> "Side":
        return Side(self.plan, weights / weights.sum(), weights / weights.sum())


@dataclass(frozen=True)
class Stance:
    own: Side
    other: Side
    gap: float  # of the plans, in units, where they were solved
    mass: float  # of the pairs of hands there
    solved: bool = False  # whether the plans were solved on demand
    supposed: bool = False  # whether a range rests on trembles
    # Whether the own range was supposed at this very position, so that no earlier promise binds it.
    restarted: bool = False
    too_large: bool = False  # whether it needed solving, and could not be solved


@dataclass(eq=False)
class Position:
    adviser: Adviser
    subgame: Subgame
    player: int
    moves: tuple[int, ...]
    parent: "Position | None"
    inherited: Stance
    reach: np.ndarray  # each hand's own chance of getting here, with no trembles
    chance: float  # that of public chance's moves

    def after(self, move: int) -> "Position":
        graph, state, stance = self.subgame.graph, self.subgame.state, self.stance
        mover, following = graph.kind[state], int(graph.successors(state)[move])
        mine = self.table if mover == self.player else None
        theirs = self._planned(stance.other) if mover == 1 - self.player else None
        own = stance.own.after(move, mine, graph.possible(self.player, following))
        other = stance.other.after(move, theirs, graph.possible(1 - self.player, following))
        return Position(
            self.adviser,
            self.subgame.after(move),
            self.player,
            (*self.moves, move),
            self,
            replace(stance, own=own, other=other, restarted=False, too_large=False),
            self.reach if mine is None else self.reach * mine[move],
            self.chance * graph.chance_of(state, move),
        )

    @cached_property
    def stance(self) -> Stance:
        """The inherited one where that has converged. Else the subgame is solved."""
        stance = self.inherited
        if self.subgame.graph.kind[self.subgame.state] != self.player:
            return stance
        if self._mass(stance.own.range, stance.other.range) >= _LIKELY * stance.mass:
            return stance
        stance = self._with_beliefs(stance)
        hopeless = not self.chance * self._mass(stance.own.range, stance.other.range)
        if not self.adviser.solving or hopeless or self._move_count == 1:
            return stance
        grown = not stance.supposed and not stance.own.plan.strategy.tree.is_whole
        if grown and self._cells(stance.own.plan) > _WELL_GROWN:
            return stance
        if self.is_too_large:
            return replace(stance, too_large=stance.supposed)
        gap, has_converged = self._measured(stance)
        if has_converged:
            return stance
        self.adviser.check_allowance()
        try:
            solved = self._solved(stance)
        except TooLargeError:
            return replace(stance, too_large=True)
        return solved if solved.gap < gap or stance.supposed else stance

    @cached_property
    def table(self) -> np.ndarray:
        """The mixes, move by hand, of the hands that the advice leads here."""
        return self.undominated(self._planned(self.stance.own))

    def undominated(self, table: np.ndarray) -> np.ndarray:
        if not self.adviser.solving or self.is_too_large:
            return table
        self.adviser.spent += len(self.subgame.states) * table.shape[1] / _COMPARED_PER_SECOND
        return self.subgame.undominated(table)

    @cached_property
    def worths(self) -> np.ndarray:
        """Move by hand. A hand that blocks all of the opposing range meets their trembles."""
        other = self.stance.other
        worths = self._worths_against(other.plan, other.range)
        held = self.subgame.graph.possible(self.player, self.subgame.state)
        if (blocking := np.isnan(worths[0]) & held).any():
            worths[:, blocking] = self._worths_against(other.plan, other.trembling)[:, blocking]
        return worths

    def met(self, player: int, opposing: np.ndarray) -> np.ndarray:
        """The weight of the opposing hands that each of the player's can be dealt against."""
        graph = self.subgame.graph
        met = graph.deal.unblocked(player, opposing) * graph.possible(player, self.subgame.state)
        # Card removal subtracts, so what is left of a hand that meets nothing is rounding.
        return np.where(met > 1e-12 * opposing.sum(), met, 0)

    def _meeting(self, player: int, opposing: np.ndarray) -> np.ndarray:
        """`met`, times public chance. A best response's value over this is a payoff."""
        return self.chance * self.met(player, opposing)

    def _mass(self, own: np.ndarray, other: np.ndarray) -> float:
        return float(own @ self.met(self.player, other))

    @property
    def _move_count(self) -> int:
        return int(self.subgame.graph.move_count[self.subgame.state])

    def _planned(self, side: Side) -> np.ndarray:
        return side.plan.strategy.table(side.plan.node, self.subgame.state).astype(np.float64)

    def _with_beliefs(self, stance: Stance) -> Stance:
        """Where a player's moves all but never lead here, their range is that of their trembles."""
        own, other, trace = stance.own, stance.other, self.adviser.trace
        if not (own.trembling.any() and other.trembling.any()):
            return stance
        if restarted := own.range.sum() <= trace:
            own = own.holding(own.trembling)
        if self._mass(own.range, other.range) <= trace * own.range.sum():
            other = other.holding(other.trembling)
        if own is stance.own and other is stance.other:
            return stance
        # No later line counts as likely, as the plans were not made for these ranges.
        return replace(
            stance, own=own, other=other, mass=np.inf, supposed=True, restarted=restarted
        )

    def _values(self, plan: Plan, reach: np.ndarray) -> np.ndarray:
        self.adviser.spent += 0.002 + 4 * self._cells(plan) / CELLS_PER_SECOND
        return values_against(self.subgame, plan, reach)

    def _cells(self, plan: Plan) -> int:
        return plan.size() * max(self.subgame.graph.hand_count)

    @cached_property
    def is_too_large(self) -> bool:
        """Whether even the states below are too many to solve."""
        return len(self.subgame.states) * max(self.subgame.graph.hand_count) > MOST_CELLS

    def _worths_against(self, plan: Plan, reach: np.ndarray) -> np.ndarray:
        met = self._meeting(self.player, reach)
        if self._cells(plan) > _MOST_VALUED:
            return np.full((self._move_count, len(met)), np.nan)
        return self._values(plan, reach)[1:] / np.where(met > 0, met, np.nan)

    def _measured(self, stance: Stance) -> tuple[float, bool]:
        """The subgame's own gap, and whether its plans have converged.

        For that, no hand may lose much, and no one move for all hands may beat their mixes.
        """
        own, other, graph = stance.own, stance.other, self.subgame.graph
        met = self.adviser.unit * self._meeting(self.player, other.range)
        values, mass = self._values(other.plan, other.range), own.range @ met
        offered = self._values(own.plan, own.range)[0] if stance.restarted else self._offered
        gap = float((values[0] @ own.range + offered @ other.range) / mass)
        allowed = ACCURACY
        if not stance.supposed or stance.mass < np.inf:
            allowed = max(ACCURACY, min(_GAP_FACTOR * stance.gap, _MOST_GAP))
        advised = (values[1:] * self._planned(own)).sum(axis=0)
        reach = own.range / np.where(own.range > 0, graph.weights[self.player], 1)
        held = reach >= (_HELD if allowed > ACCURACY else self.adviser.trace) * reach.max()
        return gap, bool(
            gap <= allowed
            and (values[0] - advised <= _HAND_FACTOR * allowed * met)[held & (met > 0)].all()
            and ((values[1:] - advised) @ own.range).max() <= ACCURACY / 2 * mass
        )

    def _solved(self, stance: Stance) -> Stance:
        own, size = stance.own, stance.own.range.sum()
        met = self.adviser.unit * self._meeting(1 - self.player, own.range)
        leeway = _LEEWAY * self.adviser.gap
        ceiling = None if stance.restarted else (self._ceiling + leeway * met) / size
        belief = stance.other.trembling / stance.other.trembling.sum()
        target = min(max(ACCURACY, self.adviser.gap) / 2, _WIDEST_TARGET)
        solved = solve(
            Task(self.subgame, own.range / size, belief, ceiling, met / size, target, leeway)
        )
        self.adviser.spent += solved.seconds
        self.adviser.spent_solving += solved.seconds
        plan = solved.own
        if ceiling is not None:
            plan = self._within(ceiling + ROUNDING * met / size, solved, self._offered / size)
        other = Side(solved.opposing, solved.belief, solved.belief)
        mass = self._mass(own.range, other.range)
        return Stance(
            replace(own, plan=plan),
            other,
            solved.gap,
            mass,
            solved=True,
            supposed=True,
            restarted=stance.restarted,
        )

    def _within(self, ceiling: np.ndarray, solved: Solved, before: np.ndarray) -> Plan:
        """As much of the new plan, mixed with the old, as keeps each opposing hand to its ceiling.

        What a best response gets is convex in the plan, so no further walk is needed.
        """
        if not (above := solved.offered > ceiling).any():
            return solved.own
        share = ((ceiling - before)[above] / (solved.offered - before)[above]).min()
        old, subgame = self.inherited.own.plan, self.subgame
        trees = old.tree(subgame), solved.own.strategy.tree
        walks = Walks(subgame, subtrees.joined(trees, subgame.shared.required))
        mixes = [each.over(walks.tree) for each in (solved.own, old)]
        moves = walks.moves[self.player]
        weights = np.zeros(mixes[0].shape)
        for part, rows in zip((share, 1 - share), mixes, strict=True):
            reach = np.ones((len(walks.tree), rows.shape[1]))
            reach[moves] = rows
            weights += part * along_paths(np.multiply, walks.tree, reach)[moves]
        return walks.plan(self.player, walks.mixes(self.player, weights, mixes[0]))

    @cached_property
    def _offered(self) -> np.ndarray:
        """What each opposing hand gets by a best response to the inherited plan."""
        return self._values(self.inherited.own.plan, self.inherited.own.range)[0]

    @cached_property
    def _ceiling(self) -> np.ndarray:
        """The most that each opposing hand may get here, if the whole game's guarantee is to hold.

        A hand that could have had more by another move may be given that much.
        """
        parent = self.parent
        if (
            parent is None
            or parent.is_too_large
            or self._cells(parent.inherited.own.plan) > _MOST_VALUED
        ):
            return self._offered
        if parent.subgame.graph.kind[parent.subgame.state] == 1 - self.player:
            free = ~parent.subgame.locked_hands
            return np.where(free, np.maximum(parent._ceiling, self._offered), self._offered)
        met = self._meeting(1 - self.player, self.inherited.own.range)
        return self._offered + parent._spare * met

    @cached_property
    def _spare(self) -> np.ndarray:
        """How far each opposing hand stays under its ceiling, for each own hand that it meets."""
        stance = self.stance
        met = self._meeting(1 - self.player, stance.own.range)
        if stance.restarted:
            return 0 * met
        offered = self._offered
        if stance.own.plan is not self.inherited.own.plan:
            offered = self._values(stance.own.plan, stance.own.range)[0]
        return np.maximum(self._ceiling - offered, 0) / np.where(met > 0, met, np.inf)
