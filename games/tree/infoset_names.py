"""Names for the infosets of a definition, which are told apart by equality and not by `str`."""

import dataclasses
from collections import deque
from collections.abc import Hashable, Mapping, Set
from typing import Any

import numpy as np

from nashcheck.support.errors import InputError
from nashcheck.support.text import quoted, state_text

from .class_watch import ClassWatch

_ADVICE = "must be a string, a number or a tuple of what the player knows"


class InfosetNames:
    """One player's. An infoset is named by the `str` of the first object that stands for it."""

    def __init__(self, one: str = "an infoset") -> None:
        self._noun, self._advice = one.split()[-1], f"{one} {_ADVICE}"
        self._names: dict[Hashable, str] = {}
        self._taken: set[str] = set()
        self.classes = ClassWatch(f"{self._noun}s")

    def name(self, infoset: Any) -> str:
        self.classes.see((infoset,))
        key = infoset if type(infoset) is str else frozen_key(infoset)
        if (name := self._names.get(key)) is None:
            name = self._names[key] = str(infoset)
            if not isinstance(infoset, str) and " at 0x" in name:
                raise InputError(f"{self._advice}, not {name}")
            if name in self._taken:
                raise InputError(
                    f"two {self._noun}s are not equal, yet both are written {quoted(name)}: "
                    f"{self._advice}"
                )
            self._taken.add(name)
        return name


def frozen_key(value: Any) -> Hashable:
    """Equal values have equal keys. A key cannot change, even if the value later does."""
    if type(value) in (str, int, float):
        return value
    if isinstance(value, tuple):
        return tuple(map(frozen_key, value))
    if isinstance(value, np.ndarray | list | deque | bytearray):
        listed = value.tolist() if isinstance(value, np.ndarray) else list(value)
        return (list, *map(frozen_key, listed)) if isinstance(listed, list) else listed
    if isinstance(value, Mapping):
        return dict, frozenset(map(frozen_key, value.items()))
    if isinstance(value, Set):
        return frozenset(map(frozen_key, value))
    if type(value).__eq__ is object.__eq__:  # The same object may be changed and given again.
        return object, value, str(value)
    if isinstance(value, Hashable):
        return value
    if dataclasses.is_dataclass(value):
        fields = (getattr(value, each.name) for each in dataclasses.fields(value) if each.compare)
        return type(value).__qualname__, type, *map(frozen_key, fields)
    raise InputError(f"an infoset {_ADVICE}, not {state_text(value)}")
