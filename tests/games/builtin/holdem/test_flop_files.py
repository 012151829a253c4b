"""Flops through the commands: their sizes, their files, and runs that are stopped and resumed."""

import json
import mmap
import signal
import zipfile
from pathlib import Path

import numpy as np
import pytest

from nashcheck.compare import cached
from nashcheck.games import FormatError, TooLargeError, load_game
from nashcheck.solvers import load_solution, solve
from nashcheck.solvers.cfr import street_engine
from nashcheck.solvers.driver import Driver
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.settings import Settings
from nashcheck.solvers.stored import solution_file
from nashcheck.solvers.stored.resuming import Resumed
from nashcheck.solvers.stored.saving import Saver
from nashcheck.support.file_kinds import SOLUTION
from nashcheck.support.files import Output

SAMPLE = Path(__file__).parents[3] / "samples" / "flop-v2.solution"
SMALL = "holdem:board=Ks9d5h,pot=10,stack=20,oop=AA,76s,ip=QQ,bets=100%,raises=none"
WIDE = "holdem:board=Ks9d5h,pot=100,stack=300"
slow = pytest.mark.slow


def is_mapped(array):
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(getattr(array, "obj", None), mmap.mmap)


def test_info_states_the_memory(cli):
    assert json.loads(cli("info", WIDE, "--json").out)["most_memory_mb"] > 1000


def test_a_flop_that_cannot_fit_is_refused_with_what_to_cut():
    with pytest.raises(TooLargeError, match=r"needs about .* MB.*Cut bet sizes or raises"):
        solve(WIDE, "cfr", memory_limit=250)


def test_a_stored_flop_has_the_mixes_that_it_had():
    mix = load_solution(SAMPLE).policy(0, "7s6s|bet10 call 2c")
    assert mix == pytest.approx({"check": 0.661387, "allin": 0.338613}, abs=1e-6)


def test_a_mapped_strategy_is_the_one_that_is_read(monkeypatch):
    monkeypatch.setattr("nashcheck.games.formats.saved._MOST_READ", 0)
    mapped, read = (solution_file.read_solution(SAMPLE, each)[2] for each in (True, False))
    for left, right in zip(mapped, read, strict=True):
        assert np.array_equal(left.blocks.cuts, right.blocks.cuts)
        assert [is_mapped(each.blocks.cuts) for each in (left, right)] == [True, False]


@pytest.mark.parametrize("lost", ["player0/start.npy", "player1/column.npy"])
def test_a_stored_flop_that_lacks_an_array_is_refused(tmp_path, lost):
    with zipfile.ZipFile(SAMPLE) as whole, zipfile.ZipFile(tmp_path / "x.solution", "w") as damaged:
        for name in set(whole.namelist()) - {lost}:
            damaged.writestr(name, whole.read(name))
    with pytest.raises(FormatError, match="lacks the array"):
        load_solution(tmp_path / "x.solution")


@slow
def test_a_stored_flop_verifies_and_a_large_one_is_shown_as_unchecked(cli, monkeypatch):
    assert cli("verify", SAMPLE).code == 0
    assert "unchecked" not in cli("show", SAMPLE, "--after", "x x 2c").err
    monkeypatch.setattr(cached, "_MOST_MEASURED", 0)
    shown = cli("show", SAMPLE, "--after", "x x 2c")
    assert shown.code == 0
    assert "unchecked" in shown.err
    assert json.loads(cli("show", SAMPLE, "--json").out)["unchecked"]


def test_a_policy_too_long_to_list_is_refused(cli, tmp_path):
    refused = cli("export", SAMPLE, tmp_path / "x.csv", "--max-nodes", 1000)
    assert (refused.code, list(tmp_path.iterdir())) == (2, [])
    assert "would list" in refused.err


@slow
@pytest.mark.parametrize("method", ["iterate", "gap"])
def test_ctrl_c_keeps_an_answer_and_the_run_resumes_to_the_same_end(tmp_path, monkeypatch, method):
    game, solver, settings = load_game(SMALL), load_solver("cfr"), Settings(gap=0.01)
    unbroken, usual = (
        Driver(game, solver, settings).run(),
        getattr(street_engine.StreetEngine, method),
    )

    def interrupted(*arguments):
        monkeypatch.undo()
        signal.raise_signal(signal.SIGINT)
        return usual(*arguments)

    monkeypatch.setattr(street_engine.StreetEngine, method, interrupted)
    driver = Driver(game, solver, settings, on_checkpoint=lambda solution, state: None)
    stopped, path = driver.run(), tmp_path / "x.solution"
    assert (stopped.status, stopped.run.failed_claims) == ("stopped", ())
    saver = Saver(Output(path, SOLUTION), game)
    saver.save_resumable(stopped.run, stopped.strategies, driver.state())

    resumed = Driver(game, solver, settings, Resumed.from_file(path, game)).run()
    assert (resumed.lower, resumed.upper) == (unbroken.lower, unbroken.upper)
    assert resumed.run.iterations == unbroken.run.iterations
