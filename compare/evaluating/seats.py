"""From a policy in any form to who plays each seat: a weighted list of strategies and functions."""

import math
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from numbers import Real
from typing import Any

import numpy as np

from nashcheck.games.formats.packing import strategy_in
from nashcheck.games.formats.saved import is_solution_file
from nashcheck.games.forms import form_of
from nashcheck.games.game import Game, count_text
from nashcheck.games.policy import load_policy
from nashcheck.games.policy.batches.batch import Batch
from nashcheck.games.policy.fitting import mixes_in
from nashcheck.games.policy.openspiel_twins import function_of
from nashcheck.games.strategy import Strategy
from nashcheck.solvers import Solution, load_solution
from nashcheck.support.errors import InputError, PolicyError
from nashcheck.support.foreign import plain_data
from nashcheck.support.helper_modules import own_helpers
from nashcheck.support.python_source import (
    attribute_of,
    describe_exception,
    python_name,
    run_file,
)
from nashcheck.support.tables.numerals import is_number

from .complete_tables import read_complete_table
from .population import PopulationMember, Seats
from .response import BestResponse


class FunctionError(PolicyError):
    """A policy file's function raised the exception that is this one's cause."""


class PolicyReader(ExitStack):
    """While it is open, the functions of Python files can import their own helpers."""

    def __init__(self, game: Game, max_nodes: int, keep_fractions: bool = False) -> None:
        super().__init__()
        self._game, self._max_nodes, self._keep_fractions = game, max_nodes, keep_fractions
        self.notes: list[str] = []

    def seats(self, source: Any, seat: int | None = None) -> Seats:
        """`seat` is the source's place, if it stands in a pair."""
        if own := self._game.own_policy(source):
            return _seated(*(self._own(each, "strategy") for each in own.profile))
        if isinstance(source, str | os.PathLike):
            source = self._opened(source)
        source = _unwrapped(source)
        if isinstance(source, Solution):
            return _seated(*(self._own(each, "solution") for each in source.strategies))
        if isinstance(source, Strategy):
            return _seated(self._own(source, "strategy"))
        if hasattr(source, "action_probabilities") and (play := function_of(self._game, source)):
            seats = getattr(source, "player_ids", (0, 1))
            return {player: [PopulationMember(play)] for player in (0, 1) if player in seats}
        if _is_function(source):
            return {player: [PopulationMember(source)] for player in (0, 1)}
        if _is_mix(source) and self._game.size.infosets == (1, 1):
            return self._table([source if seat in (p, None) else None for p in (0, 1)])
        if isinstance(source, list | tuple) and source:
            if all(weighted := [*map(_weighted, source)]):
                return self._population(weighted, seat)
            if len(source) == 2 and not all(map(_is_data, source)):
                return {p: self._seat(p, own) for p, own in enumerate(source) if own is not None}
            if any(map(_is_player, source)):
                raise PolicyError(
                    f"a list of {len(source)} is no pair of policies. A population needs weights, "
                    "as in [(0.7, a), (0.3, b)]"
                )
        if seat is None or not _is_data(source):
            return self._table(source)
        # A table in a pair may be for both players, or need its place to tell whose it is.
        with suppress(InputError):
            if seat in (both := self._table(source)):
                return both
        return self._table([source if p == seat else None for p in (0, 1)])

    def remarks(self, seats: Seats) -> tuple[str, ...]:
        """The notes, and a word on infosets that were left out with no default move asked for."""
        missing = sum(each.missing for own in seats.values() for each in own if not each.sparse)
        left_out = f"Missing infosets are played uniformly: {count_text(missing)} of them."
        return (*self.notes, left_out) if missing else tuple(self.notes)

    def _table(self, source: Any) -> Seats:
        if not self._keep_fractions and (both := read_complete_table(self._game, source)):
            return _seated(*both)
        policy = load_policy(self._game, plain_data(source, (list, tuple, dict)), self._max_nodes)
        self.notes += [note for note in policy.notes if note not in self.notes]
        listed = zip(policy.strategies, policy.missing, policy.sparse, policy.named, strict=True)
        return {
            strategy.player: [PopulationMember(strategy, 1.0, missing, sparse, named)]
            for strategy, missing, sparse, named in listed
        }

    def _seat(self, player: int, source: Any) -> list[PopulationMember]:
        if player not in (seats := self.seats(source, player)):
            raise PolicyError(f"the policy in place {player} of the pair is the other player's")
        return seats[player]

    def _population(self, weighted: list[Any], seat: int | None) -> Seats:
        """Each seat draws a member before the game, from those who can play that seat."""
        weights = [weight for weight, _ in weighted]
        if not (all(weight >= 0 for weight in weights) and 0 < sum(weights) < math.inf):
            raise PolicyError("a population's weights must be 0 or more, with a finite sum above 0")
        members = [(float(w), self.seats(source, seat)) for w, source in weighted if w]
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
        if game.flattened_from and game.flattened_from.fingerprint == theirs.fingerprint:
            return form_of(game).strategy_from_mixes(strategy.player, mixes_in(game, strategy))
        # A strategy suits the same game under any locks.
        if (theirs.unlocked or theirs).fingerprint != (game.unlocked or game).fingerprint:
            if _was_flattened(game, theirs):
                return form_of(game).strategy_from_mixes(strategy.player, dict(strategy.mixes()))
            other, this = theirs.name, game.name
            if other == this:
                other, this = f"another game called {other}", "this one"
            raise PolicyError(f"that is a {what} of {other}, not of {this}")
        return strategy_in(game, strategy)

    def _opened(self, path: Any) -> Any:
        python = python_name(name := os.fsdecode(path))
        if not python or python.options:
            return load_solution(path) if is_solution_file(path) else path
        if not python.attribute:
            raise PolicyError(f"name the function in {python.file}, as in {python.file}:play")
        self.enter_context(own_helpers(file := os.path.expanduser(python.file)))
        found = attribute_of(run_file(file), python.attribute)
        if isinstance(found, type):
            raise PolicyError(f"{name} is a class; name a function, or an object of that class")
        if not _is_function(found):
            return found

        def play(batch: Batch) -> Any:
            try:
                return found(batch)
            except (Exception, SystemExit) as error:
                raise FunctionError(f"{name} raised {describe_exception(error)}") from error

        return play


