"""`evaluate` and `cross_play` on games that can be listed."""

import gc
import io
import time
import weakref
from fractions import Fraction
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from bots import random_bot, random_mixes, uniform
from card_games import RandomCards
from open_spiel.python.algorithms.expected_game_score import policy_value
from random_games import RandomGame, infosets_of, payoff, pure_policies

from nashcheck.compare import cross_play, evaluate, rank, verify
from nashcheck.compare.evaluating.budget import Budget
from nashcheck.games import InputError, PolicyError, load_game
from nashcheck.games.forms import form_of
from nashcheck.referee import measure
from nashcheck.solvers import solve

SMALL = ["kuhn", "liars-dice:sides=3", "openspiel:kuhn_poker", "rps", RandomCards(1, deck=5)]


def near(number):
    return pytest.approx(number, abs=1e-10)


@pytest.mark.parametrize("seed", range(8))
def test_against_every_pure_response(seed):
    definition = RandomGame(seed, depth=3)
    first, second = random_mixes(definition, seed)
    own, other = infosets_of(definition)
    found = evaluate(definition, random_bot(seed))
    assert found.value == near(payoff(definition, (first, second)))
    assert found.lower == near(min(payoff(definition, (first, p)) for p in pure_policies(other)))
    assert found.upper == near(max(payoff(definition, (p, second)) for p in pure_policies(own)))
    assert found.complete
    assert found.asked == len(own) + len(other)


@pytest.mark.slow_cases("leduc")
@pytest.mark.parametrize("name", [*SMALL, "leduc"])
def test_bounds_hold_in_fractions(name):
    game = load_game(name)
    found, exact = (evaluate(game, random_bot(2), exact=each) for each in (False, True))
    lower, upper = exact.fractions
    assert found.lower <= lower <= upper <= found.upper
    assert found.least_gap <= upper - lower <= found.gap < found.least_gap + 1e-9
    assert evaluate(game, random_mixes(game, 2)).gap == near(found.gap)


def test_a_network_on_openspiel_tensors():
    native, weights = (
        pyspiel.load_game("leduc_poker"),
        np.random.default_rng(0).normal(size=(30, 3)),
    )
    table = {}

    def network(batch):
        assert batch.actions == ("Fold", "Call", "Raise")
        assert batch.hands is None
        scores = np.exp(batch.tensors @ weights).astype(np.float32) * batch.legal
        mixes = scores / scores.sum(axis=1, keepdims=True)
        for name, mix, legal in zip(batch.infosets, mixes.astype(float), batch.legal, strict=True):
            table[name] = [(a, mix[a] / mix.sum()) for a in np.flatnonzero(legal)]
        batch.tensors[:], batch.legal[:] = 0, False  # they are the function's to spoil
        return mixes

    game = load_game(native)
    first, again = evaluate(game, network), evaluate(game, network)
    assert first.gap == again.gap == near(pyspiel.nash_conv(native, table))
    assert evaluate("leduc", uniform).gap == near(4.747222222222222)


def test_a_batch_of_the_public_form():
    batches = []
    evaluate("liars-dice:sides=2,rule=perudo", lambda b: batches.append(b) or uniform(b))
    for batch in batches:
        assert batch.actions == ("1x2", "2x2", "1x1", "2x1", "call")
        pairs = zip(batch.hands, batch.histories, strict=True)
        assert list(batch.infosets) == [f"{hand}|{' '.join(line)}" for hand, line in pairs]
        assert {len(line) % 2 for line in batch.histories} == {batch.player}
    sizes = []
    found = evaluate("liars-dice", lambda batch: sizes.append(len(batch)) or uniform(batch))
    assert found.asked == 24_576
    assert max(sizes) <= 4096


def test_answers_of_other_types():
    for convert in (np.ndarray.tolist, np.asfortranarray, np.float32):
        found = evaluate("kuhn", lambda batch, convert=convert: convert(uniform(batch)))
        assert found.gap == near(11 / 12)


