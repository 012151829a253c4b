"""What each backend is and can do. Every list of backends is made from this table.

A backend is a module whose `solve` has the shape in `interface.py`. No backend is imported until
it is asked for.
"""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

from nashcheck.games.game import Game
from nashcheck.games.public.game import PublicGame
from nashcheck.games.state.graph import StateGraph
from nashcheck.games.tree.tree import Tree
from nashcheck.support.errors import TooLargeError


def _always(game: Game) -> bool:
    return True


@dataclass(frozen=True)
class Backend:
    module: str
    library: str = "nashcheck"  # the distribution whose version a run records
    # A verdict counts the runs of one method as one opinion. A backend is a method of its own,
    # unless it names another here, whose solving code it shares.
    method: str | None = None
    # On a game of any other form, its run is skipped.
    forms: tuple[type[Game], ...] = (Tree, PublicGame, StateGraph)
    # Whether it obeys locks, as it does if it sees only the sequence form or the flattened tree.
    # Otherwise its run on a locked game is skipped.
    locks: bool = False
    # Whether it runs on a game when the user names no solver.
    default: Callable[[Game], bool] = lambda game: False
    # Whether it solves the LP. It then has a `solve_program`, of the shape in `lp/program.py`.
    lp: bool = False
    # Whether it is worth running in short steps, each from the strategies of the one before.
    in_steps: bool = False
    # A module through which backends that cannot hold a game still check this one's result.
    cross_check: str | None = None
    # The most sequences that it cross-checks so in about a minute; 0 for none.
    most_sequences: int = 0
    # Whether its library is installed apart, in the `ENVIRONMENT` of its module, on first use.
    apart: bool = False
    # Whether every run of it loads numba, which its module puts off.
    compiled: bool = False

    def check_form(self, name: str, game: Game) -> None:
        if game.locks and not self.locks:
            raise TooLargeError(f"{name} cannot obey the locks of {game.name}")
        if not isinstance(game, self.forms):
            taken = " or ".join(form.form_name for form in self.forms)
            raise TooLargeError(
                f"{name} needs a game in the {taken} form, and {game.name} is in the "
                f"{game.form_name} form"
            )

    def load(self) -> ModuleType:
        return importlib.import_module(self.module, __package__)

    def load_ahead(self) -> None:
        """Loads what any run will need, for a process that has to wait for its game."""
        self.load()
        if self.compiled:
            import nashcheck.support.jit  # noqa: F401

    def load_cross_check(self) -> ModuleType:
        return importlib.import_module(str(self.cross_check), __package__)


BACKENDS = {
    "glop": Backend(
        ".lp.glop", "ortools", locks=True, default=_always, lp=True, most_sequences=100_000
    ),
    "cbc": Backend(".lp.cbc", "pulp", locks=True, default=_always, lp=True, most_sequences=60_000),
    "highs": Backend(
        ".lp.highs", "highspy", locks=True, default=_always, lp=True, most_sequences=100_000
    ),
    "openspiel": Backend(".openspiel", "open_spiel", locks=True, default=_always),
    "cfr": Backend(
        ".cfr", locks=True, default=_always, in_steps=True, most_sequences=2_000_000, compiled=True
    ),
    "grow": Backend(
        ".grow",
        forms=(PublicGame, StateGraph),
        default=lambda game: game.sparse_equilibria,
        in_steps=True,
        cross_check=".grow.cross_check",
        compiled=True,
    ),
    "liteefg": Backend(".outside.liteefg", locks=True, apart=True),
    "noregret": Backend(".outside.noregret", locks=True, apart=True),
    "mccfr": Backend(".sampling.mccfr", locks=True, compiled=True),
    "fp": Backend(".population.fp", locks=True),
    "psro": Backend(".population.psro", locks=True),
    "xdo": Backend(".population.xdo", locks=True),
    "mmd": Backend(".first_order.mmd", locks=True),
    "omd": Backend(".first_order.omd", locks=True),
    "mirror-prox": Backend(".first_order.mirror_prox", locks=True),
    "egt": Backend(".first_order.egt", locks=True),
    "pdlp": Backend(".lp.pdlp", "ortools", locks=True),
    "auto": Backend(".auto", locks=True, in_steps=True),
}

LP_BACKENDS = tuple(name for name, backend in BACKENDS.items() if backend.lp)
# Those that run by default on every game.
DEFAULT_BACKENDS = tuple(name for name, backend in BACKENDS.items() if backend.default is _always)
DEFAULT_LP_BACKENDS = tuple(name for name in DEFAULT_BACKENDS if name in LP_BACKENDS)
LIBRARIES = tuple(dict.fromkeys(backend.library for backend in BACKENDS.values()))


def method_of(name: str) -> str:
    return BACKENDS[name].method or name


def default_backends(game: Game, budget: bool) -> list[str]:
    """An LP has no iterations, so it does not run by default under a budget of them."""
    chosen = [name for name, backend in BACKENDS.items() if backend.default(game)]
    return [name for name in chosen if not (budget and BACKENDS[name].lp)]
