"""The whole time of a command, from a new process to its answer, with warm caches.

python benchmarks/cold_start.py [ARGUMENTS OF NASHCHECK]
"""

import statistics
import subprocess
import sys
import time

import psutil

REPEATS = 7


def measure(arguments: list[str]) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-P", "-m", "nashcheck.cli", *arguments]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main(arguments: list[str]) -> None:
    measure(arguments)  # fills the caches
    wall = [measure(arguments) for _ in range(REPEATS)]
    used = psutil.Process().cpu_times()
    cpu = (used.children_user + used.children_system) / (1 + REPEATS)
    print(
        f"nashcheck {' '.join(arguments)}: {statistics.median(wall):.2f} s "
        f"({min(wall):.2f}-{max(wall):.2f}), {cpu:.2f} CPU s, "
        f"at a load of {psutil.getloadavg()[0]:.1f}"
    )


if __name__ == "__main__":
    main(sys.argv[1:] or ["solve", "kuhn"])
