"""Locked games against plain trees that are written apart, with the locked moves as chance."""

import json
import random
from fractions import Fraction

import pytest
from card_games import KINDS, RandomCards
from random_games import RandomGame, infosets_of, random_policies

from nashcheck.compare import evaluate
from nashcheck.games import (
    Chance,
    Decision,
    InputError,
    PolicyError,
    Terminal,
    TooLargeError,
    load_game,
)
from nashcheck.games.builtin.holdem import locks as spot_locks
from nashcheck.games.forms import form_of
from nashcheck.games.policy.asking import strategy_of_function
from nashcheck.games.state.definition import StateGame
from nashcheck.referee import expected_payoff, guarantee, measure
from nashcheck.referee.analysis.action_values import ActionValues
from nashcheck.referee.certificate.check_certificate import check
from nashcheck.referee.certificate.writer import write_certificate
from nashcheck.referee.public import level_walk, plain_walk, routes
from nashcheck.referee.public.compiled_walk import responses
from nashcheck.solvers import load_solution, solve
from nashcheck.solvers.backends import BACKENDS
from nashcheck.solvers.driver import Driver
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.settings import Settings

RIVER = "holdem:board=Ks9d5h2c7d,pot=100,stack=100,oop=AA,33,ip=QQ,bets=allin"
FIVE_BLUFFS = [{f"{c}|": {"allin": 1} for c in ("3s3h", "3s3d", "3s3c", "3h3d", "3h3c")}, None]
TURN = "holdem:board=Kc9c5c2c,pot=10,stack=10,oop=KK,55,ip=99,bets=allin"
FLOP = "holdem:board=Kc9c5c,pot=10,stack=10,oop=AhAs,3h3d,3s3d,ip=QhQs,bets=allin"
SHOVE = {"check": 0, "allin": 1}
GAMES = [("tree", 1), ("tree", 4), ("one card", 2), ("ragged", 2), ("liars-dice:1v1,sides=2", 0)]
MORE_GAMES = [
    pytest.param(kind, seed, marks=pytest.mark.slow)
    for kind in ("tree", *KINDS)
    for seed in range(5, 25 if kind == "tree" else 10)
]


class AsChance:
    def __init__(self, game, locks):
        self.game, self.locks, self.start = game, locks, game.start

    def node(self, state):
        node = self.game.node(state)
        if isinstance(node, Decision) and (mix := self.locks[node.player].get(node.infoset)):
            return Chance([(mix[move], after) for move, after in node.moves.items()])
        return node


def locked_at_random(kind, seed, share=0.3):
    """The locked game, and the plain tree."""
    source = RandomCards(seed, **KINDS[kind]) if kind in KINDS else kind
    game, chance = load_game(RandomGame(seed, 5) if kind == "tree" else source), random.Random(seed)
    locks = [
        {
            name: mix
            for place, (name, mix) in enumerate(own.items())
            if not place or chance.random() < share
        }
        for own in random_policies(game, seed)
    ]
    return load_game(game, lock=locks), load_game(AsChance(game, locks))


def profiles(locked, plain, seed):
    """Random strategies in both games. Those of the locked one were given other locked mixes."""
    policies, free = random_policies(locked.unlocked, seed + 1), infosets_of(plain)
    in_plain = [{name: policies[p][name] for name in free[p]} for p in (0, 1)]
    return (
        tuple(form_of(game).strategy_from_mixes(p, mixes[p]) for p in (0, 1))
        for game, mixes in ((locked, policies), (plain, in_plain))
    )


def in_floats(profile):
    form = form_of(profile[0].game)
    return tuple(
        form.strategy_from_arrays(s.player, s.probabilities.astype(float), s.index_arrays)
        for s in profile
    )


@pytest.mark.slow_cases("one card-2")
@pytest.mark.parametrize(("kind", "seed"), GAMES + MORE_GAMES)
def test_the_referee_treats_locked_moves_as_chance(kind, seed, monkeypatch):
    ours, theirs = profiles(*locked_at_random(kind, seed), seed)
    truth = measure(theirs, exact=True)
    assert measure(ours, exact=True) == truth
    for walk in (level_walk, plain_walk, responses):
        monkeypatch.setattr(routes, "walk_for", lambda *strategies, exact, walk=walk: walk)
        found = measure(in_floats(ours))
        assert found.lower <= truth.lower <= found.lower + 1e-9
        assert found.upper >= truth.upper >= found.upper - 1e-9
        assert found.value == pytest.approx(truth.value, abs=1e-9)


