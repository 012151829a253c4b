import numpy as np
import pytest
from guess_the_ace import GuessTheAce
from random_games import RandomGame, infosets_of, payoff, pure_policies
from scipy.optimize import linprog
from sparse_strategies import sparse_strategy

from nashcheck.games import load_game
from nashcheck.games.forms import form_of
from nashcheck.referee import guarantee, measure
from nashcheck.referee.analysis.mistakes import measure_mistakes
from nashcheck.solvers import solve
from nashcheck.solvers.interface import GaveUp, Problem
from nashcheck.solvers.refine import punish as punishing
from nashcheck.solvers.refine import safe_subgames
from nashcheck.solvers.refine.punish import punish
from nashcheck.solvers.refine.trembling import TREMBLE
from nashcheck.solvers.run.clock import Clock


def seats(game, profile):
    return measure_mistakes(game, {"one": profile})["solvers"][0]["seats"]


@pytest.fixture
def by_subgames(monkeypatch):
    monkeypatch.setattr(punishing, "MAX_LP_TERMINALS", 0)
    monkeypatch.setattr(safe_subgames, "_ADDED_CELLS", 20_000)
    monkeypatch.setattr(safe_subgames, "_MOST_ITERATIONS", 20)


def with_trembles(pure, infosets):
    return {
        name: {m: (1 - TREMBLE) * (m in pure[name]) + TREMBLE / len(moves) for m in moves}
        for name, moves in infosets.items()
    }


@pytest.mark.parametrize("seed", range(10))
def test_it_earns_what_the_normal_form_says_is_the_most(seed):
    definition = RandomGame(seed, depth=3)
    game, gap = load_game(definition), 1e-7
    plain = solve(game)
    refined = punish(Problem(game), plain.profile, gap)
    assert measure(refined).gap <= gap
    own, other = infosets_of(definition)
    rows, steady = list(pure_policies(own)), list(pure_policies(other))
    shaky = [with_trembles(pure, other) for pure in steady]
    safe, greedy = (
        np.array([[float(payoff(definition, (row, column))) for row in rows] for column in columns])
        for columns in (steady, shaky)
    )
    best = linprog(
        c=[0] * len(rows) + [-1],
        A_ub=np.block([[-safe, np.zeros((len(safe), 1))], [-greedy, np.ones((len(safe), 1))]]),
        b_ub=[1e-9 - plain.value] * len(safe) + [0] * len(safe),
        A_eq=[[1] * len(rows) + [0]],
        b_eq=[1],
        bounds=[(0, None)] * len(rows) + [(None, None)],
    )
    policy = dict(refined[0].mixes())
    earned = min(payoff(definition, (policy, column)) for column in shaky)
    assert earned == pytest.approx(-best.fun, abs=1e-5)


@pytest.mark.slow_cases("leduc")
@pytest.mark.parametrize("method", ["lp", "subgames"])
@pytest.mark.parametrize("name", ["leduc", "liars-dice:sides=4"])
def test_it_keeps_the_gap_and_earns_more(name, method, request):
    if method == "subgames":
        request.getfixturevalue("by_subgames")
    game = load_game(name)
    plain = solve(game, "glop").profile
    refined = punish(Problem(game), plain, 1e-6)
    assert measure(refined).gap <= 1e-6
    for before, after in zip(seats(game, plain), seats(game, refined), strict=True):
        assert after["random"] > before["random"]
        assert after["dominated_moves"] == 0


@pytest.mark.slow_cases("2v2")
@pytest.mark.parametrize("name", ["leduc", "liars-dice:2v2,sides=4"])
def test_by_subgames_never_weakens_a_sparse_strategy(name, by_subgames):
    game = load_game(name)
    sparse = tuple(sparse_strategy(game, player, seed=3) for player in (0, 1))
    refined = punish(Problem(game), sparse, measure(sparse).gap + 1e-6)
    assert guarantee(refined[0]) >= guarantee(sparse[0]) - 1e-6
    assert guarantee(refined[1]) <= guarantee(sparse[1]) + 1e-6
    for before, after in zip(seats(game, sparse), seats(game, refined), strict=True):
        assert after["random"] > before["random"]
        assert after["dominated_moves"] < before["dominated_moves"]


@pytest.mark.parametrize("order", [1, -1])
def test_guess_the_ace(order):
    solution = solve(GuessTheAce(("ace", "not")[::order]), refine="punish")
    assert (solution.status, solution.run.refine) == ("solved", "punish")
    assert solution.policy(1, "")["not"] == pytest.approx(1)


def test_it_gives_up_with_a_reason(by_subgames):
    game = load_game("kuhn")
    plain = solve(game).profile
    with pytest.raises(GaveUp, match="target gap"):
        punish(Problem(game), plain, 0)
    with pytest.raises(GaveUp, match="time limit"):
        punish(Problem(game, clock=Clock(0)), plain, 1e-6)
    with pytest.raises(GaveUp, match="memory-limit"):
        punish(Problem(game, memory_limit=10), plain, 1e-6)


@pytest.mark.parametrize(
    ("step", "asked"),
    [("refine.punish.punish", {"refine": "punish"}), ("proof.prove", {"exact": True})],
)
def test_a_step_that_falls_short_leaves_the_strategies_that_were_found(monkeypatch, step, asked):
    game = load_game("kuhn")
    folding = tuple(form_of(game).strategy_from_mixes(p, {}, sparse=True) for p in (0, 1))
    monkeypatch.setattr(f"nashcheck.solvers.{step}", lambda *arguments: folding)
    found = solve(game, "highs", **asked)
    assert (found.status, found.run.refine, found.exact) == ("stopped", None, None)
    assert found.gap == measure(found.profile).gap < 1e-6
