"""Loading a game under a run's limits, which hold from the first byte read."""

import math
import os
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn, cast

from nashcheck.games.catalog import load_unwatched, name_of
from nashcheck.games.game import Game, Size
from nashcheck.support.errors import LimitError
from nashcheck.support.limits import Result, within

from .registry import Solver
from .run.settings import Settings
from .stored.solution import Solution

# So much of loading is not counted, as it may go on imports.
_FREE_SECONDS = 2.0


class Unloaded:
    """Stands in for a game whose loading was stopped, so that its runs can say why."""

    size = Size(0, 0, (0, 0), (0, 0))
    payoff_range = (0.0, 0.0)
    payoff_unit = usual_gap = openspiel_twin = None
    sparse_equilibria = False

    def __init__(self, name: str, error: LimitError) -> None:
        self.name, self.error, self.notes = name, error, (f"{error}.",)

    def solution(self, solver: Solver) -> Solution:
        run = solver.new_run().ended("stopped", self.error.reason).with_note("while loading")
        return Solution(cast(Game, self), run)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(name) if name.startswith("_") else self.error


def read_within(read: Callable[[], Result], name: str, settings: Settings) -> Result:
    """Raises `LimitError` if reading alone passes the time limit or the memory limit."""
    seconds = (settings.time_limit or math.inf) + _FREE_SECONDS
    memory = settings.memory_limit and settings.memory_bytes()
    return within(read, f"loading {name}", seconds, memory)


def read_in_memory(read: Callable[[Any], Result], policy: Any, settings: Settings) -> Result:
    """A policy's file is read under the memory limit. The time limit is for judging it."""
    if not isinstance(policy, str | os.PathLike):
        return read(policy)
    return read_within(partial(read, policy), name_of(policy), replace(settings, time_limit=None))


def load_within(source: Any, settings: Settings) -> Game:
    load = partial(load_unwatched, source, settings.max_nodes)
    return read_within(load, name_of(source), settings)


def load_for_run(source: Any, settings: Settings) -> tuple[Game, Settings]:
    """The game, or else an `Unloaded`; and its settings, with the time that is left."""
    started = time.monotonic()
    try:
        game = load_within(source, settings)
    except LimitError as error:
        return cast(Game, Unloaded(name_of(source), error)), settings
    if settings.time_limit and (spent := time.monotonic() - started - _FREE_SECONDS) > 0:
        settings = replace(settings, time_limit=max(settings.time_limit - spent, 1e-3))
    return game, settings.for_game(game)
