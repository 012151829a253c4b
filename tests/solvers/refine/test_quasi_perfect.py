"""`refine="quasi-perfect"` against the definition, and against what plain sense asks."""

from fractions import Fraction

import pytest
from guess_the_ace import GuessTheAce
from known import exact_values
from quasi_perfection import is_quasi_perfect
from random_games import RandomGame, infosets_of

from nashcheck.games import Decision, LiarsDice, Terminal, load_game
from nashcheck.solvers.driver import solve
from nashcheck.solvers.interface import GaveUp, Problem
from nashcheck.solvers.refine.quasi_perfect import quasi_perfect
from nashcheck.solvers.run.clock import Clock


def refined(game, **options):
    solution = solve(game, refine="quasi-perfect", **options)
    assert (solution.status, solution.run.refine) == ("solved", "quasi-perfect")
    assert solution.exact is not None
    return solution


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("guesses", [("ace", "not"), ("not", "ace")])
def test_guess_the_ace(guesses, exact):
    assert refined(GuessTheAce(guesses), exact=exact).policy(1, "") == {"ace": 0, "not": 1}


@pytest.mark.parametrize("ace", [0, Fraction(1, 10**20), 1])
def test_the_check_passes_only_the_right_guess(ace):
    mixes = [{"stop": 1, "offer": 0}, {"ace": ace, "not": 1 - ace}]
    passed = is_quasi_perfect(GuessTheAce(("ace", "not")), lambda player, infoset: mixes[player])
    assert passed == (ace == 0)


@pytest.mark.slow_after(10)
@pytest.mark.parametrize(
    "seed", [*range(25), *(pytest.param(s, marks=pytest.mark.slow) for s in range(25, 400))]
)
def test_random_games_meet_the_definition(seed):
    game = RandomGame(seed, depth=4 + seed % 2)
    assert is_quasi_perfect(game, refined(game).policy)


def test_the_check_fails_plain_equilibria_of_random_games():
    games = [RandomGame(seed) for seed in range(8)]
    assert not all(is_quasi_perfect(game, solve(game, exact=True).policy) for game in games)


@pytest.mark.parametrize(
    "name", ["kuhn", "liars-dice:1v1,sides=2", "liars-dice:1v1,sides=3,rule=joker"]
)
def test_public_games_meet_the_definition(name):
    assert is_quasi_perfect(load_game(name), refined(name).policy)


class Ladder:
    """Each in turn may stop, for a prize that grows. Only many mistakes reach the top."""

    start = 0
    rungs = 60

    def node(self, state):
        if isinstance(state, Terminal):
            return state
        if state == self.rungs:
            return Decision(0, "top", {"drop": Terminal(99), "take": Terminal(100)})
        stop = Terminal(state * (1 if state % 2 == 0 else -1))
        return Decision(state % 2, str(state), {"go": state + 1, "stop": stop})


def test_a_deep_game_is_played_by_backward_induction():
    """Here the floors fall to eps^31, which no float tolerance could tell from 0."""
    game = Ladder()
    solution = refined(game)
    assert solution.policy(0, "top")["take"] == 1
    later = 100
    for rung in reversed(range(game.rungs)):
        now = game.node(rung).moves["stop"].payoff
        best = (min if rung % 2 else max)(now, later)
        assert solution.policy(rung % 2, str(rung))["stop" if best == now else "go"] == 1
        later = best


@pytest.mark.parametrize("sides", [3, 4, pytest.param(6, marks=pytest.mark.slow)])
def test_liars_dice_calls_what_it_knows_to_be_false_and_not_what_it_knows_to_be_true(sides):
    game = LiarsDice(sides=sides)
    solution, bids = refined(game), game.bids()
    seen = set()
    for player, infosets in enumerate(infosets_of(game)):
        for infoset in infosets:
            die, history = infoset.split("|")
            if not history:
                continue
            bid = tuple(map(int, history.split()[-1].split("x")))
            needed = [count - (face == int(die)) for count, face in bids[bids.index(bid) :]]
            if needed[0] > 1 or (needed[0] <= 0 and any(n <= 1 for n in needed[1:])):
                assert solution.policy(player, infoset)["call"] == (needed[0] > 1), infoset
                seen.add(needed[0] > 1)
    assert seen == {True, False}


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "leduc",
        "liars-dice:1v1,sides=4,rule=stairs",
        "liars-dice:1v1,sides=6,rule=joker",
    ],
)
def test_the_value_is_kept(name):
    assert refined(name).exact == exact_values()[name]


def test_what_cannot_be_had_is_not_approximated():
    with pytest.raises(GaveUp, match=r"time limit.*--refine punish"):
        quasi_perfect(Problem(load_game("leduc"), clock=Clock(1e-9)))
    with pytest.raises(GaveUp, match=r"past the limit.*--refine punish"):
        quasi_perfect(Problem(load_game("liars-dice:3v3")))
