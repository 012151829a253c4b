"""Ranges over all equilibria, against Kuhn's family and against the normal form."""

from fractions import Fraction

import numpy as np
import pytest
from random_games import RandomGame, infosets_of, normal_form_value, payoff, pure_policies
from scipy.optimize import linprog

from nashcheck.games import TooLargeError, load_game
from nashcheck.solvers.interface import Problem
from nashcheck.solvers.lp import glop
from nashcheck.solvers.lp.program import sequence_form_program
from nashcheck.solvers.refine.ranges import ranges
from nashcheck.solvers.run.clock import Clock


def table(game, player=0):
    found = ranges(Problem(load_game(game)), player)
    return {(each.infoset, each.action): (each.least, each.greatest) for each in found}


def test_kuhns_family():
    """Kuhn (1950): bet the jack with any a up to 1/3, the king with 3a, and never the queen."""
    found = table("kuhn")
    assert [found[card + "|", "bet"] for card in "JQK"] == [(0, Fraction(1, 3)), (0, 0), (0, 1)]
    assert found["J|", "check"] == (Fraction(2, 3), 1)
    second = table("kuhn", player=1)
    assert all(least == greatest for least, greatest in second.values())
    assert second["Q|bet", "call"][0] == second["J|check", "bet"][0] == Fraction(1, 3)


@pytest.mark.slow_after(6)
@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize("seed", range(8))
def test_random_games_against_the_normal_form(seed, player):
    game, sign = RandomGame(seed, depth=3), (-1) ** player
    pure = [list(pure_policies(own)) for own in infosets_of(game)]
    payoffs = np.array([[float(payoff(game, (r, c))) for c in pure[1]] for r in pure[0]])
    losses = -payoffs.T if player == 0 else payoffs
    limits = np.full(len(losses), 1e-9 - sign * normal_form_value(game))
    for (infoset, action), ends in table(game, player).items():
        plays = np.array([action in policy[infoset] for policy in pure[player]], dtype=float)
        least, greatest = (
            way * linprog(way * plays, losses, limits, [np.ones(len(plays))], [1]).fun
            for way in (1, -1)
        )
        assert [float(end) for end in ends] == pytest.approx([least, greatest], abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "always"), [("normal", False), ("joker", True)])
def test_snyds_remark_against_glop(rule, always):
    problem = Problem(load_game(f"liars-dice:1v1,rule={rule}"))
    bids = [f"{count}x{face}" for count, face in problem.game.bids() if count == 2 or face == 1]
    moves = {(f"{die}|", bid) for die in range(1, 7) for bid in bids}
    greatest = [each.greatest for each in ranges(problem) if (each.infoset, each.action) in moves]
    assert (max(greatest) == 0) == always

    form = problem.sequence_form
    program, value_column = sequence_form_program(form.A, form.players), form.shape[0]
    program.lower[value_column] = glop.solve_program(program, Clock()).objective - 1e-10
    program.cost[:] = 0
    program.cost[:value_column] = [label in moves for label in form.labels[0]]
    total = glop.solve_program(program, Clock()).objective
    assert max(greatest) - 1e-5 <= total <= sum(greatest) + 1e-5


def test_a_game_past_the_lp_is_refused():
    with pytest.raises(TooLargeError):
        table("liars-dice:3v3")
