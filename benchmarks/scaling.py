"""How an iteration of `cfr` on one thread, and a run's memory, grow with the sequences.

    python benchmarks/scaling.py

One family is in the public form and one is a plain tree. Where a step is not tenfold, its growth
is raised to the power that would make it so. Memory is all that a run allocates, the referee's
included, without the interpreter and the loaded game.
"""

import math
import statistics
import tracemalloc
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from nashcheck.games import Chance, Decision, Terminal, load_game
from nashcheck.solvers import solve

SOLVER, REPEATS = "cfr:threads=1", 3
GAP = 2e-3


@dataclass
class Tables:
    """Chance seats the players at one of `count` tables of Leduc poker, in plain sight."""

    count: int
    start = None
    leduc = load_game("openspiel:leduc_poker")

    def node(self, state):
        if state is None:
            return Chance([(Fraction(1, self.count), (table, 0)) for table in range(self.count)])
        table, node = state[0], self.leduc.node(state[1])
        if isinstance(node, Terminal):
            return node
        if isinstance(node, Chance):
            return Chance([(chance, (table, child)) for chance, child in node.outcomes])
        moves = {move: (table, child) for move, child in node.moves.items()}
        return Decision(node.player, f"{table} {node.infoset}", moves)


def measure(source: object) -> tuple[int, float, float]:
    """The sequences, the CPU milliseconds of an iteration, and the megabytes at the peak."""
    game = load_game(source)
    tracemalloc.start()
    solve(game, SOLVER, gap=GAP)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    runs = [solve(game, SOLVER, gap=GAP).run for _ in range(REPEATS)]
    seconds = statistics.median(run.cpu_seconds / run.iterations for run in runs)
    return sum(game.size.sequences), seconds * 1e3, peak / 2**20


def show(title: str, sources: Iterable[object]) -> None:
    first, *others = sources
    solve(first, SOLVER, gap=GAP)  # pays for imports and compilation
    print(f"{title}\n{'sequences':>12} {'ms':>8} {'MB':>8}  for ten times the sequences")
    before = None
    for figures in map(measure, (first, *others)):
        line = "{:>12,} {:>8.3f} {:>8.1f}".format(*figures)
        if before:
            size, *costs = (now / then for now, then in zip(figures, before, strict=True))
            tenfold = (cost ** (1 / math.log10(size)) for cost in costs)
            line += "  time {:.1f}, memory {:.1f}".format(*tenfold)
        print(line, flush=True)
        before = figures


if __name__ == "__main__":
    show("Liar's Dice, 1v1, 5 to 8 sides", (f"liars-dice:1v1,sides={n}" for n in range(5, 9)))
    show("1, 10 and 100 tables of Leduc poker", map(Tables, (1, 10, 100)))
