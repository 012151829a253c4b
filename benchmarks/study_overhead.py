"""What a study of 1,000 small runs spends outside the solvers, and how fast its report opens.

python benchmarks/study_overhead.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from nashcheck.compare.study.store import read_results

STUDY = """
games = ["kuhn", "rps", "liars-dice:1v1,sides={2,3},rule={normal,joker,openspiel}",
         "liars-dice:{2v1,1v2},sides=2"]
solvers = ["glop", "highs"]
seed = [0, 1, 2, 3, 4]
repeat = 10
"""


def timed(*arguments: object) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "nashcheck.cli", *map(str, arguments)], check=True)
    return time.perf_counter() - start


def opening_seconds(page: Path, chromium: str) -> float:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        tab.goto(page.as_uri())
        return tab.evaluate("performance.getEntriesByType('navigation')[0].loadEventStart") / 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder, "small.toml")
        study.write_text(STUDY)
        wall = timed("study", study)
        cpu = os.times().children_user + os.times().children_system
        results = read_results(study.with_suffix(".jsonl"))
        inside = sum(result.seconds for result in results)
        print(f"{len(results):,} runs in {wall:.1f} s, of which {inside:.1f} s in the solvers")
        print(f"outside the solvers: {(wall - inside) / len(results):.3f} s a run")
        print(f"CPU of all its processes, solvers included: {cpu / len(results):.3f} s a run")
        print(f"a second start: {timed('study', study):.1f} s")
        rendering = timed("report", study.with_suffix(".jsonl"))
        page = study.with_suffix(".html")
        print(f"the report: {rendering:.1f} s to write, {page.stat().st_size / 1000:.0f} kB")
        if chromium := shutil.which("chromium"):
            print(f"Chromium loads it in {opening_seconds(page, chromium):.2f} s")
        if hasattr(os, "getloadavg"):
            print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
