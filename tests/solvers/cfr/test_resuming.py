"""A run of `cfr` that is cut short goes on where it was, and ends as an unbroken one does."""

import functools
import math
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from processes import kill_when, start_nashcheck
from saved_files import altered

from nashcheck import games
from nashcheck.solvers import load_solution, solve
from nashcheck.solvers.cfr import choice, sequence_engine, stepper
from nashcheck.solvers.driver import Driver
from nashcheck.solvers.iterative import stepper as any_stepper
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.settings import Settings
from nashcheck.solvers.run.state import State
from nashcheck.solvers.stored import resuming, saving
from nashcheck.solvers.stored.resuming import Resumed
from nashcheck.solvers.stored.saving import Saver
from nashcheck.solvers.stored.state_file import read_state
from nashcheck.support.cache_folder import cache_folder
from nashcheck.support.errors import WorseError
from nashcheck.support.file_kinds import SOLUTION
from nashcheck.support.files import Output

SAMPLES = Path(__file__).parents[2] / "samples"
GAMES = {
    "sequence": "openspiel:leduc_poker",
    "public": "liars-dice:1v1,sides=3",
    "ranked": "holdem:board=Ks9d5h2c7d,pot=1,stack=3,oop=QQ+,76s,65s,ip=JJ-99,KQs,QJs",
}
load_game = functools.cache(games.load_game)


class Killed(BaseException):
    pass


def run(name, solver, path, resume=False, killed_at=math.inf, **settings):
    """Does what a worker does for `--save`, and saves only at `killed_at` or at the end."""
    game = load_game(name)
    saver = Saver(Output(path, SOLUTION, continued=True), game)

    def checkpoint(solution, state):
        if state and state.iterations >= killed_at:
            saver.save(solution.run, solution.profile, state)
            raise Killed

    settings = Settings(**{"gap": 0} | settings)
    start = Resumed.from_file(path, game) if resume else None
    driver = Driver(game, load_solver(solver), settings, start, on_checkpoint=checkpoint)
    found = driver.run()
    saver.save_resumable(found.run, found.profile, driver.state())
    return found


@pytest.fixture
def killed(tmp_path, monkeypatch):
    """Leaves the file of a run that was killed at an iteration, wherever its checks fall."""

    def kill(name, solver, at, **settings):
        path = tmp_path / "killed.solution"
        with monkeypatch.context() as patch:
            patch.setattr(resuming.CheckpointTimer, "is_due", True)
            patch.setattr(any_stepper, "_SLICE_SECONDS", 0)
            with pytest.raises(Killed):
                run(name, solver, path, resume=path.exists(), killed_at=at, **settings)
        assert read_state(path, load_game(name)).iterations == at
        return path

    return kill


def assert_same_end(resumed, unbroken):
    figures = ("status", "iterations", "lower", "upper", "last_gap", "failed_claims", "method")
    assert [getattr(resumed.run, f) for f in figures] == [getattr(unbroken.run, f) for f in figures]
    for ours, theirs in zip(resumed.profile, unbroken.profile, strict=True):
        assert np.array_equal(ours.probabilities, theirs.probabilities)


def assert_went_on(found):
    """A run that started afresh would end alike, but with the saved profile on its curve."""
    assert None not in found.run.curve_iterations


@pytest.mark.slow_cases("gamma=40-sequence", "gamma=40-ranked", "pdcfr+-sequence")
@pytest.mark.parametrize("engine", GAMES)
@pytest.mark.parametrize("solver", ["cfr", "cfr:rule=pdcfr+", "cfr:rule=dcfr,gamma=40"])
def test_under_a_budget_the_whole_curve_is_the_same(killed, engine, solver):
    name = GAMES[engine]
    killed(name, solver, 10, iterations=200)  # at a checkpoint
    path = killed(name, solver, 131, iterations=200)  # and again, between two
    assert f"on the {engine} engine" in read_state(path, load_game(name)).signature

    resumed = run(name, solver, path, resume=True, iterations=200)
    unbroken = solve(load_game(name), solver, iterations=200)
    assert_same_end(resumed, unbroken)
    assert resumed.run.curve_iterations == unbroken.run.curve_iterations
    assert [p[1:] for p in resumed.run.curve] == [p[1:] for p in unbroken.run.curve]
    seconds = [point.seconds for point in resumed.run.curve]
    assert seconds == sorted(seconds)


