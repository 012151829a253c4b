"""`exact=True` against published values and the normal form."""

import random
from fractions import Fraction

import numpy as np
import pytest
from known import exact_values
from random_games import RandomGame, normal_form_value
from uniform import uniform_profile

from nashcheck.games import Decision, LiarsDice, Terminal, load_game
from nashcheck.games.public.histories import PublicTree
from nashcheck.games.public.nodes import Ending
from nashcheck.games.public.strategy import PublicStrategy
from nashcheck.referee import measure
from nashcheck.solvers.double_oracle.proofs import best_in_trust_region
from nashcheck.solvers.driver import solve
from nashcheck.solvers.interface import GaveUp, Problem
from nashcheck.solvers.proof import prove
from nashcheck.solvers.run.clock import Clock


class MatrixGame:
    start = ()

    def __init__(self, rows):
        self.rows = rows

    def node(self, state):
        if len(state) == 2:
            return Terminal(self.rows[state[0]][state[1]])
        count = len(self.rows[0] if state else self.rows)
        return Decision(len(state), "", {str(i): (*state, i) for i in range(count)})


@pytest.mark.parametrize(
    "name",
    ["kuhn", "leduc", "liars-dice:1v1,sides=4,rule=normal", "liars-dice:2v1,sides=2,rule=stairs"],
)
def test_published_values(name):
    solution = solve(name, exact=True)
    assert (solution.status, solution.exact) == ("solved", exact_values()[name])


@pytest.mark.parametrize("solver", ["glop", "cbc", "highs", "cfr"])
def test_any_backend_leads_to_the_proof(solver):
    assert solve("kuhn", solver, gap=1e-3, exact=True).exact == Fraction(-1, 18)


@pytest.mark.parametrize("seed", range(12))
def test_random_games_have_their_normal_form_value(seed):
    game = RandomGame(seed, depth=3)
    assert float(solve(game, exact=True).exact) == pytest.approx(normal_form_value(game), abs=1e-9)


@pytest.mark.parametrize("big", [10**9, 10**19, 10**100, Fraction(1, 10**30), 0.1], ids=range(5))
def test_payoffs_far_apart(big):
    """A diagonal game is worth the reciprocal of the sum of its entries' reciprocals."""
    game = load_game(MatrixGame([[big, 0, 0], [0, 1, 0], [0, 0, 3]]))
    proved = measure(prove(Problem(game), uniform_profile(game)), exact=True)
    assert proved.exact == 1 / (1 / Fraction(big) + 1 + Fraction(1, 3))


def calling_profile(game):
    """Both players make only default moves: no hint at all of where an equilibrium lies."""
    tree = PublicTree(game.graph, [-1], [-1])
    counts = game.graph.hand_count
    return tuple(PublicStrategy(game, p, tree, np.zeros((0, counts[p]))) for p in (0, 1))


@pytest.mark.slow_cases("2v1")
@pytest.mark.parametrize(
    "name", ["kuhn", "liars-dice:1v1,sides=6,rule=joker", "liars-dice:2v1,sides=6,rule=normal"]
)
def test_a_public_game_is_proved_from_nothing(name):
    game = load_game(name)
    proved = measure(prove(Problem(game), calling_profile(game)), exact=True)
    assert proved.exact == exact_values()[name]


class TiltedDice(LiarsDice):
    """Each showdown pays a little more or less, by far less than a float can hold."""

    def public_node(self, state):
        node = super().public_node(state)
        if not isinstance(node, Ending):
            return node
        rng = random.Random(str(state))
        tilted = [[p + Fraction(rng.randint(-9, 9), 10**25) for p in row] for row in node.payoffs]
        return Ending(node.classes, tilted)


def test_moves_that_only_fractions_find_better_are_added():
    game = TiltedDice(sides=3)
    proved = measure(prove(Problem(game), calling_profile(game)), exact=True).exact
    assert proved == solve(Problem(game).tree, exact=True).exact
    assert 0 < abs(proved + Fraction(1, 9)) < 1e-24


@pytest.mark.slow
def test_a_proved_strategy_has_few_moves_and_short_fractions():
    found = solve("liars-dice:2v1,rule=joker", "grow", exact=True)
    assert found.exact == exact_values()["liars-dice:2v1,sides=6,rule=joker"]
    for strategy in found.profile:
        assert max(chance.denominator for chance in strategy.probabilities.flat) < 1000


def test_too_little_memory_is_no_proof():
    game = load_game("liars-dice:3v3")
    with pytest.raises(GaveUp, match=r"no proof: .*--memory-limit"):
        prove(Problem(game, memory_limit=10**6), calling_profile(game))


def test_no_time_is_no_proof():
    game = load_game("leduc")
    with pytest.raises(GaveUp, match="no proof: time limit"):
        prove(Problem(game, clock=Clock(1e-9)), uniform_profile(game))


@pytest.mark.slow_cases("1v2")
@pytest.mark.parametrize("name", ["leduc", "liars-dice:1v2,sides=4,rule=normal"])
def test_a_proof_near_strategies_that_are_optimal_but_for_rounding(name):
    given = solve(name, "glop")
    found = [best_in_trust_region(Problem(given.game), given.profile, player) for player in (0, 1)]
    assert measure(found, exact=True).exact == exact_values()[name]
