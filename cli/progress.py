"""One live line on standard error, shown only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from nashcheck.compare.cached import Source
from nashcheck.compare.document.digits import gap_text, interval_text
from nashcheck.compare.workers.job import Job, Progress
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
    """Shows `text` beside a spinner while the block runs, and gives a function to change it."""
    if not sys.stderr.isatty():
        yield lambda text: None
        return
    spinner = Spinner("dots", Text(printable(text)))
    with Live(
        spinner,
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=8,
    ):
        yield lambda text: spinner.update(text=Text(printable(text)))


def progress_text(progress: Progress) -> str:
    job, run = progress.job, progress.run
    who = f"{job.solver.name} on {job.game.name}"
    text = f"{who}: {_DOING[progress.phase]}, {progress.seconds:.0f} s"
    if run.lower is None or run.upper is None or run.gap is None:
        # The run's clock stands still meanwhile, and a first use compiles for half a minute.
        return f"{who}: loading (slow the first time)" if progress.phase == "setup" else text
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
