from nashcheck.compare.cached import UNSET_TIME_LIMIT
from nashcheck.compare.cached import Source as _Source
from nashcheck.solvers.run.settings import Settings

from .options import no_cache_option, was_given
from .output import warn
from .progress import run_job
from .views.runs import figures_text

__all__ = ["UNSET_TIME_LIMIT", "Source", "figures_text", "no_cache_option", "was_given"]


def Source(name: str, solver: str, settings: Settings, no_cache: bool) -> _Source:
    source = _Source(name, solver, settings, no_cache, was_given("gap"), run_job, warn)
    for note in source.game.notes:
        warn(note)
    return source
