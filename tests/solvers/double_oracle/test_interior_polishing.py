from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from awkward_games import AwkwardPublicGame

from nashcheck.games import load_game
from nashcheck.referee import measure
from nashcheck.solvers import solve
from nashcheck.solvers.double_oracle.centres import Centres
from nashcheck.solvers.double_oracle.interior_polishing import interior_rounds, suits_interior
from nashcheck.solvers.grow.progress import Progress
from nashcheck.solvers.interface import GaveUp, Problem
from nashcheck.solvers.run.clock import Clock
from nashcheck.support.errors import TooLargeError


def rough(game, iterations=8):
    found = solve(game, "grow", iterations=iterations)
    return Centres.of(found.strategies, (-found.lower, found.upper))


def polish(centres, seconds=60, **limits):
    with ThreadPoolExecutor(2) as pool:
        problem = Problem(centres.game, **limits)
        return sum(1 for _ in interior_rounds(problem, centres, Clock(seconds), pool))


@pytest.mark.parametrize(
    "name", ["leduc", "liars-dice:2v1,sides=3,rule=bluff", "liars-dice:1v1,sides=5,rule=perudo"]
)
def test_the_rounds_alone_reach_the_value_of_the_whole_lp(name):
    centres = rough(load_game(name))
    assert centres.gap > 1e-2
    polish(centres)
    bounds = measure(centres.profile)
    assert bounds.gap < 1e-9
    assert bounds.value == pytest.approx(solve(name, "glop").value, abs=1e-9)


def test_chance_blockers_and_two_moves_in_a_row_are_solved_too():
    rounds = 0
    for seed in range(30):
        centres = rough(load_game(AwkwardPublicGame(seed)), iterations=1)
        rounds += polish(centres)
        bounds, scale = measure(centres.profile), centres.game.payoff_scale
        assert bounds.gap <= 1e-6 * scale, seed
        assert centres.conceded == pytest.approx([-bounds.lower, bounds.upper], abs=1e-8 * scale)
    assert rounds > 30


def test_a_limit_ends_the_rounds_and_keeps_the_centres():
    centres = rough(load_game("leduc"))
    before = centres.profile
    with pytest.raises(GaveUp):
        polish(centres, seconds=0)
    with pytest.raises(TooLargeError, match="interior-point method needs"):
        polish(centres, memory_limit=1000)
    assert centres.profile == before


def test_only_large_supports_are_worth_compiling_for():
    assert not suits_interior(rough(load_game("leduc"), 100))
    assert suits_interior(rough(load_game("liars-dice:2v1,rule=perudo"), 200))


def test_perudo_is_polished_where_cfr_would_take_minutes(monkeypatch):
    note, gaps_of_cfr = Progress.note, []

    def noting(progress, iterations, gap):
        gaps_of_cfr.append(gap)
        note(progress, iterations, gap)

    monkeypatch.setattr(Progress, "note", noting)
    found = solve("liars-dice:2v1,rule=perudo", "grow", gap=1e-9)
    assert (found.status, found.run.failed_claims) == ("solved", ())
    assert min(gaps_of_cfr) > 1e-7


@pytest.mark.slow
def test_a_centre_that_is_already_near_is_polished_too():
    # Paths that started as near to it as its gap ran out of steps, and never improved on it.
    found = solve("liars-dice:2v1,rule=perudo", "grow:lp=none", gap=1e-4)
    centres = Centres.of(found.strategies, (-found.lower, found.upper))
    polish(centres)
    assert measure(centres.profile).gap < 1e-9


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "value"),
    [
        ("joker", Fraction(40799673137, 3637674366480)),
        ("perudo", Fraction(14372774503, 421825542912)),
    ],
)
def test_two_wild_dice_each_are_proved(rule, value):
    assert solve(f"liars-dice:2v2,rule={rule}", exact=True).exact == value
