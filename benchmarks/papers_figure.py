"""Times the papers' figure with the manual's NumPy solver, and splits solving from measuring."""

import re
import tempfile
import time
from pathlib import Path

from nashcheck.compare import compare

manual = (Path(__file__).parents[1] / "docs" / "your-solver.md").read_text()
with tempfile.TemporaryDirectory() as folder:
    mine = Path(folder, "mine.py")
    mine.write_text(re.search(r'title="mine.py"\n(.*?)```', manual, re.S)[1])
    started = time.perf_counter()
    solvers = ["cfr:rule=cfr+", "cfr:rule=dcfr", f"{mine}:solve,label=mine.py"]
    comparison = compare("suite:papers", solvers, iterations=1000)
    comparison.report(Path(folder, "figure.pdf"))
    print(f"{time.perf_counter() - started:.0f} s in all")

columns = ["build_seconds", "solve_seconds", "check_seconds", "cpu_seconds"]
runs = comparison.to_frame()
print(runs.groupby("solver")[columns].sum().round(2))
print(f"measuring / solving: {runs.check_seconds.sum() / runs.solve_seconds.sum():.2f}")
