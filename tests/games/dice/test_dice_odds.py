from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from known import exact_values, needs_shared

from nashcheck.games import InputError, TooLargeError, load_game
from nashcheck.games.dice import odds
from nashcheck.games.dice.odds import odds_tables, parse_rolls
from nashcheck.games.dice.sources import load_dice
from nashcheck.solvers import load_solution, solve

FACES = st.lists(st.fractions(-4, 4, max_denominator=3), min_size=1, max_size=3)


def enumerated(mine, theirs, rolls):
    sums = [[sum(roll) for roll in product(faces, repeat=rolls)] for faces in (mine, theirs)]
    leads = [a - b for a, b in product(*sums)]
    return sum(lead > 0 for lead in leads), leads.count(0), sum(lead < 0 for lead in leads)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(FACES, FACES)
def test_both_convolutions_agree_with_enumeration(mine, theirs):
    whole = [tuple(sorted(int(6 * face) for face in faces)) for faces in (mine, theirs)]
    expected = [enumerated(*whole, rolls) for rolls in (1, 3)]
    for tables in (
        odds._ByTotals.tables(whole, [1, 3]),
        odds._ByPolynomials.tables(whole, [1, 3]),
        odds_tables(load_dice({"A": mine, "B": theirs}), [1, 3]),
    ):
        assert [table[0][1] for table in tables] == expected


def test_both_convolutions_agree_on_many_rolls():
    dice = list(load_dice("miwin").dice.values())
    assert list(odds._ByTotals.tables(dice, [60])) == list(odds._ByPolynomials.tables(dice, [60]))


def test_faces_far_apart_cost_no_more():
    (table,) = odds_tables(load_dice("A=0,1,1e100 B=1e-50,2"), [4])
    assert table[0][1] == enumerated([0, 1, 10**100], [Fraction(1, 10**50), 2], 4)


def test_too_much_work_is_refused_before_it_starts():
    with pytest.raises(TooLargeError, match="fewer rolls"):
        odds_tables(load_dice("A=1,3.14159,2.71828,1e9,77.7 B=1,2"), [5000])


@pytest.mark.parametrize("text", ["0", "3-1", "two", "", "1-", "1.5", "999999"])
def test_bad_rolls(text):
    with pytest.raises(InputError, match="rolls"):
        parse_rolls(text)


@needs_shared
@pytest.mark.parametrize("name", [name for name in exact_values() if name.startswith("dice:")])
def test_known_values(name):
    game = load_game(name)
    assert game.name == name
    assert solve(game, "highs").value == pytest.approx(exact_values()[name], abs=1e-12)


@pytest.mark.parametrize("solver", ["glop", "cbc", "highs", "openspiel", "cfr", "auto"])
def test_every_backend_finds_the_blind_mix(solver):
    solution = solve("dice:classic,pick=blind", solver, gap=1e-4)
    assert solution.lower <= 0 <= solution.upper
    for player in (0, 1):
        expected = {"A": 3 / 13, "B": 7 / 13, "C": 3 / 13}
        assert solution.policy(player, "") == pytest.approx(expected, abs=2e-3)


def test_a_saved_game_of_a_file_outlives_the_file(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("A,2,4,9\nB,1,6,8\nC,3,5,7\n")
    solve(f"dice:{path},pick=first", "highs").save(tmp_path / "saved")
    path.unlink()
    assert load_solution(tmp_path / "saved").value == pytest.approx(-1 / 9)
