"""When a run saves itself, and what another run takes from that file."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self

from nashcheck.games.game import Game
from nashcheck.games.strategy import Profile
from nashcheck.support.files import PathLike

from ..run.state import State
from .solution import load_solution
from .state_file import read_state

# Checkpoints take at most this share of a run's time.
_SAVING_SHARE = 0.1
# With no new answer, the state is saved each time that the run doubles in length: after at least
# and at most so many seconds, and within half that share.
_LEAST_STATE_SECONDS, _STATE_SECONDS = 5.0, 30.0


class Resumed(NamedTuple):
    profile: Profile
    state: State | None = None

    @classmethod
    def from_file(cls, path: PathLike, game: Game) -> Self:
        return cls(load_solution(path).strategies, read_state(path, game))


class CheckpointTimer:
    def __init__(self) -> None:
        self._started = self._saved_at = time.monotonic()
        self._saving_seconds = 0.0
        self._has_new_answer = False

    def note_answer(self) -> None:
        self._has_new_answer = True

    @property
    def is_due(self) -> bool:
        pause = self._saving_seconds / _SAVING_SHARE
        if not self._has_new_answer:
            so_far = max(self._saved_at - self._started, _LEAST_STATE_SECONDS)
            pause = max(2 * pause, min(so_far, _STATE_SECONDS))
        return time.monotonic() >= self._saved_at + pause

    @contextmanager
    def saving(self) -> Iterator[bool]:
        """Times a checkpoint, and tells whether there has been an answer since the last."""
        started = time.monotonic()
        yield self._has_new_answer
        self._saved_at, self._has_new_answer = time.monotonic(), False
        self._saving_seconds = self._saved_at - started
