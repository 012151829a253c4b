"""Both kernels against the rules as the papers state them, and against OpenSpiel."""

import random
from contextlib import ExitStack
from fractions import Fraction

import numpy as np
import pytest
from engines import average_profile
from random_games import RandomGame

from nashcheck.games import Ending, Hands, PublicDecision, PublicGame, load_game
from nashcheck.games.forms import form_of
from nashcheck.referee import measure
from nashcheck.solvers import solve
from nashcheck.solvers.cfr import public_engine, sequence_engine, stepper
from nashcheck.solvers.cfr.rules import RULES, Schedule
from nashcheck.solvers.interface import Problem


def d(t, exponent):
    return t**exponent / (t**exponent + 1)


def plus(x):
    return np.maximum(x, 0)


# For each rule: the stored regret, what the next strategy follows, and the average's exponent.
PLAIN = {
    "cfr": (lambda R, r, t: R + r, lambda R, r, t: R, 0),
    "cfr+": (lambda R, r, t: plus(R + r), lambda R, r, t: R, 1),
    "dcfr": (lambda R, r, t: R * np.where(R > 0, d(t - 1, 1.5), 0.5) + r, lambda R, r, t: R, 2),
    "dcfr+": (lambda R, r, t: plus(R * d(t - 1, 1.5) + r), lambda R, r, t: R, 4),
    "pcfr+": (lambda R, r, t: plus(R + r), lambda R, r, t: R + r, 2),
    "pdcfr+": (lambda R, r, t: plus(R * d(t - 1, 2.3) + r), lambda R, r, t: R * d(t, 2.3) + r, 5),
    "lcfr": (lambda R, r, t: R * d(t - 1, 1) + r, lambda R, r, t: R, 1),
    "sapcfr+": (lambda R, r, t: plus(R + r), lambda R, r, t: R + r / 3, 2),
    "blend": (
        lambda R, r, t: plus(R * d(t - 1, 1.55) + r),
        lambda R, r, t: R * d(t, 1.55) + 0.1 * r,
        3.5,
    ),
}


def plain_cfr(form, rule, iterations):
    """The current plans and the sums of weighted plans."""
    stored, follows, gamma = PLAIN[rule]
    regrets = [np.zeros(count) for count in form.shape]
    mixes = [own.behaviour(R) for own, R in zip(form.players, regrets, strict=True)]
    plans = [own.plan(mix) for own, mix in zip(form.players, mixes, strict=True)]
    sums = [0, 0]
    for t in range(1, iterations + 1):
        for p, own in enumerate(form.players):
            sums[p] = sums[p] + t**gamma * plans[p]
            values = form.A @ plans[1] if p == 0 else -(plans[0] @ form.A)
            r = np.zeros_like(values)
            for infoset in reversed(range(len(own.parent))):
                actions = slice(own.first[infoset], own.first[infoset + 1])
                expected = mixes[p][actions] @ values[actions]
                r[actions] = values[actions] - expected
                values[own.parent[infoset]] += expected
            r[abs(r) < 1e-15] = 0
            regrets[p] = stored(regrets[p], r, t)
            mixes[p] = own.behaviour(follows(regrets[p], r, t))
            plans[p] = own.plan(mixes[p])
    sums[0] = sums[0] + (iterations + 1) ** gamma * plans[0]
    return mixes, [total / total[0] for total in sums]


class ManyCards(PublicGame):
    """More hands than a pack holds, from one deck, with payoffs that never tie."""

    root = ()

    def __init__(self, cards):
        self.hands = (Hands([str(card) for card in range(cards)], range(1, cards + 1)),) * 2
        self.clashes = [(card, card) for card in range(cards)]

    def public_node(self, state):
        if len(state) == 4 or state[-1:] == ("stop",):
            rng = random.Random(str(state))
            classes = tuple(rng.randrange(3) for _ in self.hands[0].names)
            return Ending((classes, classes), [[rng.uniform(-1, 1) for _ in "abc"] for _ in "abc"])
        moves = {move: (*state, move) for move in ("stop", "left", "right")}
        return PublicDecision(len(state) % 2, moves, "stop")


GAMES = {
    "tree": lambda: RandomGame(5, depth=6),
    "dense": lambda: np.random.default_rng(0).normal(size=(13, 21)),
    "leduc": lambda: "leduc",
    "few-hands": lambda: ManyCards(5),
    "many-hands": lambda: ManyCards(19),
}


@pytest.fixture
def started(monkeypatch):
    monkeypatch.setattr(sequence_engine, "_ENTRIES_PER_THREAD", 1)
    monkeypatch.setattr(public_engine, "_PACKS_PER_THREAD", 1)
    with ExitStack() as stack:

        def engine(game, threads=1):
            cfr = stack.enter_context(stepper.Cfr(Problem(game), threads=threads))
            cfr._use(np.float64)
            return cfr.engine

        yield engine


def current(engine):
    return engine.profile(tuple(tables.policy for tables in engine.tables))


@pytest.mark.parametrize("rule", PLAIN)
@pytest.mark.parametrize("name", GAMES)
def test_first_iterates_match_plain_numpy(started, name, rule):
    game = load_game(GAMES[name]())
    form = form_of(game).sequence_form()
    mixes, averages = plain_cfr(form, rule, 6)
    for threads in (1, 3):
        engine, schedule = started(game, threads), Schedule(RULES[rule])
        engine.iterate(schedule.advance(2))
        engine.gap(engine.weights())
        engine.iterate(schedule.advance(4))
        for p in (0, 1):
            assert form.behaviour(current(engine)[p]) == pytest.approx(mixes[p], abs=1e-8)
            assert form.plan(average_profile(engine)[p]) == pytest.approx(averages[p], abs=1e-8)
        own_gap = engine.gap(engine.weights()) * game.payoff_scale
        assert own_gap == pytest.approx(measure(average_profile(engine)).gap, abs=1e-10)


@pytest.mark.parametrize(("rule", "theirs"), [("cfr", "CFRSolver"), ("cfr+", "CFRPlusSolver")])
def test_first_iterates_match_openspiels(started, rule, theirs):
    import pyspiel

    solver = getattr(pyspiel, theirs)(pyspiel.load_game("kuhn_poker"))
    engine, schedule = started(load_game("openspiel:kuhn_poker")), Schedule(RULES[rule])

    def assert_alike(strategy):
        table = solver.tabular_average_policy().policy_table()
        for infoset, mix in strategy.mixes():
            assert list(mix.values()) == pytest.approx([p for _, p in table[infoset]], abs=1e-10)

    solver.evaluate_and_update_policy()
    for _ in range(20):
        engine.iterate(schedule.advance(1))
        first, second = average_profile(engine)
        assert_alike(second)
        solver.evaluate_and_update_policy()
        assert_alike(first)  # ours already holds the first player's next strategy


def test_threads_give_the_same_result_from_run_to_run(started):
    first, second = (solve(RandomGame(5, depth=6), "cfr:threads=2", gap=1e-3) for _ in range(2))
    assert (first.lower, first.upper) == (second.lower, second.upper)


def test_a_long_run_goes_on_in_double_precision(monkeypatch):
    monkeypatch.setattr(stepper, "_FLOAT32_ITERATIONS", 20)
    solution = solve("kuhn", "cfr", gap=1e-4)
    assert solution.run.iterations > 20
    assert (solution.status, solution.run.failed_claims) == ("solved", ())
    assert solution.lower <= Fraction(-1, 18) <= solution.upper
