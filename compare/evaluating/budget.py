"""The limits of one evaluation, and its count of the infosets asked."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from nashcheck.solvers.run.record import INTERRUPTED, MEMORY_LIMIT, TIME_LIMIT
from nashcheck.solvers.run.settings import Settings

# A search's tables may fill this share of its memory. The rest is for a pass's own arrays.
_SHARE_FOR_TABLES = 0.6


class Budget:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.limit = settings, settings.time_limit or math.inf
        self.asked, self.interrupted, self._started = 0, False, time.monotonic()
        self.bytes: Callable[[], int] = lambda: 0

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
        return MEMORY_LIMIT if self.bytes() > _SHARE_FOR_TABLES * self.room else None

    @contextmanager
    def keeping_results(self) -> Iterator[None]:
        """Inside, a first Ctrl-C only stops the work, so that a pass can end in good order."""

        def stop(*_: object) -> None:
            self.interrupted = True
            signal.signal(signal.SIGINT, signal.default_int_handler)

        ours = threading.current_thread() is threading.main_thread()
        if ours := ours and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, stop)
        try:
            yield
        finally:
            if ours:
                signal.signal(signal.SIGINT, signal.default_int_handler)
