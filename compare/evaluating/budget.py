"""The limits of one evaluation, and its count of the infosets asked."""

import math
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property
from numbers import Real
from typing import Any

from nashcheck.games import InputError
from nashcheck.games.referee.search import Search
from nashcheck.solvers.run.record import INTERRUPTED, MEMORY_LIMIT, TIME_LIMIT
from nashcheck.solvers.run.settings import Settings

from ..workers.ctrl_c import first_ctrl_c_calls

# A search's tables may fill this share of its memory. The rest is for a pass's own arrays.
_SHARE_FOR_TABLES = 0.6
# A search that is given neither a time limit nor a precision ends after this many seconds.
_SEARCH_SECONDS = 60.0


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
        return MEMORY_LIMIT if held > _SHARE_FOR_TABLES * self.room else None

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
