"""How the time and memory of reading an .efg file grow with its nodes.

    python benchmarks/read_efg.py [NODES ...]

Each file is read in a fresh process. Every leaf has an outcome of its own, as in OpenSpiel's files.
"""

import random
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil

from nashcheck.games import load_game


def write_game(path: Path, nodes: int) -> None:
    """Rounds of a coin and one hidden move each, side by side below one first move."""
    rng, rounds, leaf = random.Random(0), nodes // 15, 0
    with path.open("w") as file:
        choices = " ".join(f'"{choice}"' for choice in range(rounds))
        file.write(f'EFG 2 R "" {{ "A" "B" }}\np "" 1 1 "" {{ {choices} }} 0\n')
        for number in range(1, rounds + 1):
            file.write(f'c "" {number} "" {{ "heads" 1/3 "tails" 2/3 }} 0\n')
            for coin in range(2):
                file.write(f'p "" 1 {2 * number + coin} "" {{ "bet" "check" }} 0\n')
                for move in range(2):
                    file.write(f'p "" 2 {2 * number + move} "" {{ "call" "fold" }} 0\n')
                    for payoff in (rng.randint(-99, 99) / 4 for _ in range(2)):
                        leaf += 1
                        file.write(f't "" {leaf} "" {{ {payoff}, {-payoff} }}\n')


def measure(path: Path) -> tuple[int, float, float]:
    """The nodes, the CPU seconds, and the megabytes taken at the peak."""
    process, done = psutil.Process(), threading.Event()
    samples = [process.memory_info().rss]

    def sample() -> None:
        while not done.wait(0.01):
            samples.append(process.memory_info().rss)

    threading.Thread(target=sample).start()
    start = time.thread_time()
    try:
        nodes = load_game(path, max_nodes=10**8).size.nodes
    finally:
        done.set()
    return nodes, time.thread_time() - start, (max(samples) - samples[0]) / 1e6


def main(sizes: list[int]) -> None:
    print(f"{'nodes':>10} {'file MB':>8} {'CPU s':>7} {'peak MB':>8}  times the row above")
    before = None
    with tempfile.TemporaryDirectory() as folder:
        for size in sizes:
            write_game(path := Path(folder) / "game.efg", size)
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                figures = nodes, seconds, memory = pool.submit(measure, path).result()
            line = f"{nodes:>10,} {path.stat().st_size / 1e6:>8.1f} {seconds:>7.2f} {memory:>8.0f}"
            if before and all(before):
                ratios = (now / then for now, then in zip(figures, before, strict=True))
                line += "  nodes {:.1f}, time {:.1f}, memory {:.1f}".format(*ratios)
            print(line, flush=True)
            before = figures


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [30_000, 300_000, 3_000_000])
