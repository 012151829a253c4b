"""Compiled: from the tables of the engine for streets to the cuts of a `StreetStrategy`."""

import numpy as np

from nashcheck.support.jit import walk

from ..kernels.simd import LANES, load, spread, store
from .matching import mix_scale


@walk
def write_cuts(
    weights: np.ndarray,
    boards: np.ndarray,
    decisions: np.ndarray,
    whole: float,
    shares: np.ndarray,
    cuts: np.ndarray,
) -> None:
    """Writes the mixes in proportion to `weights`. `shares` is a row of room.

    A row of `boards` has the range of its decisions, where its block starts in `weights`, the
    block's width, and where it starts in `cuts`. A row of `decisions` has its row in such a block,
    its count of moves, and its first cut.
    """
    zero = spread(weights, 0)
    for board in boards:
        first, end, origin, width, block = board[0], board[1], board[2], board[3], board[4]
        for decision in decisions[first:end]:
            start, count, first_cut = origin + decision[0] * width, decision[1], decision[2]
            for cut in range(count - 1):
                for h in range(0, width, LANES):
                    lift, total = mix_scale(weights, start + h, width, count)
                    passed = zero
                    for i in range(cut + 1):
                        weight = max(load(weights, 0, start + h + i * width), zero) + lift
                        passed = passed + weight
                    store(shares, 0, h, passed / total)
                row = cuts[block + (first_cut + cut) * width :]
                for c in range(width):
                    row[c] = min(shares[0, c] * whole + 0.5, whole)
