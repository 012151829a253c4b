"""PDLP goes on from the point that it saved."""

from nashcheck.games import load_game
from nashcheck.solvers.driver import Driver
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.settings import Settings
from nashcheck.solvers.stored.resuming import Resumed
from nashcheck.solvers.stored.saving import Saver
from nashcheck.support.file_kinds import SOLUTION
from nashcheck.support.files import Output


def test_a_resumed_run_starts_near_the_saved_gap(tmp_path):
    game, solver, path = load_game("leduc"), load_solver("pdlp"), tmp_path / "x.solution"
    driver = Driver(game, solver, Settings(gap=1e-3), on_checkpoint=lambda solution, state: None)
    first = driver.run()
    Saver(Output(path, SOLUTION), game).save(first.run, first.strategies, driver.state())
    resumed = Driver(game, solver, Settings(gap=first.gap / 2), Resumed.from_file(path, game)).run()
    assert resumed.status == "solved"
    points, before = resumed.run.points(), len(first.run.curve)
    afresh, gone_on = points[0], points[before]
    assert gone_on.iteration == first.run.iterations + afresh.iteration
    assert gone_on.upper - gone_on.lower < (afresh.upper - afresh.lower) / 100
