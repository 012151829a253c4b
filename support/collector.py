"""Keeps the garbage collector away from work that makes many objects and little garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def kept_to_the_end() -> Iterator[None]:
    """For a process's first imports. The collector never looks at what it holds after them.

    It would find nothing there, and spend a sixth of a short command on looking.
    """
    with collector_paused():
        yield
        gc.freeze()
