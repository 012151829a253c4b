"""`cfr` on every core against one, by the wall clock. It needs an idle machine.

python benchmarks/cores.py [GAME ...]
"""

import os
import statistics
import sys

import psutil

from nashcheck.games import load_game
from nashcheck.solvers import solve

GAMES = ("openspiel:goofspiel,num_cards=5,imp_info=True", "liars-dice:1v1,sides=8")
GAP, REPEATS = 2e-3, 3


def main(names: list[str]) -> None:
    counts = (1, os.cpu_count() or 1)
    for name in names:
        game = load_game(name)
        rounds = [
            [solve(game, f"cfr:threads={count}", gap=GAP).run for count in counts]
            for _ in range(REPEATS)
        ]
        print(f"{name}: {sum(game.size.sequences):,} sequences, to a gap of {GAP:g}")
        medians = []
        for count, runs in zip(counts, zip(*rounds, strict=True), strict=True):
            wall = [run.seconds["solve"] for run in runs]
            medians.append(statistics.median(wall))
            cpu = statistics.median(run.cpu_seconds for run in runs)
            print(
                f"  threads={count}: {medians[-1]:.3f} s ({min(wall):.3f}-{max(wall):.3f}), "
                f"{cpu:.3f} CPU s, {runs[0].iterations} iterations, gap {runs[0].gap:.6e}"
            )
        load = psutil.getloadavg()[0]
        print(f"  {medians[0] / medians[1]:.2f} times as fast, at a load of {load:.1f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(GAMES))
