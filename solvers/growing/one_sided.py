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
from .trees import edge_sources, joined, support, unavoidable_edges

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
    first, second = (
        _form(problem, hero, [forms[hero].tree, _support(solved[1 - hero], hero, 0.0)])
        for hero in (0, 1)
    )
    grew = [len(new.tree) > len(old.tree) for new, old in zip((first, second), forms, strict=True)]
    if not any(grew):
        return None
    return first if grew[0] else forms[0], second if grew[1] else forms[1]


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
    return PublicSequenceForm(game, joined(trees, required, problem.memory_limit / node_bytes))
