"""Policy functions in state games: listed and searched, against the same game as a tree."""

import runpy
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from bots import random_bot, uniform
from known import SHARED, needs_shared
from state_games import ArrayPennies, AsArrays, Pennies, RandomStates, Remembering

from nashcheck.compare import cross_play, evaluate, verify
from nashcheck.games import InputError, PolicyError, load_game
from nashcheck.games.forms import form_of

SEARCH = {"max_nodes": 1}
TINY_HEX = "dark-hex:abrupt,rows=2,columns=2"
BENCHMARK = Path(__file__).parents[3] / "benchmarks" / "dark_hex_networks.py"


@cache
def games_of(seed):
    """A state game, and the tree of the same game, made with nothing of the state form."""
    states = RandomStates(seed, depth=3 + seed % 5)
    return load_game(states), load_game(Remembering(states))


def only_where_possible(bot, tree):
    def play(batch):
        assert set(batch.infosets) <= set(tree.infosets[batch.player].names)
        return bot(batch)

    return play


def check_true(found, truth, near):
    for (low, high), secured in zip(found.guarantees, (truth.lower, truth.upper), strict=True):
        assert low - near <= secured <= high + near
    assert found.value_bounds[0] - near <= truth.value <= found.value_bounds[1] + near


def check_seed(seed):
    game, tree = games_of(seed)
    near, bot = 1e-11 * game.payoff_scale, only_where_possible(random_bot(seed), tree)
    stored = form_of(game).strategy_from_mixes(0, {}), form_of(game).strategy_from_mixes(1, {})
    for ours, theirs in (
        (bot, bot),
        (
            [(1, bot), (2, random_bot(-1)), (3, stored)],
            [(1, bot), (2, random_bot(-1)), (3, uniform)],
        ),
    ):
        truth, passes = evaluate(tree, theirs), []
        for found in (
            evaluate(game, ours),
            evaluate(game, ours, on_progress=passes.append, **SEARCH),
        ):
            assert found.complete
            for figure in ("lower", "value", "upper"):
                assert getattr(found, figure) == pytest.approx(
                    getattr(truth, figure), abs=100 * near
                )
            for each in (*passes, found):
                check_true(each, truth, near)


@pytest.mark.parametrize("seed", range(8))
def test_every_pass_is_true_and_the_last_is_the_trees_figure(seed):
    check_seed(seed)


@pytest.mark.slow
def test_so_it_is_in_many_games():
    for seed in range(8, 300):
        check_seed(seed)


@pytest.mark.parametrize("limits", [{}, SEARCH])
def test_responses_and_leaks(limits):
    game, bot = load_game(TINY_HEX), random_bot(3)
    found, truth = evaluate(game, bot, **limits), evaluate(form_of(game).flattened(), bot)
    assert evaluate(game, (bot, found.best_response(1))).value == pytest.approx(truth.lower)
    assert evaluate(game, (found.best_response(0), bot)).value == pytest.approx(truth.upper)
    leak = found.leaks(0)[0]
    assert leak.loss > 0
    assert leak.worths[leak.better] == max(leak.worths.values())


def test_a_search_asks_little_and_stops_at_its_precision():
    game, bot = load_game(Pennies(6)), random_bot(0)
    found, truth = evaluate(game, bot, precision=0.1, **SEARCH), evaluate(game, bot)
    assert found.least_gap <= truth.gap <= found.gap <= found.least_gap + 0.1
    assert found.asked < truth.asked / 2


def test_no_bound_lies_outside_the_payoffs():
    """A player who always shows heads loses every round."""
    game = load_game(Pennies(2))
    found = evaluate(game, lambda batch: np.eye(2)[[0] * len(batch.legal)], **SEARCH)
    assert (found.lower, found.upper) == game.payoff_range


def test_an_interrupted_search_is_still_true():
    game, bot, left = load_game(Pennies(5)), random_bot(1), iter(range(40))

    def impatient(batch):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return bot(batch)

    found = evaluate(game, impatient, **SEARCH)
    assert (found.reason, found.asked > 0) == ("interrupted", True)
    check_true(found, evaluate(game, bot), 1e-12)


def test_cross_play_and_verify():
    game, bots = load_game(TINY_HEX), [random_bot(0), uniform]
    truth = cross_play(form_of(game).flattened(), bots).values
    for limits in ({}, SEARCH):
        assert cross_play(game, bots, **limits).values == pytest.approx(truth)
    found = verify(game, policy=uniform, **SEARCH)
    assert found.verdict == "refuted"
    assert found.least_gap <= evaluate(game, uniform).gap <= found.gap + 1e-12


def batches_of(game):
    batches = []
    evaluate(game, lambda batch: batches.append(batch) or uniform(batch))
    return batches


def test_histories_hold_the_definitions_own_views():
    class Counted(Pennies):
        def tensors(self, player, histories):
            return [[player, len(history), history[-1]] for history in histories]

    batch = batches_of(Counted(2))[0]
    row = batch.infosets.index("0 > tails > 3003")
    assert batch.histories[row] == (0, "tails", 3003)
    assert (batch.tensors.dtype, batch.tensors[row].tolist()) == (np.float32, [0, 3, 3003])
    assert batches_of(Pennies(2))[0].tensors is None


def test_histories_of_rules_over_arrays():
    batch = batches_of(ArrayPennies(2))[0]
    histories, row = batch.histories, batch.infosets.index("0 > tails > 3003")
    assert histories[row] == ("0", "tails", "3003")
    assert (histories.views[row].tolist(), histories.moves[row].tolist()) == ([0, 3003], [1])
    assert (histories.views[0].tolist(), histories.moves[0].tolist()) == ([0, -1], [-1])
    assert batches_of(AsArrays(RandomStates(1)))[0].actions == tuple(AsArrays.labels)


def test_refusals():
    class Ragged(Pennies):
        def tensors(self, player, histories):
            return list(histories)

    with pytest.raises(InputError, match="`tensors` must return an array"):
        evaluate(Ragged(2), lambda batch: batch.tensors)
    with pytest.raises(PolicyError, match=r"infoset '\.\./\.\.'.*add to 4"):
        evaluate(TINY_HEX, lambda batch: batch.legal, **SEARCH)


def test_a_network_fares_as_in_openspiels_game():
    def network(batch):
        weights = np.random.default_rng(0).normal(size=(batch.tensors.shape[1], 4))
        scores = np.exp(batch.tensors @ weights) * batch.legal
        return scores / scores.sum(axis=1, keepdims=True)

    truth = evaluate("openspiel:dark_hex,board_size=2,gameversion=adh", network)
    for limits in ({}, SEARCH):
        assert evaluate(load_game(TINY_HEX), network, **limits).gap == pytest.approx(truth.gap)


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize(
    ("name", "lower", "upper"),
    # From a program in C++ that was written apart, to four places.
    [("mmd_10m_0", 0.2154, 0.6316), ("mmd_1m_0", -0.0097, 0.6875), ("ppo_10m_0", -0.9891, 1)],
)
def test_published_networks(name, lower, upper):
    network = runpy.run_path(BENCHMARK)["Network"](SHARED / "bots" / f"dark_hex_{name}.npz")
    found = evaluate("openspiel:dark_hex,gameversion=adh", network, precision=1e-3)
    assert found.gap - found.least_gap <= 1e-3
    for (low, high), known in zip(found.guarantees, (lower, upper), strict=True):
        assert low - 5e-5 <= known <= high + 5e-5
