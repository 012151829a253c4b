"""Best responses on a flattened tree, a level at a time."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ..definition import TERMINAL
from ..errors import PolicyError
from ..support.arrays import groups, offsets, runs
from ..support.numbers import filled, sum_by_index
from ..tree.strategy import TreeStrategy
from ..tree.tree import Tree
from .mixes import checked_mixes


class OwnMoves:
    """Where a player's own moves stand in a tree. One slot past the moves stands for no move."""

    def __init__(self, tree: Tree, player: int) -> None:
        first_action = tree.infosets[player].first_action
        self.no_move = int(first_action[-1])
        self.reached, self.moves = tree.moves_of(player)
        last_move = np.full(len(tree.kind), self.no_move)
        last_move[self.reached] = self.moves
        moves_made = (last_move != self.no_move).astype(np.int64)
        for level in tree.levels:
            above = tree.parent[level]
            last_move[level] = np.where(moves_made[level], last_move[level], last_move[above])
            moves_made[level] += moves_made[above]
        self.leaves = np.flatnonzero(tree.kind == TERMINAL)
        self.last_move_at_leaf = last_move[self.leaves]
        nodes = np.flatnonzero(tree.kind == player)
        a_node = np.zeros(len(first_action) - 1, dtype=np.int64)
        a_node[tree.infoset[nodes]] = nodes
        self.move_before = last_move[a_node]
        self.widths = np.diff(first_action)
        # Latest decisions first: the actions of a round's infosets, where each infoset starts
        # among those, and the move before each infoset.
        self.rounds = [
            (
                runs(first_action[infosets], self.widths[infosets]),
                offsets(self.widths[infosets])[:-1],
                self.move_before[infosets],
            )
            for infosets in reversed(groups(moves_made[a_node]))
        ]
        self.additions = int(np.bincount(self.last_move_at_leaf).max()) + sum(
            int(np.unique(before, return_counts=True)[1].max()) for _, _, before in self.rounds
        )


_own_moves: WeakKeyDictionary[Tree, tuple[OwnMoves, OwnMoves]] = WeakKeyDictionary()


def own_moves(tree: Tree, player: int) -> OwnMoves:
    if tree not in _own_moves:
        _own_moves[tree] = (OwnMoves(tree, 0), OwnMoves(tree, 1))
    return _own_moves[tree][player]


def mixes_of(strategy: TreeStrategy, exact: bool) -> np.ndarray:
    player, own = strategy.player, own_moves(strategy.game, strategy.player)
    if strategy.probabilities.shape != (own.no_move,):
        raise PolicyError(f"player {player + 1}'s strategy does not fit the game")
    names = strategy.game.infosets[player].names
    return checked_mixes(
        strategy.probabilities,
        own.widths,
        exact,
        lambda infoset: f"player {player + 1}'s infoset {names[infoset]!r}",
    )


def leaf_terms(strategies: list[TreeStrategy], exact: bool) -> np.ndarray:
    """Each leaf's payoff, times the chance that chance and these strategies play towards it."""
    tree = strategies[0].game
    reach = tree.probability.array(exact).copy()
    for strategy in strategies:
        own = own_moves(tree, strategy.player)
        reach[own.reached] = mixes_of(strategy, exact)[own.moves]
    for level in tree.levels:
        reach[level] *= reach[tree.parent[level]]
    return reach[own.leaves] * tree.payoff.array(exact)[own.leaves]


def response_values(strategy: TreeStrategy, exact: bool) -> np.ndarray:
    """What each move of the other player leads to under best play, weighted by reach."""
    other = own_moves(strategy.game, 1 - strategy.player)
    best = np.minimum if strategy.player == 0 else np.maximum
    values = sum_by_index(other.last_move_at_leaf, leaf_terms([strategy], exact), other.no_move + 1)
    for actions, starts, before in other.rounds:
        np.add.at(values, before, best.reduceat(values[actions], starts))
    return values


def against_best_response(strategy: TreeStrategy, exact: bool) -> Any:
    return response_values(strategy, exact)[-1]


def expected_payoff(first: TreeStrategy, second: TreeStrategy, exact: bool) -> Any:
    return (filled(1, 0, exact) + leaf_terms([first, second], exact).sum())[0]


def most_roundings(strategy: TreeStrategy) -> int:
    tree, own = strategy.game, own_moves(strategy.game, strategy.player)
    rescaling = sum(
        int(np.diff(starts, append=len(actions)).max()) for actions, starts, _ in own.rounds
    )
    return rescaling + 2 * len(tree.levels) + 2 + own_moves(tree, 1 - strategy.player).additions


def largest_payoff(strategy: TreeStrategy) -> float:
    return max(map(abs, strategy.game.payoff_range))
