import sys
from fractions import Fraction

import numpy as np
import pytest
from random_games import RandomGame

from nashcheck.compare import compare
from nashcheck.games import load_game
from nashcheck.solvers import auto, solve
from nashcheck.solvers.interface import Problem


@pytest.mark.parametrize(
    ("game", "gap", "who", "value"),
    [
        ("kuhn", 1e-6, "by glop", Fraction(-1, 18)),
        ("liars-dice:1v1", 1e-3, "by cfr", Fraction(-1, 9)),
        (
            "liars-dice:1v1,rule=openspiel",
            1e-9,
            "by cfr, then glop on its support",
            Fraction(-7, 258),
        ),
        ("liars-dice:2v1,rule=joker", 1e-3, "by grow", Fraction(7, 27)),
    ],
)
def test_the_choice_follows_size_and_target(game, gap, who, value):
    solution = solve(game, gap=gap)
    assert (solution.status, solution.run.failed_claims) == ("solved", ())
    assert solution.run.note.split(";")[0] == who
    assert solution.lower <= value <= solution.upper


@pytest.mark.parametrize("seed", range(12))
def test_the_lp_on_a_poor_support_still_ends_at_the_whole_lps_value(monkeypatch, seed):
    for name, value in (
        ("_SMALL_ROWS", 0),
        ("_ROUGH", 0.3),
        ("_FIRST_THRESHOLD", 0.6),
        ("_MOST_SUPPORT", 1),
    ):
        monkeypatch.setattr(auto, name, value)
    game = (
        RandomGame(seed, depth=6) if seed % 3 else np.random.default_rng(seed).normal(size=(9, 14))
    )
    solution = solve(game, gap=1e-10)
    assert (solution.status, solution.run.failed_claims) == ("solved", ())
    assert solution.value == pytest.approx(solve(game, "highs").value, abs=1e-9)


def test_backends_that_cannot_hold_a_game_cross_check_it_on_the_grown_trees():
    solvers = ["grow", "glop:max_rows=100", "openspiel"]
    (game,) = compare("liars-dice:2v1,sides=4", solvers, max_nodes=1000).games
    assert [(run.solver, run.status) for run in game.runs] == [
        ("grow", "solved"),
        ("glop:max_rows=100", "skipped"),
        ("openspiel", "skipped"),
        ("glop on grown trees", "solved"),
    ]
    assert game.verdict == "agree"
    assert game.lower <= Fraction(345, 1696) <= game.upper


@pytest.mark.parametrize(
    ("missing", "game", "who"),
    [
        (["glop"], "kuhn", "by highs"),
        (["glop", "highs"], "kuhn", "by cbc"),
        (["glop", "highs", "cbc"], "kuhn", "by cfr"),
        (["glop"], "liars-dice:1v1,rule=openspiel", "by cfr, then highs on its support"),
    ],
)
def test_a_missing_lp_library_is_passed_over(monkeypatch, missing, game, who):
    for name in missing:
        monkeypatch.setitem(sys.modules, f"nashcheck.solvers.lp.{name}", None)
    solution = solve(game)
    assert (solution.status, solution.run.note.split(";")[0]) == ("solved", who)


def test_without_numba_the_lp_serves(monkeypatch):
    monkeypatch.setitem(sys.modules, "nashcheck.solvers.cfr.public_engine", None)
    solution = solve("liars-dice:1v1,sides=5", gap=1e-3)
    assert (solution.status, solution.run.note) == ("solved", "by glop")


@pytest.mark.parametrize("board", ["Ks9d5h2c7d", "Ks9d5h2c"])
def test_many_hands_are_left_to_cfr_at_any_target(board):
    problem = Problem(load_game(f"holdem:board={board},pot=100,stack=50"))
    answer = next(auto.solve(problem, gap=1e-9, time_limit=60))
    assert (answer.note.split(";")[0], "sequence_form" in vars(problem)) == ("by cfr", False)


@pytest.mark.slow
def test_where_cfr_sweeps_the_lp_still_finishes_a_tight_target():
    ranges = "oop=TT+,AQs+,76s,65s,ip=JJ-88,KQs,AJs,QJs"
    solution = solve(f"holdem:board=Ks9d5h2c7d,pot=100,stack=1000,{ranges}", gap=1e-7)
    assert (solution.status, solution.run.failed_claims) == ("solved", ())
    assert "glop" in solution.run.note
