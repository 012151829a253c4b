"""The engine, the strategies and the referee of games of streets, against the plain tree."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from engines import average_profile
from street_games import ShortDeck

from nashcheck.games import PolicyError, load_game
from nashcheck.games.forms import form_of
from nashcheck.games.public.strategy import PublicStrategy
from nashcheck.games.public.streets.strategy import StreetStrategy
from nashcheck.referee import measure
from nashcheck.referee.analysis.forms.public import PublicActionValues
from nashcheck.referee.analysis.forms.streets import StreetActionValues
from nashcheck.solvers import solve
from nashcheck.solvers.cfr import showdown_engine, units
from nashcheck.solvers.cfr.ranked_engine import RankedEngine
from nashcheck.solvers.cfr.rules import RULES, Schedule
from nashcheck.solvers.cfr.street_engine import StreetEngine

slow = pytest.mark.slow
SEEDS = [0, 1, *(pytest.param(seed, marks=slow) for seed in range(2, 12))]


def after(engine, iterations, rule="dcfr"):
    engine.start()
    schedule = Schedule(RULES[rule])
    for _ in range(iterations):
        engine.iterate(schedule.advance(1))
    return engine


def rough_profile(game):
    return average_profile(after(StreetEngine(game, np.float32, None, 1, False), 5))


def with_random_locks(game, seed):
    chance = random.Random(seed)
    locks = [
        {name: mix for name, mix in strategy.mixes() if chance.random() < 0.05}
        for strategy in rough_profile(game)
    ]
    return load_game(game, lock=locks)


def in_the_plain_tree(profile):
    """That lacks the infosets that are locked, and those of a hand that meets no other."""
    tree = form_of(profile[0].game).flattened()
    mixes = [dict(strategy.mixes()) for strategy in profile]
    return tuple(
        form_of(tree).strategy_from_mixes(p, {n: mixes[p][n] for n in tree.infosets[p].names})
        for p in (0, 1)
    )


def figures(bounds):
    return pytest.approx((bounds.lower, bounds.upper, bounds.value), abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_referee_and_the_engines_own_gap_are_the_plain_trees(seed, monkeypatch):
    monkeypatch.setattr(units, "_UNIT_SIZE", 100)
    monkeypatch.setattr(showdown_engine, "_NUMBERS_PER_THREAD", 1)
    game = load_game(ShortDeck(seed, cards_to_come=1 if seed % 5 == 4 else 2))
    if seed % 3 == 1:
        game = with_random_locks(game, seed)
    with ThreadPoolExecutor(2) as pool:
        engine = after(StreetEngine(game, np.float32, pool, 1 + seed % 3, False), 5)
        own_gap, profile = (
            engine.gap(engine.weights()) * game.payoff_scale,
            average_profile(engine),
        )
    found = measure(profile)

    assert (found.lower, found.upper, found.value) == figures(measure(in_the_plain_tree(profile)))
    assert own_gap == pytest.approx(found.gap, abs=1e-5)


def test_any_cuts_are_mixes_and_the_referee_reads_them_as_the_strategy_does():
    game, chance = load_game(ShortDeck(0)), np.random.default_rng(0)
    first, second = (
        StreetStrategy(game, s.player, s.blocks._replace(cuts=chance.permutation(s.blocks.cuts)))
        for s in rough_profile(game)
    )
    found = measure((first, second))
    in_full = tuple(
        PublicStrategy(game, s.player, s.tree, s.probabilities) for s in (first, second)
    )

    assert (found.lower, found.upper, found.value) == figures(measure(in_full))
    assert found.rounding == pytest.approx(measure(in_full).rounding)
    assert first.size == in_full[0].size > 2 * first.blocks.cuts.size


@pytest.mark.parametrize("field", ["cuts", "start", "width", "column"])
def test_blocks_that_reach_outside_their_array_are_refused(field):
    strategy = rough_profile(load_game(ShortDeck(1)))[0]
    given = getattr(strategy.blocks, field)
    spoilt = strategy.blocks._replace(**{field: given[:-1] if field == "cuts" else given + 8})
    with pytest.raises(PolicyError, match="does not fit the game"):
        StreetStrategy(strategy.game, 0, spoilt)


@pytest.mark.parametrize("player", [0, 1])
def test_worths_from_below_a_line_are_those_of_the_whole_game(player):
    game = with_random_locks(load_game(ShortDeck(1)), 0)
    opposing = rough_profile(game)[1 - player]
    below, whole, tree = StreetActionValues(opposing), PublicActionValues(opposing), opposing.tree
    for node in tree.decisions_of(player)[::17]:
        moves, state = game.graph.follow(tree.histories[node].split())
        held = np.flatnonzero(game.graph.possible(player, state))
        for found, wanted in zip(below.of_all_hands(moves), whole.of_all_hands(moves), strict=True):
            assert found[..., held] == pytest.approx(wanted[..., held], nan_ok=True)
        for name in [game.infoset_name(player, hand, tree.histories[node]) for hand in held[:1]]:
            assert np.hstack(below.at(name)[1:]) == pytest.approx(np.hstack(whole.at(name)[1:]))


@slow
@pytest.mark.parametrize("rule", ["dcfr", "pcfr+"])
def test_it_takes_the_steps_of_the_engine_for_whole_trees(rule):
    """On a spot without the ties between moves that rounding breaks either way."""
    game = load_game(
        "holdem:board=Ks9d5h2c,pot=100,stack=100,oop=KhQh,76s:0.7,ip=JsJh,AdQd:0.3,bets=allin"
    )
    found, wanted = (
        measure(average_profile(after(kind(game, np.float64, None, 1, rule == "pcfr+"), 4, rule)))
        for kind in (StreetEngine, RankedEngine)
    )
    assert (found.lower, found.upper) == pytest.approx((wanted.lower, wanted.upper), abs=1e-7)


@slow
@pytest.mark.parametrize(("seed", "gap"), [(1, 1e-2), (2, 1e-3), (3, 1e-4), (4, 3e-6)])
def test_each_precision_reaches_the_value_of_the_lp(seed, gap):
    game = load_game(ShortDeck(seed))
    found = solve(game, "cfr", gap=gap)

    assert (found.status, found.run.failed_claims) == ("solved", ())
    assert (
        found.lower - 1e-9 <= solve(form_of(game).flattened(), "highs").value <= found.upper + 1e-9
    )
