"""Runs the kernel on a tree of a subgame: steps of CFR+, and best responses."""

from typing import NamedTuple, cast

import numpy as np

from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.histories import PublicTree
from nashcheck.games.public.strategy import PublicStrategy
from nashcheck.support.jit import when_worthwhile

from .endings import masses_for
from .kernel import Gadget, Learner, Shape, Walker, run
from .subgame import NO_TABLE, Plan, Subgame

# For the interpreter, a node costs as much as so many hands.
_NODE_STEPS = 6
_run = when_worthwhile(run)


class Response(NamedTuple):
    """A best response's own payoffs, times the opposing reach and public chance, by slot and hand.

    Slot 0 is the root, and its children come next. The other two are as in `Walker`.
    """

    values: np.ndarray
    outside: np.ndarray
    lead: np.ndarray


class Walks:
    """Runs the kernel on one tree of a subgame."""

    def __init__(self, subgame: Subgame, tree: PublicTree) -> None:
        graph, self.subgame, self.tree = subgame.graph, subgame, tree
        self.moves = [tree.moves_of(player) for player in (0, 1)]
        self._locked = [subgame.locked(player, tree) for player in (0, 1)]
        row, depth = np.zeros((2, len(tree)), dtype=np.int64)
        for moves in self.moves:
            row[moves] = np.arange(len(moves))
        for number, level in enumerate(tree.levels, 1):
            depth[level] = number
        by_state = (graph.ending, graph.first_edge, graph.move_count)
        ending, first_edge, move_count = (each[tree.state] for each in by_state)
        columns = tree.parent, tree.first_child, tree.kind, tree.move, ending, row, depth
        numbers = (each.astype(np.int64) for each in (*columns, first_edge, move_count))
        self.shape = Shape._make((*numbers, subgame.shared.quick_endings))

    def walker(
        self, player: int, reach: np.ndarray, tremble: float = 0.0, by_node: bool = False
    ) -> Walker:
        """`reach` is the opponent's at the root. Only with `by_node` are all values kept."""
        tree, depth, endings = self.tree, self.shape.depth, self.subgame.endings[player]
        slot, hands = np.arange(len(tree)), tree.graph.hand_count[player]
        if not by_node:
            sibling = slot[1:] - tree.first_child[tree.parent[1:]]
            slot[1:] = 1 + (depth[1:] - 1) * tree.child_count.max() + sibling
        reaches, by_slot = np.zeros((depth[-1] + 1, len(reach))), (slot.max() + 1, hands)
        reaches[0] = reach
        return Walker(
            player,
            endings,
            self._locked[player],
            slot,
            np.zeros(by_slot),
            reaches,
            np.zeros(len(reaches), dtype=np.int64),
            tremble * tree.graph.weights[1 - player],
            masses_for(endings),
            np.zeros(by_slot, dtype=np.int32),
            np.zeros(by_slot),
            np.zeros((3, len(endings.classes), max(endings.pays.shape[1:]))),
            np.zeros(hands),
        )

    def run(
        self,
        walkers: tuple[Walker, Walker],
        learners: tuple[Learner, Learner],
        gadget: Gadget,
        schedule: np.ndarray,
    ) -> None:
        cells = len(self.tree) * (_NODE_STEPS + max(self.tree.graph.hand_count)) * len(schedule)
        _run(cells, self.shape, walkers, learners, gadget, schedule)

    def respond(self, walker: Walker, opposing: np.ndarray) -> Response:
        """To the opponent's mixes, a row for each of their moves."""
        nobody = Learner(NO_TABLE, NO_TABLE, NO_TABLE)
        learners, none = (nobody, nobody._replace(policy=opposing)), np.zeros(0)
        gadget = Gadget(none, none, none, np.zeros((2, 0)), none)
        self.run((walker, walker), learners, gadget, np.zeros((1, 2)))
        return Response(walker.values, walker.outside, walker.lead)

    def mixes(self, player: int, weights: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
        """Rows in proportion to `weights`, or as in `otherwise` where a hand has none."""
        if not len(weights):
            return weights
        sums = self.tree.sibling_sums(player, weights)
        mixes = np.divide(weights, sums, out=otherwise.copy(), where=sums > 0)
        locked = self._locked[player]
        return np.where(locked >= 0, locked, mixes) if len(locked) else mixes

    def plan(self, player: int, mixes: np.ndarray) -> Plan:
        game = self.subgame.shared.game
        unlocked = cast(PublicGame, game.unlocked or game)
        return Plan(PublicStrategy(unlocked, player, self.tree, mixes), 0)


def values_against(subgame: Subgame, plan: Plan, reach: np.ndarray) -> np.ndarray:
    """A best response's values by hand: at the root, and then after each first move."""
    walks = Walks(subgame, plan.tree(subgame))
    walker = walks.walker(1 - plan.strategy.player, reach)
    values = walks.respond(walker, plan.over(walks.tree)).values
    return values[: 1 + walks.tree.child_count[0]].copy()
