"""Solves a subgame for the player who moves first in it: CFR+ on a tree that grows, then an LP.

The opponent comes in by a slip, and also on purpose with any hand that would get more here than
its *ceiling* (the gadget of Burch, Johanson and Bowling; the ceilings are Brown and Sandholm's).
"""

import contextlib
from typing import NamedTuple

import numpy as np

from nashcheck.games.public import subtrees
from nashcheck.games.public.histories import PublicTree, is_default
from nashcheck.support.arrays import along_paths
from nashcheck.support.errors import TooLargeError

from ...lp.program import LpError
from .kernel import Gadget, Learner
from .program import entries_of, solved_exactly
from .subgame import Plan, Subgame
from .walks import Response, Walks

# A *cell* is a node and a hand. About so many are updated in a second, and a node costs some more.
CELLS_PER_SECOND, _NODE_CELLS, _ROUND_SECONDS = 1.5e8, 24, 0.003
_SECONDS, _FEWEST_ITERATIONS, _MOST_ITERATIONS = 1.2, 160, 20_000
# The most cells of a tree that the rules require, of one that grows, and of one taken whole.
MOST_CELLS, _MOST_GROWN, _MOST_WHOLE = 8_000_000, 1_200_000, 12_000
_FIRST_ROUND, _ROUND_SHARE, _AVERAGE_POWER = 8, 0.2, 4
# Beside slips of weight 1, a hand may come on purpose with the first, plus a share of the second.
_MOST_ENTRY, _ALL_ENTRY = 0.3, 10
_EXCESS_COST, _MARGIN_KEPT = 10, 0.7
# The opponent learns to answer each first move as if any hand made it with this chance. The tree
# grows there as if the chance were the second.
_TREMBLE, _TREMBLE_SHOWN = 1e-9, 0.02
# In shares of the gap: what a move must gain to enter, and a line may lose and be followed.
_LEAST_GAIN, _MARGIN = 2e-3, 0.3
_DROPPED = 2e-3  # a rarer move is left over from the first iterations
ROUNDING = 1e-9
_ITERATIONS_BEFORE_LP, _MOST_LP_ROUNDS = 1_000, 8
_MOST_ENTRIES, _ENTRIES_PER_SECOND = 150_000, 150_000


class Task(NamedTuple):
    """The ranges add to 1. Values are as in a `Response`."""

    subgame: Subgame
    own: np.ndarray
    belief: np.ndarray  # the opposing hands that come by a slip
    ceiling: np.ndarray | None  # the most that each opposing hand may get; None for no limit
    met: np.ndarray  # the own reach that each opposing hand meets, times the unit and chance
    target: float  # a gap, in units
    leeway: float  # by which the ceiling has been raised, in units


class Solved(NamedTuple):
    own: Plan
    opposing: Plan
    belief: np.ndarray  # with the hands that come on purpose
    gap: float  # in units
    offered: np.ndarray  # what each opposing hand gets by a best response
    seconds: float  # the work done, by count


class _Candidate(NamedTuple):
    walks: Walks
    mixes: list[np.ndarray]  # the advised player's, then the opponent's
    belief: np.ndarray
    gap: float
    offered: np.ndarray
    excess: float  # the most by which a hand passes its ceiling, in units
    wanted: np.ndarray  # rows of (node, move), the most wanted first

    @property
    def flaw(self) -> float:
        """An excess is dear, as it is made good with the old plan."""
        return self.gap if self.excess <= ROUNDING else _EXCESS_COST * (self.gap + self.excess)


def solve(task: Task) -> Solved:
    """Raises `TooLargeError` if the rules alone require too large a tree."""
    solver = _Solver(task)
    found = solver.by_cfr()
    if not solver.is_done(found) and not task.subgame.lock_nodes:
        with contextlib.suppress(LpError):
            found = solver.by_lp(found)
    own, opposing = map(found.walks.plan, solver.players, found.mixes)
    return Solved(own, opposing, found.belief, found.gap, found.offered, solver.seconds)


