"""Doing a study's runs on a Dask cluster."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace

from nashcheck.solvers import Solution
from nashcheck.solvers.run.record import Run

from ..results.result import Result
from ..workers.cluster import KILLED, Cluster
from .task import Task


def on_cluster(
    tasks: Sequence[Task], address: str, on_notice: Callable[[str], None]
) -> Generator[Result, None, None]:
    with Cluster(address, on_notice, queued=True) as cluster:
        for task, result in cluster.results(tasks):
            if result is None:
                run = Run(task.job.solver.name, status="failed", reason=KILLED)
                lost = task.result(Solution(task.job.game, run), alone=False)
                yield replace(lost, machine={}, versions={})
            else:
                yield replace(result, alone=result.alone and cluster.last_ran_alone)
