"""Notices named tuples of two classes that are equal, and so would pass for one."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from nashcheck.support.errors import InputError
from nashcheck.support.text import state_text

# Such a fault shows early, so only the start of a large game pays for the watch.
_MOST_WATCHED = 50_000


class ClassWatch:
    """To Python, `Attack(1)` equals `Defend(1)`. `what` is "states", say."""

    def __init__(self, what: str) -> None:
        self._what, self._left = what, _MOST_WATCHED
        self._firsts: dict[Any, Any] = {}

    def see(self, values: Iterable[Any]) -> None:
        if self._left <= 0:
            return
        for value in values:
            self._left -= 1
            if isinstance(value, tuple) and hasattr(value, "_fields"):
                with suppress(TypeError):  # It holds a list, or the like.
                    self._check(self._firsts.setdefault(value, value), value)

    def _check(self, first: Any, value: Any) -> None:
        # A class that is defined inside a function is made anew by each call.
        if type(first).__name__ != type(value).__name__:
            raise InputError(
                f"the {self._what} {state_text(first)} and {state_text(value)} would count as one, "
                "since named tuples are equal whatever their class. Use frozen dataclasses."
            )
