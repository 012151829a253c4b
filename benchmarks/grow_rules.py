"""How soon `grow` solves Liar's Dice under rules that people play.

    python benchmarks/grow_rules.py [--only TEXT]

The rules are written here as subclasses too, so that `grow_draws.py` can hand the same games to an
installation that lacks them.
"""

import argparse
import random
import time
from dataclasses import replace

from nashcheck.games import LiarsDice
from nashcheck.solvers import solve

NAMED = ("normal", "joker", "openspiel", "wild-ones", "perudo", "bluff", "dudo")
ROBUST = (*NAMED, "openspiel-quantity", *(f"house-{seed}" for seed in range(100, 120)))


class Perudo(LiarsDice):
    def worth(self, hand, face):
        return sum(die in (face, 1) for die in hand)

    def bids(self):
        return sorted(super().bids(), key=lambda bid: 2 * bid[0] + 0.5 if bid[1] == 1 else bid[0])

    def public_node(self, state):
        node = super().public_node(state)
        if state != self.root:
            return node
        return replace(node, moves={k: v for k, v in node.moves.items() if not k.endswith("x1")})


class WildOnes(LiarsDice):
    worth = Perudo.worth


class House(LiarsDice):
    """Each face has its own wild faces, and climbs through the order of bids at its own pace."""

    seed = 0

    def worth(self, hand, face):
        rng = random.Random(f"{self.seed} {face}")
        wild = rng.sample(range(1, self.sides + 1), rng.choice((0, 1, 1, 2)))
        return sum(die == face or die in wild for die in hand)

    def bids(self):
        rng = random.Random(self.seed)
        pace = [rng.uniform(1, 2) for _ in range(self.sides)]
        return sorted(super().bids(), key=lambda bid: bid[0] * pace[bid[1] - 1])


def game_of(name, subclasses):
    dice, rule, *given = name.split()
    sides = int(given[0]) if given else 6
    if rule.startswith("house-"):
        return type("House", (House,), {"seed": int(rule.removeprefix("house-"))})(dice, sides)
    written = {"perudo": Perudo, "wild-ones": WildOnes}
    if subclasses and rule in written:
        return written[rule](dice, sides)
    return LiarsDice(dice, sides, rule)


def timed(name, gap, limit):
    """The seconds by the clock and of the processor, compilation aside, and the gap reached."""
    game = game_of(name, subclasses=False)
    solve("kuhn", "grow", gap=1e-9)
    started = time.process_time()
    found = solve(game, "grow", gap=gap, time_limit=limit)
    seconds = sum(spent for phase, spent in found.run.seconds.items() if phase != "setup")
    return seconds, time.process_time() - started, found.gap


def robust(only, limit):
    for dice in ("2v1", "1v2"):
        normal = timed(f"{dice} normal", 1e-9, limit)[0]
        for name in (f"{dice} {rule}" for rule in ROBUST if only in f"{dice} {rule}"):
            seconds, cpu, gap = timed(name, 1e-9, limit)
            spent = f"{seconds:6.1f} s {cpu:6.1f} CPU s"
            print(f"{name:24} {spent} to {gap:.1e}  {seconds / normal:5.1f}x normal", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", default="", help="run the games whose name holds this text")
    parser.add_argument("--time-limit", type=float, default=300, help="seconds for each run")
    given = parser.parse_args()
    robust(given.only, given.time_limit)
