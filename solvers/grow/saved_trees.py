"""How a tree is laid out in a checkpoint, and how it starts from strategies where there is none."""

from collections.abc import Sequence

import numpy as np

from nashcheck.games.public import subtrees
from nashcheck.games.public.histories import PublicTree, is_default
from nashcheck.games.public.strategy import PublicStrategy
from nashcheck.support.errors import PolicyError, TooLargeError

from ..run.state import Arrays, UnfitStateError, array_like, saved_array
from .sequences import mixes_of
from .tree import GrownTree

_TABLES = ("regret", "average", "is_made")
# A given strategy's moves that are rarer than this are left out.
_LEAST_REACH = 1e-6
# The sum of the regrets at each of its infosets. The less there is, the faster a mix moves.
_REGRET = 0.1


def arrays_of(tree: GrownTree) -> dict[str, np.ndarray]:
    name = f"tree{tree.restricted}"
    arrays = {f"{name}_parent": tree.shape.parent, f"{name}_move": tree.shape.move}
    for player, own in enumerate(tree.sequences):
        for field in ("node", "hand", *_TABLES):
            arrays[f"{name}_{field}{player}"] = getattr(own, field)
    return arrays


def restore(tree: GrownTree, saved: Arrays) -> None:
    """The tree is built anew, as the kernels check no index."""
    name, graph = f"tree{tree.restricted}", tree.rules.graph
    parent = saved_array(saved, f"{name}_parent", np.int32)
    move = saved_array(saved, f"{name}_move", np.int32, (len(parent),))
    nodes = [saved_array(saved, f"{name}_node{p}", np.uint32) for p in (0, 1)]
    hands = [saved_array(saved, f"{name}_hand{p}", np.uint32, nodes[p].shape) for p in (0, 1)]
    try:
        histories = PublicTree(graph, parent, move)
        for p in (0, 1):
            if (nodes[p] >= len(parent)).any() or (hands[p] >= graph.hand_count[p]).any():
                raise UnfitStateError("it names a history or a hand that is not there")
        tree.take_on(histories, [_moves(histories, p, nodes[p], hands[p]) for p in (0, 1)])
    except (PolicyError, TooLargeError) as error:
        raise UnfitStateError(str(error)) from error
    for p, own in enumerate(tree.sequences):
        if not (np.array_equal(own.node, nodes[p]) and np.array_equal(own.hand, hands[p])):
            raise UnfitStateError("its tree is not one that could have grown")
        for field in _TABLES:
            table = getattr(own, field)
            table[:] = array_like(table, saved, f"{name}_{field}{p}")
            if not (np.isfinite(table) & (table >= 0)).all():
                raise UnfitStateError(f"its array {name}_{field}{p} holds what is no weight")


def start_from(trees: Sequence[GrownTree], profile: Sequence[PublicStrategy]) -> None:
    """Each tree gets both strategies. The free player's deters what the other does not play."""
    graph, reaches = profile[0].game.graph, [each.reach() for each in profile]
    joined = subtrees.joined(list(map(subtrees.support, profile)), subtrees.required_edges(graph))
    moves = []
    for strategy, reach in zip(profile, reaches, strict=True):
        is_choice = (strategy.row >= 0) & ~is_default(strategy.tree)
        nodes, hands = np.nonzero((reach > _LEAST_REACH) & is_choice[:, None])
        moves.append(_moves(joined, strategy.player, strategy.tree.twins(joined)[nodes], hands))
    twins = [joined.twins(strategy.tree) for strategy in profile]
    for tree in trees:
        tree.take_on(joined, moves)
        for p, own in enumerate(tree.sequences):
            origin = tree.shape.origin[own.node]
            twin = np.where(origin >= 0, twins[p][origin], -1)
            reach = np.where(twin >= 0, reaches[p][twin, own.hand], 0.0)
            own.regret[:] = _REGRET * mixes_of(own, reach)
            own.average[:] = reach * tree.rules.weights[p][own.hand]


def _moves(tree: PublicTree, player: int, nodes: np.ndarray, hands: np.ndarray) -> np.ndarray:
    """Rows of (node, move, hand) for the player's moves that lead to these nodes."""
    own = tree.mover[nodes] == player
    rows = np.column_stack((tree.parent[nodes[own]], tree.move[nodes[own]], hands[own]))
    return rows[np.argsort(rows[:, 0], stable=True)].astype(np.int32)
