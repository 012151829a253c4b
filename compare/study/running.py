"""Runs what a study still lacks, and stores each result as it comes."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nashcheck.solvers.run.record import INTERRUPTED

from ..results.findings import Findings
from ..workers.cluster import Cluster
from ..workers.local import SideBySide
from ..workers.pool import Show
from . import store
from .plan import Study


@dataclass(frozen=True)
class Outcome:
    path: Path
    findings: Findings  # its results are in the study's order
    reused: int
    missing: int  # what Ctrl-C left undone

    @property
    def ran(self) -> int:
        return len(self.findings.results) - self.reused

    @property
    def statuses(self) -> Counter[str]:
        return Counter(result.run.status for result in self.findings.results)

    def to_json(self) -> dict[str, Any]:
        return {
            "results": str(self.path),
            "verdict": self.findings.verdict,
            "ran": self.ran,
            "reused": self.reused,
            "missing": self.missing,
            "statuses": self.statuses,
        }


def stored_keys(study: Study) -> set[str]:
    """The runs that a start would not do again. Changes no file."""
    paths = (store.old_results_path(study.results), study.results)
    known = {result.key: result for path in paths for result in store.read_results(path)}
    return {task.key for task in study.tasks if store.is_final(known.get(task.key))}


def run_study(study: Study, jobs: int, scheduler: str | None, show: Show, warn: Show) -> Outcome:
    def show_stored(*doing: str) -> None:
        show("; ".join([f"{len(done):,} of {len(keys):,} runs stored", *doing]))

    notice = f"another study is writing {study.results}; waiting for it to end"
    keys = dict.fromkeys(task.key for task in study.tasks)
    with store.locked(study.results, on_wait=lambda: warn(notice)):
        done = store.reconcile(study.results, keys, study.origin)
        reused = len(done)
        show_stored()
        tasks = [task for task in study.tasks if task.key not in done]
        try:
            runner: Cluster | SideBySide
            if scheduler is not None and tasks:
                runner = Cluster(scheduler, warn, queued=True)
            else:  # The lines of several runs at once would only flicker.
                runner = SideBySide(jobs, show_stored if jobs == 1 else lambda text: None)
            with runner:
                for task, found in runner.results(tasks):
                    result = replace(found, alone=runner.last_ran_alone) if found else task.lost()
                    if result.run.reason != INTERRUPTED:
                        done[task.key] = replace(result, study=study.origin)
                        store.append(study.results, done[task.key])
                        show_stored()
        except KeyboardInterrupt:
            # Ctrl-C may have come while a result was being stored, so ask the file.
            done = store.reconcile(study.results, keys, study.origin)
    findings = Findings([done[key] for key in keys if key in done], study.origin)
    return Outcome(study.results, findings, reused, len(keys) - len(done))