@pytest.mark.parametrize("engine", GAMES)
@pytest.mark.parametrize("switch", [20, 60, 10**6])
def test_to_a_target_it_stops_at_the_same_iteration(killed, monkeypatch, engine, switch):
    """`switch` puts the change to float64 before the kill, after it, or never."""
    monkeypatch.setattr(stepper, "_FLOAT32_ITERATIONS", switch)
    monkeypatch.setattr(choice, "_SECONDS_PER_SEQUENCE", 0)
    name, gap = GAMES[engine], 2e-5 * load_game(GAMES[engine]).payoff_scale
    resumed = run(name, "cfr", killed(name, "cfr", 41, gap=gap), resume=True, gap=gap)
    assert resumed.run.iterations > 60
    assert_went_on(resumed)
    assert_same_end(resumed, solve(load_game(name), "cfr", gap=gap))


def test_it_goes_on_with_other_threads_and_under_auto(killed, monkeypatch):
    monkeypatch.setattr(sequence_engine, "_ENTRIES_PER_THREAD", 1)
    name = GAMES["sequence"]
    path = killed(name, "cfr:threads=3", 10, iterations=20)
    resumed = run(name, "auto:threads=1", path, resume=True, iterations=20)
    assert_went_on(resumed)
    unbroken = solve(load_game(name), "cfr", iterations=20)
    assert resumed.run.last_gap == pytest.approx(unbroken.run.last_gap)


def test_a_finished_run_goes_on_to_a_larger_budget_or_stays_as_it_is(tmp_path):
    path, solver = tmp_path / "run.solution", "cfr:rule=cfr+"
    first = run("leduc", solver, path, iterations=50)
    again = run("leduc", solver, path, resume=True, iterations=50)
    assert_same_end(again, first)
    assert again.run.curve_iterations == first.run.curve_iterations
    longer = run("leduc", solver, path, resume=True, iterations=100)
    assert_went_on(longer)
    assert_same_end(longer, solve("leduc", solver, iterations=100))


def test_a_target_that_is_already_met_keeps_the_state(tmp_path):
    path = tmp_path / "run.solution"
    run("leduc", "cfr", path, gap=1e-2)
    assert run("leduc", "cfr", path, resume=True, gap=0.1).run.note == "as resumed"
    assert_went_on(run("leduc", "cfr", path, resume=True, gap=1e-3))


@pytest.mark.parametrize("optimal", [False, True])
def test_a_proof_that_is_cut_short_keeps_the_state(tmp_path, optimal):
    path, game = tmp_path / "run.solution", load_game("leduc")
    done = run("leduc", "cfr", path, gap=1e-2).run.iterations
    saver = Saver(Output(path, SOLUTION, continued=True), game)

    def checkpoint(solution, state):
        saver.save_resumable(replace(solution.run, optimal=optimal), solution.profile, state)
        raise Killed

    start, settings = Resumed.from_file(path, game), Settings(0.1, exact=True)
    with pytest.raises(Killed):
        Driver(game, load_solver("cfr"), settings, start, on_checkpoint=checkpoint).run()
    assert load_solution(path).stated_run.reason == "still running"
    assert read_state(path, game).iterations == done


def test_a_gap_that_is_wider_only_by_rounding_does_not_bar_a_checkpoint(tmp_path):
    found, path = solve("kuhn", "cfr", iterations=9), tmp_path / "run.solution"
    found.save(path)
    again = replace(found.run, gap=found.gap * (1 + 1e-12), iterations=10)
    replace(found, run=again).save(path)
    assert load_solution(path).stated_run.iterations == 10
    with pytest.raises(WorseError):
        replace(found, run=replace(again, gap=found.gap * 1.001)).save(path)


def test_only_an_unfinished_run_keeps_a_large_state(tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "_MOST_STATE_WHEN_FINISHED", 1000)
    path, game = tmp_path / "run.solution", load_game("leduc")
    run("leduc", "cfr", path, gap=1e-2, iterations=10)
    assert read_state(path, game).iterations == 10
    run("leduc", "cfr", path, gap=1e-2)
    assert not any(name.startswith("state") for name in zipfile.ZipFile(path).namelist())


