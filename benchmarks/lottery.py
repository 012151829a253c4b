"""Checks the lottery on random sparse tables that mix certain wins with near-even records.

OPENBLAS_NUM_THREADS=2 python benchmarks/lottery.py [TABLES]
"""

import random
import sys
import time
from fractions import Fraction

import numpy as np

from nashcheck.compare.pairwise.lottery import lotteries

GAMES = (1, 1, 1, 9, 25, 99, 199, 999)


def sparse_table(seed: int) -> list[list[Fraction]]:
    """Each pair that met has one more win than losses, in one of `GAMES` games."""
    rng = random.Random(seed)
    size = rng.randint(6, 30)
    margins = [[Fraction(0)] * size for _ in range(size)]
    for _ in range(rng.randint(size, 5 * size // 2)):
        a, b = rng.sample(range(size), 2)
        margins[a][b] = Fraction(1, rng.choice(GAMES))
        margins[b][a] = -margins[a][b]
    return margins


def main(count: int = 2000) -> None:
    gaps, beaten, several, start = [], [], 0, time.process_time()
    for seed in range(count):
        found = lotteries(margins := sparse_table(seed), most_tiers=1)
        weights = [float(found.tiers[0].get(entry, 0)) for entry in range(len(margins))]
        beaten.append((np.array(margins, dtype=float) @ weights).max())
        gaps.append(found.entropy_gap)
        several += not found.unique
    print(f"{count} tables, {several} with several maximal lotteries")
    print(f"greatest margin against the lottery: {max(beaten):.1e}")
    print(f"greatest gap to the entropy's bound: {max(gaps):.1e} (seed {np.argmax(gaps)})")
    print(f"gaps over 1e-6: {sum(gap > 1e-6 for gap in gaps)}")
    print(f"CPU seconds: {time.process_time() - start:.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