@pytest.mark.parametrize("max_nodes", [1, 1000])
def test_half_precision_is_rescaled(max_nodes):
    def half(batch):
        return random_bot(1)(batch).astype(np.float16)

    def rescaled(batch):
        return half(batch) / half(batch).sum(axis=1, keepdims=True, dtype=float)

    assert evaluate("kuhn", half, max_nodes=max_nodes).gap == near(evaluate("kuhn", rescaled).gap)
    with pytest.raises(PolicyError, match=r"add to 0\.9"):
        evaluate("kuhn", lambda batch: np.float16(0.99 * uniform(batch)))


def test_pairs_and_populations_as_people_write_them():
    game, bot = load_game("kuhn"), random_bot(1)
    assert evaluate(game, {0: bot, 1: uniform}).gap == evaluate(game, (bot, uniform)).gap
    nested = [(1, zip((1, 3), (bot, uniform), strict=True)), (1, bot)]
    assert evaluate(game, nested).gap == near(evaluate(game, [(5, bot), (3, uniform)]).gap)
    with pytest.raises(PolicyError, match="needs weights"):
        evaluate(game, [bot, bot, bot])
    with pytest.raises(PolicyError, match="finite sum"):
        evaluate(game, [(1e308, bot), (1e308, bot)])


def test_bare_mixes_in_a_matrix_game():
    matrix, top, bottom = [[1, -1], [-2, 3]], [1, 0], [0, 1]
    assert cross_play(matrix, [top, bottom]).values == near(np.array(matrix))
    assert evaluate(matrix, (bottom, uniform)).value == near(0.5)
    assert evaluate(matrix, ([(3, top), (1, bottom)], top)).value == near(0.25)


def test_a_response_in_a_simultaneous_game_is_saved_and_handed_to_openspiel(tmp_path):
    game = load_game("openspiel:goofspiel(num_cards=3,imp_info=True,points_order=descending)")
    found = evaluate(game, bot := random_bot(1))
    found.best_response(1).save(path := tmp_path / "response.csv")
    assert evaluate(game, (bot, path)).value == near(found.lower)
    policy = found.best_response(1).to_openspiel()
    assert policy_value(policy.game.new_initial_state(), [policy] * 2)[0] == near(found.lower)


@pytest.mark.parametrize("max_nodes", [1, 1000])
@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([0.5, 0.25, 0.25, 0], "'K|'.*'fold'.*illegal"),
        ([np.nan, 1, 0, 0], "'K|'.*nan"),
        ([0.5, 0.5, np.nan, 0], "'K|'.*nan"),
        ([1.5, -0.5, 0, 0], "'K|'.*negative"),
        ([0.5, 0.499, 0, 0], "'K|'.*add to 0.999"),
    ],
)
def test_a_bad_row_is_named(row, message, max_nodes):
    def bot(batch):
        table = uniform(batch)
        table[np.array(batch.infosets) == "K|"] = row
        return table

    with pytest.raises(PolicyError, match=message.replace("|", r"\|")):
        evaluate("kuhn", bot, max_nodes=max_nodes)


def test_bad_answers_and_arguments():
    for answer in (None, "check", np.ones(4), [[1], [1, 0]]):
        with pytest.raises(PolicyError, match=r"'J\|'.*shape of batch.legal"):
            evaluate("kuhn", lambda batch, answer=answer: answer)
    with pytest.raises(ZeroDivisionError) as raised:
        evaluate("kuhn", lambda batch: 1 / 0)
    assert raised.traceback[-1].name == "<lambda>"
    for policy in (3, [(-1, uniform), (2, uniform)], [(0, uniform)], solve("rps")):
        with pytest.raises(PolicyError):
            evaluate("kuhn", policy)
    with pytest.raises(InputError, match="precision"):
        evaluate("kuhn", uniform, precision=-1)


