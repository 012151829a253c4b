"""One live line on standard error, shown only on a terminal."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from nashcheck.compare.cached import Source
from nashcheck.compare.document.digits import gap_text, interval_text
from nashcheck.compare.workers.job import Job, Progress
from nashcheck.compare.workers.memory import resident_mb
from nashcheck.compare.workers.pool import Workers
from nashcheck.solvers import Solution
from nashcheck.solvers.run.settings import Settings

from .options import was_given
from .output import console, printable, warn

_DOING = {
    "setup": "preparing",
    "build": "building",
    "solve": "solving",
    "check": "checking",
    "finish": "finishing",
}


@contextmanager
def status(text: str = "") -> Iterator[Callable[[str], None]]:
    """Shows `text` beside a spinner while the block runs, and gives a function to change it.

    Until it is changed, the time and the memory taken so far stand beside it.
    """
    if not sys.stderr.isatty():
        yield lambda text: None
        return
    spinner, started, changed = Spinner("dots"), time.monotonic(), [""]

    def line() -> Spinner:
        spent = f"{time.monotonic() - started:.0f} s, {resident_mb(os.getpid()):,.0f} MB"
        spinner.update(text=Text(printable(changed[0] or f"{text}: {spent}".lstrip(": "))))
        return spinner

    with Live(
        get_renderable=line,
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=8,
    ):
        yield partial(changed.__setitem__, 0)


def progress_text(progress: Progress) -> str:
    job, run = progress.job, progress.run
    who = f"{job.solver.name} on {job.game.name}"
    text = f"{who}: {_DOING[progress.phase]}, {progress.seconds:.0f} s"
    if run.lower is None or run.upper is None or run.gap is None:
        # The run's clock stands still meanwhile, and a first use compiles for half a minute.
        return (
            f"{who}: loading its library, or compiling it on first use"
            if progress.phase == "setup"
            else text
        )
    return f"{text}, value in {interval_text(run.lower, run.upper)}, gap {gap_text(run.gap)}"


def run_job(job: Job, workers: Workers | None = None) -> Solution:
    """One job in a worker, with live bounds. Ctrl-C returns the best so far."""
    with Workers() as own, status() as show:
        return (workers or own).run(job, lambda progress: show(progress_text(progress)))


def load_source(name: str, solver: str, settings: Settings, no_cache: bool) -> Source:
    """A game or a saved solution, whose solving will show live bounds."""
    with status("loading"):
        source = Source(name, solver, settings, no_cache, was_given("gap"), run_job, warn)
    for note in source.game.notes:
        warn(note)
    return source
