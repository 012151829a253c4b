"""What each backend is. Every list of backends is made from this table.

A backend is a module whose `solve` has the shape in `interface.py`. An LP backend also has a
`solve_program`, of the shape in `lp/program.py`. No backend is imported until it is asked for.
"""

import importlib
from dataclasses import dataclass
from types import ModuleType


@dataclass(frozen=True)
class Backend:
    module: str  # within this package
    library: str  # the distribution whose version a run records
    lp: bool = False
    default: bool = False  # whether it runs when the user names no solver
    # The most sequences in a tree of `grow` that it cross-checks in about a minute; 0 for none.
    most_sequences: int = 0

    def load(self) -> ModuleType:
        return importlib.import_module(f".{self.module}", __package__)


BACKENDS = {
    "glop": Backend("lp.glop", "ortools", lp=True, default=True, most_sequences=100_000),
    "cbc": Backend("lp.cbc", "pulp", lp=True, default=True, most_sequences=60_000),
    "highs": Backend("lp.highs", "highspy", lp=True, default=True, most_sequences=100_000),
    "openspiel": Backend("openspiel", "open_spiel", default=True),
    "cfr": Backend("cfr", "nashcheck", default=True, most_sequences=2_000_000),
    "grow": Backend("grow", "nashcheck"),
    "auto": Backend("auto", "nashcheck"),
}

LP_BACKENDS = tuple(name for name, backend in BACKENDS.items() if backend.lp)
DEFAULT_BACKENDS = tuple(name for name, backend in BACKENDS.items() if backend.default)
DEFAULT_LP_BACKENDS = tuple(name for name in DEFAULT_BACKENDS if name in LP_BACKENDS)
LIBRARIES = tuple(dict.fromkeys(backend.library for backend in BACKENDS.values()))
