"""`--gap` as poker players give it: a share of the pot."""

from collections.abc import Sequence

from nashcheck.games.builtin import BUILTIN_GAMES, load_builtin, split_family
from nashcheck.games.formats.saved import is_solution_file
from nashcheck.games.game import Unit
from nashcheck.solvers.stored.solution import load_solution
from nashcheck.support.errors import InputError


def gap_of_share(share: float, names: Sequence[str]) -> float:
    units = set(map(_unit_of, names))
    unit = units.pop() if len(units) == 1 else None
    if unit is None:
        raise InputError("--gap in percent is a share of the pot: give hold'em spots of one pot")
    return share * unit.size


def _unit_of(name: str) -> Unit | None:
    """Only built-in games have a unit, so no other is loaded."""
    if is_solution_file(name):
        return load_solution(name).game.payoff_unit
    return load_builtin(name).payoff_unit if split_family(name)[0] in BUILTIN_GAMES else None
