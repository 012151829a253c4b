"""How often play reaches each infoset, and a whole profile as rows."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..definition import CHANCE
from ..errors import TooLargeError
from ..public.strategy import PublicStrategy
from ..strategy import Mix, Profile

if TYPE_CHECKING:
    from pandas import DataFrame

# The most probabilities that a strategy may hold to be listed.
MOST_LISTED = 10_000_000


def mixes_with_reach(profile: Profile, player: int) -> Iterator[tuple[str, Mix, float, float]]:
    """Each stored infoset and its mix, the chance of getting there, and the player's own part."""
    strategy = profile[player]
    if (size := strategy.probabilities.size) > MOST_LISTED:
        raise TooLargeError(f"a table holds {MOST_LISTED:,} probabilities a player, not {size:,}")
    reach, own = (_by_hand if isinstance(strategy, PublicStrategy) else _in_tree)(profile, player)
    for (infoset, mix), both, alone in zip(strategy.mixes(), reach, own, strict=True):
        yield infoset, mix, float(both), float(alone)


def profile_frame(profile: Profile) -> "DataFrame":
    from pandas import DataFrame

    rows = [
        (player, infoset, action, float(probability), reach, own)
        for player in (0, 1)
        for infoset, mix, reach, own in mixes_with_reach(profile, player)
        for action, probability in mix.items()
    ]
    columns = ["player", "infoset", "action", "probability", "reach", "own_reach"]
    return DataFrame(rows, columns=columns)


def _in_tree(profile: Any, player: int) -> tuple[np.ndarray, np.ndarray]:
    tree = profile[0].game
    parts = np.ones((3, len(tree.kind)))  # each player's, then chance's
    parts[2] = tree.probability.floats
    for strategy in profile:
        reached, moves = tree.moves_of(strategy.player)
        parts[strategy.player, reached] = strategy.probabilities[moves]
    for level in tree.levels:
        parts[:, level] *= parts[:, tree.parent[level]]
    nodes, own = np.flatnonzero(tree.kind == player), np.zeros(len(tree.infosets[player]))
    own[tree.infoset[nodes]] = parts[player, nodes]
    return np.bincount(tree.infoset[nodes], parts[:, nodes].prod(axis=0), len(own)), own


def _by_hand(profile: Any, player: int) -> tuple[np.ndarray, np.ndarray]:
    own = profile[player]
    tree, graph = own.tree, own.game.graph
    nodes = tree.decisions_of(player)
    held, opposing = (graph.possible(p, tree.state[nodes]) for p in (player, 1 - player))
    facing = _reach_of_others(profile, player)[nodes] * opposing
    met = np.maximum(graph.deal.unblocked(player, facing), 0) / float(graph.deal.mass)
    alone = own.reach()[nodes]
    return (met * alone * graph.weights[player])[held], alone[held]


def _reach_of_others(profile: Any, player: int) -> np.ndarray:
    """Chance's and the opponent's part, by node of the player's tree and by opposing hand."""
    tree, other = profile[player].tree, profile[1 - player]
    graph = other.game.graph
    parts = np.ones((len(tree), graph.hand_count[1 - player]))
    parts[0] = graph.weights[1 - player]
    for node in tree.moves_of(CHANCE).tolist():
        outcomes = graph.nodes[tree.state[tree.parent[node]]].outcomes
        parts[node] = float(outcomes[tree.move[node]].probability)
    moves, twin = tree.moves_of(1 - player), tree.twins(other.tree)
    source, stored = tree.parent[moves], moves[twin[moves] >= 0]
    # Where the opponent's strategy stores no move, they play the default one.
    silent = (twin[source] < 0) | (other.tree.child_count[twin[source]] == 0)
    parts[moves] = (silent & (tree.move[moves] == graph.default[tree.state[source]]))[:, None]
    parts[stored] = other.probabilities[other.row[twin[stored]]]
    for level in tree.levels:
        parts[level] *= parts[tree.parent[level]]
    return parts
