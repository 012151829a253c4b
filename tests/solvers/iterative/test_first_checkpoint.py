"""A run whose answers are dear gives an early one if it is to be saved, and only then."""

import pytest

from nashcheck.games import load_game
from nashcheck.solvers.driver import Driver
from nashcheck.solvers.iterative import Checks, Stepper, answers, loop
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.settings import Settings


class Dear(Stepper):
    checks = Checks(answer_share=0, spare_seconds=-1, answer_iterations=8)

    def iterate(self, steps):
        pass

    def gap(self):
        return 2.0

    def profile(self):
        return [[1, 1, 0, 0]] * 2


def solve(problem, *, gap, time_limit):
    yield from answers(Dear(problem), gap, until=100)


@pytest.mark.parametrize(("is_saved", "answered"), [(True, [4, 100]), (False, [100])])
def test_the_first_check_is_an_answer(monkeypatch, is_saved, answered):
    monkeypatch.setattr(loop, "_UNSAVED_SECONDS", 0)
    saved = []
    save = (lambda solution, state: saved.append(solution.run.iterations)) if is_saved else None
    driver = Driver(load_game("rps"), load_solver(solve), Settings(gap=1e-3), on_checkpoint=save)
    assert list(driver.run().run.curve_iterations) == answered
    assert saved[:1] == answered[:-1]