@pytest.mark.slow_cases("one card-2")
@pytest.mark.parametrize(("kind", "seed"), GAMES + MORE_GAMES)
def test_a_best_response_obeys_its_own_locks(kind, seed):
    locked, plain = locked_at_random(kind, seed)
    first, second = in_floats(next(profiles(locked, plain, seed)))
    values = ActionValues(second)
    best = guarantee(second)
    assert expected_payoff((values.best_response(), second)) == pytest.approx(best, abs=1e-9)
    losses = values.losses(first, 10**6)
    assert not {each.infoset for each in losses} & set(getattr(locked.locks.get(0), "mixes", ()))
    shortfall = best - expected_payoff((first, second))
    assert sum(each.loss for each in losses) == pytest.approx(shortfall, abs=1e-9)


@pytest.mark.slow_cases("ragged-2")
@pytest.mark.parametrize(("kind", "seed"), GAMES + MORE_GAMES)
def test_the_value_and_the_certificate_are_those_of_the_plain_tree(kind, seed, tmp_path):
    locked, plain = locked_at_random(kind, seed)
    value, proved = solve(plain, exact=True).exact, solve(locked, exact=True)
    assert proved.exact == value
    by_cfr = solve(locked, "cfr", gap=1e-3)
    assert (by_cfr.status, by_cfr.run.failed_claims) == ("solved", ())
    assert by_cfr.lower <= value <= by_cfr.upper
    write_certificate(tmp_path / "a.certificate", proved.strategies)
    stated = json.loads((tmp_path / "a.certificate").read_text())
    check(stated)
    assert Fraction(stated["lower"]) == Fraction(stated["upper"]) == value


# Those that are installed apart would be downloaded.
@pytest.mark.parametrize("backend", [name for name in BACKENDS if not BACKENDS[name].apart])
def test_each_backend_obeys_the_locks_or_is_skipped(backend):
    game = load_game(RIVER, lock=FIVE_BLUFFS)
    found = Driver(game, load_solver(backend), Settings(gap=1, time_limit=20)).run()
    if BACKENDS[backend].locks:
        assert (found.status, found.run.failed_claims) == ("solved", ())
        assert found.lower - 1e-9 <= 25 / 3 <= found.upper + 1e-9
        assert found.policy(0, "3s3h|") == {"check": 0, "allin": 1}
    else:
        assert found.status == "skipped"


def test_five_locked_bluffs_cost_two_thirds_of_the_value():
    assert solve(RIVER, exact=True).exact == 25
    assert solve(load_game(RIVER, lock=FIVE_BLUFFS), exact=True).exact == Fraction(25, 3)


@pytest.mark.parametrize(
    ("spot", "locks"),
    [
        (TURN, [{"KsKh|": {"check": 1, "allin": 0}}, {"9s9h|check": {"check": 0, "allin": 1}}]),
        (TURN, [{f"{c}|check check 7d": SHOVE for c in ("5s5h", "5s5d", "5h5d")}, {}]),
        pytest.param(
            FLOP,
            [{f"{c}|check check 7h": SHOVE for c in ("3h3d", "3s3d")}, {}],
            marks=pytest.mark.slow,
        ),
        pytest.param(FLOP, [{"3h3d|": {"check": 0.1, "allin": 0.9}}, {}], marks=pytest.mark.slow),
    ],
)
def test_merging_suits_tells_a_locked_combo_from_its_twins(spot, locks):
    value = solve(AsChance(load_game(spot), locks), "highs").value
    assert abs(value - solve(spot, "highs").value) > 4e-3
    found = solve(load_game(spot, lock=locks), "cfr", gap=2e-3)
    assert (found.status, found.run.failed_claims) == ("solved", ())
    assert found.lower - 1e-8 <= value <= found.upper + 1e-8