class _Solver:
    def __init__(self, task: Task) -> None:
        self._task, self._subgame, graph = task, task.subgame, task.subgame.graph
        player = int(graph.kind[task.subgame.state])
        self.players, self.seconds = (player, 1 - player), 0.0
        self._hands = max(graph.hand_count)
        self._width = self._hands * (1 + graph.deal.has_cards) + _NODE_CELLS

    def is_done(self, found: _Candidate) -> bool:
        return found.gap <= self._task.target and found.excess <= ROUNDING

    def by_cfr(self) -> _Candidate:
        task, walks = self._task, Walks(self._subgame, self._first_tree())
        learners = [self._fresh(walks, player) for player in self.players]
        hands = len(task.belief)
        most = np.full(hands, 0.0 if task.ceiling is None else _MOST_ENTRY + _ALL_ENTRY / hands)
        gadget = Gadget(task.belief, most, np.zeros(hands), np.zeros((2, hands)), np.zeros(hands))
        done, best, margin = 0, None, np.zeros(hands)
        while True:
            if task.ceiling is not None:
                gadget.elsewhere[:] = task.ceiling - task.leeway / 2 * task.met - margin
            steps = done + 1.0 + np.arange(max(_FIRST_ROUND, int(_ROUND_SHARE * done)))
            found = self._round(walks, learners, gadget, steps)
            done += len(steps)
            # An average comes down to its ceiling from above, so such a hand is aimed lower.
            if task.ceiling is not None:
                margin = _MARGIN_KEPT * margin + np.maximum(found.offered - task.ceiling, 0)
            best = found if best is None or found.flaw < best.flaw else best
            spent = self.seconds > _SECONDS and done >= _FEWEST_ITERATIONS
            for_lp = done >= _ITERATIONS_BEFORE_LP and entries_of(walks) <= _MOST_ENTRIES
            if self.is_done(found):
                return found
            if spent or (for_lp and not self._subgame.lock_nodes) or done >= _MOST_ITERATIONS:
                return best
            grown, nodes = self._grown(found)
            if grown is not walks:
                pairs = zip(self.players, learners, strict=True)
                learners = [self._carried(each, p, walks, grown, nodes) for p, each in pairs]
                walks = grown

    def by_lp(self, start: _Candidate) -> _Candidate:
        """A double oracle from the tree of `start`, which is kept if that does not end soon."""
        found, walks, mixes, task = start, start.walks, start.mixes, self._task
        for _ in range(_MOST_LP_ROUNDS):
            if entries_of(walks) > _MOST_ENTRIES:
                break
            self.seconds += entries_of(walks) / _ENTRIES_PER_SECOND
            plans, belief = solved_exactly(walks, task.own, task.belief, task.ceiling)
            mixes = list(map(walks.mixes, self.players, plans, mixes))
            if self.is_done(found := self._judged(walks, mixes, belief)):
                return found
            grown, _ = self._grown(found)
            if grown is walks:
                break
            plans_so_far = map(walks.plan, self.players, mixes)
            walks, mixes = grown, [each.over(grown.tree) for each in plans_so_far]
        return min(start, found, key=lambda each: each.flaw)

    def _round(
        self, walks: Walks, learners: list[Learner], gadget: Gadget, steps: np.ndarray
    ) -> _Candidate:
        """Runs the iterations of these numbers, and measures the averages."""
        task, (player, opponent) = self._task, self.players
        walkers = walks.walker(opponent, task.own, _TREMBLE), walks.walker(player, task.belief)
        schedule = np.column_stack((steps / (steps + 1), steps**_AVERAGE_POWER))
        walks.run(walkers, (learners[1], learners[0]), gadget, schedule.repeat(2, axis=0))
        self._count(walks, len(steps))
        own, opposing = (
            walks.mixes(mover, each.average, each.policy)
            for mover, each in zip(self.players, learners, strict=True)
        )
        own = walks.mixes(player, own * (own > _DROPPED), own)
        return self._judged(walks, [own, opposing], gadget.average)

    def _first_tree(self) -> PublicTree:
        subgame, root = self._subgame, np.array([-1])
        everything = np.ones_like(subgame.shared.required)
        try:
            most = _MOST_WHOLE / self._width
            return subtrees.completed(subgame.graph, root, root, everything, most, subgame.state)[0]
        except TooLargeError:
            return subgame.tree(root, root, MOST_CELLS / self._hands)[0]

    def _fresh(self, walks: Walks, player: int) -> Learner:
        moves = walks.moves[player]
        policy = np.zeros((len(moves), self._subgame.graph.hand_count[player]))
        policy[:] = 1 / walks.tree.child_count[walks.tree.parent[moves], None]
        return Learner(policy, np.zeros_like(policy), np.zeros_like(policy))

    def _carried(
        self, old: Learner, player: int, walks: Walks, grown: Walks, nodes: np.ndarray
    ) -> Learner:
        new, rows = self._fresh(grown, player), grown.shape.row[nodes[walks.moves[player]]]
        new.policy[:] = is_default(grown.tree)[grown.moves[player], None]
        for table, source in zip(new, old, strict=True):
            table[rows] = source
        return new

    def _grown(self, found: _Candidate) -> tuple[Walks, np.ndarray]:
        """With the wanted moves for which there is room, and where each old node now is."""
        tree = found.walks.tree
        room = min(_MOST_GROWN // self._width - len(tree), max(len(tree) // 2, 60)) // 2
        if not len(wanted := found.wanted[: max(room, 0)]):
            return found.walks, np.arange(len(tree))
        given = np.append(tree.parent, wanted[:, 0]), np.append(tree.move, wanted[:, 1])
        grown, nodes = self._subgame.tree(*given)
        return Walks(self._subgame, grown), nodes

    def _judged(self, walks: Walks, mixes: list[np.ndarray], belief: np.ndarray) -> _Candidate:
        """Measures a pair of strategies by best responses that may leave the tree."""
        task, (player, opponent), grows = self._task, self.players, not walks.tree.is_whole
        belief = belief / belief.sum()
        own = walks.respond(walks.walker(player, belief, by_node=grows), mixes[1])
        other = walks.respond(walks.walker(opponent, task.own, by_node=grows), mixes[0])
        offered, mass = other.values[0].copy(), belief @ task.met
        gap = float((task.own @ own.values[0] + belief @ offered) / mass)
        excess, above = 0.0, np.zeros(len(belief))
        if task.ceiling is not None:
            np.divide(offered - task.ceiling, task.met, out=above, where=task.met > 0)
            excess = float(above.max())
        self._count(walks, 6 if grows else 1)
        wanted = np.zeros((0, 2), dtype=np.int64)
        if grows:
            unit = max(gap, excess, ROUNDING) * mass
            # Each first move is answered, and each hand served, even one that the range lacks.
            shown = walks.walker(opponent, task.own, _TREMBLE_SHOWN, by_node=True)
            gains = _gains(walks, player, own, task.own + _TREMBLE_SHOWN / len(task.own), unit)
            gains += _gains(walks, opponent, other, belief + (above > 0) / len(above), unit)
            gains += _first_replies(walks, walks.respond(shown, mixes[0]), belief, gains.shape)
            order = np.argsort(-gains, axis=None)[: np.count_nonzero(gains > _LEAST_GAIN * unit)]
            wanted = np.column_stack(np.unravel_index(order, gains.shape))
        return _Candidate(walks, mixes, belief, gap, offered, excess, wanted)

    def _count(self, walks: Walks, iterations: int) -> None:
        cells = len(walks.tree) * self._width * iterations
        self.seconds += _ROUND_SECONDS / 2 + cells / CELLS_PER_SECOND


def _gains(
    walks: Walks, player: int, response: Response, weights: np.ndarray, unit: float
) -> np.ndarray:
    """By node and move: what the hands that get there by good moves gain if the move is added."""
    tree, moves, values = walks.tree, walks.moves[player], response.values
    lost = np.zeros(values.shape)
    lost[moves] = values[tree.parent[moves]] - values[moves]
    nodes = np.flatnonzero(tree.kind == player)
    margin = _MARGIN * unit - along_paths(np.add, tree, lost)[nodes]
    gains = weights * np.clip(np.minimum(response.lead[nodes], margin), 0, None)
    width = int(walks.shape.move_count.max())
    places = nodes[:, None] * width + response.outside[nodes]
    return np.bincount(places.ravel(), gains.ravel(), len(tree) * width).reshape(-1, width)


def _first_replies(
    walks: Walks, response: Response, weights: np.ndarray, shape: tuple[int, ...]
) -> np.ndarray:
    gains, tree = np.zeros(shape), walks.tree
    nodes = 1 + np.flatnonzero(tree.kind[tree.levels[0]] == 1 - tree.kind[0])
    np.add.at(gains, (nodes[:, None], response.outside[nodes]), weights * response.lead[nodes])
    return gains
