"""How far rounding can move the gap that a kernel finds for itself."""

import numpy as np

from nashcheck.games.public.game import PublicGame
from nashcheck.games.sequence_form import SequenceForm


def most_roundings(source: PublicGame | SequenceForm) -> int:
    """The most roundings that one term of a best response passes through.

    On the way down, a move costs the sum over its node and a product. An ending sums over the
    opponent's hands or sequences. On the way up, values are summed where play can branch.
    """
    if isinstance(source, PublicGame):
        graph, level, path = source.graph, {0}, 0
        while level := {state for state in level if graph.move_count[state]}:
            path += 2 * int(graph.move_count[list(level)].max()) + 2
            level = {after for state in level for after in graph.successors(state).tolist()}
        return path + 2 * sum(graph.hand_count)
    terms = max(np.diff(source.A.indptr).max(), np.bincount(source.A.indices, minlength=1).max())
    return int(terms) + sum(
        int(player.widths[infosets].max() + np.bincount(player.parent[infosets]).max()) + 2
        for player in source.players
        for infosets, _ in player.levels
    )