@pytest.mark.parametrize(("source", "infoset"), [("kuhn", "J|"), ([[3, -1], [-2, 1]], None)])
def test_a_locked_game_is_a_game_of_its_own_and_is_saved_whole(source, infoset, tmp_path):
    game = load_game(source)
    infoset = infoset or next(iter(infosets_of(game)[0]))
    mixes = (
        [0.25, 0.75],
        [Fraction(1, 4), Fraction(3, 4)],
        ["1/3", "2/3"],
        [0.1**0.5, 1 - 0.1**0.5],
    )
    games = [load_game(game, lock=[{infoset: mix}, None]) for mix in mixes]
    assert games[0].fingerprint == games[1].fingerprint
    assert len({each.fingerprint for each in (game, *games)}) == 4
    for locked in games:
        solution = solve(locked, exact=True)
        solution.save(tmp_path / "a.solution", force=True)
        opened = load_solution(tmp_path / "a.solution")
        assert (opened.game.fingerprint, opened.exact) == (locked.fingerprint, solution.exact)
        assert opened.policy(0, infoset) == locked.locks[0].mixes[infoset]


def uniform(batch):
    return batch.legal / batch.legal.sum(axis=1, keepdims=True)


def test_a_whole_strategy_locks_every_infoset():
    strategy = form_of(load_game("kuhn")).strategy_from_mixes(1, {})
    locked = load_game("kuhn", lock=strategy)
    assert solve(locked, exact=True).exact == guarantee(strategy, exact=True) == Fraction(1, 2)


def test_a_second_lock_adds_to_the_first():
    first = load_game("kuhn", lock={"J|": [1, 0], "Q|": [1, 0]})
    both = load_game("kuhn", lock={"J|": [0, 1], "Q|": [1, 0], "K|bet": [1, 0]})
    assert load_game(first, lock={"J|": [0, 1], "K|bet": [1, 0]}).fingerprint == both.fingerprint


@pytest.mark.parametrize(
    ("lock", "message"),
    [
        ([{}, {}], "names no infoset"),
        ([{"A|": [1, 0]}, None], "unknown hand"),
        ([{"J|": [0.5, 0.2]}, None], "add to 0.7"),
    ],
)
def test_a_bad_lock_is_refused(lock, message):
    with pytest.raises(PolicyError, match=message):
        load_game("kuhn", lock=lock)


def test_a_game_too_large_to_list_cannot_be_locked():
    with pytest.raises(TooLargeError, match="limit of a locked game"):
        load_game("liars-dice:3v3", lock={"1,1,1|": {"1x1": 1}})


class Guess(StateGame):
    """Player 1 hides a coin twice, and player 2 guesses each time."""

    start = (0, None, 0)

    def node(self, state):
        played, hidden, won = state
        if played == 2:
            return Terminal(won)
        if hidden is None:
            return Decision(0, "hide", {side: (played, side, won) for side in "ht"})
        after = {side: (played + 1, None, won + (side != hidden)) for side in "ht"}
        return Decision(1, "guess", after)


@pytest.mark.parametrize(
    ("infoset", "value"), [("hide", "3/4"), ("... > hide", "1/2"), ("…>\xa0hide", "1/2")]
)
def test_a_state_game_is_locked_by_infoset_or_by_view(infoset, value):
    locked = load_game(Guess, lock=[{infoset: [0.25, 0.75]}, None])
    assert solve(locked, exact=True).exact == Fraction(value)


@pytest.mark.parametrize(
    ("policy", "value"),
    [
        ([{"... > hide": "t"}, {"... > guess": "h"}], 1.25),
        ({"missing": "default", "players": [{}, {"guess": "t"}]}, 0.75),
    ],
)
def test_a_locked_state_game_takes_the_policies_of_the_plain_one(policy, value):
    locked = load_game(Guess, lock=[{"hide": [0.75, 0.25]}, None])
    assert evaluate(locked, policy).value == pytest.approx(value)


def test_a_state_games_solution_suits_it_with_and_without_locks():
    locked = load_game(Guess, lock=[{"... > hide": "h"}, None])
    assert evaluate(locked, solve(Guess, "highs")).value == pytest.approx(1)
    # Player 1 always hides heads, and player 2 always guesses so.
    assert evaluate(Guess, solve(locked, "highs")).upper == pytest.approx(2)


def test_grow_says_that_the_lock_is_what_it_cannot_take():
    with pytest.raises(TooLargeError, match="grow cannot obey the locks"):
        solve(load_game(Guess, lock=[{"hide": "h"}, None]), "grow")


def test_a_state_game_too_large_to_lock_says_what_works():
    with pytest.raises(TooLargeError, match=r"a lock needs the whole tree.*verify --policy"):
        load_game(Guess, max_nodes=20, lock=[{"hide": "h"}, None])


