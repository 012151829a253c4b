"""The limits of one evaluation, and its count of the infosets asked."""

import math
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from nashcheck.games import InputError
from nashcheck.games.game import Game
from nashcheck.games.policy.batches.batch import BatchRows
from nashcheck.games.policy.batches.steadiness import check_apart, check_same, repeats
from nashcheck.referee.searching import Search
from nashcheck.solvers.run.record import INTERRUPTED, MEMORY_LIMIT, TIME_LIMIT
from nashcheck.solvers.run.settings import Settings
from nashcheck.support.ctrl_c import first_ctrl_c_calls

# A search's tables may fill this share of its memory. The rest is for a pass's own arrays.
_SHARE_FOR_TABLES = 0.6
# A search that is given neither a time limit nor a precision ends after this many seconds.
_SEARCH_SECONDS = 60.0
# Asking functions again may take this share of the time, and at first up to this long.
_SHARE_FOR_RECHECKS, _FIRST_RECHECKS_SECONDS = 0.1, 2.0


class Budget:
    def __init__(self, settings: Settings, precision: Any = None) -> None:
        if not (
            precision is None or (isinstance(precision, Real) and 0 <= float(precision) < math.inf)
        ):
            raise InputError(f"the precision must be a number, 0 or more, not {precision!r}")
        self.settings, self.limit = settings, settings.time_limit or math.inf
        self.asked, self.interrupted, self._started = 0, False, time.monotonic()
        self._precision = precision
        self._searches: Sequence[Search] = ()
        self._rechecked: set[tuple[int, int]] = set()  # functions' ids, each with a player
        self._rechecking = 0.0  # seconds

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    @cached_property
    def room(self) -> float:
        """The bytes that may be taken. A program that already holds much gets half of the limit."""
        import psutil

        limit = self.settings.memory_bytes()
        return max(limit - psutil.Process().memory_info().rss, limit / 2)

    def stopped(self) -> str | None:
        """Why the work must end, if it must."""
        if self.interrupted:
            return INTERRUPTED
        if self.seconds > self.limit:
            return TIME_LIMIT
        held = sum(each.bytes for each in self._searches)
        return MEMORY_LIMIT if held and held > _SHARE_FOR_TABLES * self.room else None

    def recheck(self, game: Game, function: Any, rows: BatchRows, given: np.ndarray) -> None:
        """Refuses a function that does not answer as `given` again.

        Its first batch for each player is always asked again, and the others as time allows.
        """
        started, seat = self.seconds, (id(function), rows.player)
        allowed = min(_SHARE_FOR_RECHECKS * self.limit, _FIRST_RECHECKS_SECONDS)
        deadline = started + allowed + _SHARE_FOR_RECHECKS * started - self._rechecking
        is_first = seat not in self._rechecked
        self._rechecked.add(seat)
        for repeat in range(repeats(given, game.size.infosets[rows.player])):
            if self.stopped() or (self.seconds > deadline and (repeat or not is_first)):
                break
            check_same(given, rows.ask(function), rows.action_name)
        if self.seconds <= deadline and not self.stopped():
            check_apart(function, rows, given)
        self._rechecking += self.seconds - started

    @contextmanager
    def searching(self, searches: Sequence[Search]) -> Iterator[None]:
        """Inside, a first Ctrl-C only stops the work, so that a pass can end in good order."""
        self._searches = searches
        if self.limit == math.inf and self._precision is None:
            self.limit = self.seconds + _SEARCH_SECONDS
        # A program that has its own use for Ctrl-C, such as a training loop, keeps it.
        usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        with first_ctrl_c_calls(self.interrupt) if usual else nullcontext():
            yield

    def interrupt(self) -> None:
        self.interrupted = True
