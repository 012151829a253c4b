"""Best responses to small or exact strategies that hold every history, a level at a time.

Going state by state would cost far more in calls than in sums. Here NumPy takes all the endings
of a grouping in one step, and all the like nodes of a level in one more.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from nashcheck.games.definition import CHANCE, TERMINAL
from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.histories import PublicTree
from nashcheck.games.public.lock import public_locks
from nashcheck.games.public.strategy import PublicStrategy
from nashcheck.support.arrays import groups
from nashcheck.support.numbers import Number, is_exact
from nashcheck.support.per_object import PerObject

from .locked_moves import LockedMoves
from .payoffs import EndingValues, RefereePayoffs, payoffs_of
from .reach import Reach

# Endings are valued in batches of about this many numbers, which stay in the processor's cache.
_BATCH = 1 << 14
# A matrix for each ending is kept while the pairs of hands are this few: in all, and for each
# batch that it saves.
_MOST_PAIRS, _PAIRS_PER_BATCH = 8_000_000, 20_000


class _LikeNodes(NamedTuple):
    """Nodes of one height above the leaves, with the same mover and as many moves."""

    mover: int
    rows: slice  # in the table of values, which has the leaves first and the root last
    children: np.ndarray  # their rows, by move and node
    child_nodes: np.ndarray  # the same, as nodes of the tree


class _LevelWalk:
    """What is worked out once for a game. The *player* owns the strategy that is answered."""

    def __init__(self, game: PublicGame) -> None:
        tree = PublicTree.whole(game.graph)
        self._payoffs = {exact: payoffs_of(game, exact) for exact in (False, True)}
        self._size, self.leaves = len(tree), np.flatnonzero(tree.kind == TERMINAL)
        self._like_nodes = list(_like_nodes(tree, self.leaves))
        self._locked = {p: LockedMoves(lock, tree) for p, lock in public_locks(game).items()}
        self._states = tree.state[self.leaves]
        self._batches = _batches(self._payoffs[False], self._states)
        first, second = game.graph.hand_count
        few = min(_MOST_PAIRS, _PAIRS_PER_BATCH * len(self._batches))
        self._has_matrices = len(self.leaves) * first * second <= few

    def at_leaves(self, player: int, reach: np.ndarray) -> np.ndarray:
        """From the player's reach at each leaf to the value of each opposing hand there."""
        if not self._has_matrices or is_exact(reach):
            payoffs = self._payoffs[is_exact(reach)]
            return _ending_values(payoffs, player, self._states, self._batches, reach)
        return np.einsum("lh,lgh->lg" if player else "lg,lgh->lh", reach, self._matrices)

    def best_response(self, player: int, at_leaves: np.ndarray) -> Number:
        best = np.maximum if player else np.minimum
        values = np.empty((self._size, at_leaves.shape[1]), at_leaves.dtype)
        values[: len(at_leaves)] = at_leaves
        for mover, rows, children, child_nodes in self._like_nodes:
            responds, below = mover == 1 - player, values.take(children, axis=0)
            (best if responds else np.add).reduce(below, out=values[rows])
            if responds and mover in self._locked:
                values[rows] = self._locked[mover].obey(child_nodes, below, values[rows])
        return values[-1] @ self._payoffs[is_exact(values)].weights[1 - player]

    @cached_property
    def _matrices(self) -> np.ndarray:
        """Made only when needed, as a game that is judged in fractions may not fit floats."""
        return self._all_matrices()

    def _all_matrices(self) -> np.ndarray:
        """By leaf, first hand and second hand: the values where the first hand alone has reach."""
        payoffs, (states, place) = self._payoffs[False], np.unique_inverse(self._states)
        hands = len(payoffs.weights[0])
        repeated, alone = states.repeat(hands), np.tile(np.eye(hands), (len(states), 1))
        values = _ending_values(payoffs, 0, repeated, _batches(payoffs, repeated), alone)
        return values.reshape(len(states), hands, -1)[place]


_walk_of = PerObject(_LevelWalk)


def against_best_response(strategy: PublicStrategy, exact: bool) -> Number:
    walk, player = _walk_of(strategy.game), strategy.player
    return walk.best_response(player, walk.at_leaves(player, _reach(strategy, exact)))


def expected_payoff(first: PublicStrategy, second: PublicStrategy, exact: bool) -> Number:
    at_leaves = _walk_of(first.game).at_leaves(0, _reach(first, exact))
    return (at_leaves * _reach(second, exact)).sum()


def judge(
    first: PublicStrategy, second: PublicStrategy, exact: bool
) -> tuple[Number, Number, Number]:
    walk = _walk_of(first.game)
    first_reach, second_reach = _reach(first, exact), _reach(second, exact)
    lower = walk.best_response(0, walk.at_leaves(0, first_reach))
    at_leaves = walk.at_leaves(1, second_reach)
    return lower, walk.best_response(1, at_leaves), (at_leaves * first_reach).sum()


def _reach(strategy: PublicStrategy, exact: bool) -> np.ndarray:
    return Reach(strategy, exact).at(_walk_of(strategy.game).leaves)


def _like_nodes(tree: PublicTree, leaves: np.ndarray) -> Iterator[_LikeNodes]:
    """Children come before their parents."""
    height, row = np.zeros((2, len(tree)), dtype=np.int64)
    for level in reversed(tree.levels):
        np.maximum.at(height, tree.parent[level], height[level] + 1)
    row[leaves], rows = np.arange(len(leaves)), slice(0, len(leaves))
    for level, mover in product(groups(height)[1:], (CHANCE, 0, 1)):
        moving = level[tree.kind[level] == mover]
        for width in np.unique(tree.child_count[moving]).tolist():
            nodes = moving[tree.child_count[moving] == width]
            rows = slice(rows.stop, rows.stop + len(nodes))
            row[nodes] = np.arange(rows.start, rows.stop)
            children = tree.first_child[nodes] + np.arange(width)[:, None]
            yield _LikeNodes(mover, rows, row[children], children)


def _batches(payoffs: RefereePayoffs, states: np.ndarray) -> list[np.ndarray]:
    """Positions in `states` that one step can value: of one grouping, and of one table if any."""
    rules = payoffs.rules
    grouping, payout = rules.grouping[states], rules.payout[states]
    is_table = np.array([each.is_table for each in rules.payouts])[payout]
    keys = grouping * len(rules.payouts) + np.where(is_table, payout, 0)
    rows = max(1, _BATCH // max(map(len, rules.weights)))
    alike = groups(np.unique_inverse(keys).inverse_indices)
    return [each[start : start + rows] for each in alike for start in range(0, len(each), rows)]


def _ending_values(
    payoffs: RefereePayoffs,
    player: int,
    states: np.ndarray,
    batches: list[np.ndarray],
    reach: np.ndarray,
) -> np.ndarray:
    """`reach` has a row for each of `states`."""
    rules = payoffs.rules
    values = np.empty((len(states), len(rules.weights[1 - player])), reach.dtype)
    for batch in batches:
        endings = states[batch]
        if rules.payouts[rules.payout[endings[0]]].is_table:
            values[batch] = EndingValues(payoffs, player, reach[batch]).by_hand(endings[0])
        else:
            values[batch] = payoffs.swept(player, endings, reach[batch])
    return values
