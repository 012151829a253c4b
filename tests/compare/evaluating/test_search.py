"""The search, on games that are small enough for the listed referee to know the truth."""

import os
import runpy
import signal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from bots import random_bot, uniform
from card_games import RandomCards
from known import SHARED, needs_shared

from nashcheck.compare import cross_play, evaluate, rank, verify
from nashcheck.games import InputError, load_game
from nashcheck.solvers import solve

SEARCH = {"max_nodes": 1}
GAMES = [
    "kuhn",
    "liars-dice:sides=3,rule=perudo",
    "liars-dice:2v1,sides=2,rule=bluff",
    pytest.param(RandomCards(1, deck=5), marks=pytest.mark.slow),
    RandomCards(5, deck=5, held=1, tables=True),
    pytest.param("leduc", marks=pytest.mark.slow),
]
BOT = """
def play(batch):
    import helper
    print("thinking")
    return helper.mix(batch.legal)

class Bot:
    pass

def broken(batch):
    return 1 / 0
"""


def cut_short(bot, batches):
    """The bot, with Ctrl-C pressed in a later batch."""
    left = iter(range(batches))

    def play(batch):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return bot(batch)

    return play


@pytest.mark.slow_cases("name4", "2v1")
@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("seed", [0, *(pytest.param(s, marks=pytest.mark.slow) for s in (1, 2, 3))])
def test_every_stage_brackets_the_truth(name, seed):
    game, bot, stages = load_game(name), random_bot(seed), []
    truth = evaluate(game, bot, exact=True)
    whole = evaluate(game, bot, on_progress=stages.append, **SEARCH)
    cuts = [evaluate(game, cut_short(bot, batches), **SEARCH) for batches in (0, 1, 3, 8, 20)]
    for found in (*stages, *cuts, whole):
        for (low, high), true in zip(found.guarantees, truth.fractions, strict=True):
            assert low <= true <= high
        assert found.least_gap <= truth.fractions[1] - truth.fractions[0] <= Fraction(found.gap)
        assert found.value_bounds[0] <= truth.value <= found.value_bounds[1]
    for found in (*cuts, whole):
        assert evaluate(game, (bot, found.best_response(1))).value <= found.guarantees[0][1]
        assert evaluate(game, (found.best_response(0), bot)).value >= found.guarantees[1][0]
    assert whole.complete
    assert not cuts[1].complete
    assert cuts[1].reason == "interrupted"
    figures = (whole.least_gap, whole.gap, whole.value)
    assert figures == pytest.approx((truth.gap, truth.gap, truth.value), abs=1e-9)


@pytest.mark.slow_after(1)
@pytest.mark.parametrize("name", GAMES[:2])
def test_populations_and_cross_play_agree_with_the_listed_game(name):
    game = load_game(name)
    members = [random_bot(1), solve(game)]
    population = [(3, members[0]), (1, members[1])]
    truth, found = evaluate(game, population), evaluate(game, population, **SEARCH)
    assert (found.gap, found.value) == pytest.approx((truth.gap, truth.value), abs=1e-9)
    assert evaluate(game, (population, found.best_response(1))).value == pytest.approx(truth.lower)
    values = cross_play(game, [*members, population]).values
    for precision in (0.5, None):
        table = cross_play(game, [*members, population], precision=precision, **SEARCH)
        assert np.all((table.lower <= values + 1e-14) & (values - 1e-14 <= table.upper))
        assert np.max(table.upper - table.lower) <= (precision or 1e-9)
    assert table.complete


def test_a_table_that_was_cut_short_is_not_ranked():
    game, bots = load_game("kuhn"), {"first": uniform, "second": random_bot(1)}
    cut = cross_play(game, bots | {"second": cut_short(random_bot(1), 0)}, **SEARCH)
    with pytest.raises(InputError, match="who wins between 'first' and 'second'"):
        rank(cut, solvers=())
    listed, searched = (cross_play(game, bots, **limits) for limits in ({}, SEARCH))
    assert rank(searched, solvers=()).order == rank(listed, solvers=()).order


def test_limits_and_ctrl_c_keep_what_was_found():
    game = load_game("liars-dice:3v3")

    def pressed(batch):
        if len(batch.histories[0]) == 1:
            pressed.once = (
                getattr(pressed, "once", None) or os.kill(os.getpid(), signal.SIGINT) or 1
            )
        return uniform(batch)

    for policy, limits, reason in [
        (uniform, {"time_limit": 0.2}, "time limit"),
        (uniform, {"memory_limit": 0.5}, "memory limit"),
        (uniform, {"precision": 1.9}, "precision"),
        (pressed, {}, "interrupted"),
    ]:
        found = evaluate(game, policy, **limits)
        assert (found.reason, found.complete) == (reason, False)
        assert found.asked > 0 or reason == "time limit"
        assert 0 <= found.least_gap < found.gap <= 2 + 1e-9
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_verify_takes_a_function(cli, tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    (tmp_path / "helper.py").write_text("mix = lambda legal: legal / legal.sum(1, keepdims=True)")
    bot = f"{tmp_path}/bot.py"
    found = cli("verify", "kuhn", "--policy", f"{bot}:play", "--json").json
    assert (found["verdict"], found["complete"], found["asked"]) == ("refuted", True, 12)
    assert (found["value"], found["least_gap"]) == pytest.approx((1 / 8, 11 / 12))
    searched = cli("verify", "kuhn", "--policy", f"{bot}:play", "--max-nodes", 1)
    assert searched.code == 1
    assert "Holding K after" in searched.out
    large = ("verify", "liars-dice:3v3", "--policy", f"{bot}:play", "--time-limit", 0.2)
    assert cli(*large, "--gap", 2.1).code == 0
    assert cli(*large, "--gap", 1.9999).code == 3
    broken = cli("verify", "kuhn", "--policy", f"{bot}:broken")
    assert broken.code == 2
    assert "return 1 / 0" in broken.err
    assert "fault in nash" not in broken.err
    assert "is a class" in cli("verify", "kuhn", "--policy", f"{bot}:Bot").err
    for name in (bot, f"{bot}:missing"):
        assert cli("verify", "kuhn", "--policy", name).code == 2


def test_verify_searches_one_player():
    game = load_game("kuhn")
    found = verify(game, policy=(uniform, None), solver="highs", **SEARCH)
    assert found.verdict == "refuted"
    assert found.least_gap <= 5 / 12 - 1 / 18 <= found.gap


@pytest.fixture
def dudo(monkeypatch):
    pytest.importorskip("onnx")
    monkeypatch.setenv("DUDO_MODELS", str(SHARED / "bots"))
    return runpy.run_path(str(Path(__file__).parents[3] / "reports/bots/dudo.py"))["play"]


@needs_shared
@pytest.mark.slow
def test_the_smallest_bot_of_dudo_ai(dudo):
    found = evaluate("liars-dice:1v1,rule=wild-ones", dudo)
    assert (found.lower, found.upper) == pytest.approx((-0.086477, 0.044476), abs=1e-6)


@needs_shared
@pytest.mark.slow
def test_the_bot_for_two_dice_each(dudo):
    found = evaluate("liars-dice:2v2,rule=wild-ones", dudo, precision=1e-2)
    assert found.gap - found.least_gap <= 1e-2
    assert found.asked <= 300_000
    assert found.least_gap <= 0.2909
    assert found.gap >= 0.2802
