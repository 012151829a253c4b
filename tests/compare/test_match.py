from fractions import Fraction

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from nashcheck.compare.match import Odds, match_odds, rounds_of
from nashcheck.games import Chance, Decision, LiarsDice, Terminal
from nashcheck.solvers import solve


class WholeMatch:
    """The match as one game. The seats keep their numbers, and past rounds' dice are shown."""

    def __init__(self, dice, sides):
        self.games = {each: LiarsDice(each, sides) for each in rounds_of(dice)}
        self.start = (dice, 0, None, ())

    def node(self, state):
        dice, opener, inner, past = state
        if dice[0] == 0:
            return Terminal(opener)
        node = self.games[dice].node(inner)
        if isinstance(node, Chance):
            return Chance([(p, (dice, opener, after, past)) for p, after in node.outcomes])
        if isinstance(node, Decision):
            moves = {move: (dice, opener, after, past) for move, after in node.moves.items()}
            return Decision(node.player ^ opener, f"{past} {node.infoset}", moves)
        if node.payoff < 0:
            return Chance([(1, ((dice[0] - 1, dice[1]), opener, None, (*past, inner)))])
        return Chance([(1, ((dice[1] - 1, dice[0]), 1 - opener, None, (*past, inner)))])


@pytest.mark.parametrize("dice", [(2, 1), (1, 2)])
def test_the_chance_is_the_value_of_the_match_as_one_game(cli, dice):
    result = cli("match", *dice, "--sides", 2, "--exact", "--json")
    whole = solve(WholeMatch(dice, 2), "highs")
    assert result.code == 0
    assert float(Fraction(result.json["exact"])) == pytest.approx(whole.value, abs=1e-9)


def test_one_die_each_is_one_round(cli):
    result = cli("match", 1, 1, "--sides", 3, "--exact")
    chance = (1 + solve("liars-dice:1v1,sides=3", exact=True).exact) / 2
    assert f"a chance of exactly {chance}." in result.out


@seed(1)
@settings(max_examples=30, deadline=None)
@given(st.lists(st.tuples(*[st.fractions(0, 1, max_denominator=9)] * 3), min_size=9, max_size=9))
def test_bounds_hold_whatever_the_rounds_are_worth(triples):
    chances = dict(zip(rounds_of((3, 3)), map(sorted, triples), strict=False))

    def truth(opener, other):
        if opener == 0:
            return 0
        p = chances[opener, other][1]
        return p * (1 - truth(other - 1, opener)) + (1 - p) * truth(opener - 1, other)

    bounds = match_odds({dice: Odds(low, high) for dice, (low, _, high) in chances.items()})
    assert all(lower <= truth(*dice) <= upper for dice, (lower, upper) in bounds.items())


def test_a_round_that_is_not_solved_widens_the_bounds(cli):
    result = cli("match", 2, 1, "--sides", 2, "-s", "glop:max_rows=100", "--json")
    assert [each["status"] for each in result.json["rounds"]] == ["solved", "skipped"]
    after_a_loss = result.json["rounds"][0]["match"]["lower"]
    assert (result.json["lower"], result.json["upper"]) == (after_a_loss, 1)
    assert (result.code, result.json["status"]) == (3, "stopped")


@pytest.mark.parametrize("dice", [(0, 2), (10**9, 1)])
def test_bad_counts_of_dice_are_refused(cli, dice):
    assert cli("match", *dice).code == 2
