"""One-sided trees: a *hero* keeps to some moves, and the other player is free to make any.

The hero's strategies there are strategies of the whole game, and a best response in the tree is
one in the whole game. So the first player's tree is worth at most the game's value, and the
second player's at least.
"""

import numpy as np

from nashcheck.games.public.histories import PublicTree
from nashcheck.games.public.subtrees import (
    cut,
    edges_of,
    joined,
    quick_endings,
    support,
    unavoidable_edges,
    with_descendants,
)
from nashcheck.games.sequence_form.of_public import PublicSequenceForm
from nashcheck.games.strategy import PublicStrategy

from ..interface import Problem

_BYTES_PER_SEQUENCE, _BYTES_PER_DEAL = 600, 50


def one_sided_form(problem: Problem, strategy: PublicStrategy) -> PublicSequenceForm:
    """The tree whose hero keeps to the moves that this strategy makes.

    Raises `TooLargeError` where its LP would pass the memory limit.
    """
    game, hero = strategy.game, strategy.player
    graph, hands = game.graph, game.graph.hand_count
    required = unavoidable_edges(graph) | edges_of(graph, 1 - hero)
    node_bytes = (_BYTES_PER_SEQUENCE * sum(hands) + _BYTES_PER_DEAL * np.prod(hands)) / 2
    tree = joined([support(strategy)], required, problem.memory_limit / node_bytes)
    return PublicSequenceForm(game, cut(tree, ~with_descendants(tree, _dominated(tree, 1 - hero))))


def _dominated(tree: PublicTree, free: int) -> np.ndarray:
    """The free player's moves that end the game and, for any deal, pay no more than another such.

    Of the bids on one face that the hero just calls, only the lowest is left.
    """
    graph, dominated = tree.graph, np.zeros(len(tree), dtype=bool)
    quick, gains = quick_endings(graph), graph.tables * (1 if free == 0 else -1)
    class_map = graph.class_map[graph.ending >= 0]
    for state in np.unique(tree.state[tree.kind == free]):
        endings = quick[graph.first_edge[state] : graph.first_edge[state + 1]]
        moves = np.arange(len(endings))
        children = tree.first_child[tree.by_state[state], None] + moves
        final = (tree.child_count[children] <= 1) & (endings >= 0)
        no_worse = (gains[endings, None] >= gains[None, endings]).all(axis=(2, 3))
        no_worse &= class_map[endings, None] == class_map[None, endings]
        beats = no_worse & (~no_worse.T | (moves[:, None] < moves))
        dominated[children] = final & (final @ beats) & (moves != graph.default[state])
    return dominated
