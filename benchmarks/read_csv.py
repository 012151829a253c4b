"""Loading a clean CSV of decimals as a game, as a ratio to `numpy.loadtxt`, in CPU time.

python benchmarks/read_csv.py [SIZE]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from nashcheck.games import load_game

REPEATS = 5


def least_seconds(read, *arguments, **options) -> float:
    seconds = []
    for _ in range(REPEATS):
        started = time.process_time()
        read(*arguments, **options)
        seconds.append(time.process_time() - started)
    return min(seconds)


def main(size: int = 632) -> None:
    matrix = np.random.default_rng(0).uniform(-10, 10, (size, size))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "matrix.csv")
        for form in ("%.2f", "%.3f", "%.6f", "%.17g", "%.18e"):
            np.savetxt(path, matrix, form, ",")
            numpy = least_seconds(np.loadtxt, path, delimiter=",")
            ours = least_seconds(lambda: load_game(path).payoff_range)
            print(f"{form:6} loadtxt {numpy:.3f} s, ours {ours:.3f} s: {ours / numpy:.1f} times")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
