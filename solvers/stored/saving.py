"""Saves a solution, but never over another game's or a better one."""

import math
import os

from nashcheck.games.game import Game
from nashcheck.games.strategy import Profile
from nashcheck.support.errors import WorseError, WriteError
from nashcheck.support.files import Output, check_output, refuse

from ..run.record import Run
from ..run.state import State, UnfitStateError
from .solution_file import migrated_fingerprint, read_stated, write_solution
from .state_file import read_state

# Measured again, the same strategies may get a gap that differs by this share, through rounding.
_SAME_GAP = 1e-6
# So may the referee's allowance for rounding, by this share of the largest payoff.
_SAME_ALLOWANCE = 1e-12
# A finished run keeps a state of up to so many bytes, so that it can go on to a smaller gap.
_MOST_STATE_WHEN_FINISHED = 16 * 2**20


class Saver:
    """Writes the solutions of one run to one file.

    A run's last solution may have a wider gap than its checkpoints, as a refinement spends some.
    So each is held against what others have left in the file, and not against the run's own.
    """

    def __init__(self, output: Output, game: Game) -> None:
        self._output, self._game = output, game
        self._own: Run | None = None
        self._rival: Run | None = None

    def save_resumable(self, run: Run, profile: Profile, state: State | None) -> None:
        """A run that has no whole state, as when memory runs out, keeps that of the file."""
        stored = read_state(self._output.path, self._game)
        if not ((state := state or stored) and _is_worth_keeping(state, run)):
            return self.save(run, profile)
        try:
            self.save(run, profile, state)
        except UnfitStateError:
            self.save(run, profile)
        except WriteError as error:
            if stored and not run.finished:
                raise  # The last checkpoint can be resumed, and these strategies alone could not.
            self.save(run, profile)  # A state is most of a file, so there may be room without it.
            if not run.finished:
                raise WriteError(
                    f"{self._output.path} holds the strategies, but the solver's state could not "
                    "be written, so --resume starts afresh. Is the disk full?"
                ) from error

    def save(self, run: Run, profile: Profile, state: State | None = None) -> None:
        self.check()
        if self._rival and (loss := _loss(self._rival, run, self._game.payoff_scale)):
            refuse(self._output.path, loss, WorseError)
        write_solution(self._output, self._game, run, profile, state)
        if stated := read_stated(self._output.path):
            self._own = stated[2]

    def check(self) -> None:
        """Refuses a file that no solution of this game may replace."""
        check_output(self._output)
        path = self._output.path
        if self._output.forced or not os.path.exists(path) or os.path.getsize(path) == 0:
            return
        if (stated := read_stated(path)) is None:
            refuse(path, "it holds a saved solution that is damaged, or of a later version")
        name, fingerprint, run = stated
        if fingerprint != self._game.fingerprint and name == self._game.name:
            fingerprint = migrated_fingerprint(path) or fingerprint
        if fingerprint != self._game.fingerprint:
            refuse(path, f"it holds a solution of another game, {name}")
        if run != self._own:
            self._rival = run


def _is_worth_keeping(state: State, run: Run) -> bool:
    if run.exact is not None or (run.optimal and run.finished):
        return False
    if not run.finished:
        return True
    return sum(array.nbytes for array in state.arrays.values()) <= _MOST_STATE_WHEN_FINISHED


def _loss(old: Run, new: Run, payoff_scale: float) -> str | None:
    """What would be lost if the new solution took the old one's place."""
    if old.exact is not None and new.exact is None:
        return "it holds a proof, and the new solution is none"
    old_gap, new_gap = (math.inf if run.gap is None else run.gap for run in (old, new))
    if new_gap > old_gap * (1 + _SAME_GAP) + _SAME_ALLOWANCE * payoff_scale:
        return f"its gap is {old_gap:.3g}, and the new solution's is {new_gap:.3g}"
    if old.refine and old.refine != new.refine:
        return f"its strategies are refined by {old.refine}, and the new ones are not"
    return None
