"""The state form's referee, against the flattened tree in fractions and against known figures."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from state_games import Pennies, PlainPhantom, RandomStates, Remembering, random_profiles

from nashcheck.games import Chance, Decision, PolicyError, StateGame, Terminal, load_game
from nashcheck.games.forms import form_of
from nashcheck.games.state.flat import from_tree, to_tree
from nashcheck.games.state.strategy import StateStrategy, uniform
from nashcheck.referee import expected_payoff, guarantee, measure
from nashcheck.referee.analysis.action_values import ActionValues
from nashcheck.referee.state import partial, routes, search
from nashcheck.solvers import solve


@pytest.fixture
def compiled(monkeypatch):
    """Every game gets the compiled search, which pauses and runs out of room all the time."""
    monkeypatch.setattr(routes, "MOST_UNCOMPILED", 0)
    monkeypatch.setattr(search, "_FIRST_ENTRIES", 2)
    monkeypatch.setattr(search, "_WORK_PER_CALL", 5)
    monkeypatch.setattr(search, "_MEMO_SLOTS", 8)
    monkeypatch.setattr(search, "_MEMO_ENTRIES", 64)


def seeded(seed, depth=None):
    """A game and two strategies; and the same in a tree that owes nothing to the state form."""
    definition = RandomStates(seed, depth)
    game, tree = load_game(definition), load_game(Remembering(definition))
    return game, tree, *random_profiles(seed, game, tree)


def in_floats(profile):
    return tuple(replace(s, probabilities=s.probabilities.astype(float)) for s in profile)


def check_bounds(profile, truth):
    assert measure(profile, exact=True) == truth
    bounds, (lower, upper) = measure(profile), truth.fractions
    assert 0 <= lower - Fraction(bounds.lower) <= 3 * bounds.rounding
    assert 0 <= Fraction(bounds.upper) - upper <= 3 * bounds.rounding
    assert bounds.rounding < 1e-11 * profile[0].game.payoff_scale
    assert bounds.value == pytest.approx(truth.value, abs=1e-12 * profile[0].game.payoff_scale)


def test_a_small_game_has_the_bounds_of_its_tree():
    for seed in range(10):
        _, _, profile, flat = seeded(seed)
        check_bounds(profile, measure(flat, exact=True))


@pytest.mark.usefixtures("compiled")
def test_the_compiled_search_gives_the_bounds_of_the_tree():
    for seed in range(20, 35):
        _, _, profile, flat = seeded(seed, depth=7)
        check_bounds(profile, measure(flat, exact=True))


@pytest.mark.slow
@pytest.mark.parametrize("first", range(10_000, 12_000, 500))
def test_two_thousand_games_have_the_bounds_and_values_of_their_trees(first, monkeypatch):
    for seed in range(first, first + 500):
        game, tree, profile, flat = seeded(seed, depth=4 + seed % 7)
        for most_uncompiled in (10**9, 0):
            monkeypatch.setattr(routes, "MOST_UNCOMPILED", most_uncompiled)
            check_bounds(profile, measure(flat, exact=True))
        proof, found = solve(tree, "highs", exact=True), solve(game, "highs")
        mixes = [dict(strategy.mixes()) for strategy in proof.profile]
        same = tuple(form_of(game).strategy_from_mixes(p, mixes[p]) for p in (0, 1))
        assert measure(same, exact=True).exact == proof.exact is not None
        assert found.lower <= proof.exact <= found.upper
        assert found.gap <= 1e-6 * game.payoff_scale


def test_strategies_pass_to_the_flattened_tree_and_back():
    for seed in range(10):
        game, _, profile, flat = seeded(seed)
        for ours, theirs in zip(profile, flat, strict=True):
            moved = to_tree(ours, form_of(game).flattened())
            assert (
                dict(moved.mixes()) == dict(theirs.mixes()) == dict(from_tree(game, moved).mixes())
            )
            assert all(ours.mix(name) == mix for name, mix in theirs.mixes())


@pytest.mark.usefixtures("compiled")
def test_advice_and_responses_are_those_of_the_tree():
    for seed in range(6):
        game, tree, profile, flat = seeded(seed, depth=5)
        player, near = seed % 2, {"abs": 1e-12 * game.payoff_scale}
        for going_on in (True, False):
            ours, theirs = (
                ActionValues(pair[1 - player], pair[player] if going_on else None)
                for pair in (profile, flat)
            )
            for name in tree.infosets[player].names[:8]:
                assert ours.at(name).reach == pytest.approx(theirs.at(name).reach)
                assert ours.at(name).worths == pytest.approx(theirs.at(name).worths, **near)
        found, true = (
            sum(each.loss for each in values.losses(own[player], 3))
            for values, own in ((ours, profile), (theirs, flat))
        )
        assert found == pytest.approx(true, **near)
        pair = (profile[0], ours.best_response()) if player else (ours.best_response(), profile[1])
        assert expected_payoff(pair) == pytest.approx(guarantee(flat[1 - player], True), **near)


def first_rows(strategy, count):
    end = strategy.first[count]
    arrays = strategy.parent[:count], strategy.view[:count], strategy.probabilities[:end]
    return StateStrategy(strategy.game, strategy.player, *arrays)


@pytest.mark.usefixtures("compiled")
def test_a_partly_known_strategy_is_bounded_from_both_sides():
    for seed in range(8):
        game, _, _, flat = seeded(seed, depth=6)
        player, near = seed % 2, 1e-9 * game.payoff_scale
        whole = from_tree(game, in_floats(flat)[player])
        truth = guarantee(flat[player], exact=True)
        for count in (0, len(whole.view) // 2, len(whole.view)):
            known = first_rows(whole, count)
            best = partial.respond(known)
            met = partial.meet(known, best.strategy)
            low, high = (met.low, best.bound) if player else (best.bound, met.high)
            assert low - near <= truth <= high + near
            assert met.stake.sum() == pytest.approx(met.high - met.low, abs=near)
            listed = set(zip(whole.parent.tolist(), whole.view.tolist(), strict=True))
            assert set(zip(met.parent.tolist(), met.view.tolist(), strict=True)) <= listed
        assert high - low <= 2 * near


def test_a_long_game_of_few_beliefs_is_judged_at_once():
    game = load_game(Pennies(30))
    assert game.size.terminals == pytest.approx(4**30)
    biased = {f"... > {name}": [Fraction(1, 3), Fraction(2, 3)] for name in game.views[0].names}
    profile = form_of(game).strategy_from_mixes(0, biased), uniform(game, 1)
    assert measure(profile, exact=True).fractions == (-10, 0)
    assert measure(profile).lower == pytest.approx(-10)


class FaintRisk(StateGame):
    """The first move risks a little, with a chance that no float can hold."""

    start = "choose"

    def node(self, state):
        tiny = Fraction(1, 10**400)
        return {
            "choose": Decision(0, "", {"risky": "drawn", "riskier": "twice"}),
            "twice": Chance([(2 * tiny, 0), (1 - 2 * tiny, 1)]),
            "drawn": Chance([(tiny, 0), (1 - tiny, 1)]),
        }.get(state) or Terminal(state)


@pytest.mark.usefixtures("compiled")
def test_a_proof_counts_what_floats_cannot_hold():
    assert guarantee(uniform(load_game(FaintRisk()), 1), exact=True) == 1 - Fraction(1, 10**400)


@pytest.mark.parametrize(
    ("parent", "view", "probabilities", "fault"),
    [
        ([-1], [0], [0.5, 0.6], "'0' add to 1.1"),
        ([-2], [0], [1.5, -0.5], "'... > 0' has a negative"),
        ([-1], [0], [np.nan, 1], "add to nan"),
        ([-1], [0], [1.0], "does not fit"),
        ([-1], [99], [1.0, 0], "does not fit"),
        ([0], [0], [1.0, 0], "does not fit"),
        ([-1, -1], [0, 0], [1.0, 0, 0, 1], "does not fit"),
        ([-2, 0], [0, 1], [1.0, 0, 0, 1], "does not fit"),
    ],
)
def test_a_faulty_strategy_is_refused(parent, view, probabilities, fault):
    game = load_game(Pennies())
    with pytest.raises(PolicyError, match=fault):
        guarantee(StateStrategy(game, 0, *map(np.array, (parent, view, probabilities))))


def test_the_referee_finds_its_own_hopes():
    game, _, profile, flat = seeded(49, depth=6)
    game.survey = game.survey._replace(most=0 * game.survey.most, least=0 * game.survey.least)
    check_bounds(profile, measure(flat, exact=True))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("abrupt", "infosets", "leaves", "bounds"),
    [
        # The counts are nashbench's, and the bounds those of a separate search in C++.
        (False, 5_990_669, 9_829_101_024, (-0.6243387, 0.9531250)),
        (True, 23_310_269, 13_578_403_440, (-0.3915289, 0.8471396)),
    ],
)
def test_uniform_play_in_phantom_tic_tac_toe(abrupt, infosets, leaves, bounds):
    game = load_game(PlainPhantom(abrupt))
    assert (sum(game.size.infosets), game.size.terminals) == (infosets, leaves)
    measured = measure((uniform(game, 0), uniform(game, 1)))
    assert (measured.lower, measured.upper) == pytest.approx(bounds, abs=1e-7)
