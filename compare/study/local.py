"""Doing a study's runs on this machine. No port is opened."""

from collections.abc import Generator, Sequence

from ..results.result import Result
from ..workers.local import SideBySide
from ..workers.pool import OnProgress, Workers
from .task import Task


def one_at_a_time(tasks: Sequence[Task], on_progress: OnProgress) -> Generator[Result, None, None]:
    with Workers() as workers:
        for task in tasks:
            yield task.perform(workers, on_progress=on_progress)
            if workers.interrupted:
                return


def side_by_side(tasks: Sequence[Task], jobs: int) -> Generator[Result, None, None]:
    with SideBySide(jobs) as runner:
        for _, result in runner.results(tasks):
            yield result