@pytest.mark.slow_cases("name4")
@pytest.mark.parametrize("name", SMALL)
def test_a_best_response_is_a_policy(name, tmp_path):
    game, bot = load_game(name), random_bot(3)
    found = evaluate(game, bot)
    assert evaluate(game, (bot, found.best_response(1))).value == near(found.lower)
    for suffix in ("json", "csv", "solution"):
        found.best_response(0).save(path := tmp_path / f"response.{suffix}")
        assert evaluate(game, (path, bot)).value == near(found.upper)
    assert verify(path).verdict == verify(path, gap=99).verdict == "holds"
    assert verify(path, gap=1e-3).verdict == "refuted"
    alone = evaluate(game, found.best_response(1))
    assert (alone.lower, alone.gap) == (None, None)
    assert alone.upper >= found.lower
    with pytest.raises(PolicyError, match="not given"):
        alone.best_response(1)


def test_a_saved_response_is_shown_and_played(cli, tmp_path, monkeypatch):
    evaluate("kuhn", uniform).best_response(1).save(path := tmp_path / "response.solution")
    shown = cli("show", path)
    assert shown.code == 0
    assert "kuhn: player 2's best response earns 0.416667 against" in shown.out
    monkeypatch.setattr("sys.stdin", io.StringIO("check\nfold\nquit\n"))
    assert cli("play", path, "--rounds", 1).code == 0


@pytest.mark.slow_cases("name4")
@pytest.mark.parametrize("name", SMALL)
def test_a_population_is_a_draw_before_the_game(name):
    game, weights = load_game(name), np.array([1, 2, 5])
    exploit = evaluate(game, uniform)
    members = [random_bot(1), random_mixes(game, 2), tuple(map(exploit.best_response, (0, 1)))]
    table = cross_play(game, members)
    found = evaluate(game, list(zip(weights, members, strict=True)))
    assert found.value == near(weights @ table.values @ weights / 64)
    against = [evaluate(game, (each, found.best_response(1))).value for each in members]
    assert found.lower == near(weights @ against / 8)


def test_cross_play_feeds_rank():
    game = load_game("kuhn")
    policies = {"uniform": uniform, "random": random_bot(1), "solved": solve(game, exact=True)}
    table = cross_play(game, policies)
    mixes = random_mixes(game, 1)
    assert table.values[1][1] == near(payoff(game, mixes))
    assert table.values[0][1] == near(evaluate(game, (uniform, mixes[1])).value)
    assert table.complete
    assert table.lower[2][2] <= Fraction(-1, 18) <= table.upper[2][2]
    assert rank(table, solvers=()).winner == "solved"
    with pytest.raises(PolicyError, match=r"'half'.*one seat"):
        cross_play(game, {"half": (uniform, None)})


def test_a_poker_spot_from_a_function_and_a_file(tmp_path):
    game = load_game("holdem:board=Ks9d5h2c7d,pot=100,stack=100,bets=allin")
    assert len(game.names_of_hands(0)) > 1000
    found = evaluate(game, uniform)
    plain = measure([form_of(game).strategy_from_mixes(player, {}) for player in (0, 1)])
    assert found.gap == pytest.approx(plain.gap)
    found.best_response(1).save(path := tmp_path / "response.csv")
    assert evaluate(game, (uniform, path)).value == pytest.approx(found.lower)
    assert evaluate(game, uniform, max_nodes=1).gap == pytest.approx(found.gap)


def test_a_slow_policy_on_a_tree_meets_the_time_limit():
    found = evaluate(
        "openspiel:kuhn_poker", lambda b: time.sleep(0.1) or uniform(b), time_limit=0.05
    )
    assert (found.complete, found.reason) == (False, "time limit")
    assert found.least_gap <= 11 / 12 <= found.gap


