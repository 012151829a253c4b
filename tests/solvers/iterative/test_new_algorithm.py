"""A new algorithm is one short file and one line, and the loop gives it all the rest."""

import os
import signal
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from processes import kill_when, start_nashcheck

from nashcheck.compare import compare
from nashcheck.games import load_game
from nashcheck.solvers import load_solution, solve
from nashcheck.solvers.backends import BACKENDS, Backend
from nashcheck.solvers.interface import Problem
from nashcheck.solvers.iterative import Checks, SequenceStepper, Stepper, answers
from nashcheck.solvers.run.budget import checkpoints
from nashcheck.solvers.stored.saving import Saver
from nashcheck.solvers.stored.state_file import read_state
from nashcheck.support.file_kinds import SOLUTION
from nashcheck.support.files import Output

HEDGE = Path(__file__).with_name("hedge.py")
# With this at its end, the same solver is slow enough to be killed half way.
SLOWLY = """
import time
quick = Hedge.iterate
Hedge.iterate = lambda self, steps: (time.sleep(0.02 * len(steps)), quick(self, steps))
"""


@pytest.fixture
def hedge(monkeypatch):
    monkeypatch.syspath_prepend(HEDGE.parent)
    monkeypatch.setitem(BACKENDS, "hedge", Backend("hedge"))  # the one line


def test_it_is_short():
    assert len(HEDGE.read_text().splitlines()) < 60


def test_it_gets_budgets_and_curves(hedge):
    run = solve("kuhn", "hedge:eta=2", iterations=200).run
    assert (run.status, run.iterations, run.method) == ("spent", 200, "hedge")
    assert run.curve_iterations == checkpoints(200)
    assert run.last_gap != solve("kuhn", "hedge", iterations=200).run.last_gap


def test_it_gets_a_target_a_time_limit_and_a_verdict(hedge):
    (game,) = compare("kuhn", ["hedge", "glop"], gap=0.02).games
    assert game.verdict == "agree"
    late = solve("kuhn", "hedge", gap=0, time_limit=0.1)
    assert (late.status, late.reason) == ("stopped", "time limit")
    assert late.lower <= -1 / 18 <= late.upper


def test_a_backend_that_shares_a_method_is_no_second_opinion(hedge, monkeypatch):
    monkeypatch.setitem(BACKENDS, "twin", Backend("hedge", method="hedge"))
    assert {solve("kuhn", name, gap=0.1).run.method for name in ("hedge", "twin")} == {"hedge"}


def test_killed_and_resumed_it_ends_as_an_unbroken_run(hedge, cli, tmp_path):
    path, slow, budget = tmp_path / "run.solution", tmp_path / "slow.py", 1000
    slow.write_text(HEDGE.read_text() + SLOWLY)
    command = ("solve", "kuhn", "--iterations", budget, "--save", path)

    def iterations_saved():
        return load_solution(path).stated_run.iterations if path.exists() else 0

    kill_when(start_nashcheck(*command, "-s", slow), lambda: iterations_saved() > 10)
    assert iterations_saved() < budget

    resumed = cli(*command, "-s", "hedge", "--resume", path, "--json").json
    unbroken = solve("kuhn", "hedge", iterations=budget).run
    assert resumed["status"] == "spent"
    assert resumed["curve_iterations"] == list(unbroken.curve_iterations)
    assert [point[1:] for point in resumed["curve"]] == [list(p[1:]) for p in unbroken.curve]


class Counting(Stepper):
    """Plays uniformly, and counts its iterations twice over."""

    nodes_an_iteration, ctrl_c_at = 1, None

    def __init__(self, problem):
        super().__init__(problem)
        self.counts = np.zeros(2)

    def iterate(self, steps):
        for t in steps:
            self.counts[0] += 1
            if t == self.ctrl_c_at:
                os.kill(os.getpid(), signal.SIGINT)
            self.counts[1] += 1

    def profile(self):
        return {}, {}

    @property
    def nodes_touched(self):
        return self.nodes_an_iteration * self.iterations


def test_a_method_that_samples_is_not_checked_before_it_has_done_a_checks_work():
    game = load_game("leduc")
    counts = [each.iterations for each in answers(Counting(Problem(game)), 1e-3, until=200_000)]
    assert counts[-1] == 200_000
    assert min(np.diff(counts[:-1])) >= game.size.nodes


def test_ctrl_c_waits_for_a_whole_iteration_and_gets_a_last_answer():
    steppers = []

    def interrupted(problem, *, gap, time_limit):
        steppers.append(Counting(problem))
        steppers[0].ctrl_c_at = 1000
        yield from answers(steppers[0], gap)

    run = solve("kuhn", interrupted).run
    assert (run.status, run.reason) == ("stopped", "interrupted")
    assert run.curve_iterations[-1] >= 1000
    assert steppers[0].counts.tolist() == [run.curve_iterations[-1]] * 2


def test_the_state_of_little_work_in_a_vast_game_is_read_again(tmp_path):
    """By its work, the next check lies further off than a file can say."""
    stepper = Counting(problem := Problem(load_game("liars-dice:1v1,sides=40")))
    stepper.checks, stepper.state = Checks(free=True), lambda: {"counts": stepper.counts}
    list(answers(stepper, 1e-3, until=10))
    found, path = solve("kuhn", "highs"), tmp_path / "run.solution"
    state = replace(problem.handover.current(), run=found.run)
    Saver(Output(path, SOLUTION), found.game).save(found.run, found.profile, state)
    assert read_state(path, found.game).iterations == 10


class Halving(SequenceStepper):
    kept = ("eta", "count")

    def __init__(self, problem):
        super().__init__(problem)
        self.eta, self.count = 1, 0

    def iterate(self, steps):
        self.eta, self.count = self.eta / 2 ** len(steps), self.count + len(steps)

    def plans(self):
        return [own.uniform().plan for own in self.players]


def test_numbers_are_kept_or_refused_but_never_left_out():
    first, second = (Halving(Problem(load_game("kuhn"))) for _ in range(2))
    first.iterate(range(1, 3))
    second.restore(first.state())
    assert (second.eta, second.count, type(second.count)) == (0.25, 2, int)
    first.eta = [0.5, 0.25]
    with pytest.raises(TypeError, match="eta_0 cannot be saved"):
        first.state()
