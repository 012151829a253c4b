"""The kernel for showdowns and folds, against the referee and the kernel for tables."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from card_games import KINDS, RandomCards
from engines import average_profile

from nashcheck.games import load_game
from nashcheck.games.public.histories import PublicTree
from nashcheck.referee import measure
from nashcheck.solvers import solve
from nashcheck.solvers.cfr import ranked_engine, showdown_engine, units
from nashcheck.solvers.cfr.public_engine import PublicEngine
from nashcheck.solvers.cfr.ranked_engine import RankedEngine
from nashcheck.solvers.cfr.rules import RULES, Schedule
from nashcheck.solvers.kernels import boards

RANKED = [
    *("two cards", "alike", "three cards", "ragged"),
    *(pytest.param(kind, marks=pytest.mark.slow) for kind in ("one card", "alike, two reveals")),
]


def after(engine, rule, iterations):
    engine.start()
    engine.iterate(Schedule(RULES[rule]).advance(iterations))
    return engine


def averages(engine):
    return engine.tables[0].average, engine.tables[1].average


@pytest.mark.parametrize("kind", RANKED)
def test_its_own_gap_is_the_referees(kind, monkeypatch):
    monkeypatch.setattr(units, "_UNIT_SIZE", 100)
    monkeypatch.setattr(showdown_engine, "_NUMBERS_PER_THREAD", 1)
    for seed in range(4):
        game = load_game(RandomCards(seed, **KINDS[kind]))
        with ThreadPoolExecutor(2) as pool:
            engine = after(RankedEngine(game, np.float64, pool, 1 + seed % 3, False), "dcfr", 5)
            gap = engine.gap(averages(engine)) * game.payoff_scale
        assert gap == pytest.approx(measure(average_profile(engine)).gap, abs=1e-9)


@pytest.mark.parametrize("rule", ["dcfr", "pcfr+"])
def test_it_takes_the_steps_of_the_kernel_for_tables(rule):
    """On a spot without the ties between moves that rounding breaks either way."""
    game = load_game(
        "holdem:board=Ks9d5h2c,pot=100,stack=100,oop=KhQh,76s:0.7,ip=JsJh,AdQd:0.3,bets=allin"
    )
    found = [
        measure(average_profile(after(engine, rule, 2)))
        for engine in (
            RankedEngine(game, np.float64, None, 1, rule == "pcfr+"),
            PublicEngine(game, np.float64, None, 1),
        )
    ]
    assert found[0].lower == pytest.approx(found[1].lower, abs=1e-7)
    assert found[0].upper == pytest.approx(found[1].upper, abs=1e-7)


@pytest.mark.parametrize(
    ("spot", "kept", "classes"),
    [
        ("board=Ks9d5h2c7d", 1, 91),  # no flush can come, so only the two ranks count
        ("board=Ks9d5h2c", 1 + 13, 91),
        ("board=KsQs5s2s7s,oop=AKs,AKo:0.5,ip=TT", 1, 3),  # AsK, AK suited, AK offsuit
    ],
)
def test_what_board_and_ranges_treat_alike_is_merged(spot, kept, classes):
    graph = load_game(f"holdem:{spot},pot=100,stack=50").graph
    found = boards.TreeBoards(PublicTree.whole(graph), graph.payoffs.ranked)

    assert len(found.kept) == kept
    assert len(set(found.hand_colours[0, : graph.hand_count[0]].tolist())) == classes


def test_colours_that_do_not_settle_merge_nothing(monkeypatch):
    monkeypatch.setattr(boards, "_MOST_ROUNDS", 1)
    game = load_game(RandomCards(3, **KINDS["alike"]))
    engine = after(RankedEngine(game, np.float64, None, 1, False), "dcfr", 5)

    gap = engine.gap(averages(engine)) * game.payoff_scale
    assert gap == pytest.approx(measure(average_profile(engine)).gap, abs=1e-9)


def test_a_large_strategy_stays_in_float32_and_adds_to_one(monkeypatch):
    monkeypatch.setattr(ranked_engine, "_LARGE_STRATEGY", 0)
    found = solve("holdem:board=Ks9d5h2c7d,pot=100,stack=1000", "cfr", gap=0.02)

    assert found.profile[0].probabilities.dtype == np.float32
    assert (found.status, found.run.failed_claims) == ("solved", ())
    assert found.run.lower <= -3.15351  # postflop-solver's bounds
    assert found.run.upper >= -3.15535
