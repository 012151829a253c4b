"""What an iterative method needs to go on where it was, and how that gets to a file and back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from .record import Run

Arrays = Mapping[str, np.ndarray]
# A later check is stored as this one, which no run gets to.
LAST_CHECK = 2**62


@dataclass(frozen=True)
class State:
    signature: str  # only a stepper with the same one can go on from here
    iterations: int
    next_check: int
    # They may fill most of memory. So these are a stepper's own, or are read one by one.
    arrays: Arrays
    run: Run | None = None  # the record as it then stood


class Headway(NamedTuple):
    """How an iterative method stands, by its own account."""

    iterations: int
    own_gap: float | None  # at its last check, unless the referee has measured that
    # About how long it needs to finish an iteration and have a last answer measured.
    seconds_to_stop: float


class UnfitStateError(Exception):
    """A saved state that is damaged, or does not fit its stepper. The run starts afresh."""


def saved_array(
    saved: Arrays, name: str, dtype: DTypeLike, shape: tuple[int, ...] | None = None
) -> np.ndarray:
    """With no `shape`, it is flat and of any length."""
    array = saved.get(name)
    if array is not None and array.dtype == dtype:
        has_shape = array.ndim == 1 if shape is None else array.shape == shape
        if has_shape:
            return array
    raise UnfitStateError(f"it has no array {name!r} of the right size and type")


def array_like(own: np.ndarray, saved: Arrays, name: str) -> np.ndarray:
    """The saved array of this name, which is to take the place of `own`."""
    return saved_array(saved, name, own.dtype, own.shape)


@dataclass
class Handover:
    """Passes states between the loop of an iterative method and the driver of its run."""

    # From the driver: the solver's options as text, and the state to go on from.
    options: str = ""
    saved: State | None = None
    # Whether the run is to be saved, and cannot be until it has given an answer.
    awaits_answer: bool = False
    # From the loop: gives the state. None while an iteration has changed only part of it.
    current: Callable[[], State] | None = None
    # The loop calls these: when a stepper has taken the saved state, or with why it has not,
    on_resume: Callable[[State], None] = lambda state: None
    on_refusal: Callable[[str], None] = lambda remark: None
    # and between its iterations, where the state can be saved.
    on_pause: Callable[[], None] = lambda: None
    # Only a method whose answers are few tells of its headway.
    on_headway: Callable[[Headway], None] = lambda headway: None
