import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from random_games import RandomGame, infosets_of, payoff, pure_policies, random_policies
from uniform import uniform_profile

from nashcheck.games import PolicyError, load_game
from nashcheck.games.forms import form_of
from nashcheck.referee import measure


def profile_of(game, policies):
    return tuple(form_of(game).strategy_from_mixes(player, policies[player]) for player in (0, 1))


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([1, Fraction(1, 10**9), 10**12]))
def test_bounds_equal_the_best_of_all_pure_strategies(seed, scale):
    definition = RandomGame(seed, scale=scale)
    infosets = infosets_of(definition)
    assume(all(math.prod(map(len, own.values())) <= 200 for own in infosets))
    first, second = policies = random_policies(definition, seed)
    lower = min(payoff(definition, (first, pure)) for pure in pure_policies(infosets[1]))
    upper = max(payoff(definition, (pure, second)) for pure in pure_policies(infosets[0]))
    profile = profile_of(load_game(definition), policies)

    exact, floats = measure(profile, exact=True), measure(profile)

    assert exact.fractions == (lower, upper)
    assert exact.value == float(payoff(definition, policies))
    assert floats.lower <= lower <= floats.lower + 1e-12 * scale
    assert floats.upper >= upper >= floats.upper - 1e-12 * scale
    assert floats.value == pytest.approx(exact.value, abs=float(1e-13 * scale))


@pytest.mark.parametrize("name", ["kuhn", "leduc", "liars-dice:2v1,sides=3,rule=joker"])
def test_float_bounds_enclose_the_exact_ones_in_the_public_form(name):
    game = load_game(name)
    profile = profile_of(game, random_policies(game, 2))
    floats, (lower, upper) = measure(profile), measure(profile, exact=True).fractions
    assert floats.lower < lower < floats.lower + 1e-11
    assert floats.upper > upper > floats.upper - 1e-11


def test_nash_conv_of_uniform_play_is_openspiels():
    lower, upper = measure(uniform_profile(load_game("kuhn")), exact=True).fractions
    assert upper - lower == Fraction(11, 12)
    assert measure(uniform_profile(load_game("leduc"))).gap == pytest.approx(4.747222222222)


@pytest.mark.parametrize(("name", "infoset"), [("kuhn", "Q|"), ("rps", "")])
@pytest.mark.parametrize(
    ("mix", "told"),
    [
        ([0.5, 0.4], "add to 0.9"),
        ([1.5, -0.5], "negative"),
        ([Fraction(1, 2), Fraction(1, 2) + Fraction(1, 10**30)], r"add to 1 \+1e-30"),
    ],
)
def test_what_is_no_distribution_is_rejected_with_its_place(name, infoset, mix, told):
    game = load_game(name)
    mix = mix + [0] * (name == "rps")
    with pytest.raises(PolicyError, match=told) as refusal:
        measure(profile_of(game, [{infoset: mix}, {}]))
    assert repr(infoset) in str(refusal.value)


@pytest.mark.parametrize("name", ["kuhn", "rps"])
def test_nan_is_rejected(name):
    first, second = uniform_profile(load_game(name))
    second.probabilities = np.full(second.probabilities.shape, np.nan)
    with pytest.raises(PolicyError, match="player 2"):
        measure((first, second))