def _was_flattened(game: Game, locked: Game) -> bool:
    """Whether `locked` is this game, flattened to take its locks."""
    if locked.unlocked is None or locked.size.nodes != game.size.nodes:
        return False
    return form_of(game).lockable(game.size.nodes).fingerprint == locked.unlocked.fingerprint


def _seated(*strategies: Strategy) -> Seats:
    return {each.player: [PopulationMember(each)] for each in strategies}


def _unwrapped(source: Any) -> Any:
    """A response as its strategy, a `zip` as a list, and `{0: first, 1: second}` as a pair."""
    if isinstance(source, BestResponse):
        return source.strategy
    if isinstance(source, Iterator):
        source = list(source)
    source = plain_data(source, (list, tuple))
    if (
        isinstance(source, dict)
        and source.keys() <= {0, 1}
        and any(map(_is_player, source.values()))
    ):
        return source.get(0), source.get(1)
    return source


def _is_function(source: Any) -> bool:
    return callable(source) and not hasattr(source, "action_probabilities")


def _is_player(source: Any) -> bool:
    """Whether it can only be a whole policy, and no part of a table."""
    known = isinstance(source, BestResponse | Solution | Strategy)
    return known or callable(source) or hasattr(source, "action_probabilities")


def _is_number(entry: Any) -> bool:
    return isinstance(entry, Real) or (isinstance(entry, str) and is_number(entry))


def _weighted(entry: Any) -> tuple[Any, Any] | None:
    """A weight and a policy, given in either order."""
    if isinstance(entry, list | tuple) and len(entry) == 2:
        for weight, policy in (entry, entry[::-1]):
            if isinstance(weight, Real) and not _is_number(policy):
                return weight, policy
    return None


def _is_mix(source: Any) -> bool:
    if isinstance(source, dict):
        return len(source) > 0 and all(isinstance(each, Real) for each in source.values())
    is_row = isinstance(source, list | tuple | np.ndarray) and np.iterable(source)
    return is_row and len(source) > 0 and all(map(_is_number, source))


def _is_data(source: Any) -> bool:
    """Whether it is one player's mixes as JSON has them, or the one mix of a matrix game."""
    return source is None or isinstance(source, Mapping) or _is_mix(source)
