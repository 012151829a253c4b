"""From a policy in any form to who plays each seat: a weighted list of strategies and functions."""

import math
import os
import re
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from nashcheck.games.errors import PolicyError
from nashcheck.games.game import Game, count_text
from nashcheck.games.policy import load_policy
from nashcheck.games.policy.batch import Batch
from nashcheck.games.policy.plain import plain_strategies
from nashcheck.games.strategy import Strategy
from nashcheck.games.support.python_source import (
    attribute_of,
    describe_exception,
    own_helpers,
    run_file,
)
from nashcheck.games.tables.numerals import is_number
from nashcheck.solvers import Solution, load_solution
from nashcheck.solvers.stored.solution_file import is_solution_file

from .response import BestResponse

_PYTHON = re.compile(r"(.*\.py)(?::(\w*))?", re.I | re.S)


class FunctionError(PolicyError):
    """A policy file's function raised the exception that is this one's cause."""


class Member(NamedTuple):
    plays: Strategy | Callable[[Batch], Any]
    weight: float = 1.0
    # How many infosets its file leaves out, and whether they get the default move.
    missing: int = 0
    sparse: bool = False


Seats = dict[int, list[Member]]


class PolicyReader(ExitStack):
    """While it is open, the functions of Python files can import their own helpers."""

    def __init__(self, game: Game, max_nodes: int, keep_fractions: bool = False) -> None:
        super().__init__()
        self._game, self._max_nodes, self._keep_fractions = game, max_nodes, keep_fractions
        self.notes: list[str] = []

    def seats(self, source: Any) -> Seats:
        if isinstance(source, str | os.PathLike):
            source = self._opened(source)
        if isinstance(source, BestResponse):
            source = source.strategy
        if isinstance(source, Strategy | Solution):
            given = source.strategies if isinstance(source, Solution) else [source]
            what = "solution" if isinstance(source, Solution) else "strategy"
            return {each.player: [Member(self._own(each, what))] for each in given}
        if callable(source) and not hasattr(source, "action_probabilities"):
            return {player: [Member(source)] for player in (0, 1)}
        if isinstance(source, list | tuple):
            if source and all(map(_weighted, source)):
                return self._population([*map(_weighted, source)])
            if len(source) == 2 and not all(map(_is_data, source)):
                return {p: self._seat(p, own) for p, own in enumerate(source) if own is not None}
        if not self._keep_fractions and (plain := plain_strategies(self._game, source)):
            return {each.player: [Member(each)] for each in plain}
        policy = load_policy(self._game, source, self._max_nodes)
        self.notes += policy.notes
        listed = zip(policy.strategies, policy.missing, policy.sparse, strict=True)
        return {each.player: [Member(each, 1.0, *rest)] for each, *rest in listed}  # type: ignore[arg-type]

    def remarks(self, seats: Seats) -> tuple[str, ...]:
        """The notes, and a word on infosets that were left out with no default move asked for."""
        missing = sum(each.missing for own in seats.values() for each in own if not each.sparse)
        left_out = f"Missing infosets are played uniformly: {count_text(missing)} of them."
        return (*self.notes, *[left_out] * bool(missing))

    def _seat(self, player: int, source: Any) -> list[Member]:
        try:
            seats = self.seats(source)
        except PolicyError:
            if not _is_data(source):
                raise
            seats = {}
        if player not in seats and _is_data(source):
            seats = self.seats([source, None] if player == 0 else [None, source])
        if player not in seats:
            raise PolicyError(f"the policy in place {player} of the pair is the other player's")
        return seats[player]

    def _population(self, weighted: list[Any]) -> Seats:
        """Each seat draws a member before the game, from those who can play that seat."""
        if not all(0 <= w < math.inf for w, _ in weighted) or not any(w for w, _ in weighted):
            raise PolicyError("a population's weights must be numbers, 0 or more, and not all 0")
        members = [(float(weight), self.seats(source)) for weight, source in weighted if weight]
        seats = {}
        for player in (0, 1):
            able = [(weight, own[player]) for weight, own in members if player in own]
            if total := math.fsum(weight for weight, _ in able):
                seats[player] = [
                    each._replace(weight=each.weight * weight / total)
                    for weight, own in able
                    for each in own
                ]
        return seats

    def _own(self, strategy: Strategy, what: str) -> Strategy:
        game, theirs = self._game, strategy.game
        if theirs is game:
            return strategy
        if theirs.fingerprint != game.fingerprint:
            raise PolicyError(f"that is a {what} of {theirs.name}, not of {game.name}")
        arrays = (strategy.probabilities, strategy.index_arrays)
        return game.strategy_from_arrays(strategy.player, *arrays)

    def _opened(self, path: Any) -> Any:
        if not (python := _PYTHON.fullmatch(name := os.fsdecode(path))):
            return load_solution(path) if is_solution_file(path) else path
        if not python[2]:
            raise PolicyError(f"name the function in {python[1]}, as in {python[1]}:play")
        self.enter_context(own_helpers(file := os.path.expanduser(python[1])))
        found = attribute_of(run_file(file), python[2])
        if not callable(found) or hasattr(found, "action_probabilities"):
            return found

        def play(batch: Batch) -> Any:
            try:
                return found(batch)
            except (Exception, SystemExit) as error:
                raise FunctionError(f"{name} raised {describe_exception(error)}") from error

        return play


def _is_number(entry: Any) -> bool:
    return isinstance(entry, Real) or (isinstance(entry, str) and is_number(entry))


def _weighted(entry: Any) -> tuple[Any, Any] | None:
    """A weight and a policy, given in either order."""
    if isinstance(entry, list | tuple) and len(entry) == 2:
        for weight, policy in (entry, entry[::-1]):
            if isinstance(weight, Real) and not _is_number(policy):
                return weight, policy
    return None


def _is_data(source: Any) -> bool:
    """Whether it is one player's mixes as JSON has them, or the one mix of a matrix game."""
    if isinstance(source, list | tuple | np.ndarray):
        return np.iterable(source) and all(map(_is_number, source))
    return source is None or isinstance(source, Mapping)
