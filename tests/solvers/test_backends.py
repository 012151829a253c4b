"""The same tests for every backend."""

import math
from fractions import Fraction

import pytest
from known import exact_values
from random_games import RandomGame, infosets_of, normal_form_value

from nashcheck.games import Terminal, TooLargeError, load_game
from nashcheck.solvers import solve
from nashcheck.solvers.backends import DEFAULT_BACKENDS, LP_BACKENDS
from nashcheck.solvers.lp import glop

LPS = list(LP_BACKENDS)
REGRET = [name for name in DEFAULT_BACKENDS if name not in LPS]
FIVE_SIDED_STAIRS = "liars-dice:1v1,sides=5,rule=stairs"
SIX_SIDED_STAIRS = "liars-dice:1v1,sides=6,rule=stairs"


def lp_cases():
    for name, value in exact_values().items():
        if name.startswith(("liars-dice:1v1", "kuhn", "leduc")) and name != SIX_SIDED_STAIRS:
            for backend in ["glop"] if name == FIVE_SIDED_STAIRS else LPS:
                large = load_game(name).size.lp_rows > (5_000 if backend == "glop" else 2_000)
                marks = [pytest.mark.slow] * large
                yield pytest.param(name, value, backend, marks=marks, id=f"{name}-{backend}")


def assert_sound(solution, value, gap):
    assert (solution.status, solution.run.failed_claims) == ("solved", ())
    assert solution.lower <= value <= solution.upper
    assert solution.gap <= gap


@pytest.mark.parametrize(("name", "value", "backend"), list(lp_cases()))
def test_published_values_come_out_of_every_lp(name, value, backend):
    solution = solve(name, backend)
    assert_sound(solution, value, 1e-9)
    assert solution.run.claimed == pytest.approx(float(value), abs=1e-9)


@pytest.mark.parametrize("backend", LPS)
def test_an_lp_of_nine_million_rows_is_refused_with_its_size(backend):
    with pytest.raises(TooLargeError, match=r"9,437,180 rows"):
        solve(SIX_SIDED_STAIRS, backend)


@pytest.mark.slow
def test_cfr_holds_the_game_that_the_lps_refuse():
    assert_sound(solve(SIX_SIDED_STAIRS, "cfr", gap=1e-2), 0, 1e-2)


@pytest.mark.parametrize(
    "solver",
    [
        *(f"cfr:rule={rule}" for rule in ("cfr", "cfr+", "dcfr", "dcfr+", "pcfr+", "pdcfr+")),
        *(
            f"openspiel:rule={r}"
            for r in ("cfr+", "cfr", "cfr-br", "external-mccfr", "outcome-mccfr")
        ),
        "highs:method=ipm",
        "auto",
    ],
)
def test_every_rule_solves_kuhn(solver):
    assert_sound(solve("kuhn", solver, gap=3e-2), Fraction(-1, 18), 3e-2)


def test_sampling_follows_the_seed():
    def bounds(seed):
        solution = solve("kuhn", "openspiel:rule=outcome-mccfr", gap=0.1, seed=seed)
        return solution.lower, solution.upper

    assert bounds(1) == bounds(1) != bounds(2)


@pytest.mark.slow_after(10)
@pytest.mark.parametrize("seed", range(25))
def test_random_games_agree_across_backends(seed):
    game = load_game(RandomGame(seed, depth=5))
    value = solve(game, "glop").value
    for backend in LPS:
        assert_sound(solve(game, backend), value, 1e-9)
    for backend in REGRET:
        assert_sound(solve(game, backend, gap=2e-2), value, 2e-2)


def test_small_random_games_agree_with_their_normal_form():
    games = (RandomGame(seed) for seed in range(60))
    small = [
        game
        for game in games
        if 4 <= math.prod(len(moves) for own in infosets_of(game) for moves in own.values()) <= 600
    ]
    assert len(small) >= 20
    for game in small:
        assert solve(game, "highs").value == pytest.approx(normal_form_value(game), abs=1e-8)


@pytest.mark.parametrize("backend", LPS + REGRET)
@pytest.mark.parametrize("scale", [Fraction(1, 10**9), 10**12])
def test_the_size_of_the_payoffs_does_not_matter(backend, scale):
    value, gap = solve(RandomGame(3, depth=5), "glop").value, 1e-2 if backend in REGRET else 1e-9
    solution = solve(RandomGame(3, depth=5, scale=scale), backend, gap=float(gap * scale))
    assert (solution.status, solution.run.failed_claims) == ("solved", ())
    assert solution.value / scale == pytest.approx(value, abs=gap)


class NoMoves:
    start = 0

    def node(self, state):
        return Terminal(Fraction(7, 2))


@pytest.mark.parametrize("backend", [*LPS, *REGRET, "auto"])
def test_a_game_without_a_move(backend):
    assert_sound(solve(NoMoves(), backend), 3.5, 1e-9)


@pytest.mark.parametrize("backend", LPS)
def test_an_lp_that_is_stopped_claims_nothing(backend):
    run = solve("liars-dice:1v1,sides=5", backend, time_limit=0.01).run
    assert (run.status, run.reason, run.claimed, run.optimal) == (
        "stopped",
        "time limit",
        None,
        False,
    )


@pytest.mark.parametrize("backend", REGRET)
def test_a_regret_solver_keeps_its_bounds_at_the_time_limit(backend):
    solution = solve("kuhn", backend, gap=0, time_limit=0.3)
    assert (solution.status, solution.reason) == ("stopped", "time limit")
    assert solution.lower <= Fraction(-1, 18) <= solution.upper


def test_an_optimal_answer_short_of_the_target_stops_for_precision():
    solution = solve("kuhn", "glop", gap=0)
    assert (solution.status, solution.reason) == ("stopped", "precision")


def test_glop_records_the_settings_that_served(monkeypatch):
    monkeypatch.setattr(glop, "_SETTINGS", ("no_such_setting:1", "use_dual_simplex:true"))
    solution = solve("kuhn", "glop")
    assert_sound(solution, Fraction(-1, 18), 1e-9)
    assert "use_dual_simplex:true" in solution.run.note


def test_policy_takes_dice_as_they_were_rolled():
    solution = solve("liars-dice:2v1,sides=3")
    mix = solution.policy(0, "3,1|1x1 1x2")
    assert mix == solution.policy(0, "1,3|1x1 1x2")
    assert list(mix) == ["1x3", "2x1", "2x2", "2x3", "3x1", "3x2", "3x3", "call"]
    assert sum(mix.values()) == pytest.approx(1)


def test_a_target_that_any_strategy_meets_is_warned_of():
    with pytest.warns(UserWarning, match="any strategy meets"):
        solve(RandomGame(3, scale=1e-9), gap=1e-6)
