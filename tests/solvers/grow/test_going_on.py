"""`grow` keeps to its threads, saves while its gap stands still, and goes on from its trees."""

import math
import threading
from dataclasses import replace

import numpy as np
import pytest

from nashcheck.games import load_game
from nashcheck.solvers import solve
from nashcheck.solvers.double_oracle.centres import Centres
from nashcheck.solvers.driver import Driver
from nashcheck.solvers.grow import tree
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.settings import Settings
from nashcheck.solvers.stored import resuming
from nashcheck.solvers.stored.resuming import Resumed
from nashcheck.solvers.stored.saving import Saver
from nashcheck.support.file_kinds import SOLUTION
from nashcheck.support.files import Output

GAME = "liars-dice:2v1,sides=4,rule=perudo"


def driven(iterations, resume=None, on_checkpoint=lambda solution, state: None):
    settings = Settings(0, iterations=iterations)
    driver = Driver(
        load_game(GAME), load_solver("grow"), settings, resume, on_checkpoint=on_checkpoint
    )
    return driver.run(), driver.state()


class Killed(BaseException):
    pass


def killed_file(path, monkeypatch, at):
    def checkpoint(solution, state):
        if state and state.iterations >= at:
            Saver(Output(path, SOLUTION), solution.game).save(solution.run, solution.profile, state)
            raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(resuming.CheckpointTimer, "is_due", True)
        with pytest.raises(Killed):
            driven(200, on_checkpoint=checkpoint)
    return Resumed.from_file(path, load_game(GAME))


def test_a_killed_run_grows_the_trees_of_an_unbroken_one(tmp_path, monkeypatch):
    _, resumed = driven(200, killed_file(tmp_path / "killed.solution", monkeypatch, 90))
    _, unbroken = driven(200)
    assert resumed.arrays.keys() == unbroken.arrays.keys()
    for name, array in unbroken.arrays.items():
        assert np.array_equal(resumed.arrays[name], array), name


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("tree0_move", lambda moves: moves + 1000),
        ("tree0_parent", lambda parents: parents[::-1]),
        ("tree0_regret1", lambda weights: weights * np.nan),
        ("tree1_average0", lambda weights: weights[1:]),
        ("tree1_hand1", lambda hands: hands + 100),
        ("tree0_node0", lambda nodes: nodes[::-1]),
        ("figures", lambda figures: -figures),
    ],
)
def test_a_damaged_state_costs_only_time(name, damage, tmp_path, monkeypatch):
    saved = killed_file(tmp_path / "killed.solution", monkeypatch, 90)
    arrays = {**saved.state.arrays, name: damage(saved.state.arrays[name])}
    found, _ = driven(200, saved._replace(state=replace(saved.state, arrays=arrays)))
    assert (found.status, "damaged" in found.run.note) == ("spent", True)


def test_checkpoints_come_while_the_gap_stands_still(monkeypatch):
    consider = Centres.consider

    def only_the_first(centres, player, *candidate):
        if centres.conceded[player] == math.inf:
            consider(centres, player, *candidate)

    monkeypatch.setattr(Centres, "consider", only_the_first)
    monkeypatch.setattr(resuming, "_STATE_SECONDS", 0)
    monkeypatch.setattr(resuming, "_SAVING_SHARE", math.inf)
    saved = []

    def checkpoint(solution, state):
        saved.append((solution.gap, state.iterations))
        if len(set(saved)) == 10:
            raise KeyboardInterrupt

    settings, solver = Settings(1e-9, time_limit=60), load_solver("grow")
    Driver(load_game(GAME), solver, settings, on_checkpoint=checkpoint).run()
    gaps, iterations = map(set, zip(*saved, strict=True))
    assert (len(gaps), len(iterations)) == (1, 10)


@pytest.mark.parametrize("solver", ["grow", "auto"])
@pytest.mark.slow
def test_it_keeps_to_its_threads(solver, monkeypatch):
    solve_tree, seen = tree.GrownTree.solve, set()

    def noting_the_thread(*arguments):
        seen.add(threading.get_ident())
        return solve_tree(*arguments)

    monkeypatch.setattr(tree.GrownTree, "solve", noting_the_thread)
    solve("liars-dice:2v2", f"{solver}:threads=1", iterations=60)
    assert len(seen) == 1
