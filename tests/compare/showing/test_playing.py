import random
import statistics

import pytest
from random_games import RandomGame
from uniform import uniform_profile

from nashcheck.compare.showing.forms import PRESENTATIONS
from nashcheck.compare.showing.playing import Bot, Event, PublicPlaythrough, TreePlaythrough
from nashcheck.games import load_game
from nashcheck.games.definition import CHANCE, TERMINAL
from nashcheck.games.forms import form_of
from nashcheck.games.tree.walk import walk
from nashcheck.referee import expected_payoff
from nashcheck.solvers import solve


@pytest.mark.slow_cases("leduc")
@pytest.mark.parametrize("source", ["leduc", "liars-dice:2v1,sides=2", RandomGame(3)])
def test_bots_average_what_the_referee_expects(source):
    game, chance = load_game(source), random.Random(1)
    profile = solve(game).profile[0], form_of(game).strategy_from_mixes(1, {})
    bots, payoffs = [Bot(strategy.mix, strategy.player) for strategy in profile], []
    for _ in range(1000):
        current = PRESENTATIONS.of(game).playthrough(game, chance)
        while current.mover != TERMINAL:
            current.play(bots[current.mover].move(current.infoset))
        payoffs.append(float(current.payoff))
    error = statistics.stdev(payoffs) / len(payoffs) ** 0.5
    assert statistics.fmean(payoffs) == pytest.approx(expected_payoff(profile), abs=4 * error)


def test_no_card_is_dealt_twice():
    game, chance = load_game("leduc"), random.Random(0)
    for _ in range(200):
        current = PublicPlaythrough(game, chance)
        current.play("check")
        current.play("check")
        held = [game.hands[0].names[hand] for hand in current.hands]
        assert len({*held, current.events[-1].label}) == 3


def test_a_player_is_told_only_what_their_infoset_shows():
    current = TreePlaythrough(load_game("rps"), random.Random(0))
    current.play("paper")
    assert current.known_events() == [Event(0, None)]
    current = TreePlaythrough(walk(load_game("kuhn"), "kuhn as a tree"), random.Random(0))
    current.play("bet")
    assert current.known_events() == [Event(CHANCE, None), Event(0, "bet")]


def test_a_seed_repeats_the_bots_moves():
    strategy, _ = uniform_profile(load_game("rps"))
    first, again, other = (
        [bot.move("") for _ in range(30)] for bot in (Bot(strategy.mix, seed) for seed in (1, 1, 2))
    )
    assert first == again != other
