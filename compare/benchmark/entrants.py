"""The solvers of a benchmark: ours, a user's, and the peers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from nashcheck.games import InputError, LiarsDice
from nashcheck.games.game import Game
from nashcheck.games.support.options import split_options, typed_options, unknown
from nashcheck.games.support.python_source import python_name
from nashcheck.solvers.backends import BACKENDS
from nashcheck.solvers.registry import Solver, load_solver, solver_options

from . import liteefg, noregret
from .environments import Environment


@dataclass(frozen=True)
class Peer:
    solve: Callable[..., Any]
    environment: Environment
    # What a pilot run chooses among. The usual winner is first, as it cuts the others short.
    rules: tuple[str, ...]


PEERS = {
    "liteefg": Peer(liteefg.solve, liteefg.ENVIRONMENT, liteefg.RULES),
    "noregret": Peer(noregret.solve, noregret.ENVIRONMENT, noregret.RULES),
}

_OPENSPIEL_NAMES = {"kuhn": "kuhn_poker", "leduc": "leduc_poker"}


def load_entrant(name: str) -> Solver:
    family, _, text = name.strip().partition(":")
    if family not in PEERS:
        if family not in BACKENDS and not python_name(name):
            raise InputError(unknown("solver", family, [*BACKENDS, *PEERS]))
        return load_solver(name)
    words, given = split_options(text)
    if words:
        raise InputError(f"{name}: write a solver's options as key=value, not {words[0]!r}")
    solve = PEERS[family].solve
    return Solver(name, family, solve, typed_options(family, given, solver_options(solve)))


def candidates(solver: Solver) -> list[Solver]:
    """A peer whose rule was left open, under each of its rules; any other solver as it is."""
    if solver.family not in PEERS or solver.options.keys() & {"rule", "gamma"}:
        return [solver]
    return [load_entrant(_with_options(solver.name, rule)) for rule in PEERS[solver.family].rules]


def on_threads(solver: Solver, counts: Sequence[int]) -> list[Solver]:
    """The solver on each count of threads, if it has the option `threads` and that is open."""
    if "threads" in solver.options or "threads" not in solver_options(solver.function):
        return [solver]
    return [replace(solver, options={**solver.options, "threads": count}) for count in counts]


def native_name(game: Game) -> str | None:
    """OpenSpiel's own version of one of our games, where it has the same rules."""
    if not game.builtin:
        return None
    if isinstance(game, LiarsDice):
        first, second = game.dice
        if game.rule == "openspiel" and first == second and game.sides > 1:
            return f"openspiel:liars_dice,numdice={first},dice_sides={game.sides}"
    return f"openspiel:{_OPENSPIEL_NAMES[game.name]}" if game.name in _OPENSPIEL_NAMES else None


def _with_options(name: str, options: str) -> str:
    family, _, text = name.partition(":")
    return f"{family}:{','.join(filter(None, (options, text)))}"
