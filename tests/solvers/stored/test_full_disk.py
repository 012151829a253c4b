"""Where a disk has no room for a solver's state, as much as can be is kept."""

import errno
import os
from dataclasses import replace

import numpy as np
import pytest

from nashcheck.games import InputError, load_game
from nashcheck.solvers import load_solution, solve
from nashcheck.solvers.run.state import State
from nashcheck.solvers.stored import state_file
from nashcheck.solvers.stored.saving import Saver
from nashcheck.support.file_kinds import SOLUTION
from nashcheck.support.files import Output


@pytest.fixture
def save(tmp_path, monkeypatch):
    game = load_game("rps")
    solution, saver = solve(game, "highs"), Saver(Output(tmp_path / "x", SOLUTION), game)

    def no_room(archive, state):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def saved(status, iterations, has_room=False):
        run = replace(solution.run, status=status, optimal=False, iterations=iterations)
        state = State("any", iterations, iterations, {"table": np.ones(3)}, run.with_points([]))
        if not has_room:
            monkeypatch.setattr(state_file, "write_state_arrays", no_room)
        saver.save_resumable(run, solution.strategies, state)

    return saved


def stored(folder):
    [path] = folder.iterdir()
    solution = load_solution(path)
    state = state_file.read_state(path, solution.game)
    return solution.stated_run.iterations, state and state.iterations


def test_the_strategies_are_saved_alone(save, tmp_path):
    with pytest.raises(InputError, match="holds the strategies, but the solver's state"):
        save("stopped", 1)
    assert stored(tmp_path) == (1, None)


def test_a_checkpoint_gives_way_only_to_a_finished_run(save, tmp_path):
    save("stopped", 1, has_room=True)
    with pytest.raises(
        InputError, match=r"No space left on device\. The earlier file is as it was"
    ):
        save("stopped", 2)
    assert stored(tmp_path) == (1, 1)
    save("solved", 3)
    assert stored(tmp_path) == (3, None)
