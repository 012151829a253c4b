"""Runs what a study still lacks, and stores each result as it comes."""

import contextlib
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nashcheck.solvers.run.record import INTERRUPTED

from ..results.findings import Findings
from ..results.result import Result
from ..workers.pool import OnProgress
from . import store
from .cluster import on_cluster
from .local import one_at_a_time, side_by_side
from .plan import Study
from .task import Task


@dataclass(frozen=True)
class Listener:
    on_progress: OnProgress = lambda progress: None  # only where runs go one at a time
    on_stored: Callable[[int], None] = lambda count: None  # how many results the file now has
    on_notice: Callable[[str], None] = lambda text: None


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


def run_study(
    study: Study, jobs: int = 1, scheduler: str | None = None, listener: Listener | None = None
) -> Outcome:
    listener = listener or Listener()
    notice = f"another study is writing {study.results}; waiting for it to end"
    keys = dict.fromkeys(task.key for task in study.tasks)
    with store.locked(study.results, on_wait=lambda: listener.on_notice(notice)):
        done = store.reconcile(study.results, keys, study.origin)
        reused = len(done)
        listener.on_stored(reused)
        tasks = [task for task in study.tasks if task.key not in done]
        try:
            with contextlib.closing(_results(tasks, jobs, scheduler, listener)) as results:
                for result in results:
                    if result.run.reason != INTERRUPTED:
                        done[result.key] = replace(result, study=study.origin)
                        store.append(study.results, done[result.key])
                        listener.on_stored(len(done))
        except KeyboardInterrupt:
            # Ctrl-C may have come while a result was being stored, so ask the file.
            done = store.reconcile(study.results, keys, study.origin)
    findings = Findings([done[key] for key in keys if key in done], study.origin)
    return Outcome(study.results, findings, reused, len(keys) - len(done))


def _results(
    tasks: Sequence[Task], jobs: int, scheduler: str | None, listener: Listener
) -> Generator[Result, None, None]:
    if scheduler is not None and tasks:
        return on_cluster(tasks, scheduler, listener.on_notice)
    if jobs > 1:
        return side_by_side(tasks, jobs)
    return one_at_a_time(tasks, listener.on_progress)