def test_a_spots_lock_is_the_same_in_fractions_in_floats_and_by_name(tmp_path, monkeypatch):
    (spot := tmp_path / "spot.toml").write_text(
        'board = "Kc9c5c2c"\npot = 10\nstack = 10\noop = "KK,55"\nip = "99"\nbets = "allin"\n'
        '[[locks]]\nline = "x x *"\nrange = "KhKd"\nmix = { check = 0.25, allin = 0.75 }'
    )
    plain = load_game(TURN)
    rivers = set(plain.graph.labels_after(["check", "check"])) - {"Kh", "Kd"}
    named = {f"KhKd|check check {card}": [0.25, 0.75] for card in rivers}
    expected = load_game(plain, lock=[named, None]).locks[0].mixes
    assert load_game(f"holdem:{spot}").locks[0].mixes == expected
    monkeypatch.setattr(spot_locks, "_MOST_EXACT", 0)
    rounded = load_game(f"holdem:{spot}").locks[0]
    assert (rounded.exact, rounded.mixes) == (False, expected)


@pytest.mark.parametrize(
    ("source", "value"), [("kuhn", "1/2"), ([[3, -1], [-2, 1]], "1"), (Guess, "1")]
)
def test_a_function_locks_its_seat(source, value):
    locked = load_game(source, lock=(None, uniform))
    assert (list(locked.locks), solve(locked, exact=True).exact) == ([1], Fraction(value))


@pytest.mark.parametrize(("source", "infoset"), [("kuhn", "Q|bet"), ("rps", "")])
def test_a_function_does_not_write_over_a_lock(source, infoset):
    first = next(iter(form_of(load_game(source)).strategy_from_mixes(1, {}).mix(infoset)))
    locked = load_game(source, lock=[None, {infoset: first}])
    assert strategy_of_function(locked, 1, uniform).mix(infoset)[first] == 1


def test_a_locked_game_of_openspiel_keeps_every_infoset_for_its_policies():
    pyspiel = pytest.importorskip("pyspiel")
    locked = load_game("openspiel:kuhn_poker", lock=[None, {"1b": "Pass"}])
    theirs = solve(locked, "highs").to_openspiel()
    assert theirs.policy_for_key("1b").tolist() == [1, 0]
    assert evaluate(locked, theirs).gap < 1e-9
    ours = evaluate(load_game("kuhn", lock=[None, {"Q|bet": "fold"}]), uniform)
    for policy in (uniform, pyspiel.UniformRandomPolicy(theirs.game)):
        assert evaluate(locked, policy).gap == pytest.approx(ours.gap)


def test_a_locked_game_takes_the_policies_of_the_game_without_locks():
    def network(batch):
        assert len(batch.tensors) == len(batch)
        return uniform(batch)

    dice = load_game("liars-dice:1v1,sides=2,rule=openspiel", lock={"1|": "1x1"})
    assert evaluate(dice, network).gap == evaluate(dice, uniform).gap
    kuhn = load_game("kuhn", lock={"Q|bet": "fold"})
    tutorial, plain = {"1": [1, 0], "3b": [0, 1]}, {"J|": [1, 0], "K|bet": [0, 1]}
    assert evaluate(kuhn, tutorial).gap == evaluate(kuhn, plain).gap


def test_a_locked_state_game_keeps_its_views_for_functions_and_further_locks():
    def repeats(batch):
        """Three times in four, the last own move again."""
        last = [history[-2] if len(history) > 1 else "h" for history in batch.histories]
        return [[0.75 if move == own else 0.25 for move in batch.actions] for own in last]

    first, second = [{"hide": "t"}, None], [None, {"... > guess": "t"}]
    locked = load_game(Guess, lock=first)
    # The coin is t, and then t at 3/4. The guess is t at 1/4, and then t at 3/8.
    assert evaluate(locked, repeats).value == pytest.approx(3 / 4 + (3 / 4 * 5 / 8 + 1 / 4 * 3 / 8))
    both = load_game(Guess, lock=[first[0], second[1]])
    assert load_game(locked, lock=second).fingerprint == both.fingerprint


def test_a_saved_solution_is_a_lock_by_its_name(tmp_path):
    (solution := solve("kuhn", exact=True)).save(path := tmp_path / "a.solution")
    for name, given in ((path, solution), ([None, str(path)], [None, solution])):
        assert load_game("kuhn", lock=name).fingerprint == load_game("kuhn", lock=given).fingerprint
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="solution is damaged"):
        load_game("kuhn", lock=path)
