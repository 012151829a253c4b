"""Where heavy hands block each other, nearly all the weight cancels. Bounds must stay true."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import pytest
from bots import random_bot
from card_games import RandomCards

from nashcheck.compare import cross_play, evaluate, verify
from nashcheck.games import InputError, load_game

BLOCKED = """
board = "Kd9d5h2c2d"
pot = 100
stack = 100
bets = "allin"
oop = "AsQh:0.7,As3h:0.7,7s6s:{0}"
ip = "As4h:0.3,AsQh:0.1,As3h:0.1,9s9h:{0}"
"""
CARDS = ["As", "Qh", "3h", "7s", "6s", "9s"]
SPOTS, EACH = 2000, 2
QUICK = (0, 12)  # In the second, the deals that remain weigh less than any float.


def passive(batch):
    wanted = ("allin", "call") if batch.player else ("check", "fold")
    return batch.legal * [action in wanted for action in batch.actions]


@pytest.mark.parametrize("light", ["1e-6", "1e-14", "1e-18", "1e-99"])
def test_a_search_finds_an_equilibrium_to_hold(light, tmp_path):
    (path := tmp_path / "blocked.toml").write_text(BLOCKED.format(light))
    game = load_game(f"holdem:{path}")
    listed, found = (evaluate(game, passive, max_nodes=each) for each in (1000, 2))
    assert found.complete
    assert (found.least_gap, found.gap) == pytest.approx((listed.gap, listed.gap), abs=1e-9)
    if float(light) < 1e-9:
        assert verify(game, policy=passive, max_nodes=2).verdict == "holds"


def holdem_spot(chance, folder):
    lightest = chance.choice([3, 8, 12, 14, 16, 18, 40, 99])

    def hands():
        chosen = chance.sample([*combinations(CARDS, 2)], chance.randint(2, 5))
        powers = [0 if "As" in each else -chance.randint(lightest - 2, lightest) for each in chosen]
        scale = chance.choice([0, 0, 90])
        return ",".join(
            f"{''.join(cards)}:{chance.randint(1, 9)}e{power + scale + 2}%"
            for cards, power in zip(chosen, powers, strict=True)
        )

    board = "Kd9d5h2c" + ("2d" if chance.random() < 0.97 else "")
    bets = chance.choice(["allin", "50%"]) if len(board) == 10 else "allin"
    keys = {"board": board, "bets": bets, "oop": hands(), "ip": hands()}
    text = "".join(f'{key} = "{value}"\n' for key, value in keys.items())
    (path := folder / "spot.toml").write_text(f"{text}pot = 100\nstack = 150\n")
    return f"holdem:{path}"


def card_spot(chance):
    game = RandomCards(chance.randrange(10**6), deck=5, tables=chance.random() < 0.5)
    light = Fraction(1, 10 ** chance.choice([3, 8, 12, 14, 16, 18, 40, 200, 400]))

    def weighted(hands):
        scales = [1 if game.deck[0] in cards else light for cards in hands.cards]
        return replace(hands, weights=[chance.randint(1, 9) * each for each in scales])

    game.hands = tuple(map(weighted, game.hands))
    return game


def random_spot(seed, folder):
    chance = random.Random(seed)
    while True:
        try:
            return load_game(holdem_spot(chance, folder) if seed % 2 else card_spot(chance))
        except InputError as error:
            if "every hand of oop shares a card" not in str(error):
                raise


@pytest.mark.parametrize(
    "first",
    [
        pytest.param(s, marks=[] if s in QUICK else [pytest.mark.slow])
        for s in range(0, SPOTS, EACH)
    ],
)
def test_the_search_holds_the_listed_gap(first, tmp_path):
    for seed in range(first, first + EACH):
        game, stages = random_spot(seed, tmp_path), []
        bot = random_bot(seed) if seed % 5 else [(1, random_bot(seed)), (2, random_bot(-seed))]
        truth = evaluate(game, bot, exact=True)
        whole = evaluate(game, bot, max_nodes=1, on_progress=stages.append)
        lower, upper = truth.fractions
        for found in (*stages, whole):
            assert found.least_gap <= upper - lower <= found.gap, seed
            for (low, high), true in zip(found.guarantees, truth.fractions, strict=True):
                assert low <= true <= high, seed
            assert found.value_bounds[0] <= truth.value <= found.value_bounds[1], seed
        close = 1e-8 * game.payoff_scale
        assert whole.complete, seed
        assert whole.gap - whole.least_gap <= 2 * close, seed
        for found in (truth, whole):
            earned = evaluate(game, (bot, found.best_response(1)), exact=True).value
            assert earned == pytest.approx(float(lower), abs=close), seed
            assert all(0 <= leak.reach <= 1 + 1e-8 for leak in found.leaks(0)), seed


def test_cross_play_is_searched_as_closely(tmp_path):
    (path := tmp_path / "blocked.toml").write_text(BLOCKED.format("1e-18"))
    game, bots = load_game(f"holdem:{path}"), [random_bot(1), passive]
    listed, found = (cross_play(game, bots, max_nodes=each) for each in (1000, 2))
    assert found.complete
    assert found.lower == pytest.approx(listed.values, abs=1e-9)
    assert found.upper == pytest.approx(listed.values, abs=1e-9)