def test_only_a_state_that_shrinks_well_is_compressed(tmp_path):
    found, path = solve("kuhn", "cfr", iterations=1), tmp_path / "run.solution"
    arrays = {"uniform": np.full(10_000, 1 / 3), "noise": np.random.default_rng(0).random(10_000)}
    state = State("any", 1, 1, arrays, found.run)
    Saver(Output(path, SOLUTION), found.game).save(found.run, found.profile, state)
    assert 80_000 < path.stat().st_size < 90_000
    read = read_state(path, found.game).arrays
    assert all(np.array_equal(read[name], arrays[name]) for name in arrays)


@pytest.mark.parametrize(
    ("solver", "budget"), [("cfr:rule=dcfr", 60), ("cfr:iterate=last", 60), ("cfr", 70)]
)
def test_the_state_of_another_rule_or_budget_is_not_used(killed, solver, budget):
    path = killed("leduc", "cfr", 30, iterations=60)
    found = run("leduc", solver, path, resume=True, iterations=budget).run
    assert "the saved state was not used" in found.note
    assert found.last_gap == solve("leduc", solver, iterations=budget).run.last_gap


def test_the_state_of_another_game_is_not_read(killed):
    assert read_state(killed("leduc", "cfr", 5, iterations=9), load_game("kuhn")) is None


@pytest.mark.parametrize(
    "damage",
    [
        lambda state, arrays: arrays.pop("state/average1"),
        lambda state, arrays: arrays.update({"state/regret1": arrays["state/regret1"][1:]}),
        lambda state, arrays: arrays.update({"state/policy0": np.array(["text"])}),
        lambda state, arrays: arrays["state/regret0"].fill(np.nan),
        lambda state, arrays: arrays["state/schedule"].fill(-1),
        lambda state, arrays: arrays["state/schedule"].fill(np.inf),
        lambda state, arrays: arrays["state/float_bytes"].fill(2),  # as from another processor
        lambda state, arrays: state.update(iterations=10**9),
        lambda state, arrays: state.update(iterations="30"),
        lambda state, arrays: state.update(next_check=1),
        lambda state, arrays: state.update(run=[]),
    ],
)
def test_a_damaged_state_costs_only_time(killed, damage):
    path = killed("kuhn", "cfr", 30, iterations=60)
    with altered(path, path) as (header, arrays):
        damage(header["state"], arrays)
    assert load_solution(path).gap < 1
    found = run("kuhn", "cfr", path, resume=True, iterations=60).run
    assert (found.status, found.last_gap) == (
        "spent",
        solve("kuhn", "cfr", iterations=60).run.last_gap,
    )


@pytest.mark.parametrize("engine", GAMES)
def test_the_stored_states_still_resume(engine, tmp_path):
    """If this fails, an engine's tables have changed: migrate those of `_STATE_VERSION` 1."""
    path = shutil.copy(SAMPLES / f"{engine}-state-v1.solution", tmp_path)
    game = load_solution(path).game
    resumed = run(game, "cfr:rule=pcfr+", path, resume=True, iterations=20)
    assert_went_on(resumed)
    unbroken = solve(game, "cfr:rule=pcfr+", iterations=20)
    assert resumed.run.last_gap == pytest.approx(unbroken.run.last_gap, rel=1e-6)


def test_show_goes_on_from_its_cache(cli):
    name = "liars-dice:1v1,sides=4"
    assert cli("show", name, "-s", "cfr", "--gap", 1e-2).code == 0
    assert cli("show", name, "-s", "cfr", "--gap", 1e-3).code == 0
    (entry,) = cache_folder().glob("*.solution")
    assert_went_on(load_solution(entry))
    assert load_solution(entry).gap <= 1e-3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "gap"),
    [
        ("openspiel:leduc_poker", 1e-6),
        ("liars-dice:1v1,sides=7", 2e-5),
        # A river, as a wide turn gives its first checkpoint only after 40 s.
        ("holdem:board=Ks9s5h2c7s,pot=100,stack=1000", 0.002),
    ],
)
def test_a_real_kill(name, gap, cli, tmp_path):
    path = tmp_path / "run.solution"
    command = ("solve", name, "-s", "cfr", "--gap", gap, "--save", path)
    kill_when(start_nashcheck(*command), path.exists)
    assert load_solution(path).stated_run.reason == "still running"
    assert cli(*command, "--resume", path).code == 0
    assert_went_on(load_solution(path))
    assert_same_end(load_solution(path), solve(name, "cfr", gap=gap))
