from fractions import Fraction as F
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.stats import binom

from nashcheck.compare.pairwise.cycles import strongest_cycles
from nashcheck.compare.pairwise.lottery import lotteries
from nashcheck.compare.pairwise.ranking.cross_check import cross_check
from nashcheck.compare.pairwise.ranking.ranking import rank
from nashcheck.compare.pairwise.widest import exact_widest_lottery
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.settings import Settings

seeded = settings(derandomize=True, max_examples=60, deadline=None)


@st.composite
def tables(draw):
    size = draw(st.integers(2, 7))
    margins = [[F(0)] * size for _ in range(size)]
    for a, b in combinations(range(size), 2):
        margins[a][b] = F(draw(st.integers(-2, 2)), 2)
        margins[b][a] = -margins[a][b]
    return margins


def quick(source, names=None, **options):
    return rank(source, names, solvers=[], **{"resamples": 0} | options)


def test_condorcets_cycle():
    ranking = rank(["ABC", "BCA", "CAB"], resamples=0)
    assert ranking.winner is None
    assert [(c.members, c.kind) for c in ranking.cycles] == [(tuple("ABC"), "almost-intransitive")]
    assert ranking.lottery == dict.fromkeys("ABC", F(1, 3))
    assert (ranking.cyclic_share, ranking.check.verdict) == (1, "agree")


def test_strict_and_almost_intransitive():
    assert [cycle.kind for cycle in quick("rps").cycles] == ["strict"]
    assert [cycle.kind for cycle in quick("dice:classic").cycles] == ["almost-intransitive"]
    assert quick([[0, 5, -7], [-5, 0, 9], [7, -9, 0]]).cycles[0].kind is None


def test_a_clean_ranking_has_a_cyclic_share_and_no_cycle():
    ranking = quick([("A", "B"), ("B", "C"), ("A", "C")])
    assert (ranking.winner, ranking.order, ranking.cycles) == ("A", ["A", "B", "C"], [])
    assert ranking.cyclic_share == pytest.approx(1 / 9)
    assert ranking.ratings == {"A": 0, "B": -1, "C": -1}


def test_pairs_that_never_met_are_named_and_make_no_winner():
    ranking = quick([("A", "B"), ("B", "C")])
    assert (ranking.never_met, ranking.winner) == ([("A", "C")], None)
    assert ranking.cyclic_share == 0
    assert ranking.to_json()["margins"][0] == ["0", "1", None]


@seeded
@given(tables(), st.integers(0, 6))
def test_a_copy_changes_no_rating(margins, entry):
    order = [*range(len(margins)), entry % len(margins)]
    ratings = lotteries(margins).ratings
    copied = lotteries([[margins[a][b] for b in order] for a in order]).ratings
    assert copied == [ratings[e] for e in order]


@seeded
@given(tables())
def test_the_lottery_is_optimal_and_no_optimal_one_has_more_entropy(margins):
    distinct = [a for a, row in enumerate(margins) if row not in margins[:a]]
    margins = [[margins[a][b] for b in distinct] for a in distinct]
    top, size = lotteries(margins).tiers[0], len(margins)
    p, floats = np.array([float(top.get(e, 0)) for e in range(size)]), np.array(margins, float)
    assert p.sum() == pytest.approx(1)
    assert (p @ floats).min() > -1e-9
    widest = np.array(exact_widest_lottery(margins))
    earnings = widest @ np.array(margins)
    assert (sum(widest), min(earnings) >= 0, min(earnings + widest) > 0) == (1, True, True)
    assert set(top) == set(np.flatnonzero(widest))
    # Entropy is concave, so it is enough that its tangent rises nowhere among the optima.
    slope = -np.log(np.maximum(p, 1e-30))
    best = linprog(-slope, floats, np.zeros(size), [np.ones(size)], [1])
    assert -best.fun <= slope @ p + 1e-6


def test_margins_too_far_apart_for_floats():
    tiny = F(1, 10**400)
    margins = [[F(0), F(1), -tiny], [F(-1), F(0), tiny], [tiny, -tiny, F(0)]]
    total = 1 + 2 * tiny
    assert lotteries(margins).tiers == [{0: tiny / total, 1: tiny / total, 2: 1 / total}]


def test_a_csv_report_holds_no_fraction_that_a_spreadsheet_takes_for_a_date(tmp_path):
    rank({"ABC": 1, "BCA": 1, "CAB": 1}, solvers=[], resamples=0).report(tmp_path / "order.csv")
    assert (tmp_path / "order.csv").read_text().splitlines()[1] == f"1,A,{1 / 3},0.0,1,1"


@seeded
@given(tables(), st.integers(1, 40))
def test_the_listed_cycles_are_the_strongest(margins, most):
    graph = nx.DiGraph(np.array(margins) > 0)
    weakest = {
        tuple(map(str, np.roll(ring, -np.argmin(ring)))): min(
            margins[a][b] for a, b in zip(ring, np.roll(ring, -1), strict=True)
        )
        for ring in nx.simple_cycles(graph)
    }
    cycles, more = strongest_cycles([str(e) for e in range(len(margins))], margins, most)
    assert [cycle.margin for cycle in cycles] == sorted(weakest.values(), reverse=True)[:most]
    assert all(weakest[cycle.members] == cycle.margin for cycle in cycles)
    assert (len({cycle.members for cycle in cycles}), more) == (len(cycles), len(weakest) > most)


def test_a_big_tournament_lists_few_cycles():
    upper = np.triu(np.random.default_rng(0).choice([-1, 1], (60, 60)), 1)
    ranking = quick(upper - upper.T)
    assert (len(ranking.cycles), ranking.more_cycles) == (20, True)
    # In a tournament the maximal lottery is unique, and plays an odd number of entries.
    assert ranking.unique
    assert all(len(tier) % 2 for tier in ranking.tiers)


def test_resampling_agrees_with_counting():
    # The cycle holds just when each of the three ballots is drawn once.
    ballots = quick(["ABC", "BCA", "CAB"], resamples=4000).stability
    assert ballots.cycles[0] == ballots.cyclic == pytest.approx(6 / 27, abs=0.02)
    matches = [("A", "B")] * 6 + [("B", "A")] * 4
    steady = quick(matches, resamples=4000).stability
    assert steady.order == steady.winner["A"] == pytest.approx(binom.sf(5, 10, 0.6), abs=0.02)


def test_resampling_follows_its_seed():
    first, again, other = (
        quick({"ABC": 5, "BCA": 4, "CAB": 3}, resamples=30, seed=seed).stability
        for seed in (1, 1, 2)
    )
    assert first == again
    assert first.beats_next != other.beats_next


def test_the_cross_check_refutes_a_wrong_lottery():
    margins = np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0.0]])
    solvers = [load_solver("glop"), load_solver("highs")]
    check = cross_check(margins, [0.34, 0.33, 0.33], solvers, Settings(), lambda text: None)
    assert check.verdict == "disagree"
