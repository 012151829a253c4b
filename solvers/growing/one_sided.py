"""One-sided trees: a *hero* keeps to some moves, and the other player is free to make any.

The hero's strategies there are strategies of the whole game, and a best response in the tree is
one in the whole game. So the first player's tree is worth at most the game's value, and the
second player's at least.
"""

from collections.abc import Sequence

import numpy as np

from nashcheck.games.public import PublicGame
from nashcheck.games.public_tree import PublicTree
from nashcheck.games.sequence_form.of_public import PublicSequenceForm
from nashcheck.games.strategy import Profile, PublicStrategy

from ..interface import Problem
from .trees import (
    cut,
    edge_sources,
    joined,
    quick_endings,
    support,
    twins,
    unavoidable_edges,
    with_descendants,
)

Forms = tuple[PublicSequenceForm, PublicSequenceForm]

_BYTES_PER_SEQUENCE, _BYTES_PER_DEAL = 600, 50


def one_sided_forms(problem: Problem, profile: Profile, threshold: float = 0.0) -> Forms:
    """Each player's tree, with the moves that the profile makes with more than this chance.

    Raises `TooLargeError` where the LP of either would pass the memory limit.
    """
    first, second = (_form(problem, hero, [_support(profile, hero, threshold)]) for hero in (0, 1))
    return first, second


def grown_forms(problem: Problem, forms: Forms, solved: Sequence[Profile]) -> Forms | None:
    """Gives each hero the moves that the same player makes where free, in the other tree.

    `solved` holds an equilibrium of each form. Returns None if no move is new: then the two
    trees have the same value, which is the game's. A form that gains nothing comes back as it is.
    """
    grown = list(forms)
    for hero, form in enumerate(forms):
        wanted = _support(solved[1 - hero], hero, 0.0)
        if np.any(twins(wanted, form.tree) < 0):
            grown[hero] = _form(problem, hero, [form.tree, wanted])
    return None if grown == list(forms) else (grown[0], grown[1])


def _support(profile: Profile, player: int, threshold: float) -> PublicTree:
    strategy = profile[player]
    assert isinstance(strategy, PublicStrategy)
    return support(strategy, threshold)


def _form(problem: Problem, hero: int, trees: list[PublicTree]) -> PublicSequenceForm:
    game = problem.game
    assert isinstance(game, PublicGame)
    graph, hands = game.graph, game.graph.hand_count
    required = unavoidable_edges(graph) | (graph.kind[edge_sources(graph)] == 1 - hero)
    node_bytes = (_BYTES_PER_SEQUENCE * sum(hands) + _BYTES_PER_DEAL * np.prod(hands)) / 2
    tree = joined(trees, required, problem.memory_limit / node_bytes)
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