@pytest.mark.parametrize("name", ["leduc", "openspiel:leduc_poker"])
@pytest.mark.parametrize(("per_call", "per_row"), [(0, 0.02), (0.2, 0)])
def test_listing_is_paced_by_the_bot(name, per_call, per_row, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(Budget, "seconds", property(lambda _: clock[0]))

    def bot(batch):
        clock[0] += per_call + per_row * len(batch)
        return uniform(batch)

    found = evaluate(name, bot, time_limit=3)
    assert found.complete == (per_row == 0)
    assert found.least_gap <= 4.7472223
    assert found.gap >= 4.7472222
    assert clock[0] < 3.6


@pytest.mark.parametrize("name", ["kuhn", "openspiel:kuhn_poker"])
def test_caches_end_with_their_game(name):
    game = load_game(name)
    evaluate(game, uniform)
    left = weakref.ref(game)
    del game
    gc.collect()
    assert left() is None


def test_notebooks_show_figures_and_leaks_as_text():
    found = evaluate("kuhn", uniform)
    assert "0.916667" in found._repr_html_()
    assert "Holding K after bet" in found._repr_html_()
    assert "K|bet" in found.best_response(1)._repr_html_()
    page = cross_play("kuhn", {"<b>": uniform})._repr_html_()
    assert "&lt;b&gt;" in page
    assert "0.125" in page
    page = verify("kuhn", policy=uniform)._repr_html_()
    assert "refuted" in page
    assert "Holding K after bet" in page


@pytest.mark.slow_cases("name4", "sides")
@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize("limits", [{}, {"max_nodes": 1}], ids=["listed", "searched"])
def test_mending_a_leak_wins_what_it_is_said_to_cost(name, limits):
    game = load_game(name)
    found = evaluate(game, random_bot(4), **limits)
    response = found.best_response(1)
    mixes = {infoset: response.against.mix(infoset) for infoset in infosets_of(game)[0]}
    before = evaluate(game, (mixes, response)).value
    assert before == pytest.approx(found.lower, abs=0.01)
    assert found.leaks(0)
    for leak in found.leaks(0):
        mix = dict(mixes[leak.infoset])
        assert mix == pytest.approx(random_mixes(game, 4)[0][leak.infoset])
        for move in (m for m in mix if leak.worths[m] < leak.worths[leak.better]):
            mix[leak.better], mix[move] = mix[leak.better] + mix[move], 0
        mended = evaluate(game, (mixes | {leak.infoset: mix}, response))
        # Past a search's last histories, the bot is credited with best play.
        assert mended.value - before == pytest.approx(leak.loss, rel=1e-2 if limits else 1e-9)


@pytest.mark.parametrize("limits", [{}, {"max_nodes": 1}], ids=["listed", "searched"])
def test_folding_aces_to_an_all_in_is_a_leak_though_a_card_is_to_come(limits):
    def timid(batch):
        return np.eye(len(batch.actions))[batch.legal.argmax(axis=1)]

    game = load_game("holdem:board=Qs9d5h2c,pot=100,stack=100,bets=allin,oop=4c3d,ip=AsAh")
    [leak] = evaluate(game, (None, timid), **limits).leaks(1)
    assert (leak.infoset, leak.better) == ("AsAh|allin", "call")
    # Six of the 44 rivers make the straight. A call wins 200 or loses 100, and a fold gets nothing.
    assert leak.loss == near((38 * 200 - 6 * 100) / 44)


def test_whole_dictionaries_are_held_to_the_same_rules():
    game = load_game("kuhn")
    first, second = random_mixes(game, 1)
    loose = {name: {a: p for a, p in reversed(mix.items()) if p} for name, mix in first.items()}
    assert evaluate(game, loose | second).gap == near(verify(game, policy=(first, second)).gap)
    del loose["K|"]
    assert "uniformly: 1 of" in evaluate(game, loose | second).notes[0]
    for mix in ({"check": 1.0, "raise": 0.0}, {"check": 0.9}, {"check": 2.0, "bet": -1.0}):
        with pytest.raises(PolicyError):
            evaluate(game, (first | {"K|": mix}, second))


def test_a_solver_of_openspiel_as_it_runs():
    native = pyspiel.load_game("kuhn_poker")
    solver, game = pyspiel.CFRSolver(native), load_game(native)
    for _ in range(3):
        solver.evaluate_and_update_policy()
        policy = solver.average_policy()
        assert evaluate(game, policy).gap == near(pyspiel.nash_conv(native, policy))


def test_a_response_saved_by_the_first_release_shows_what_it_earns(cli):
    shown = cli("show", Path(__file__).parents[2] / "samples" / "response-v1.solution")
    assert "player 1's best response earns 0.5 against" in shown.out
