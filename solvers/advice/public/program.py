"""A small subgame as an LP. With `G` the opponent's payoffs, and `v` what each opposing hand gets:

    maximise -belief'v   subject to   G'x - F'v <= 0,   Ex = own range,   v <= ceiling,   x >= 0

Each hand has an empty sequence of its own. The duals of the first block are the opponent's plan.
"""

import numpy as np
from scipy import sparse

from nashcheck.games.definition import TERMINAL
from nashcheck.support.arrays import last_marked

from ...lp.program import AnyLp, Program
from ...run.clock import Clock
from .walks import Walks


def entries_of(walks: Walks) -> int:
    first, second = walks.tree.graph.hand_count
    return int(np.count_nonzero(walks.tree.kind == TERMINAL)) * first * second


def solved_exactly(
    walks: Walks, own: np.ndarray, belief: np.ndarray, ceiling: np.ndarray | None
) -> tuple[list[np.ndarray], np.ndarray]:
    """The weights on each player's moves, the first mover's first, and on the opposing hands."""
    player = int(walks.tree.kind[0])
    payoffs = _opposing_payoffs(walks, player)
    scale = abs(payoffs).max() or 1.0
    E, F = _constraints(walks, player), _constraints(walks, 1 - player)
    (y_count, x_count), v_count = payoffs.shape, F.shape[0]
    held = np.append(own, np.zeros(E.shape[0] - len(own)))
    cost, upper = np.zeros(x_count + v_count), np.full(x_count + v_count, np.inf)
    hands = slice(x_count, x_count + len(belief))
    cost[hands] = -belief
    if ceiling is not None:
        upper[hands] = ceiling / scale
    program = Program(
        cost=cost,
        matrix=sparse.block_array([[payoffs / scale, -F.T], [E, None]], format="csr"),
        row_lower=np.append(np.full(y_count, -np.inf), held),
        row_upper=np.append(np.zeros(y_count), held),
        lower=np.append(np.zeros(x_count), np.full(v_count, -np.inf)),
        upper=upper,
    )
    optimum = AnyLp("highs")(program, Clock())
    x = optimum.primal[:x_count].reshape(-1, len(own))
    y = optimum.dual[:y_count].reshape(-1, len(belief))
    return [np.where(each[1:] > 1e-13, each[1:], 0) for each in (x, y)], np.maximum(y[0], 0)


def _last_rows(walks: Walks, player: int) -> np.ndarray:
    """By node: 1 more than the row of the player's last move, or 0 before their first."""
    last = last_marked(walks.tree, walks.tree.mover == player)
    return np.where(last > 0, 1 + walks.shape.row[last], 0)


def _constraints(walks: Walks, player: int) -> sparse.csr_array:
    tree, moves = walks.tree, walks.moves[player]
    deciding = tree.decisions_of(player)
    infosets = 1 + np.arange(len(deciding))
    rows = np.concatenate(([0], 1 + deciding.searchsorted(tree.parent[moves]), infosets))
    columns = np.append(np.arange(1 + len(moves)), _last_rows(walks, player)[deciding])
    signs = np.append(np.ones(1 + len(moves)), -np.ones(len(deciding)))
    one_hand = sparse.csr_array((signs, (rows, columns)))
    return sparse.kron(one_hand, sparse.eye_array(tree.graph.hand_count[player]), format="csr")


def _opposing_payoffs(walks: Walks, player: int) -> sparse.csr_array:
    """By the opponent's sequence, and then the player's."""
    tree, payoffs = walks.tree, walks.tree.graph.payoffs
    leaves = np.flatnonzero(tree.kind == TERMINAL)
    endings, kind = np.unique(walks.shape.ending[leaves], return_inverse=True)
    paid = [payoffs.outcomes(each) * float(payoffs.endings[each].chance) for each in endings]
    blocks = np.nan_to_num([each if player else -each.T for each in paid])[kind]
    leaf, theirs, mine = np.nonzero(blocks)
    _, height, width = blocks.shape
    rows = _last_rows(walks, 1 - player)[leaves[leaf]] * height + theirs
    columns = _last_rows(walks, player)[leaves[leaf]] * width + mine
    shape = (1 + len(walks.moves[1 - player])) * height, (1 + len(walks.moves[player])) * width
    return sparse.csr_array((blocks[leaf, theirs, mine], (rows, columns)), shape=shape)
