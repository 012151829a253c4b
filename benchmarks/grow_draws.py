"""`grow` on games of Liar's Dice drawn by seed, side by side with other installations of it.

    python benchmarks/grow_draws.py FIRST_SEED COUNT --against PYTHON [--against PYTHON]

A seed draws the dice, the sides, a built-in or house rule, and a target. A game is kept if the
best of the others takes from 2 to 40 s on it. Tune on some seeds, and report on fresh ones.
"""

import argparse
import itertools
import json
import random
import statistics
import subprocess
import sys
from typing import NamedTuple
from unittest import mock

from grow_rules import game_of

from nashcheck.solvers import solve

LEAST_SECONDS, MOST_SECONDS = 2, 40
RULES = ("normal", "joker", "openspiel", "wild-ones", "perudo", "house")
# The finest target that is drawn, by the number of bids. Finer ones would take far too long.
DIGITS = {20: 6, 24: 5, 25: 3, 36: 2.5}


class Timed(NamedTuple):
    seconds: float  # infinite if the target was missed
    curve: list[tuple[float, float]]  # the seconds and the gap of each answer


def draw(seed):
    rng = random.Random(seed)
    while True:
        first, second, sides = rng.randint(1, 3), rng.randint(1, 3), rng.randint(3, 6)
        if (bids := (first + second) * sides) >= 15:
            break
    rule = rng.choice(RULES).replace("house", f"house-{seed}")
    digits = next(count for most, count in DIGITS.items() if bids <= most)
    return f"{first}v{second} {rule} {sides}", float(f"{10 ** -rng.uniform(2, digits):.1e}")


def run_here(seed, limit):
    name, gap = draw(seed)
    solve("kuhn", "grow", gap=1e-9)
    run = solve(game_of(name, subclasses=True), "grow", gap=gap, time_limit=limit).run
    seconds = sum(spent for phase, spent in run.seconds.items() if phase != "setup")
    curve = [(point[0], point[2] - point[1]) for point in run.curve]
    return Timed(seconds if run.status == "solved" else float("inf"), curve)


def run_in(python, seed, limit, how="one"):
    command = [python, __file__, how, str(seed), str(limit)]
    return Timed(*json.loads(subprocess.check_output(command)))


def run_by_rounds(seed, limit):
    """Its curve has the gap after every round: what a run that stopped there would answer."""
    from nashcheck.solvers.grow.stepper import Grow  # other installations may lack it

    curves, gap_of = {}, Grow.gap

    def noted(grow):
        curves.setdefault(grow, []).append((grow.problem.clock.used, gap_of(grow)))
        return gap_of(grow)

    with mock.patch.object(Grow, "gap", noted):
        seconds = run_here(seed, limit).seconds
    return Timed(seconds, curves.popitem()[1])


def worst_doubling(curve):
    """After the first second: the greatest share of the gap that twice the time left."""

    def gap_at(moment):
        return min(gap for seconds, gap in curve if seconds <= moment)

    moments = [seconds for seconds, _ in curve if 1 <= seconds <= curve[-1][0] / 2]
    return max((gap_at(2 * moment) / gap_at(moment) for moment in moments), default=0)


def race(first_seed, count, others):
    ratios = []
    for seed in itertools.count(first_seed):
        theirs = MOST_SECONDS
        times = []
        for python in others:
            times.append(run_in(python, seed, theirs).seconds)
            theirs = min(theirs, times[-1])
            if theirs < LEAST_SECONDS:
                break
        if not LEAST_SECONDS <= min(times) <= MOST_SECONDS:
            continue
        ours = run_in(sys.executable, seed, 4 * theirs, "rounds")
        ratios.append(theirs / min(ours.seconds, 4 * theirs))
        name, gap = draw(seed)
        print(
            f"{seed:6} {name:22} {gap:.1e}  {theirs:5.1f} s | {ours.seconds:5.1f} s  "
            f"{ratios[-1]:5.2f}x  a doubling left at most {worst_doubling(ours.curve):.2f}",
            flush=True,
        )
        if len(ratios) == count:
            break
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}x, least {min(ratios):.2f}x")


if __name__ == "__main__":
    if sys.argv[1:2] in (["one"], ["rounds"]):
        run = run_here if sys.argv[1] == "one" else run_by_rounds
        print(json.dumps(run(int(sys.argv[2]), float(sys.argv[3]))))
        sys.exit()
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int, help="how many games to keep")
    parser.add_argument("--against", metavar="PYTHON", action="append", required=True)
    given = parser.parse_args()
    race(given.first_seed, given.count, given.against)
